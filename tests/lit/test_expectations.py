import pytest

from marks import analysed, lit_review
from mlirls.facade.review import review
from mlirls.ide.formatting import formatted
from mlirls.ir.problems import Code, Severity
from mlirls.project.settings import Settings
from mlirls.text.buffer import TextBuffer

RUN = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics\n"
ONE = "%x = arith.constant 1.0 : f32\n"
WRONG = "%y = arith.addi %x, %x : f32"
RIGHT = "%y = arith.addf %x, %x : f32"


def shown(text, **settings):
    return review(analysed(text), TextBuffer(text), Settings(**settings), lit=lit_review(text))


def levels(text, **settings):
    return [each.severity.name for each in shown(text, **settings)]


def fixed(text, title):
    [fix] = [fix for each in shown(text) for fix in each.fixes if fix.title == title]
    [(span, new)] = fix.edits
    return text[: span.start] + new + text[span.end :]


@pytest.mark.parametrize(
    "lines",
    [
        WRONG + " // expected-error {{operand #0 must be}}",
        "// expected-error@+2{{operand #0 must be}}\n\n" + WRONG,
        WRONG + "\n// expected-error @-1 {{'arith.addi' op}}",
        "// expected-error @below {{must be}}\n// expected-note @below {{here}}\n" + WRONG,
        WRONG + "\n// expected-remark @above {{hello}}\n// expected-error @above {{must be}}",
        "// expected-error-re @+1 {{operand #{{[0-9]+}} must be {{.*}}}}\n" + WRONG,
        "// expected-error @unknown {{must be}}\n" + WRONG,
        "// expected-error @+1 {{must be}}\n%y = arith.addi %x,\n  %x :\n  f32",
        "// expected-error @+1 {{must be}}\r\n" + WRONG,
    ],
)
def test_an_expected_error_is_a_hint(lines):
    assert levels(RUN + ONE + lines) == ["HINT"]


@pytest.mark.parametrize("expectation", ["expected-error {{other words}}", "expected-error-re {{#{{[a-z]}} must}}"])
def test_other_words_are_not_red_and_can_be_updated(expectation):
    text = f"{RUN}{ONE}{WRONG} // {expectation}"
    [found] = shown(text)
    assert (found.severity, "operand #0 must be" in found.message) == (Severity.INFORMATION, True)
    assert levels(fixed(text, "Update the expectation")) == ["HINT"]


@pytest.mark.parametrize(
    "lines",
    [
        WRONG + " // expected-warning {{must be}}",
        WRONG + " // expected-note {{must be}}",
        WRONG + " // expected-error must be",
        "%y = arith.negf %x f32\n\n// expected-error {{other words}}",
        WRONG + "\n// -----\n// expected-error @-2 {{must be}}",
    ],
)
def test_an_error_that_is_not_expected_stays_red(lines):
    assert "ERROR" in levels(RUN + ONE + lines)


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize("mistake", [WRONG, "%y = arith.addf %x,\n  %xx : f32"])
def test_an_expectation_can_be_added(line_break, mistake):
    text = fixed(f"{RUN}{ONE}  {mistake}\n".replace("\n", line_break), "Expect this error")
    assert levels(text) == ["HINT"]
    assert f"{line_break}  // expected-error @below" in text
    assert "did you mean" not in text
    assert "'%xx'" not in text
    assert text.count("\n") == text.count(line_break)


def test_a_plain_file_is_offered_no_expectation():
    assert [fix.title for each in shown(ONE + WRONG) for fix in each.fixes if "xpect" in fix.title] == []


def test_an_error_that_mlir_never_reaches_is_a_warning():
    expected = "// expected-error @+1 {{undeclared SSA value}}\n%z = arith.negf %nowhere : f32\n"
    assert levels(RUN + ONE + WRONG + "\n" + expected) == ["WARNING", "HINT"]


def test_an_error_on_another_line_is_red_only_if_a_pass_may_give_the_expected_one():
    text = f"{ONE}{WRONG}\n\n%z = arith.negf %x : f32 // expected-error {{{{other words}}}}"
    assert levels(RUN + text) == ["WARNING"]
    assert levels(RUN.replace("%s", "%s -cse") + text) == ["ERROR"]


def test_a_slip_that_mlir_meets_first_stays_red():
    assert levels(RUN + ONE + WRONG + " // expected-error {{must be}}\n%z = arith.negf %x f32") == ["HINT", "ERROR"]


def test_an_expectation_that_nothing_meets_is_reported_and_can_be_removed():
    for lines in (f"// expected-error @+1 {{{{no}}}}\n{RIGHT}", RIGHT + " // expected-error {{no}}"):
        [found] = shown(RUN + ONE + lines)
        assert (found.code, found.severity) == (Code.EXPECTATION, Severity.WARNING)
        assert fixed(RUN + ONE + lines, "Remove the expectation") == RUN + ONE + RIGHT


