import shutil
from pathlib import Path

import pytest

FILES = Path(__file__).parent.parent / "editors" / "files"
CRASH, LOG = (str(FILES / name) for name in ("crash.mlir", "dump.mlir"))
needs_opt = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
OPT = ("--opt-path", "mlir-opt-22")


def test_a_pass_is_chosen_by_its_number_or_by_the_dump_before_it(mlirls, tmp_path):
    assert mlirls("reproduce", LOG, "--pass", "2", "-o", "test.mlir", "--opt-path", "bin/my-opt").returncode == 0
    test = (tmp_path / "test.mlir").read_text()
    assert test.startswith("// RUN: my-opt %s --pass-pipeline='builtin.module(func.func(")
    assert mlirls("reproduce", LOG, "--line", "1", "--opt-path", "my-opt").stdout == test


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["reproduce", LOG], "choose one with --pass or --line"),
        (["reproduce", LOG, "--line", "999"], "no line 999"),
        (["reproduce", "-"], "no pass dumps"),
        (["reproduce", LOG, "--pass", "2", "-o", "no/folder.mlir"], "no such file"),
        (["reduce", CRASH, "--time-limit", "nan"], "number of seconds"),
        (["reduce", CRASH, "--opt-path", "no-such-opt"], "cannot find the program"),
    ],
)
def test_misuse_is_explained(mlirls, arguments, words):
    done = mlirls(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


def test_a_crash_reproducers_pipeline_is_shown(mlirls):
    assert mlirls("reproduce", CRASH).stdout == "builtin.module\n  func.func\n    cse\n    test-pass-crash\n"


@needs_opt
def test_a_crash_reproducer_is_run(mlirls):
    done = mlirls("reproduce", CRASH, "--run", *OPT)
    assert done.returncode == 1 and done.stdout.startswith("// mlir-opt-22 crashed (SIGABRT)\n")
    done = mlirls("reproduce", "-", "--run", *OPT, input=Path(CRASH).read_text().replace(",test-pass-crash", ""))
    assert done.returncode == 0 and "without failing" in done.stdout and "\nmodule {" in done.stdout


@needs_opt
def test_a_crash_reproducer_is_reduced_and_left_as_it_is(mlirls, tmp_path):
    done = mlirls("reduce", "crash.mlir", *OPT, files={"crash.mlir": Path(CRASH).read_bytes()})
    assert done.returncode == 0 and "Reduced from 15 lines to 5." in done.stderr
    assert "test-pass-crash))' --mlir-disable-threading\n" in done.stdout and "addi" not in done.stdout
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [Path(CRASH).read_bytes()]
