"""What the tests of running a lit test share."""

import shutil
import sys
from pathlib import Path

import pytest

OPT, LIT = shutil.which("mlir-opt-22"), shutil.which("lit-22")
needs_lit_tools = pytest.mark.skipif(
    not (OPT and shutil.which("FileCheck-22")), reason="needs mlir-opt-22 and FileCheck-22"
)

FOLDING = """// RUN: mlir-opt %s -split-input-file -canonicalize | FileCheck %s

// CHECK-LABEL: func @first
func.func @first() {
  return
}

// -----

// CHECK-LABEL: func @second
// CHECK-NEXT: %[[SUM:.*]] = arith.constant 4 : i32
// CHECK-NEXT: return %[[SUM]]
func.func @second() -> i32 {
  %two = arith.constant 2 : i32
  %sum = arith.addi %two, %two : i32
  return %sum : i32
}
"""


def write_program(path, code):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\n{code}\n")
    path.chmod(0o755)


def make_build(project):
    """With the real lit, and a substitution that only it knows."""
    for folder in (".git", "test", "build/bin"):
        (project / folder).mkdir(parents=True)
    (project / "build" / "CMakeCache.txt").touch()
    (project / "build" / "bin" / "llvm-lit").symlink_to(LIT)
    (project / "test" / "lit.cfg.py").write_text(f"""import lit.formats
config.name, config.suffixes, config.test_format = "mine", [".mlir"], lit.formats.ShTest()
config.test_exec_root = {str(project / "build")!r}
config.environment["PATH"] = {str(Path(OPT).resolve().parent)!r}
config.substitutions.append(("%tool", "mlir-opt"))
""")
