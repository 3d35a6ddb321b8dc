"""A rule's sentence and id in the editor."""

from lsprotocol import types

RULE = "vector-result-is-the-permuted-source"
SENTENCE = "The permutation names each dimension once"
TEXT = (
    "%v = arith.constant dense<0.0> : vector<2x2xf32>\n"
    "%t = vector.transpose %v, [0, 0] : vector<2x2xf32> to vector<2x2xf32>\n"
)


async def hover(editor, uri, words):
    params = types.HoverParams(types.TextDocumentIdentifier(uri), editor.position(uri, words, 1))
    return (await editor.client.text_document_hover_async(params)).contents.value


async def test_hover_on_the_squiggle_and_on_the_op_says_what_must_hold(editor):
    [found] = await editor.diagnostics(uri := editor.open(TEXT))
    assert (found.code, found.data) == ("verifier", {"rule": RULE})
    on_the_squiggle = await hover(editor, uri, "[0, 0]")
    assert SENTENCE in on_the_squiggle and RULE in on_the_squiggle
    editor.replace(uri, "[0, 0]", "[1, 0]")
    assert SENTENCE in await hover(editor, uri, "vector.transpose")


async def test_a_comment_that_is_typed_silences_its_line(editor):
    assert await editor.diagnostics(uri := editor.open(TEXT))
    editor.replace(uri, "%t =", f"// mlirls: ignore[{RULE}]\n%t =")
    assert await editor.diagnostics(uri) == []
