"""The hand-written syntax of `irdl`."""

from __future__ import annotations

from mlirls.dialects.irdl import dialect
from mlirls.dialects.shared.patterns import named_operands
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, StringAttr
from mlirls.ir.base import EnumValue, comma
from mlirls.ir.tree import Region
from mlirls.syntax.op_parser import OpParser, Use

_VARIADICITIES = ("single", "optional", "variadic")

dialect.directive("AttributesOp")(named_operands)


@dialect.directive("SingleBlockRegion")
def single_block_region(p: OpParser) -> Region:
    region = p.optional_region()
    p.ensure_block(region)
    return region


def _read_named(p: OpParser, has_variadicity: bool) -> tuple[list[Use], ArrayAttr, list[str]]:
    """`(name: %value, ...)`, perhaps with a word such as `optional` before a value."""
    names: list[Attribute] = []
    words: list[str] = []

    def entry() -> Use:
        names.append(StringAttr(p.keyword()))
        p.expect(":")
        if has_variadicity:
            words.append(p.optional_keyword(_VARIADICITIES) or "single")
        return p.operand()

    return p.enclosed("(", entry), ArrayAttr(tuple(names)), words


@dialect.directive("NamedValueList")
def named_values(p: OpParser) -> tuple[list[Use], ArrayAttr]:
    return _read_named(p, has_variadicity=False)[:2]


@dialect.directive("NamedValueListWithVariadicity")
def named_values_with_variadicity(p: OpParser) -> tuple[list[Use], ArrayAttr, Attribute]:
    uses, names, words = _read_named(p, has_variadicity=True)
    return uses, names, _variadicities(words)


@dialect.directive("ValuesWithVariadicity", until=19)
def values_with_variadicity(p: OpParser) -> tuple[list[Use], Attribute]:
    entries = p.enclosed("(", lambda: (p.optional_keyword(_VARIADICITIES) or "single", p.operand()))
    return [use for _, use in entries], _variadicities([word for word, _ in entries])


def _variadicities(words: list[str]) -> Attribute:
    cases = (EnumValue(_VARIADICITIES.index(word), (word,)) for word in words)
    items = tuple(
        DialectAttr("irdl.variadicity", (("value", case),), None, f"#irdl<variadicity {case}>") for case in cases
    )
    text = f"#irdl<variadicity_array[{comma(words)}]>"
    return DialectAttr("irdl.variadicity_array", (("value", items),), None, text)
