"""A repository never supplies a program, and an unfit one gets a clear message."""

import os
import shlex
import subprocess
import sys

import pytest

from mlirls.opt import process
from mlirls.opt.programs import find_program
from platforms import IS_WINDOWS, needs_posix, needs_windows
from tally import COUNT, TBLGEN, copy_example, needs_tblgen


def script(path, body=""):
    """One that leaves the file `ran` beside itself."""
    path.parent.mkdir(exist_ok=True)
    mark = path.with_name("ran")
    if IS_WINDOWS:
        path = path.with_name(path.name + ".bat")
        path.write_text(f'@echo x> "{mark}"\n')
    else:
        path.write_text(f"#!/bin/sh\n: > '{mark}'\n{body}")
        path.chmod(0o755)
    return path


@pytest.mark.parametrize("search_path", ["", ".", os.pathsep, "bin"])
def test_a_program_in_the_repository_is_not_run(mlirls, tmp_path, monkeypatch, search_path):
    copy_example(tmp_path, monkeypatch)
    for name in ("llvm-tblgen", "llvm-tblgen-22", "mlir-opt", "bin/llvm-tblgen", "bin/mlir-opt"):
        script(tmp_path / name)
    environment = {**os.environ, "PATH": search_path}
    assert "it is not on PATH" in mlirls("check", "count.mlir", env=environment).stderr
    assert "cannot find 'mlir-opt'" in mlirls("check", "--opt", "count.mlir", env=environment).stderr
    assert not list(tmp_path.rglob("ran"))


def test_a_program_is_found_in_path_or_by_its_own(tmp_path, monkeypatch):
    program = script(tmp_path / "bin" / "my-opt")
    monkeypatch.chdir(tmp_path)
    assert find_program(os.path.join("bin", "my-opt")) == str(program)
    monkeypatch.setenv("PATH", str(program.parent))
    assert find_program("my-opt") == str(program)
    assert process.run([str(program)], b"", 60).status == 0
    assert (tmp_path / "bin" / "ran").exists()


@needs_windows
def test_a_batch_file_is_given_nothing_that_its_shell_would_read(tmp_path):
    with pytest.raises(OSError, match="cannot safely be given"):
        process.run([str(script(tmp_path / "llvm-tblgen")), "-Ia&b"], b"", 60)
    assert not (tmp_path / "ran").exists()


@needs_posix
@needs_tblgen
@pytest.mark.parametrize(
    "on_files",
    ["", '[ $# -gt 1 ] && { echo "OpBase.td:9:1: error: Unknown token" >&2; exit 1; }\n'],
    ids=["reads", "fails"],
)
def test_a_tblgen_before_19_is_named_as_too_old_and_a_catalogue_stands_in(mlirls, tmp_path, monkeypatch, on_files):
    copy_example(tmp_path, monkeypatch)
    old = script(tmp_path / "old" / "llvm-tblgen", f"""{on_files}{shlex.quote(TBLGEN)} "$@" | sed 's/"!locs"/"!x"/g'""")
    done = mlirls("check", "--tblgen", str(old), "count.mlir")
    assert (done.returncode, f"'{old}' is too old: dialects need llvm-tblgen 19 or later" in done.stderr) == (2, True)
    mlirls("catalog")
    with (tmp_path / "mlirls.toml").open("a") as settings:
        settings.write('catalog = "mlirls-catalog.json"\n')
    done = mlirls("check", "--tblgen", str(old), "-", input=COUNT.replace("tally.read", "tally.raed"))
    assert (done.returncode, done.stderr, "did you mean 'tally.read'?" in done.stdout) == (1, "", True)


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs two cores")
def test_a_worker_imports_nothing_from_the_repository(tmp_path):
    launcher, repository = tmp_path / "launcher.py", tmp_path / "repository"
    launcher.write_text(
        "import multiprocessing\nfrom mlirls.cli import main\n"
        "if __name__ == '__main__':\n    multiprocessing.set_start_method('spawn')\n    main()\n"
    )
    repository.mkdir()
    (repository / "pickle.py").write_text("open('ran', 'w').close()")
    for name in "ab":
        (repository / f"{name}.mlir").write_text("// padding\n" * 20_000)
    command = [sys.executable, launcher, "check", "."]
    done = subprocess.run(command, cwd=repository, input="", capture_output=True, text=True, timeout=120)
    assert not (repository / "ran").exists()
    assert (done.returncode, done.stdout) == (0, "no errors in 2 files\n")
