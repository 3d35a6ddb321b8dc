"""The bodies of a named struct are compared across ops, and stay so through edits."""

from marks import analysed

TEXT = 'llvm.func @a(!llvm.struct<"s", (i8)>)\nllvm.func @b(!llvm.struct<"s", (i16)>)\n'


def lines_with_errors(document):
    return [document.text.count("\n", 0, found.span.start) for found in document.diagnostics()]


def test_a_clash_follows_edits_to_the_other_op():
    document = analysed(TEXT)
    assert lines_with_errors(document) == [1]
    document.update(TEXT.replace("i8", "i16"))
    assert lines_with_errors(document) == []
    document.update(TEXT)
    assert lines_with_errors(document) == [1]
    document.update('llvm.func @first(!llvm.struct<"s", (i16)>)\n' + TEXT)
    assert lines_with_errors(document) == [1]


def test_a_clash_points_to_the_first_body():
    (found,) = analysed(TEXT).diagnostics()
    assert found.related[0].span.end <= TEXT.index("\n")


def test_each_chunk_has_its_own_names():
    assert not analysed(TEXT.replace("\n", "\n// -----\n", 1)).diagnostics()


def test_a_long_chain_of_aliases_is_followed():
    chain = "".join(f'!t{k + 1} = !llvm.struct<"s{k + 1}", (!t{k}, !t{k})>\n' for k in range(1500))
    document = analysed(f'!t0 = i8\n{chain}llvm.func @f(!llvm.struct<"s1", (i8)>)')
    assert lines_with_errors(document) == [1501]
