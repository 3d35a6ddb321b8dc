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


COMMENTED = """\
   // RUN: mlir-opt %s | FileCheck %s --check-prefixes=ONE,TWO
  // About f.
func.func @f() {
// TODO: about a,  

      // and more.
%a  = arith.constant 1 // An aside
                       // that goes on.
// ONE: stays
 // TWO-NEXT: stays
// THREE: moves
%b = arith.addi %a,
// The other.
    %a : i64
cf.br ^end
    // The last block.
^end:
return
// Nothing follows.
}
  //--- no header
  // The end."""  # noqa: W291
COMMENTED_TIDY = """\
   // RUN: mlir-opt %s | FileCheck %s --check-prefixes=ONE,TWO
// About f.
func.func @f() {
  // TODO: about a,  

  // and more.
  %a = arith.constant 1 // An aside
                        // that goes on.
// ONE: stays
 // TWO-NEXT: stays
  // THREE: moves
  %b = arith.addi %a,
      // The other.
      %a : i64
  cf.br ^end
// The last block.
^end:
  return
  // Nothing follows.
}
  //--- no header
// The end."""  # noqa: W291


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comment_lines_follow_the_code_below_but_for_run_and_check_lines(line_end):
    for text in (COMMENTED, COMMENTED_TIDY):
        assert formatted(analysed(text.replace("\n", line_end))) == COMMENTED_TIDY.replace("\n", line_end)


@pytest.mark.parametrize("command", ["split-file %s %t", "rm -rf %t; mkdir %t && %split-file --leading-lines %s %t"])
@pytest.mark.parametrize("header", ["//---", "#---", ";---"])
@pytest.mark.parametrize("name", ["b.py", "Makefile"])
def test_only_the_mlir_parts_of_a_split_file_test_change(command, header, name):
    other = f"{header} {name}\nif x:\n\tos.exit(a,  b) \n// -----\n    y\n"
    test = f"// RUN: {command}\n{header} a.mlir\n{{0}}\n{other}{header} c.mlir\n{{0}}\n".format
    assert formatted(analysed(test(UNTIDY))) == test(TIDY)


@pytest.mark.parametrize("text", [UNTIDY, COMMENTED], ids=["code", "comments"])
def test_each_line_alone_gets_the_edits_that_it_gets_with_the_rest(text):
    document = analysed(text)
    lines = (Span(*line.span()) for line in re.finditer(".+", text))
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


@pytest.mark.parametrize("settings", ['exclude = ["a.mlir"', 'exlude = ["a.mlir"]', "exclude = 3", "version = 9"])
def test_a_mistake_in_the_settings_leaves_their_files_alone(tmp_path, settings):
    (project := tmp_path / "project").mkdir()
    (project / "mlirls.toml").write_text(settings)
    files = [project / "a.mlir", project / "b.mlir", tmp_path / "c.mlir"]
    for file in files:
        file.write_text(UNTIDY)
    done = run(tmp_path, text=True)
    assert (done.returncode, done.stderr.count("left alone")) == (2, 1)
    assert [file.read_text() for file in files] == [UNTIDY, UNTIDY, TIDY]


def test_the_command_names_a_file_that_it_may_not_write(tmp_path):
    (file := tmp_path / "a.mlir").write_text(UNTIDY)
    file.chmod(0o444)
    done = run(file, text=True)
    assert (done.returncode, file.read_text()) == (2, UNTIDY)
    assert "a.mlir: it is read-only" in done.stderr
