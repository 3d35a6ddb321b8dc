import pytest

from lit_tests import RUN, filecheck, fixed, found_in
from mlirls.ir.problems import Code, Severity

FIRST = RUN + "// CHECK: first\n"
REFUSED = {
    "CHECK: a {{.*} b": "found start of regex string with no end '}}'",
    "CHECK: %[[A:.+] = b": 'missing closing "]" for regex variable',
    "CHECK: %[[A": "Invalid substitution block, no ]] found",
    "CHECK: dense<[[1]]>": "invalid variable name",
    "CHECK: [[A B]]": "unexpected whitespace",
    "CHECK: [[A.b]]": "invalid name in string variable use",
    "CHECK: {{*}}": "invalid regex: repetition-operator operand invalid",
    "CHECK: {{.*?}}": "invalid regex: repetition-operator operand invalid",
    "CHECK: {{(a}}": "invalid regex: parentheses not balanced",
    "CHECK: {{a|}}": "invalid regex: empty (sub)expression",
    "CHECK: {{[z-a]}}": "invalid regex: invalid character range",
    "CHECK: {{[[:word:]]}}": "invalid regex: invalid character class",
    "CHECK: {{a{3,2} }}": "invalid regex: invalid repetition count(s)",
    "CHECK: [[#A * 2]]": "unsupported operation '*'",
    "CHECK: [[#pow(1, 2)]]": "call to undefined function 'pow'",
    "CHECK: [[#A:]] [[#A + 1]]": "numeric variable 'A' defined earlier in the same CHECK directive",
    "CHECK: " + "[[A:a]]" * 10 + "[[A]]": "Can't back-reference more than 9 variables",
    "CHECK-LABEL: f(%[[A:.*]])": "found 'CHECK-LABEL:' with variable definition or use",
    "CHECK:": "found empty check string with prefix 'CHECK:'",
    "CHECK-EMPTY: a": "found non-empty check string for empty check with prefix 'CHECK:'",
    "CHECK_NEXT: a": "misspelled directive 'CHECK_NEXT:'",
    "CHECK-DAG-NOT: a": "unsupported -NOT combo on prefix 'CHECK'",
    "CHECK-COUNT-0: a": "invalid count in -COUNT specification on prefix 'CHECK'",
    "CHECK: [[A]]": "undefined variable: A",
    "CHECK: [[A]] [[A:a]]": "undefined variable: A",
    "CHECK-NOT: [[A:b]]\n// CHECK: [[A]]": "undefined variable: A",
    "CHECK: [[A:a]]\n// CHECK: [[#A]]": "undefined variable: A",
    "CHECK-NOT: [[A]]\n// CHECK-DAG: a\n// CHECK: [[A:a]]": "undefined variable: A",
}
ACCEPTED = {
    "CHECK: [[[A:a]]] {{{.*}}} {{[[:alpha:]]{2}()}}": "[a] {x} ab",
    "CHECK{LITERAL}: [[1, 2]] {{": "[[1, 2]] {{",
    "CHECK: [[#%x,A:]]\n// CHECK: [[#%d, max(A, 2) - (1 + 1)]] [[@LINE+1]] [[#]]": "a 8 5 7",
    "CHECK-NOT: x[[A]]\n// CHECK: [[A:a]] [[A]]": "a a",
    "CHECK-NOT: x[[A]]\n// CHECK-DAG: b\n// CHECK-DAG: [[A:a]]": "a b",
    "CHECK: [[A:a]]\n// CHECK-LABEL: b\n// CHECK: [[A]]": "a b a",
}


@pytest.mark.parametrize(("line", "words"), REFUSED.items())
def test_what_filecheck_refuses_is_an_error_in_its_words(line, words):
    [found] = found_in(f"{FIRST}// {line}\n")
    assert (found.severity, found.message) == (Severity.ERROR, words)


@pytest.mark.parametrize("line", ACCEPTED)
def test_what_filecheck_accepts_is_quiet(line):
    assert found_in(f"{FIRST}// {line}\n") == []


