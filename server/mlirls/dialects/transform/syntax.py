"""The hand-written syntax of transform ops."""

from __future__ import annotations

from mlirls.dialects.shared.functions import read_function
from mlirls.dialects.shared.index_lists import read_index_list, wrapped
from mlirls.dialects.transform import dialect
from mlirls.ir.attributes import (
    DYNAMIC,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictionaryAttr,
    IntegerAttr,
    SymbolRefAttr,
)
from mlirls.ir.types import I1, I64, INDEX, Type
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.op_parser import OpParser, Use

PARAM_OPERAND = "transform.param_operand"
ALIGNMENTS = ("Unknown", "Multiple", "Equal")
_DEEPEST_OPTION = 50

dialect.syntax("transform.named_sequence")(read_function)


dialect.carries_over("transform.structured.split", until=19)


@dialect.syntax("transform.structured.split")
def split(p: OpParser) -> None:
    target = p.operand()
    p.expect("after")
    start = p.position
    sizes = p.optional_operand()
    static = IntegerAttr(DYNAMIC if sizes else wrapped(p.integer()))
    p.set("static_chunk_sizes", static, start)
    p.attr_dict()
    handle = p.colon_type()
    p.add_operand(target, handle)
    if sizes:
        p.expect(",")
        p.add_operand(sizes, p.read_type())
    p.add_results(*[handle] * len(p.definition.results))


@dialect.directive("SequenceOpOperands")
def sequence_operands(p: OpParser) -> tuple[Use | None, Type | None, list[Use], list[Type]]:
    root = p.optional_operand()
    if root is None:
        return None, None, [], []
    bindings = p.operands() if p.accept(",") else []
    p.expect(":")
    p.accept("(")
    start = p.position
    root_type, types = p.read_type(), []
    if bindings:
        p.expect(",")
        types = p.types()
    if len(types) != len(bindings):
        p.fail("expected types to be provided for all operands", start)
    p.accept(")")
    return root, root_type, bindings, types


@dialect.directive("SemiFunctionType")
def semi_function_type(p: OpParser, *needs_result: str) -> tuple[Type, Type | list[Type] | None]:
    """`type` or `(type) -> results`. Upstream passes a string only to make the second form compulsory."""
    takes_many = p.definition.results[-1].arity == "variadic"
    if not needs_result and not p.at("("):
        return p.read_type(), [] if takes_many else None
    p.expect("(")
    argument = p.read_type()
    p.expect(")", "->")
    if not takes_many:
        return argument, p.read_type()
    if not p.accept("("):
        return argument, [p.read_type()]
    results = p.types()
    p.expect(")")
    return argument, results


@dialect.directive("MultitileSizesTypes", "ContinuousTileSizeTypes")
def one_type_for_all_results(p: OpParser) -> tuple[Type, ...]:
    start = p.position
    type = p.function_type()
    if len(type.inputs) != 1 or len(type.results) != 1:
        p.fail("expects a trailing functional type with one argument and one result", start)
    return type.inputs + type.results * len(p.definition.results)


@dialect.directive("ForeachMatchSymbols")
def matchers_and_actions(p: OpParser) -> tuple[ArrayAttr, ArrayAttr]:
    def pair() -> tuple[Attribute, Attribute]:
        matcher = SymbolRefAttr((p.symbol_name(),))
        p.expect("->")
        return matcher, SymbolRefAttr((p.symbol_name(),))

    matchers, actions = zip(*p.separated(pair), strict=True)
    return ArrayAttr(matchers), ArrayAttr(actions)


@dialect.directive("TransformMatchDims")
def positions(p: OpParser) -> tuple[DenseArrayAttr, Attribute | None, Attribute | None]:
    """`all`, `0, 1` or `except(0, 1)`."""
    if p.accept("all"):
        return DenseArrayAttr(I64, ()), None, UNIT
    if is_inverted := p.accept("except"):
        p.expect("(")
    listed = DenseArrayAttr(I64, tuple(map(wrapped, p.separated(p.integer))))
    if is_inverted:
        p.expect(")")
    return listed, UNIT if is_inverted else None, None


@dialect.directive("PackedOrDynamicIndexList")
def packed_or_listed(p: OpParser) -> tuple[Use | None, list[Use], DenseArrayAttr]:
    packed, values, static, _ = packed_or_scalable(p)
    return packed, values, static


@dialect.directive("PackedOrScalableIndexList")
def packed_or_scalable(p: OpParser) -> tuple[Use | None, list[Use], DenseArrayAttr, DenseArrayAttr]:
    if p.accept("*"):
        p.expect("(")
        packed = p.operand()
        p.expect(")")
        return packed, [], DenseArrayAttr(I64, ()), DenseArrayAttr(I1, ())
    return None, *read_index_list(p)


@dialect.directive("InnerTileAlignmentArray")
def tile_alignments(p: OpParser) -> DenseArrayAttr:
    return DenseArrayAttr(I64, tuple(p.enclosed("[", lambda: ALIGNMENTS.index(p.keyword(ALIGNMENTS)))))


@dialect.directive("AlternativesOpSelectedRegion")
def selected_region(p: OpParser) -> tuple[IntegerAttr | None, Use | None]:
    if p.at("%"):
        return None, p.operand()
    number = p.optional_integer()
    if number is None:
        p.fail("expected either an integer attribute or a transform.param operand")
    return IntegerAttr(number, INDEX), None


@dialect.directive("ApplyRegisteredPassOptions")
def pass_options(p: OpParser) -> tuple[DictionaryAttr, list[Use]]:
    """A dictionary whose values may be operands, for each of which a marker with its position is stored."""
    options: dict[str, Attribute] = {}
    operands: list[Use] = []

    def value(depth: int = 0) -> Attribute:
        start = p.position
        if depth > _DEEPEST_OPTION:
            raise Unreadable
        if p.at("["):
            return ArrayAttr(tuple(p.enclosed("[", lambda: value(depth + 1))))
        if p.at("%"):
            index = IntegerAttr(len(operands))
            operands.append(p.operand())
            return DialectAttr(PARAM_OPERAND, (("index", index),), None, f"#{PARAM_OPERAND}<index = {index}>")
        found = p.optional_attribute()
        if found is None:
            p.fail("expected a valid attribute or operand as value associated to key")
        if isinstance(found, DialectAttr) and found.name == PARAM_OPERAND:
            p.fail(
                "the param_operand attribute is a marker reserved for indicating a value will be passed via params "
                "and is only used in the generic print format",
                start,
            )
        return found

    def option() -> None:
        start = p.position
        key = p.string() if p.at('"') else p.optional_keyword()
        if not key:
            p.fail("expected key to either be an identifier or a string", start)
        if key in options:
            p.fail("duplicate keys found in options dictionary", start)
        if not p.accept("="):
            p.fail("expected '=' after key in key-value pair")
        options[key] = value()

    p.enclosed("{", option)
    return DictionaryAttr.of(options), operands
