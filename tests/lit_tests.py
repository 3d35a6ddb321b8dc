"""Lit tests as an editor holds them. In a text, `¦` is the cursor."""

import shutil
import subprocess

import pytest

from cursors import applied
from marks import ENGINE
from mlirls.facade.patterns import PatternAnalysis
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Setup
from mlirls.project.settings import Settings

RUN = "// RUN: mlir-opt %s | FileCheck %s\n"


def opened(text, path=None):
    analysis = PatternAnalysis(text.replace("¦", ""), Setup(Settings(), InUse(), ENGINE), path)
    analysis.update()
    return analysis


def found_in(text, path=None):
    return opened(text, path).diagnostics()


def fixed(text, diagnostic, index=0):
    return applied(text, diagnostic.fixes[index].edits)


def filecheck(folder, text, output, *flags):
    """What the real program says; empty if it passes."""
    program = shutil.which("FileCheck-22") or pytest.skip("needs FileCheck-22")
    (folder / "test.mlir").write_text(text)
    command = [program, folder / "test.mlir", *flags]
    return subprocess.run(command, input=output, capture_output=True, text=True, timeout=20, check=False).stderr
