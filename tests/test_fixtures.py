"""Runs every marked fixture, and has mlir-opt confirm it. Adding a case is adding a file."""

import re

import pytest

from judges import answers
from marks import ENGINE, FIXTURES, analysed, chunks_of, engine_for, marks_of, messages_by_line, unmarked, version_of
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Status

FILES = pytest.mark.parametrize(
    "path", sorted(FIXTURES.rglob("*.mlir")), ids=lambda path: path.relative_to(FIXTURES.parent).as_posix()
)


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


def alone(chunk, line, engine):
    """A chunk with one of its mistakes, since mlir-opt stops at the first. Also the lines of the op that has it.

    Each other op at fault gives way to one that no verifier knows, with the same results. Every line keeps its number.
    """
    document = analysed(text := unmarked(chunk), engine)
    errors = [each for each in document.diagnostics() if each.severity is Severity.ERROR and each.op_start is not None]
    nodes = {text.count("\n", 0, each.span.start): document.node_at(each.op_start)[1] for each in errors}
    if (own := nodes.get(line)) is None:
        return text, range(line, line + 1)
    others = set(filter(None, nodes.values())) - {own, *own.ancestors()}
    lines = range(text.count("\n", 0, own.start), text.count("\n", 0, own.start + own.length) + 1)
    for node in sorted((each for each in others if others.isdisjoint(each.ancestors())), key=lambda each: -each.start):
        old = text[node.start : node.start + node.length]
        text = text[: node.start] + stand_in(node, text) + "\n" * old.count("\n") + text[node.start + node.length :]
    return text, lines


def stand_in(node, text):
    is_used = any(len(re.findall(rf"{re.escape(name)}\b", text)) > 1 for name, _ in node.results)
    if is_used and node.signature.status is Status.COMPLETE:
        names = ", ".join(f"{name}:{count}" for name, count in node.results)
        return f'{names} = "stand.in"() : () -> ({", ".join(map(str, node.signature.result_types))})'
    definition = node.signature.definition
    return '"stand.in"() : () -> ()' if definition and "IsTerminator" in definition.traits else ""


@FILES
def test_mlir_opt_accepts_the_valid_chunks_and_confirms_each_mark(path):
    """It must complain on a line of that op, or in the mark's words. A crash is a complaint too."""
    version, cases = version_of(path), []
    for first, chunk in chunks_of(path):
        if "// mlir-opt differs:" not in chunk:
            marks = marks_of(chunk)
            cases += [(first + at, words, *alone(chunk, at, engine_for(version))) for at, words in marks.items()]
            cases += [] if marks else [(first, None, unmarked(chunk), None)]
    faults = []
    for (line, words, _, lines), answer in zip(cases, answers(version, [case[2] for case in cases]), strict=True):
        if words is None:
            faults += [f"it rejects the chunk at line {line}: {answer.complaint}"] * (not answer.printed)
        elif answer.printed:
            faults.append(f"it accepts line {line}")
        elif answer.complaint and answer.line - 1 not in lines and not (words and words in answer.complaint):
            faults.append(f"for line {line}, it has another complaint: {answer.complaint}")
    assert not faults, "\n".join(faults)
