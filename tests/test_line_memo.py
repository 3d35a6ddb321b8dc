"""A line that is recalled gives what reading it gives."""

from unittest import mock

import pytest

from keystrokes import nodes, shape
from marks import analysed
from mlirls.analysis.engine import Engine
from mlirls.syntax.line_memo import LineMemo
from mlirls.syntax.tree_parser import TreeParser

LOCATIONS = [
    "#above",
    "#below",
    "#a_much_longer_name_below",
    "#nowhere",
    "#number_above",
    "#number_below",
    "#dialect.location",
    '"a.py":1:2',
    '"100%x // loc(#below)":999999999:0',
    '"a.py":4294967296:2',
    '"\\q":1:2',
    '"":1:2',
    "unknown",
]
OPS = [
    "arith.addi %x, %x : i32",
    '"a.b"(%x) {at = #above} : (i32) -> i32',
    "arith.addi %x, %x : i32 // no location:",
]


def function(lines):
    body = "".join(f"  %v{at} = {line}\n" for at, line in enumerate(lines))
    below = '#below = loc("b":1:1)\n#a_much_longer_name_below = loc(unknown)\n#number_below = 2\n'
    return f'#above = loc("a":1:1)\n#number_above = 1\nfunc.func @f(%x: i32) {{\n{body}  func.return\n}}\n{below}'


def facts(document):
    return (
        document.diagnostics(),
        shape(document),
        [node.syntax and node.syntax.location_aliases for node in nodes(document)],
    )


@pytest.mark.parametrize("op", OPS)
def test_a_location_is_judged_as_if_its_line_were_new(op):
    text = function([f"{op} loc({each})" for each in (*LOCATIONS, *reversed(LOCATIONS))])
    with mock.patch.object(LineMemo, "recall", return_value=None):
        read = facts(analysed(text))
    assert facts(analysed(text)) == read
    assert bool(read[0]) != ("//" in op)


def test_lines_that_differ_only_in_their_locations_are_read_once():
    lines = [f"arith.xori %x, %x : i32 loc({each})" for each in ("#below", "#above", '"a":1:1', "#nowhere")]
    text = function([*lines, "arith.constant 0 : i8"])
    with mock.patch.object(LineMemo, "remember", autospec=True, side_effect=LineMemo.remember) as remember:
        TreeParser(Engine().language, text, {}).chunk()
    assert [call.args[-1].signature.name for call in remember.call_args_list].count("arith.xori") == 1
