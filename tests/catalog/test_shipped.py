"""The catalogue that travels with the package."""

import re
from pathlib import Path

import pytest

from marks import ENGINE
from mlirls.catalog.predicates import accepts, coverage
from mlirls.catalog.predicates.evaluation import is_decidable
from mlirls.catalog.store import DATA_FOLDER, Catalog
from mlirls.catalog.validation import fault_in
from mlirls.dev.generate_catalog import DEFAULT_PREFIX, generate, stored
from mlirls.ir.versions import BASE, TRUNK
from mlirls.project.descriptions import description_of, located

UPSTREAM = Catalog.shipped(BASE)
OPS = [UPSTREAM.op(name) for dialect in UPSTREAM.dialect_names for name in UPSTREAM.op_names(dialect)]
needs_mlir = pytest.mark.skipif(
    not all((DEFAULT_PREFIX / part).exists() for part in ("bin/llvm-tblgen", "include/mlir/IR/OpBase.td")),
    reason="needs llvm-tblgen and the .td files of MLIR 22",
)


def test_every_definition_follows_the_model():
    assert [name for name in UPSTREAM.dialect_names if fault_in(name, UPSTREAM.data(name))] == []


def test_it_holds_no_prose_and_no_code():
    assert not any(op.description or op.summary for op in OPS)
    texts = (file.read_text(encoding="utf-8") for file in Path(DATA_FOLDER).rglob("*.json"))
    assert not any(re.search(r"\$_(self|builder|ctxt|op)\b", text) for text in texts)


def test_constraints_and_derivations_are_decidable():
    decidable, total = map(sum, zip(*(coverage(UPSTREAM, name) for name in UPSTREAM.dialect_names), strict=True))
    assert decidable >= 0.98 * total > 0
    assert [op.name for op in OPS if not all(is_decidable(each.transform) for each in op.derivations)] == []


def test_buildable_types_meet_their_constraints():
    constraints = {group.constraint for op in OPS for group in (*op.operands, *op.results)}
    built = {each: ENGINE.language.values.parse_type(each.buildable) for each in constraints if each.buildable}
    assert len(built) > 100
    assert [each.summary for each, type in built.items() if accepts(each, type) is False] == []


def test_facts_that_come_from_cpp_text():
    assert UPSTREAM.op("func.return").traits["HasParent"] == ("func.func",)
    assert UPSTREAM.op("scf.for").traits["SingleBlockImplicitTerminator"] == ("scf.yield",)
    assert UPSTREAM.op("func.func").default_dialect == "func"
    assert UPSTREAM.op("arith.addf").attributes["fastmath"].default == "#arith.fastmath<none>"
    assert UPSTREAM.type("llvm.ptr").params[0].default == "0"
    assert UPSTREAM.enum("spirv", "ExecutionMode").cases["LocalSize"] == 17
    assert list(UPSTREAM.op("spirv.ExecutionModeId").attributes) == ["fn", "execution_mode", "values"]


@needs_mlir
@pytest.mark.parametrize("version", [BASE, TRUNK])
def test_it_is_what_the_generator_makes(version):
    shipped, generated = stored(version), generate(DEFAULT_PREFIX, version)
    assert [name for name in shipped | generated if shipped.get(name) != generated.get(name)] == []


@needs_mlir
def test_descriptions_and_places_come_from_the_installed_files():
    op = UPSTREAM.op("arith.addi")
    assert "addition" in description_of(op).lower()
    source = located(op.source)
    assert Path(source.file).read_text(encoding="utf-8").split("\n")[source.line - 1].startswith("def Arith_AddIOp")