def test_filecheck_agrees(tmp_path):
    for line, words in REFUSED.items():
        assert words in filecheck(tmp_path, f"{FIRST}// {line}\n", "first a a"), line
    for line, output in ACCEPTED.items():
        assert filecheck(tmp_path, f"{FIRST}// {line}\n", f"first {output}") == "", line


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("CHECK: a {{.*} b", "CHECK: a {{.*}} b"),
        ("CHECK: %[[A:[a-z]+] = b", "CHECK: %[[A:[a-z]+]] = b"),
        ("CHECK: dense<[[1, 2]]>", r"CHECK: dense<{{\[\[}}1, 2]]>"),
        ("CHECK: [[SUM:.*]]\n// CHECK: [[SMU]]", "CHECK: [[SUM:.*]]\n// CHECK: [[SUM]]"),
        ("CHECK: %[[NEW]] =", "CHECK: %[[NEW:.+]] ="),
        ("CHECK-LABEL: f([[A:.*]])", "CHECK: f([[A:.*]])"),
        ("CHECK_SAME: a", "CHECK-SAME: a"),
        ("CHECK-COUNT-2 a", "CHECK-COUNT-2: a"),
        ("CHECK-NEXT return", "CHECK-NEXT: return"),
        ("CHECK-NEXT if (cond) begin", "CHECK-NEXT: if (cond) begin"),
        ("CHECK %0 = a.b", "CHECK: %0 = a.b"),
        ("CHECK; a", "CHECK: a"),
        ("CHECK-LABEL : @f", "CHECK-LABEL: @f"),
        ("CHECK NEXT: a", "CHECK-NEXT: a"),
        ("CHECK-LABLE: @f", "CHECK-LABEL: @f"),
        ("CHECK-next: %a", "CHECK-NEXT: %a"),
        ("CHEKC-DAG: a", "CHECK-DAG: a"),
        ("cHECK: a", "CHECK: a"),
        ("CHECK-COUNT2: a", "CHECK-COUNT-2: a"),
        ("CHECK-COUNT=8: %a", "CHECK-COUNT-8: %a"),
        ("CHECK-DAG-SAME %a", "CHECK-DAG: %a"),
        ("CHECK-DAG-SAME: a", "CHECK-DAG: a"),
        ("CHECK-SAME{literal}: [[0]]", "CHECK-SAME{LITERAL}: [[0]]"),
        ("CHECK{LITERAL}-SAME: [[0]]", "CHECK-SAME{LITERAL}: [[0]]"),
        ("CHECK-SAME-LITERAL: [[0]]", "CHECK-SAME{LITERAL}: [[0]]"),
        ("CHECK-NOT: tensor.collpase_shape", "CHECK-NOT: tensor.collapse_shape"),
        ("CHECK: %{{.*}} = arith.adi", "CHECK: %{{.*}} = arith.addi"),
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_slip_is_shown_once_and_mended(wrong, right, line_break):
    wrong, right = (f"{FIRST}// {each}\n".replace("\n", line_break) for each in (wrong, right))
    [found] = found_in(wrong)
    assert fixed(wrong, found) == right
    assert found_in(right) == []


@pytest.mark.parametrize(
    "line",
    [
        "// CHECK-DAG is used here because the order varies.",
        "// CHECK that the loop is gone.",
        "// The CHECK-NEXT lines below are exact.",
        "// Check: arith.addi is folded.",
        "// Checks scf.for in a loop.",
        "// COM: CHECK-NEXT a",
        "// TODO: CHECK-SANE: a",
        "// FIXME-CHECK: %0 = a.b",
        "// XCHECK-NEXT: a",
        "// NOTE: %0 is unused",
        "/// IN: tensor.expand_shape(tensor.extract_slice)",
        '"a.b"() {text = "// BAR: %0"} : () -> ()',
        "// FOO-NEXT: a\n// Off for now: a | FileCheck %s --check-prefix=FOO",
        "// CHECK-NOT: arith.add",
        "// CHECK-NOT: theirs.op",
        "// CHECK-NOT: llvm.emit_c_interface",
        '// CHECK-NOT: tosa.mark\n"a.b"() {tosa.mark} : () -> ()',
    ],
)
def test_prose_and_what_is_off_on_purpose_are_quiet(line):
    assert found_in(FIRST + line) == []