@pytest.mark.parametrize(
    ("run", "line"),
    [
        ("", RIGHT),
        ("// RUN: mlir-opt %s -verify-diagnostics -canonicalize\n", RIGHT),
        ("// RUN: mlir-opt %s -verify-diagnostics \\\n// RUN:   --pass-pipeline='any(cse)'\n", RIGHT),
        ("// RUN: mlir-translate -verify-diagnostics %s\n", RIGHT),
        (RUN, "%y = theirs.op %x : f32"),
    ],
)
def test_an_expectation_that_something_else_may_meet_is_left_alone(run, line):
    assert shown(run + ONE + line + " // expected-error {{no}}") == []


def test_an_unknown_op_may_blame_an_op_inside_it():
    assert shown(f"{RUN}theirs.box {{\n{ONE}{RIGHT} // expected-error {{{{no}}}}\n}}") == []


def test_the_parts_of_a_split_file_stand_alone_and_only_mlir_is_checked():
    text = f"// RUN: split-file %s %t\n//--- a.mlir\n{ONE}//--- b.c\nint main() {{\n//--- c.mlir\n{ONE}{WRONG}"
    assert [each.code for each in shown(text)] == [Code.CONSTRAINT]


def test_settings_neither_redden_an_expected_error_nor_leave_it_unmet():
    text = RUN + ONE + WRONG + " // expected-error {{must be}}"
    assert levels(text, severity={Code.CONSTRAINT: Severity.ERROR}) == ["HINT"]
    assert levels(text, severity={Code.CONSTRAINT: None}) == []


@pytest.mark.parametrize("pattern", ["(.*)*X", "(", ".*.*.*.*.*.*.*.*.*.*X", "a{99999999999999999999}"])
def test_a_wild_pattern_gets_an_answer(pattern):
    assert levels(ONE + WRONG + " // expected-error-re {{op {{" + pattern + "}}}}") == ["HINT"]


@pytest.mark.parametrize(
    ("line", "message", "words"),
    [
        ("%a = arith.extsi %x : i32 into i64", "custom op 'arith.extsi' expected 'to'", "expected 'to'"),
        ("%a = arith.addi %x %x : i32", "expected ','", "expected ','"),
        ("%a = arith.addi %x, : i32", "expected SSA operand", "expected SSA operand"),
        ("%a = tensor.empty() : tensor<4x>", "expected non-function type", "expected non-function type"),
    ],
)
def test_only_an_ops_own_parser_names_it_and_an_expectation_need_not(line, message, words):
    text = f'// RUN: mlir-opt %s -verify-diagnostics\n%x = "t.a"() : () -> i32\n{line}\n'
    (diagnostic,) = shown(text)
    assert diagnostic.message.startswith(message)
    assert diagnostic.fixes[-1].edits[0].text == f"// expected-error @below {{{{{words}}}}}\n"


@pytest.mark.parametrize(
    ("comments", "title"),
    [
        ("// expected-error @below {{must be}}\n", "Point it at the error"),
        ("// expected-error @-1 {{must be}}", "Point it at the error"),
        ("// expected-error @+1 {{must be}}\n// expected-error @+1 {{must be}}", "Remove the expectation"),
        ("// expected-error @+2 {{must be}}\n// expected-error @+1 {{must be}}", "Remove the expectation"),
        ("// expected-error @+1 {{must be}} as of now", "Remove the text after '}}'"),
        ("// expected-error @ +1 {{must be}}", "Mend the expectation"),
        ("// expected-error @+1 {{must be}", "Mend the expectation"),
    ],
)
def test_an_expectation_that_mlir_would_not_meet_is_a_warning(comments, title):
    text = f"{RUN.replace('mlir-opt', 'mlir-opt-22')}{ONE}{comments}\n{WRONG}"
    assert [each.severity for each in shown(text) if each.code is Code.EXPECTATION] == [Severity.WARNING]
    assert levels(fixed(text, title)) == ["HINT"]


def test_expectations_that_no_run_line_verifies_get_one_warning():
    lines = f"{ONE}{RIGHT} // expected-remark {{{{a}}}}\n// expected-note {{{{b}}}}"
    assert levels("// RUN: mlir-opt %s -cse\n" + lines) == ["WARNING"]
    assert levels("// RUN: mlir-opt %s %flags\n" + lines) == []


@pytest.mark.parametrize(
    ("rest", "level"),
    [
        (" 2>&1 | FileCheck %s\n// CHECK: {{.*}}:[[@LINE+2]]:6: error: 'arith.addi' op operand #{{.}} must be", "HINT"),
        (" 2>%t\n// RUN: FileCheck %s <%t\n// CHECK: operand #0 must be", "HINT"),
        (" 2>&1 | FileCheck %s\n// CHECK: error", "HINT"),
        ("", "HINT"),
        (" 2>&1 | FileCheck %s\n// CHECK: error: failed to legalize", "WARNING"),
    ],
)
def test_a_run_line_with_not_expects_an_error(rest, level):
    assert levels(f"// RUN: not mlir-opt %s{rest}\n{ONE}{WRONG}") == [level]


@pytest.mark.parametrize("marker", [" // -----", "\n// ----- //", "\n// // -----"])
def test_a_test_is_split_wherever_mlir_splits_it(marker):
    text = f"func.func private @f(){marker}\nfunc.func private @f()\n"
    assert levels(RUN + text) == []
    assert levels(text) == ["ERROR"]
    assert formatted(analysed(RUN + text)) == RUN + text
