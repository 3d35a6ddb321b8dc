import re
import subprocess
import sys

import pytest

from marks import FIXTURES, analysed
from mlirls.ide.formatting import format_edits, formatted
from mlirls.ide.site import tokens_between
from mlirls.ir.problems import Span

UNTIDY = """\
  module {
func.func @f( %x: i32 ,  %c: i1 ) {\t
   //   CHECK:   stays  
\t%a  =  arith.addi %x,   %x : i32   // so does this
      %t = arith.constant dense<[[ 1,  2],
                                 [10, 20]]> : tensor<2x2xi32>
 scf.if %c {
 "a.b"() {s = "two  spaces"} : () -> ()
        } else {
 my.op %a {
 my.yield
 }
 }
 cf.br ^end
        ^end:
 return
 }
     }"""  # noqa: W291
TIDY = """\
module {
  func.func @f(%x: i32, %c: i1) {
   //   CHECK:   stays  
    %a = arith.addi %x, %x : i32   // so does this
    %t = arith.constant dense<[[ 1,  2],
                               [10, 20]]> : tensor<2x2xi32>
    scf.if %c {
      "a.b"() {s = "two  spaces"} : () -> ()
    } else {
      my.op %a {
        my.yield
      }
    }
    cf.br ^end
  ^end:
    return
  }
}"""  # noqa: W291


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_only_indentation_and_stray_spaces_change(start, line_end):
    assert formatted(analysed(start + UNTIDY.replace("\n", line_end))) == start + TIDY.replace("\n", line_end)


def test_each_line_alone_gets_the_edits_that_it_gets_with_the_rest():
    document = analysed(UNTIDY)
    lines = (Span(*line.span()) for line in re.finditer(".+", UNTIDY))
    assert [edit for line in lines for edit in format_edits(document, line)] == format_edits(document)


def test_unbalanced_braces_leave_the_chunk_alone():
    assert formatted(analysed(UNTIDY[:-1])) == UNTIDY[:-1]


def test_it_is_idempotent_and_keeps_the_tokens():
    for path in sorted(FIXTURES.rglob("*.mlir"))[::4]:
        text = path.read_text(encoding="utf-8").replace("\n  ", "\n")
        once = formatted(analysed(text))
        assert formatted(analysed(once)) == once, path
        before, after = ([token.text for token in tokens_between(each, 0, len(each))] for each in (text, once))
        assert before == after, path


def run(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "mlirls", "format", *map(str, arguments)], capture_output=True, **options
    )


def test_the_command_checks_then_rewrites_through_a_link(tmp_path):
    file, link = tmp_path / "a.txt", tmp_path / "link.mlir"
    file.write_text(UNTIDY)
    file.chmod(0o640)
    link.symlink_to(file)
    checked = run("--check", tmp_path, text=True)
    assert (checked.returncode, checked.stdout, file.read_text()) == (1, f"{link}\n", UNTIDY)
    assert run(link).returncode == 0
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (TIDY, 0o640, True)
    assert sorted(tmp_path.iterdir()) == [file, link]
    assert run("--check", link).returncode == 0


def test_the_command_filters_standard_input_and_names_a_missing_file(tmp_path):
    done = run(tmp_path / "missing.mlir", "-", input=UNTIDY, text=True)
    assert (done.returncode, done.stdout) == (2, TIDY)
    assert "missing.mlir: no such file" in done.stderr