@pytest.mark.parametrize(
    ("run", "mended"),
    [
        ("mlir-opt %s", "mlir-opt %s | FileCheck %s --check-prefix=FOO"),
        (
            "a | FileCheck %s --check-prefix=BAR\n// BAR: a",
            "a | FileCheck %s --check-prefix=BAR --check-prefix=FOO\n// BAR: a",
        ),
        ("a | FileCheck %s\n// CHECK: a", "a | FileCheck %s --check-prefixes=CHECK,FOO\n// CHECK: a"),
    ],
)
def test_a_prefix_that_is_not_read_gets_one_warning(run, mended):
    checks = "\n// FOO-LABEL: @f\n// FOO: done\n"
    [found] = found_in(f"// RUN: {run}{checks}")
    assert (found.code, found.severity, len(found.related)) == (Code.IGNORED_CHECK, Severity.WARNING, 1)
    assert fixed(f"// RUN: {run}{checks}", found) == f"// RUN: {mended}{checks}"


@pytest.mark.parametrize(
    "run",
    [
        "%check %s",
        "a | FileCheck %s --check-prefix=%target",
        "a | %FileCheck %s",
        "%python a.py %s",
        "a | FileCheck %s %flags",
    ],
)
def test_what_the_project_substitutes_may_read_anything(run):
    assert found_in(f"// RUN: {run}\n// FOO-NEXT: [[A]]\n// CHECK-NEXT: [[B]]") == []


def test_a_file_with_no_run_line_is_quiet():
    assert found_in("// CHECK-NEXT: [[A]]\n// CHECK-SANE: {{") == []
    assert found_in("// RUN: true\n// CHECK-LABEL: @f") == []


def test_each_call_is_judged_by_its_own_prefixes_and_variables():
    text = (
        "// RUN: a | FileCheck %s --check-prefixes=CHECK,A\n// RUN: a | FileCheck %s {}\n// A: [[X:.]]\n// CHECK: [[X]]"
    )
    assert [each.code for each in found_in(text.format(""))] == [Code.UNDEFINED_CHECK_VARIABLE]
    assert found_in(text.format("-DX=1")) == []


def test_next_needs_a_match_before_it():
    [found] = found_in(RUN + "// CHECK-DAG: a\n// CHECK-NEXT: b")
    assert found.message == "found 'CHECK-NEXT' without previous 'CHECK:' line"


def test_a_prefix_needs_a_directive():
    text = "// RUN: a | FileCheck %s --check-prefixes=CHECK,FOO {}\n// CHECK: a"
    [found] = found_in(text.format(""))
    assert fixed(text.format(""), found) == text.format("").replace(",FOO", "")
    assert found_in(text.format("--allow-unused-prefixes")) == []
    assert [each.code for each in found_in(RUN)] == [Code.CHECK_PREFIX]
    assert found_in(RUN.replace("\n", " --implicit-check-not=a")) == []


def test_the_lit_configuration_may_end_variables_at_labels(tmp_path):
    text = RUN + "// CHECK: [[A:.]] [[$B:.]]\n// CHECK-LABEL: f\n// CHECK: [[A]] [[$B]]"
    (tmp_path / "lit.cfg.py").write_text("# no -enable-var-scope")
    assert found_in(text, tmp_path / "deep" / "a.mlir") == []
    (tmp_path / "lit.cfg.py").write_text('config.environment["FILECHECK_OPTS"] = "-enable-var-scope"')
    [found] = found_in(text, tmp_path / "deep" / "a.mlir")
    assert found.message.startswith("undefined variable: A; with --enable-var-scope")


def test_a_disabled_test_has_only_warnings():
    text = f'{FIRST}// XFAIL: *\n// CHECK: [[A]]\n"a.b"(%nowhere) : (i1) -> ()'
    assert [each.severity for each in found_in(text)] == [Severity.WARNING] * 2


@pytest.mark.parametrize(
    ("run", "rest", "severity"),
    [
        ("-split-input-file | FileCheck %s --check-prefixes=CHECK,LATER", "", Severity.WARNING),
        ("-split-input-file | FileCheck %s --check-prefixes=CHECK,LATER", "// -----\n", Severity.ERROR),
        ("| filecheck %s", "// CHECK: dense<[[1]]>\n", Severity.WARNING),
    ],
    ids=["a first chunk alone", "a whole test", "Python's program"],
)
def test_what_may_pass_all_the_same_is_a_warning(run, rest, severity):
    assert [each.severity for each in found_in(f"// RUN: mlir-opt %s {run}\n// CHECK: a\n{rest}")] == [severity]
