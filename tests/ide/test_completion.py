import pytest

from cursors import in_function, site
from mlirls.ide.completion import complete


def labels(text):
    return [candidate.label for candidate in complete(site(text)).candidates]


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("%a = ari¦", ["arith"]),
        ("%a = arith.cm¦", ["arith.cmpf", "arith.cmpi"]),
        ('%a = "arith.cm¦"', ["arith.cmpf", "arith.cmpi"]),
        ("ret¦", ["return"]),
        ("%a = arith.addf %¦, %y : f32", ["%y"]),
        ("%a = arith.addf %y, %¦", ["%y"]),
        ("%a = arith.addi %¦y, %x : i32", ["%x"]),
        ("%a = arith.cmpi sl¦", ["slt", "sle"]),
        ("%a = arith.addf %y, %y fastmath<n¦", ["none", "nnan", "ninf", "nsz"]),
        ('"a.b"() {f = #arith.fastmath<nn¦>} : () -> ()', ["nnan"]),
        ("%a = llvm.mlir.zero : !llvm.pt¦", ["!llvm.ptr"]),
        ('"a.b"() {f = #arith.fa¦} : () -> ()', ["#arith.fastmath"]),
        ("%t = tensor.empty() : tensor<4xbf¦>", ["bf16"]),
        ('%a = "arith.cmpi"(%x, %x) <{¦}> : (i32, i32) -> i1', ["predicate"]),
        ('"acc.serial"() <{asyncOnly = [], async¦}> ({}) : () -> ()', ["asyncOperandsDeviceType"]),
        ("call @¦", ["@f"]),
        ("%a = linalg.add ins(%t, %t : i1, i1) ou¦", ["outs"]),
        ("%a = vector.extract %v[0] : f32 fr¦", ["from"]),
        ("%a = arith.constant den¦", ["dense", "dense_resource"]),
        ("%a = memref.alloc() : memref<4xf32, str¦", ["strided"]),
        ("%a = llvm.mlir.zero : !llvm.struct<(i8, pt¦", ["ptr"]),
        ('"a.b"() {v = #spirv.vce<v1.0, [Shad¦]>} : () -> ()', ["Shader"]),
        ('"a.b"() {e = #sparse_tensor.encoding<{posW¦}>} : () -> ()', ["posWidth"]),
        ("%a = my.first_op %x\n  %b = my.f¦", ["my.first_op"]),
        ("my.op %x : !my.handle\n  my.op %x : !my.h¦", ["!my.handle"]),
        ("my.op {tile_size = 1}\n  my.op {til¦}", ["tile_size"]),
        ('linalg.generic {iterator_types = ["parallel", "¦"]} outs(%m : i1) {}', ["parallel", "reduction"]),
        ("cf.br ^¦\n^exit:", ["^exit"]),
    ],
)
def test_the_likeliest_come_first(line, first):
    assert labels(in_function(line))[: len(first)] == first


@pytest.mark.parametrize(
    ("line", "label", "snippet"),
    [
        ("%a = arith.mu¦", "arith.muli", "arith.muli ${1:%lhs}, ${2:%rhs} : ${3:type}"),
        ("%a = arith.mu¦ %x, %x : i32", "arith.muli", None),
        ("%a = llvm.loa¦", "llvm.load", "llvm.load ${1:%addr} : ${2:type} -> ${3:type}"),
        (
            "%a = memref.subv¦",
            "memref.subview",
            "memref.subview ${1:%source}[${2:%offsets}][${3:%sizes}][${4:%strides}] : ${5:type} to ${6:type}",
        ),
        ("scf.i¦", "scf.if", "scf.if ${1:%condition} {\n\t$2\n}"),
        ('spirv.ExecutionMode @f "Local¦"', "LocalSize", 'LocalSize", ${1:x size}, ${2:y size}, ${3:z size}'),
    ],
)
def test_snippets(line, label, snippet):
    assert {each.label: each.snippet for each in complete(site(in_function(line))).candidates}[label] == snippet


