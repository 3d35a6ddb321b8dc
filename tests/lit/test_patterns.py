"""`«»` marks all that a rename at the cursor changes."""

import re

import pytest

from cursors import applied
from lit_tests import RUN, opened
from mlirls.facade import Span
from mlirls.facade.editing import Refusal
from mlirls.ide.checks import passes
from mlirls.lit.flags import read_help

SPLIT = RUN.replace("|", "-split-input-file |")
F = "func.func private @f()\n"
MARKED_F = "func.func private @«f»()\n"
RENAMES = {
    "until it is redefined": RUN + "// CHECK: [[«A»:.]] [[AB:.]]\n// CHECK: [[«¦A»]] [[A:.]] [[A]]\n// CHECK: [[A]]",
    "with no RUN line": "// CHECK: [[«A¦»:.]]\n// CHECK: [[«A»]]",
    "numeric": RUN + "// CHECK: [[#%x,«N»:]]\n// CHECK: [[#add(«¦N», 1) + «N»]]",
    "global": RUN + "// CHECK: [[$«G»:.]]\n// CHECK-LABEL: f\n// CHECK: [[$«¦G»]]",
    "from the RUN line": "// RUN: a | FileCheck %s -D«X»=1\n// CHECK: [[«¦X»]]",
    "a -NOT sees the next match": RUN + "// CHECK: [[A:.]]\n// CHECK-NOT: [[«A»]]\n// CHECK: [[«¦A»:.]]",
    "linked by a shared line": """// RUN: a | FileCheck %s --check-prefixes=CHECK,A
// RUN: a | FileCheck %s --check-prefixes=CHECK,B
// RUN: a | FileCheck %s --check-prefix=C
// A: [[«¦X»:.]]\n// B: [[«X»:.]]\n// C: [[X:.]] [[X]]\n// CHECK: [[«X»]]""",
    "a symbol": RUN
    + "// CHECK-LABEL: func @«f»(\n// CHECK: @f_grad @«f»{{.*}}\n// about @f\nfunc.func private @«¦f»()",
    "a symbol, from its label": RUN + "// CHECK-LABEL: @«¦f»\n" + MARKED_F,
    "a label with no @": RUN + '// CHECK-LABEL: «¦f»\n// CHECK: f\n// CHECK: sym_name = "«f»"\n' + MARKED_F,
    "checks in another chunk": SPLIT + "// CHECK: @«¦f»\n// -----\n" + MARKED_F,
    "one name in two chunks": SPLIT + f"// CHECK: @f\n{F}// -----\n// CHECK: @«¦f»\n{MARKED_F}// CHECK: call @«f»",
    "one name in two modules": RUN + f"module {{\n// CHECK: @f\n{F}}}\nmodule {{\n// CHECK: @«¦f»\n{MARKED_F}}}",
}


def at_cursor(text):
    text = re.sub("[«»]", "", text)
    return opened(text), text.index("¦")


@pytest.mark.parametrize("text", RENAMES.values(), ids=RENAMES)
def test_a_rename_changes_the_references_and_nothing_else(text):
    analysis, offset = at_cursor(text)
    span, name = analysis.prepare_rename(offset)
    assert analysis.buffer.text[slice(*span)] == name
    assert applied(analysis.buffer.text, analysis.rename(offset, "new")) == re.sub("«.*?»", "new", text)
    assert len(analysis.references(offset)) == text.count("«")


@pytest.mark.parametrize("name", ["B", "N", "1x", "a b", ""])
def test_a_rename_that_would_change_what_matches_is_refused(name):
    analysis, offset = at_cursor(RUN + "// CHECK: [[¦A:.]] [[#N:]]\n// CHECK: [[B:.]]\n// CHECK: [[A]]")
    with pytest.raises(Refusal):
        analysis.rename(offset, name)


