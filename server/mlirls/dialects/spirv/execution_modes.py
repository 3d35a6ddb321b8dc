"""`spirv.ExecutionMode` and `spirv.ExecutionModeId`: syntax, rule, fixes, hover and hints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from mlirls.dialects.spirv import EXECUTION_MODE_CODE, dialect
from mlirls.dialects.spirv.enums import read_string_attribute
from mlirls.dialects.spirv.mode_schemas import SCHEMAS, Kind, Schema, counterpart
from mlirls.dialects.spirv.structure import read_flat_symbol
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, IntegerAttr, SymbolRefAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import NAME, Edit, Fix, Part, Problem, Severity, Undecided
from mlirls.ir.types import I32
from mlirls.syntax.errors import ParseError
from mlirls.syntax.op_parser import OpParser
from mlirls.verify.hooks import Explanation
from mlirls.verify.view import Op

_OPS = tuple(kind.value for kind in Kind)
_MODE, _VALUES = Part("attribute", "execution_mode"), Part("attribute", "values")
_MOST_EXTRAS_SHOWN = 3
_ONE = IntegerAttr(1, I32)


def _keeps_separator(op_name: str, schema: Schema | None) -> bool:
    """Whether a fix leaves the text between the mode and its values. If not, that text counts as part of the values."""
    return schema is None or (schema.op_name == op_name and bool(schema.operands))


@dialect.syntax(*_OPS)
def read_execution_mode(p: OpParser) -> None:
    """`@f "Mode", 1, 2` or `@f "ModeId" @a, @b`."""
    p.set("fn", read_flat_symbol(p))
    mode = str(read_string_attribute(p, "execution_mode", "ExecutionMode"))
    schema, after_mode = SCHEMAS.get(mode), p.end
    kind = Kind.ID if p.at("@") else Kind.LITERAL if p.sees(",") else None
    if kind and schema and schema.kind is kind and kind.value != p.name:
        _, start, end, _ = next(mark for mark in p.marks if mark[0] == "name")
        raise ParseError(f"'{p.name}' op {_wrong_kind(mode, schema)}", start, end, EXECUTION_MODE_CODE, kind.value)
    if kind is Kind.ID and p.name != kind.value:
        p.expected("',' and integer literals")
    start, values = p.position, list[Attribute]()
    if kind and p.name == Kind.ID.value:
        values += p.separated(lambda: read_flat_symbol(p))
    elif p.accept(","):
        start = p.position
        values += p.separated(lambda: _read_literal(p, mode, schema))
    if not values or not _keeps_separator(p.name, schema):
        start = after_mode
    p.set("values", ArrayAttr(tuple(values)), start)


def _read_literal(p: OpParser, mode: str, schema: Schema | None) -> Attribute:
    if p.at("@") and schema and schema.kind is Kind.ID:
        p.fail(f"'{p.name}' op {_wrong_kind(mode, schema)}", code=EXECUTION_MODE_CODE)
    return IntegerAttr(p.attribute_of_kind(IntegerAttr, I32).value, I32)


def _wrong_kind(mode: str, schema: Schema) -> str:
    operands = f"extra operands that are {'not ' if schema.kind is Kind.ID else ''}<id> operands"
    return f"expected ExecutionMode that takes {operands}, got: {mode}; it goes with '{schema.op_name}'"


@dialect.rule(*_OPS)
def operands_fit_the_mode(op: Op) -> Iterator[Problem]:
    """An execution mode has as many extra operands as it takes: literals with `spirv.ExecutionMode`, or symbols with
    `spirv.ExecutionModeId`.
    """
    mode, values = op.enum("execution_mode") or "", op.array("values")
    if (schema := SCHEMAS.get(mode)) is None:
        raise Undecided
    if schema.op_name != op.name:
        problem = op.error(_wrong_kind(mode, schema), _MODE, code=EXECUTION_MODE_CODE)
        yield replace(problem, fixes=tuple(_kind_fixes(op, mode, schema)))
    elif len(values) != len(schema.operands):
        meanings = f": '{mode}' takes {comma(schema.operands) or 'none'}"
        message = f"expected {len(schema.operands)} value operand(s), got {len(values)}{meanings}"
        yield op.error(
            message, _VALUES if values else _MODE, fix=_count_fix(op, mode, schema), code=EXECUTION_MODE_CODE
        )


@dialect.rule(Kind.ID.value)
def mode_ids_are_symbols(op: Op) -> Iterator[Problem]:
    """Each operand of `spirv.ExecutionModeId` names a symbol of its module."""
    values = op.array("values")
    for value in values:
        if not isinstance(value, SymbolRefAttr) or not value.is_flat:
            yield op.error("expected value operands to be symbol reference", _VALUES, code=EXECUTION_MODE_CODE)
        elif op.lookup(value) is None:
            message = f"cannot find symbol referenced by value operand: {value.leaf}"
            yield op.undefined_symbol("values", value, message)


@dialect.rule(*_OPS)
def mode_names_a_function(op: Op) -> Iterator[Problem]:
    """An execution mode names a symbol of its module. MLIR only finds that out when it serializes the module."""
    function = op.require("fn", SymbolRefAttr)
    if op.lookup(function) is None:
        problem = op.undefined_symbol("fn", function, f"function '{function.leaf}' not found in 'spirv.module'")
        yield replace(problem, severity=Severity.WARNING)


def _bare(value: Attribute) -> str:
    return str(value.value if isinstance(value, IntegerAttr) else value)


def _spelt(op: Op, mode: str) -> str:
    return f"#spirv.execution_mode<{mode}>" if op.is_generic else f'"{mode}"'


def _new_values(op: Op, mode: str, schema: Schema, values: Sequence[Attribute]) -> Edit:
    if op.is_generic:
        return Edit(_VALUES, f"[{comma(values)}]")
    listed = comma(map(_bare, values))
    separated = listed and (" " if schema.kind is Kind.ID else ", ") + listed
    if not op.array("values"):
        return Edit(_MODE, _spelt(op, mode) + separated)
    return Edit(_VALUES, listed if _keeps_separator(op.name, schema) else separated)


def _count_fix(op: Op, mode: str, schema: Schema) -> Fix | None:
    values, count = op.array("values"), len(schema.operands)
    if len(values) > count:
        title = "Remove the extra operands" if count else "Remove the operands"
        return Fix(title, (_new_values(op, mode, schema, values[:count]),))
    filler = _ONE if schema.kind is Kind.LITERAL else next(reversed(values), None)
    if filler is None:
        return None
    padded = (*values, *[filler] * (count - len(values)))
    title = f"Add {comma(f'{meaning} = {_bare(filler)}' for meaning in schema.operands[len(values) :])}"
    return Fix(title, (_new_values(op, mode, schema, padded),))


def _kind_fixes(op: Op, mode: str, schema: Schema) -> Iterator[Fix]:
    if (other := counterpart(mode)) and len(op.array("values")) == len(schema.operands):
        yield Fix.replace(_MODE, _spelt(op, other), f"Change the mode to '{other}'")
    if (values := _in_the_other_kind(op, schema)) is not None:
        name = f'"{schema.op_name}"' if op.is_generic else schema.op_name
        yield Fix(f"Change to '{schema.op_name}'", (Edit(NAME, name), _new_values(op, mode, schema, values)))


def _in_the_other_kind(op: Op, schema: Schema) -> list[Attribute] | None:
    """Each <id> as its specialization constant's default value, or the reverse. None if one has no equal."""
    values = op.array("values")[: len(schema.operands)]
    equals: dict[Attribute, Attribute] = {}
    try:
        for constant in op.block.ops if values else ():
            if constant.name == "spirv.SpecConstant" and (default := constant.get("default_value", IntegerAttr)):
                symbol, literal = SymbolRefAttr((constant.symbol_name or "",)), IntegerAttr(default.value, I32)
                equals[symbol] = literal
                equals.setdefault(literal, symbol)
    except Undecided:
        return None
    converted = [equals[value] for value in values if value in equals]
    return converted if len(converted) == len(schema.operands) else None


