"""`mlirls test`."""

import pytest

from lit_runs import FOLDING, LIT, make_build, needs_lit_tools
from platforms import needs_posix

BROKEN = FOLDING.replace("constant 4", "constant 5")
pytestmark = needs_lit_tools


@pytest.fixture(autouse=True)
def _no_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def test_a_folders_tests_are_run_and_counted(mlirls):
    files = {"a.mlir": FOLDING, "b.mlir": BROKEN, "c.mlir": "// RUN: sed\n", "no-test.mlir": ""}
    done = mlirls("test", ".", files=files)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "PASS: a.mlir",
        "FAIL: b.mlir",
        "b.mlir:11: error: CHECK-NEXT: expected string not found in input",
        "    the nearest line of the output: %c4_i32 = arith.constant 4 : i32",
        "1 FAIL, 1 NOT RUN, 1 PASS",
    ]
    assert "c.mlir: a RUN line runs 'sed'" in done.stderr


def test_one_chunk_is_run_and_its_output_shown(mlirls):
    done = mlirls("test", "a.mlir", "--line", "4", "--show-output", files={"a.mlir": BROKEN})
    assert done.returncode == 0 and "@first" in done.stdout and "@second" not in done.stdout


def test_an_update_mends_a_file_as_it_is_saved_and_then_changes_nothing(mlirls, tmp_path):
    def saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    assert mlirls("test", "--update", "a.mlir", files={"a.mlir": saved(BROKEN)}).returncode == 0
    mended = (tmp_path / "a.mlir").read_bytes()
    assert b"constant 4" in mended and mended == saved(mended.decode("utf-8-sig").replace("\r\n", "\n"))
    assert mlirls("test", "a.mlir").returncode == 0
    assert "up to date" in mlirls("test", "--update", "a.mlir").stdout
    assert (tmp_path / "a.mlir").read_bytes() == mended


@pytest.mark.parametrize("arguments", [["empty.mlir"], ["gone.mlir"], ["-"], ["a.mlir", "--line", "99"]])
def test_what_cannot_be_run_is_misuse(mlirls, arguments):
    done = mlirls("test", *arguments, files={"a.mlir": FOLDING, "empty.mlir": ""})
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


@needs_posix
@pytest.mark.skipif(not LIT, reason="needs lit-22")
def test_a_build_is_used_only_if_it_is_named(mlirls, tmp_path):
    make_build(tmp_path)
    done = mlirls("test", "test", files={"test/a.mlir": FOLDING.replace("mlir-opt", "%tool")})
    assert done.returncode == 2 and "add --build" in done.stderr
    assert mlirls("test", "test", "--build", "build").returncode == 0