def test_a_name_that_is_used_only_later_is_free():
    analysis, offset = at_cursor(RUN + "// CHECK: [[¦A:.]]\n// CHECK: [[A]]\n// CHECK: [[B:.]] [[B]]")
    assert len(analysis.rename(offset, "B")) == 2


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("// CHECK: [[A:a]]\n// CHECK: [[A:b]]\n// CHECK: %[¦[A]]", "A:b"),
        ("// CHECK: call @¦f\n" + F, "@f()"),
    ],
)
def test_a_name_leads_to_its_definition(text, wanted):
    analysis, offset = at_cursor(RUN + text)
    assert analysis.definition(offset).start == analysis.buffer.text.index(wanted)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("// CHECK: %[[A:.+]] = a.b\n// CHECK: [[¦A]]", "defined on line 2:\n\n// CHECK: %[[A:.+]] = a.b"),
        ("// CHECK: = arith.ad¦di", "arith.addi %lhs, %rhs"),
        ("// CHECK: a\n// CHECK-S¦AME: b", "the last match's line.\n\nRead by line 1: mlir-opt %s | FileCheck %s"),
    ],
)
def test_hover(text, words):
    analysis, offset = at_cursor(RUN + text)
    assert words in analysis.hover(offset, as_markdown=False).text


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("// CHECK-N¦", ["CHECK-NEXT:", "CHECK-NOT:"]),
        ("// RUN: a | FileCheck %s --check-prefix=GPU\n// GPU-L¦", ["GPU-LABEL:"]),
        ("// RUN: a | FileCheck %s --check-prefixes=CHECK,¦\n// CHECK: a\n// GPU-NEXT: b", ["GPU"]),
        ("// CHECK: [[A:.]]\n// CHECK: [[B:.]] [[#N:]]\n// CHECK: %[[¦\n// CHECK: [[C:.]]", ["B]]", "A]]"]),
        ("// CHECK: [[A:.]] [[#N:]]\n// CHECK: [[#1+¦]]", ["N"]),
        ("// CHECK: [[AB:.]] [[A¦]]", ["AB"]),
        ("// CHECK: %0 = scf.fora¦", ["scf.forall", "scf.forall.in_parallel"]),
        ("// CHECK-LABEL: @¦\n" + F, ["@f"]),
        ("// CHECK: {{scf.¦}}", []),
        ("// Clearly scf.¦", []),
    ],
)
def test_completion(text, wanted):
    analysis, offset = at_cursor(RUN + text)
    assert [each.text or each.label for each in analysis.completions(offset).candidates] == wanted


def test_semantic_tokens_of_patterns_stand_among_those_of_the_ir():
    text = RUN + "// CHECK: %[[A:.+]] = arith.constant {{1|2}}\n// FOO: [[A]]\n%a = a.b // CHECK-SAME: [[A]]"
    found = [(text[slice(*span)], *rest) for span, *rest in opened(text).semantic_tokens(Span(0, len(text)))]
    assert [each[:2] for each in found] == [
        *[("CHECK:", "macro"), ("A", "variable"), (".+", "regexp"), ("arith.constant", "method"), ("1|2", "regexp")],
        *[("%a", "variable"), ("a.b", "method"), ("CHECK-SAME:", "macro"), ("A", "variable")],
    ]
    assert [is_definition for name, _, is_definition in found if name == "A"] == [True, False]


HELP = """OPTIONS:
  --color                  - Paint it
  Compiler passes to run
    Passes:
      --tidy               -   Tidies up
        --depth=<uint>     - How far
        --mode=<value>     - How
    =fast                  -   In haste
    =slow                  -   With care
      --tile               -   Cuts loops
  --pass-pipeline=<string> - Passes as text
  --time=<value>           - Clock
    =wall                  -   On the wall
"""


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ("--ti¦", ["tidy", "tile", "time"]),
        ("-tidy=¦", ["depth", "mode"]),
        ("--tidy='depth=2 m¦'", ["mode"]),
        ("--tidy=mode=¦", ["fast", "slow"]),
        ("--time=¦", ["wall"]),
        ("--pass-pipeline='any(tile, func.func(ti¦))'", ["tidy", "tile"]),
        ('\\\n// RUN: -pass-pipeline "any(tile{a={b}},tidy{depth=1 mode=s¦})"', ["slow", "fast"]),
    ],
)
def test_passes_and_their_options_are_completed(flags, wanted):
    analysis, offset = at_cursor(f"// RUN: my-opt %s {flags} | FileCheck %s")
    assert [each.label for each in passes.candidates(analysis.flag_at(offset), read_help(HELP))] == wanted


def test_the_flags_of_other_programs_are_not_passes():
    analysis, offset = at_cursor("// RUN: my-opt %s | FileCheck %s --ti¦")
    assert analysis.flag_at(offset) is None