@pytest.mark.parametrize(
    "line",
    [
        *(f"%a = arith.constant 1 : {type}¦" for type in ("i1", "i3", "i4", "i32", "ui8", "f16", "f32", "index")),
        "%a = arith.constant 1¦",
        "%a = arith.constant true¦",
        "%a = arith.constant 1 : i128\n  %b = arith.constant 1 : i12¦",
        "%a = llvm.mlir.zero : !llvm.ptr¦",
        "my.op %x¦",
        "gpu.barrier¦",
        "return¦",
    ],
)
def test_a_whole_word_at_the_end_of_a_line_gets_none(line):
    assert labels(in_function(line)) == []


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("%c1 = my.op\n  %c10 = my.op\n  %cx1 = my.op\n  my.op %c1¦", ["%c1", "%c10"]),
        ("%a = arith.constant 1.0 : f8E4M3¦", ["f8E4M3", "f8E4M3FN", "f8E4M3FNUZ", "f8E4M3B11FNUZ"]),
        ("%t = tensor.empty() : tensor<4xi4¦>", ["i4", "i64"]),
    ],
)
def test_a_whole_word_comes_before_longer_ones(line, offered):
    assert labels(in_function(line)) == offered


def test_an_integer_type_is_not_matched_against_a_later_digit():
    offered = complete(site(in_function("%a = arith.constant 1 : i¦"))).candidates
    matched = {each.label: each.matched_as for each in offered}
    assert (matched["i64"], matched["index"]) == ("i", None)


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("%a = arith.addf %¦, %rhs : type", "%y"),
        ("%a = arith.addi %x, %¦ : type", "%x"),
        ("%a = arith.addi %¦, %x : type", "%x"),
        ("%a = memref.load %¦[%indices] : type", "%m"),
        ("%z = my.op\n  %a = memref.load %m[%i, %¦] : memref<4x?xf32>", "%i"),
        ("memref.store %¦, %m[%indices] : type", "%y"),
        ("%n = memref.alloc() : memref<i8>\n  memref.store %y, %¦[%indices] : type", "%m"),
        ("%c = arith.constant true\n  %a = arith.select %c, %y, %¦ : type", "%y"),
        ("%a = vector.transfer_read %¦[%indices], %padding : type, type", "%m"),
        ("call @f(%x, %¦) : (types) -> ()", "%y"),
        ('%a = "arith.addf"(%¦, %rhs) : (type, type) -> type', "%y"),
        ("%r = scf.execute_region -> f32 {\n    scf.yield %¦ : types\n  }", "%y"),
    ],
)
def test_in_a_snippet_values_that_fit_come_first(line, first):
    assert labels(in_function(line))[0] == first


def test_only_values_in_reach_are_offered():
    text = """%outside = arith.constant 1
    func.func @f(%c: i1) {
      scf.if %c { %hidden = arith.constant 1 }
      %pair:2 = "a.b"() : () -> (i1, i1)
      %own = my.op %¦
      %later = arith.constant 1
    }"""
    assert labels(text) == ["%pair#0", "%pair#1", "%c"]


def test_nested_symbols_and_aliases():
    assert labels('module @m { func.func private @inner() }\n"a.b"() {s = @m::@¦} : () -> ()') == ["@inner"]
    assert labels("!word = i32\nfunc.func private @f(!wo¦)\n!world = i8") == ["!word"]


def test_a_location_alias_may_be_defined_below():
    assert labels("#size = 1\n%a = arith.constant 1 loc(#s¦)\n#spot = loc(unknown)")[0] == "#spot"


def test_a_closing_quote_gets_none():
    assert labels(in_function('%a = llvm.icmp "eq"¦')) == []


def test_a_comment_gets_none():
    assert labels(in_function("// arith.¦")) == []
