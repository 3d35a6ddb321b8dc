"""What the dialects that describe IR have in common: `pdl`, `pdl_interp` and `irdl`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls.ir.attributes import ArrayAttr, Attribute, StringAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import DialectType, Type
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op


def range_of(element: Type) -> DialectType:
    return DialectType("pdl.range", (("elementType", element),), f"!pdl.range<{str(element).removeprefix('!pdl.')}>")


def element_of(type: Type) -> Type:
    """What a range holds. Any other type stands for itself."""
    element: Type = type["elementType"] if isinstance(type, DialectType) and type.name == "pdl.range" else type
    return element


def named_operands(p: OpParser) -> tuple[list[Use], ArrayAttr]:
    """An optional `{"name" = %value, ...}`."""

    def entry() -> tuple[Attribute, Use]:
        name = p.attribute_of_kind(StringAttr)
        p.expect("=")
        return name, p.operand()

    entries = []
    if p.accept("{"):
        entries = p.separated(entry)
        p.expect("}")
    return [use for _, use in entries], ArrayAttr(tuple(name for name, _ in entries))


def range_result(p: OpParser, arguments: Sequence[Type] | None) -> Type:
    return range_of(element_of(arguments[0])) if arguments else p.colon_type()


def may_infer_its_types(definition: OpDef | None) -> bool:
    """ODS also gives the interface, unlisted, to an op whose result types are all fixed or derived."""
    if definition is None or "InferTypeOpInterface" in definition.traits:
        return True
    if not definition.results or any(result.arity != "one" for result in definition.results):
        return False
    derived = {derivation.target for derivation in definition.derivations}
    return "SameOperandsAndResultType" in definition.traits or all(
        result.constraint.buildable or result.name in derived for result in definition.results
    )


def check_range_elements(op: Op) -> Iterator[Problem]:
    expected = element_of(op.result_type)
    for at, found in enumerate(map(element_of, op.operand_types)):
        if found is not expected:
            yield op.error(
                f"expected operand to have element type '{expected}', but got '{found}'", Part("operand", at)
            )
