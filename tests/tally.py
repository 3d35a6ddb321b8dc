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
