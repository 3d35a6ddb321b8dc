"""No error starts or ends in a comment, wherever comments stand and whatever is wrong."""

import random
import re

import pytest

from marks import FIXTURES, analysed, chunks_of, unmarked
from mlirls.ide.site import tokens_between

COMMENT = "// ~~~~"


def on_comments(text):
    comments = [range(*found.span()) for found in re.finditer(COMMENT, text)]
    for each in analysed(text).diagnostics():
        if any(each.span.start in comment or each.span.end - 1 in comment for comment in comments):
            yield each.message, text[max(0, each.span.start - 60) : each.span.end + 20]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("above", ["", "\ufeff", "func.func private @f()\n", "module {}\n// -----\n", "module { "])
@pytest.mark.parametrize("stray", ["42", "}", "=", "%a =", "#a", "^", '"a.b"(', "{-#"])
def test_a_stray_token_below_a_comment(above, stray, line_end):
    text = f"{above}{COMMENT}\n{COMMENT}\n{stray} {COMMENT}\n{COMMENT}".replace("\n", line_end)
    assert analysed(text).diagnostics() or (above, stray) == ("module { ", "}")
    assert not list(on_comments(text))


def test_slips_among_comments(trials=400):
    chance = random.Random(0)
    chunks = [unmarked(chunk) for path in sorted(FIXTURES.rglob("*.mlir")) for _, chunk in chunks_of(path)]
    faults = []
    for chunk in chance.choices([chunk for chunk in chunks if len(chunk) < 1000], k=trials):
        pieces, end = [], 0
        for token in tokens_between(chunk, 0, len(chunk)):
            space = chunk[end : token.span.start]
            is_commented = "\n" in space or (space and chance.random() < 0.2)
            pieces += [f" {COMMENT}\n{COMMENT}\n" if is_commented else space, token.text]
            end = token.span.end
        if pieces:
            pieces[chance.randrange(1, len(pieces), 2)] = chance.choice(["", "", "42", "<", ")", "{", ","])
            faults += on_comments(f"{COMMENT}\n{''.join(pieces)} {COMMENT}")
    assert not faults


def test_a_stray_token_relates_the_line_that_mlir_names():
    text = f"func.func private @f()\n{COMMENT}\n42"
    [error] = analysed(text).diagnostics()
    assert [text[slice(*each.span)] for each in (error, *error.related)] == ["42", ")"]
