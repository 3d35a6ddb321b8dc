"""What the editor shows about a property that describes a clause."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from mlirls.dialects.acc import dialect
from mlirls.dialects.acc.clause_rules import case_of
from mlirls.dialects.acc.clauses import OPS_WITH_CLAUSES, Clause, clauses_of
from mlirls.ir.attributes import ArrayAttr, DenseArrayAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Part
from mlirls.verify.declared import intended_property
from mlirls.verify.hooks import Explanation
from mlirls.verify.view import Op

_MOST_ROWS = 12


def _items(op: Op, name: str | None) -> list[str]:
    """Of an array in an op that may have failed any check."""
    array = op.as_written.attributes.get(name or "")
    if isinstance(array, DenseArrayAttr):
        return [str(value) for value in array.values]
    return [case_of(item).removesuffix(" : i64") for item in array.items] if isinstance(array, ArrayAttr) else []


def _values(op: Op, clause: Clause) -> list[str]:
    if clause.values not in op.definition.groups:
        return _items(op, clause.values)
    sizes, index = _items(op, "operandSegmentSizes"), op.definition.groups[clause.values][1]
    if len(sizes) != len(op.definition.operands) or not all(map(str.isdigit, sizes)):
        return []
    start = sum(map(int, sizes[:index]))
    return list(op.operand_names[start : start + int(sizes[index])])


def _entries(op: Op, clause: Clause) -> list[str]:
    """What each device type belongs to: a value, or a segment of them."""
    values = _values(op, clause)
    if not clause.segments:
        return values
    entries = []
    for size in map(int, filter(str.isdigit, _items(op, clause.segments))):
        entries.append(comma(values[:size]))
        values = values[size:]
    return [*entries, comma(values)] if values else entries


def _purpose(op: Op, clause: Clause, name: str) -> str:
    is_group = clause.values in op.definition.groups
    subject = f"the operand group `{clause.values}`" if is_group else f"`{clause.values}`"
    noun = "operand" if is_group else "value"
    if name == clause.bare:
        return f"The device types for which `{clause.keyword}` is given with no value in {subject}. Optional."
    purposes = {
        clause.device_types: f"one device type for each {'segment' if clause.segments else noun}",
        clause.segments: "the number of operands in each segment",
        clause.devnums: "for each segment, whether its first operand is a device number",
        clause.roles: "for each operand, whether it is `num`, `dim` or `static`",
    }
    return f"Describes {subject}: {purposes[name]}. Optional, but required once there is any such {noun}."


def _explain(op: Op, clause: Clause, name: str) -> Explanation:
    paragraphs = [f"`{name}`: {op.definition.attributes[name].constraint.summary}.", _purpose(op, clause, name)]
    if others := [f"`{each}`" for each in clause.properties if each not in (name, clause.bare) and name != clause.bare]:
        paragraphs.append(f"It goes with {comma(others)}.")
    pairs = list(zip_longest(_entries(op, clause), _items(op, clause.device_types)))[:_MOST_ROWS]
    rows = [(f"`{entry}`" if entry else "missing", f"`{device}`" if device else "missing") for entry, device in pairs]
    table = [(f"`{clause.keyword}`", "device type"), *rows] if rows and name != clause.bare else []
    return Explanation(f"The `{clause.keyword}` clause", paragraphs, table)


@dialect.explains(*OPS_WITH_CLAUSES)
def explain_the_property(op: Op, part: Part) -> list[Explanation]:
    if part.kind not in ("attribute", "attribute_name"):
        return []
    signature = op.as_written
    for clause in clauses_of(op.definition):
        for name in clause.properties:
            if name == part.key:
                return [_explain(op, clause, name)]
            if name not in signature.attributes and intended_property(signature, name) == part.key:
                misspelling = f"`{op.name}` has no such property, and MLIR drops it. It likely stands for `{name}`."
                return [Explanation(f"`{part.key}`", [misspelling]), _explain(op, clause, name)]
    return []


@dialect.hints(*OPS_WITH_CLAUSES)
def name_what_device_types_describe(op: Op) -> list[tuple[str, Sequence[str]]]:
    clauses = clauses_of(op.definition) if op.is_generic else ()
    return [(clause.device_types, entries) for clause in clauses if (entries := _entries(op, clause))]
