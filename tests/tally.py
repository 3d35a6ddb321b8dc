"""A copy of the example dialect, for tests to change."""

import shutil
from pathlib import Path

import pytest

from mlirls.project.tblgen import find_tblgen, installed_includes

EXAMPLE = Path(__file__).parent.parent / "examples" / "toy-dialect"
COUNT = (EXAMPLE / "count.mlir").read_text(encoding="utf-8")
OPS = "include/tally/TallyOps.td"
TBLGEN = find_tblgen()
MLIR_INCLUDE = next(installed_includes(TBLGEN), None)
needs_tblgen = pytest.mark.skipif(not (TBLGEN and MLIR_INCLUDE), reason="needs llvm-tblgen and MLIR's .td files")


def copy_example(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / ".cache"))
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    return folder


def rewrite(path, old, new):
    """Gives the number of the line that changed."""
    before, found, after = path.read_text(encoding="utf-8").partition(old)
    assert found
    path.write_text(before + new + after, encoding="utf-8")
    return before.count("\n") + 1


def built(top, name, real):
    """A program in the project's build that leaves a mark when it runs. Gives the mark."""
    (top / "build/bin").mkdir(parents=True, exist_ok=True)
    (top / "build/CMakeCache.txt").write_text(f"MLIR_DIR:PATH={MLIR_INCLUDE.parent}/lib/cmake/mlir\n")
    (top / "build/bin" / name).write_text(f'#!/bin/sh\n: > "$0.ran"\nexec "{real}" "$@"\n')
    (top / "build/bin" / name).chmod(0o755)
    return top / "build/bin" / f"{name}.ran"
