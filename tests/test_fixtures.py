"""Runs every marked fixture, and has mlir-opt confirm it. Adding a case is adding a file."""

import os
import shutil
import subprocess

import pytest

from marks import ENGINE, FIXTURES, analysed, chunks_of, engine_for, marks_of, messages_by_line, unmarked, version_of
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Status
from mlirls.ir.versions import BASE, TRUNK

FILES = pytest.mark.parametrize(
    "path", sorted(FIXTURES.rglob("*.mlir")), ids=lambda path: path.relative_to(FIXTURES.parent).as_posix()
)
CUT = "// =CUT="


def faults_of(first_line, chunk, engine):
    document = analysed(unmarked(chunk), engine)
    for severity in (Severity.ERROR, Severity.WARNING, Severity.HINT):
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
    engine = engine_for(version_of(path))
    engine.registry.failures.clear()
    faults = [fault for line, chunk in chunks_of(path) for fault in faults_of(line, chunk, engine)]
    assert not faults, "\n".join(faults)
    assert not engine.registry.failures


@FILES
def test_what_a_version_accepts_is_clean_when_we_are_told_nothing(path):
    """But for a chunk that is marked as breaking a rule of a later version, which the same text is read as."""
    ENGINE.registry.failures.clear()
    documents = {line: analysed(unmarked(chunk)) for line, chunk in chunks_of(path)}
    valid = [line for line, chunk in chunks_of(path) if not marks_of(chunk) and "// a later rule:" not in chunk]
    assert not {line: found for line in valid if (found := messages_by_line(documents[line]))}
    assert not ENGINE.registry.failures


def accepted(judge, chunks):
    """A crash is a rejection."""
    command = ["prlimit", "--as=3000000000", "--core=0", judge, "--allow-unregistered-dialect"]
    command += ["--mlir-disable-threading", f"--split-input-file={CUT}", f"--output-split-marker={CUT}"]
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    text = f"\n{CUT}\n".join(chunks).encode()
    done = subprocess.run(command, input=text, capture_output=True, timeout=60, env=environment)
    outputs = done.stdout.split(CUT.encode())
    if done.returncode in (0, 1) and len(outputs) == len(chunks):
        return [bool(output.strip()) for output in outputs]
    half = len(chunks) // 2
    return accepted(judge, chunks[:half]) + accepted(judge, chunks[half:]) if half else [False]


@FILES
def test_mlir_opt_agrees(path):
    version = version_of(path) or BASE
    name = "iree-opt" if version == TRUNK else f"mlir-opt-{version}"
    if not (judge := shutil.which(name)) or not shutil.which("prlimit"):
        pytest.skip(f"needs {name}")
    chunks = {line: chunk for line, chunk in chunks_of(path) if "// mlir-opt differs:" not in chunk}
    verdicts = accepted(judge, [unmarked(chunk) for chunk in chunks.values()]) if chunks else []
    lines = zip(chunks.items(), verdicts, strict=True)
    disagreeing = [line for (line, chunk), is_valid in lines if is_valid == bool(marks_of(chunk))]
    assert not disagreeing, f"mlir-opt disagrees on the chunks that start at lines {disagreeing}"
