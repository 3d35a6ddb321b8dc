"""The examples in docs/diagnostics.md are true."""

import re
from pathlib import Path

import pytest

from marks import analysed
from mlirls.facade.review import review
from mlirls.ir.problems import Code
from mlirls.project.settings import Settings
from mlirls.text.buffer import TextBuffer

PAGE = (Path(__file__).parents[1] / "docs" / "diagnostics.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"(?ms)^### `([\w-]+)`$(.*?)(?=^#{2,3} |\Z)", PAGE))
EXAMPLES = {code: found[1] for code, text in SECTIONS.items() if (found := re.search(r"(?s)```diff\n(.*?)```", text))}


def codes(diff, without):
    text = "\n".join(line[1:] for line in diff.split("\n") if not line.startswith(without))
    return [diagnostic.code for diagnostic in review(analysed(text), TextBuffer(text), Settings(), is_lit_test=True)]


def test_every_code_is_explained():
    assert set(SECTIONS) == set(Code)
    assert set(Code) - set(EXAMPLES) == {Code.OPT, Code.OPT_FAILURE, Code.LIMIT}


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_mistake_gets_its_code_and_the_mend_gets_none(code):
    assert codes(EXAMPLES[code], without="+") == [code]
    assert codes(EXAMPLES[code], without="-") == []
