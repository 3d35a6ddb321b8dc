"""Runs every marked fixture, and has mlir-opt confirm it. Adding a case is adding a file."""

import os
import shutil
import subprocess

import pytest

from marks import ENGINE, FIXTURES, analysed, chunks_of, marks_of, messages_by_line, unmarked
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Status

FILES = pytest.mark.parametrize(
    "path", sorted(FIXTURES.rglob("*.mlir")), ids=lambda path: path.relative_to(FIXTURES.parent).as_posix()
)
JUDGE = shutil.which("mlir-opt-22")
CUT = "// =CUT="


def faults_of(first_line, chunk):
    document = analysed(unmarked(chunk))
    for severity in (Severity.ERROR, Severity.WARNING):
        wanted, found = marks_of(chunk, severity.name.lower()), messages_by_line(document, severity)
        for line in sorted(wanted.keys() | (found.keys() if severity is Severity.ERROR else set())):
            if line not in wanted or not any(wanted[line] in message for message in found.get(line, ())):
                yield f"line {first_line + line}: wanted {wanted.get(line)!r}, got {found.get(line)}"
    for top in (top for part in document.chunks for top in part.root.nodes()):
        for node in top.walk():
            if node.signature.definition and node.signature.status is Status.OPAQUE and "// opaque:" not in chunk:
                yield f"chunk at line {first_line}: {node.signature.name} is opaque"


@FILES
def test_exactly_the_marked_lines_get_errors(path):
    ENGINE.registry.failures.clear()
    faults = [fault for line, chunk in chunks_of(path) for fault in faults_of(line, chunk)]
    assert not faults, "\n".join(faults)
    assert not ENGINE.registry.failures


def accepted(chunks):
    """A crash is a rejection."""
    command = ["prlimit", "--as=3000000000", "--core=0", JUDGE, "--allow-unregistered-dialect"]
    command += ["--mlir-disable-threading", f"--split-input-file={CUT}", f"--output-split-marker={CUT}"]
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    text = f"\n{CUT}\n".join(chunks).encode()
    done = subprocess.run(command, input=text, capture_output=True, timeout=60, env=environment)
    outputs = done.stdout.split(CUT.encode())
    if done.returncode in (0, 1) and len(outputs) == len(chunks):
        return [bool(output.strip()) for output in outputs]
    half = len(chunks) // 2
    return accepted(chunks[:half]) + accepted(chunks[half:]) if half else [False]


@FILES
@pytest.mark.skipif(not (JUDGE and shutil.which("prlimit")), reason="needs mlir-opt-22")
def test_mlir_opt_agrees(path):
    chunks = {line: chunk for line, chunk in chunks_of(path) if "// mlir-opt differs:" not in chunk}
    verdicts = accepted([unmarked(chunk) for chunk in chunks.values()]) if chunks else []
    lines = zip(chunks.items(), verdicts, strict=True)
    disagreeing = [line for (line, chunk), is_valid in lines if is_valid == bool(marks_of(chunk))]
    assert not disagreeing, f"mlir-opt disagrees on the chunks that start at lines {disagreeing}"
