"""An op's record, as the catalogue's data."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from mlirls.catalog.importer.classes import cpp_class, dialect_name
from mlirls.catalog.importer.constraints import Tables
from mlirls.catalog.importer.records import Json, Record, flat_traits, unqualified, without_empty
from mlirls.catalog.importer.translation import OpScope

_DEFAULT_DIALECT = re.compile(r'getDefaultDialect\s*\(\s*\)\s*\{\s*return\s+"([^"]*)"')
_OP_NAMING_TRAITS = ("HasParent", "SingleBlockImplicitTerminator", "AtMostOneChildOf", "HasAncestor")
_PLACE_TRAITS = ("InFunctionScope", "InModuleScope", "InGraphScope")
"""SPIR-V's predicates on where an op stands. They need the tree, so they become traits that hold their words."""


def import_op(record: Record, tables: Tables) -> Json:
    arguments, results = _variables(record, "arguments"), _variables(record, "results")
    operands = [(name, declared) for name, declared in arguments if declared.is_a("TypeConstraint")]
    attributes = [
        (name, declared)
        for name, declared in arguments
        if declared.is_a("Attr", "Property") and not declared.is_a("TypeConstraint", "DerivedAttr")
    ]
    traits = list({trait.name: trait for trait in flat_traits(record.records("traits"))}.values())
    named_traits = dict(_named_traits(traits, tables))
    code = record.text("extraClassDeclaration") + record.text("extraClassDefinition")
    scope = OpScope(
        frozenset(name for name, _ in (*operands, *results)),
        frozenset(name for name, _ in attributes),
        frozenset(name for name, held in attributes if held.flag("isOptional") and not held.text("defaultValue")),
        code,
    )
    imported = without_empty(
        operands=[_value(name, declared, tables) for name, declared in operands],
        results=[_value(name, declared, tables) for name, declared in results],
        attributes=[tables.attribute(name, declared) for name, declared in attributes],
        regions=[_region(name, declared, tables) for name, declared in _variables(record, "regions")],
        successors=[
            {"name": name, **without_empty(variadic=declared.is_a("VariadicSuccessor"))}
            for name, declared in _variables(record, "successors")
        ],
        traits=named_traits,
        constraints=[
            [trait.text("summary"), tables.predicate(trait, scope)]
            for trait in traits
            if trait.is_a("PredTrait") and trait.name not in _PLACE_TRAITS
        ],
        derivations=list(_derivations(traits, tables)),
        format=format_of(record),
        other_formats=[" ".join(text.split()) for text in record.texts("otherFormats")],
        has_custom_syntax=record.flag("hasCustomAssemblyFormat"),
        has_verifier=record.flag("hasVerifier")
        or record.flag("hasRegionVerifier")
        or "SymbolUserOpInterface" in named_traits,
        default_dialect=_default_dialect(record, code),
        cpp_class=cpp_class(record),
    )
    if _infers_result_types(record, imported) and "isCompatibleReturnTypes" not in code:
        imported["infers_result_types"] = True
    return imported


def format_of(record: Record) -> str | None:
    """On one line, and without the C++ expressions that a custom directive may be given."""
    if record.fields.get("assemblyFormat") is None:
        return None
    pieces = re.findall(r'`[^`]*`|"(?:[^"\\]|\\.)*"|\s+|[^`"\s]+', record.text("assemblyFormat"))
    is_code = re.compile(r'".*(::|\$_|\().*"', re.DOTALL).fullmatch
    return "".join(" " if piece.isspace() else '""' if is_code(piece) else piece for piece in pieces).strip()


def _variables(record: Record, field: str) -> list[tuple[str, Record]]:
    return [
        (name, declared.record("constraint") or declared if declared.is_a("OpVariable") else declared)
        for name, declared in record.dag(field)
        if isinstance(declared, Record)
    ]


def _value(name: str, declared: Record, tables: Tables) -> Json:
    arities = {"VariadicOfVariadic": "nested", "Variadic": "variadic", "Optional": "optional"}
    arity = next((arity for base, arity in arities.items() if declared.is_a(base)), None)
    return {
        "name": name,
        "constraint": tables.type_constraint(declared),
        **without_empty(arity=arity, segments=declared.text("segmentAttrName")),
    }


def _region(name: str, declared: Record, tables: Tables) -> Json:
    return {
        "name": name,
        "summary": declared.text("summary"),
        "predicate": tables.predicate(declared),
        **without_empty(variadic=declared.is_a("VariadicRegion")),
    }


def trait_name(trait: Record) -> str:
    return trait.text("cppInterfaceName") or unqualified(trait.text("trait").removesuffix("::Trait"))


def _named_traits(traits: list[Record], tables: Tables) -> Iterator[tuple[str, list[str]]]:
    for trait in traits:
        if trait.name in _PLACE_TRAITS:
            yield trait.name, [trait.text("summary")]
        if not (name := trait_name(trait)):
            continue
        written = re.search(r"<(.*)>", trait.text("trait"), re.DOTALL)
        arguments = [argument.strip() for argument in written[1].split(",")] if written else []
        if name in _OP_NAMING_TRAITS:
            found = [tables.classes.find(argument, tables.namespace) for argument in arguments]
            ops = [op.name for op in found if op and op.kind == "op"]
            if len(ops) < len(arguments) and name != "SingleBlockImplicitTerminator":
                continue  # A list with an op missing would reject valid IR.
            arguments = ops
        if name == "SingleBlockImplicitTerminator":
            yield "SingleBlock", []
        yield name, arguments


def _derivations(traits: list[Record], tables: Tables) -> Iterator[list[object]]:
    for trait in traits:
        if trait.is_a("AllTypesMatch"):
            for source, target in permutations(trait.texts("values"), 2):
                yield [target, source, ["self"]]
        elif trait.is_a("TypesMatchWith"):
            yield [trait.text("rhs"), trait.text("lhs"), tables.expression(trait.text("transformer"))]
        elif trait.is_a("ShapedTypeMatchesElementCountAndTypes"):
            shaped = ["self"]
            elements = ["repeat", ["element_count", shaped], ["element", shaped]]
            yield [trait.text("elements"), trait.text("shaped"), elements]


def _default_dialect(record: Record, code: str) -> str | None:
    """Where we cannot read the method, it is most likely to name the op's own dialect."""
    if found := _DEFAULT_DIALECT.search(code):
        return found[1]
    overridden = [
        name for trait in flat_traits(record.records("traits")) for name in trait.texts("alwaysOverriddenMethods")
    ]
    return dialect_name(record) if "getDefaultDialect" in code or "getDefaultDialect" in overridden else None


def _infers_result_types(record: Record, op: Json) -> bool:
    """Whether mlir-tblgen writes `inferReturnTypes` from `SameOperandsAndResultType`."""
    traits, results = op.get("traits", {}), op.get("results", [])
    return (
        "InferTypeOpInterface" in record.dump.records
        and "SameOperandsAndResultType" in traits
        and "InferTypeOpInterface" not in traits
        and bool(results)
        and not any("arity" in result for result in results)
        and any("arity" not in operand for operand in op.get("operands", ()))
    )