def _as_written(op: Op) -> tuple[str | None, tuple[Attribute, ...]]:
    """The mode and the values of an op that may have failed any check."""
    attributes = op.as_written.attributes
    mode, values = attributes.get("execution_mode"), attributes.get("values")
    is_mode = isinstance(mode, DialectAttr) and mode.name == "spirv.execution_mode"
    name = str(mode.params[0][1]) if isinstance(mode, DialectAttr) and is_mode else None
    return name, values.items if isinstance(values, ArrayAttr) else ()


def _counted(count: int, kind: Kind) -> str:
    noun = "`<id>` operand" if kind is Kind.ID else "literal operand"
    return f"{count} {noun}{'s' * (count != 1)}" if count else "no extra operands"


@dialect.explains(*_OPS)
def explain_the_mode(op: Op, part: Part) -> list[Explanation]:
    mode, values = _as_written(op)
    if part.key == "fn":
        return []
    if mode is None or (schema := SCHEMAS.get(mode)) is None:
        return [_overview(Kind(op.name))]
    paragraphs = [f"Takes {_counted(len(schema.operands), schema.kind)}, and is written with `{schema.op_name}`."]
    if schema.op_name != op.name:
        paragraphs[0] += f" `{op.name}` cannot take this mode."
    elif len(values) != len(schema.operands):
        paragraphs[0] += f" Here it has {len(values) or 'none'}."
    written = map(_bare, values[: len(schema.operands) + _MOST_EXTRAS_SHOWN])
    pairs = [
        f"`{meaning} = {value}`"
        if meaning and value
        else f"`{meaning}` is missing"
        if meaning
        else f"`{value}` is extra"
        for meaning, value in zip_longest(schema.operands, written)
    ]
    if pairs:
        paragraphs.append(comma(pairs))
    since = f"Since SPIR-V {schema.version}." if schema.version else "Only in an extension of SPIR-V."
    capabilities = " or ".join(f"`{capability}`" for capability in schema.capabilities)
    paragraphs.append(f"{since} Needs {f'the capability {capabilities}' if capabilities else 'no capability'}.")
    return [Explanation(f"Execution mode `{mode}`", paragraphs)]


def _overview(kind: Kind) -> Explanation:
    """For an op whose mode is not yet known."""
    modes: dict[int, list[str]] = {}
    for mode, schema in SCHEMAS.items():
        if schema.kind is kind and schema.operands:
            modes.setdefault(len(schema.operands), []).append(mode)
    rows = [(_counted(count, kind), comma(names)) for count, names in modes.items()]
    if kind is Kind.LITERAL:
        rows.append(("none", "every other mode without `<id>` operands"))
    return Explanation(f"Execution modes of `{kind.value}`", table=[("operands", "modes"), *rows])


@dialect.hints(*_OPS)
def name_the_operands(op: Op) -> list[tuple[str, Sequence[str]]]:
    schema = SCHEMAS.get(_as_written(op)[0] or "")
    return [("values", schema.operands)] if schema and schema.operands else []
