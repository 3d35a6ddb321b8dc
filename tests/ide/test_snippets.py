"""A snippet, filled in, gives a valid op."""

import shutil
import subprocess

import pytest

from cursors import site
from marks import ENGINE, analysed
from mlirls.analysis.engine import Engine
from mlirls.ide.completion import complete
from mlirls.ide.completion.snippets import generic_snippet, op_snippet
from mlirls.ide.syntax_lines import is_only_generic
from mlirls.ir.versions import BASE, KNOWN, Choice
from snippet_filling import STOP, filled, solved

FUNCTION = """func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>, %i: index, %y: f32, %c: i1, %p: !llvm.ptr) {{
  {}
  return
}}"""
MAY_STAY_EMPTY = {"gpu.all_reduce", "omp.declare_mapper", "omp.private", "sparse_tensor.binary", "sparse_tensor.unary"}


def faults(engine, write):
    """Of each op whose snippet lacks something that no tab stop stands for, what that is."""
    names = [name for dialect in engine.catalog.dialect_names for name in engine.catalog.op_names(dialect)]
    found = {}
    for definition in map(engine.catalog.op, names):
        if not (is_only_generic(definition) or engine.language.syntax(definition)):
            continue  # we cannot read it, so there is nothing to judge it by
        text, node = solved(write(definition), definition, engine.language)
        required = {name for name, attribute in definition.attributes.items() if not attribute.optional}
        if node is None:
            found[definition.name] = f"does not parse: {text}"
        elif missing := required - node.signature.attributes.keys():
            found[definition.name] = f"lacks {missing}"
        elif lacks_a_terminator(node):
            found[definition.name] = f"lacks a terminator: {text}"
    return found, len(names)


def lacks_a_terminator(node):
    definition = node.signature.definition
    if definition.name in MAY_STAY_EMPTY or definition.dialect == "wasmssa":  # whose ops end a block as they please
        return False
    if definition.traits.keys() & {"NoTerminator", "SingleBlockImplicitTerminator"} or node.signature.is_generic:
        return False
    last = [[*region.nodes()][-1:] for region in node.regions if region.length]
    return any(not ops or "IsTerminator" not in ops[0].signature.definition.traits for ops in last)


def test_every_op_of_the_catalogue():
    engine = Engine(Choice.of(BASE))
    assert faults(engine, lambda op: op_snippet(engine, op.name, op))[0] == {}


def test_every_op_in_generic_form():
    engine = Engine(Choice.of(BASE))
    assert faults(engine, lambda op: generic_snippet(engine, op))[0] == {}


@pytest.mark.parametrize("version", [version for version in KNOWN if version != BASE])
def test_nearly_every_op_of_the_other_versions(version):
    engine = Engine(Choice.of(version))
    found, count = faults(engine, lambda op: op_snippet(engine, op.name, op))
    assert len(found) < count * 0.01, found


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        ("%r = linalg.generic¦", {"%input": "%t", "%init": "%t", "type": "tensor<4xf32>"}),
        ("linalg.generic¦", {"%input": "%m", "%init": "%m", "type": "memref<4xf32>"}),
        ("%r = linalg.add¦", {"%lhs": "%t", "%rhs": "%t", "%output": "%t", "type": "tensor<4xf32>"}),
        ("%r = scf.if¦", {"%condition": "%c", "types": "f32", "%results": "%y"}),
        ("scf.for¦", {"%lowerBound": "%i", "%upperBound": "%i", "%step": "%i"}),
        ("%r = affine.for¦", {"lowerBound": "0", "upperBound": "4", "%inits": "%y", "%operands": "%y", "types": "f32"}),
        (
            "%r = scf.parallel¦",
            {"%lowerBound": "%i", "%upperBound": "%i", "%step": "%i", "%initVals": "%y", "%value": "%y"}
            | {"type": "f32", "types": "f32"},
        ),
        ("acc.parallel¦", {}),
        ('%r = "arith.cmpf¦"', {"%lhs": "%y", "%rhs": "%y", "type": ["f32", "f32", "i1"]}),
        ("%r = llvm.intr.fabs¦", {"%in": "%y", "type": "f32"}),
        ("%r = llvm.intr.is.fpclass¦", {"%in": "%y", "type": ["f32", "i1"]}),
    ],
)
def test_filled_in_it_is_valid(typed, answers):
    place = site(FUNCTION.format(typed))
    (start, end), (first, *_), _ = complete(place)
    pending = {label: iter(answer) for label, answer in answers.items() if isinstance(answer, list)}
    stops = {int(stop[2]): stop[3] for stop in STOP.finditer(first.snippet) if stop[3] in answers}
    chosen = {number: next(pending[label]) if label in pending else answers[label] for number, label in stops.items()}
    text = place.text[:start] + filled(first.snippet, chosen)[0] + place.text[end + first.swallows :]
    assert analysed(text).diagnostics() == []
    if shutil.which("mlir-opt-22"):
        judged = subprocess.run(["mlir-opt-22"], input=text, capture_output=True, text=True, timeout=60)
        assert judged.stderr == ""


def test_an_op_with_no_other_form_is_quoted_even_without_snippets():
    (first, *_) = complete(site(FUNCTION.format("%r = llvm.intr.is.fpcl¦ (%y)"))).candidates
    assert (first.text, first.snippet) == ('"llvm.intr.is.fpclass"', None)
    assert ENGINE.catalog.op(first.label).format is None
