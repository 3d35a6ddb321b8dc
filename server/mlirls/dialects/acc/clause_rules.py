"""Each clause's values agree with the arrays that describe them.

MLIR verifies this on some ops only. On the others its printer crashes, which is an error for us, or drops the values
in silence, which is a warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mlirls.dialects.acc import CLAUSE_CODE, dialect
from mlirls.dialects.acc.clauses import (
    ASYNC,
    COLLAPSE,
    COMPUTE_OPS,
    DATA_CLAUSE_OPS,
    OPS_WITH_CLAUSES,
    WAIT,
    Clause,
    clauses_of,
)
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Edit, Fix, Part, Problem, Severity
from mlirls.verify.declared import intended_property, misspelt_property
from mlirls.verify.view import Op

ANY_DEVICE = "none"
_DEFAULT_DEVICE_TYPE = f"#acc.device_type<{ANY_DEVICE}>"
_UNVERIFIED = (*DATA_CLAUSE_OPS, "acc.data", "acc.kernel_environment")
_EXCLUSIVE_FORMS = {
    ASYNC: "asyncOnly attribute cannot appear with asyncOperand",
    WAIT: "wait attribute cannot appear with waitOperands",
}


def case_of(attribute: Attribute) -> str:
    """The keyword of an enum attribute."""
    is_enum = isinstance(attribute, DialectAttr) and len(attribute.params) == 1
    return str(attribute.params[0][1] if isinstance(attribute, DialectAttr) and is_enum else attribute)


def device_types(op: Op, *names: str | None) -> list[str]:
    """What the named arrays list."""
    return [case_of(item) for name in names if name for item in op.array(name)]


def _value_count(op: Op, clause: Clause) -> int:
    return len(op.positions(clause.values) if clause.values in op.definition.groups else op.array(clause.values))


def _resized(op: Op, name: str, count: int, filler: str) -> str:
    items = [str(item) for item in op.array(name)[:count]]
    return f"[{comma([*items, *[filler] * (count - len(items))])}]"


def _addition(op: Op, clause: Clause, name: str, value: str) -> Fix:
    """Adds a property, and with it the clause's others that are missing too."""
    added = {name: value}
    if clause.segments:
        count = _value_count(op, clause)
        segment_count = len(op.integers(clause.segments)) or len(op.array(clause.device_types)) or 1
        companions = {
            clause.segments: _segments_for(count, segment_count),
            clause.device_types: _resized(op, clause.device_types, segment_count, _DEFAULT_DEVICE_TYPE),
            clause.devnums: clause.devnums and _resized(op, clause.devnums, segment_count, "false"),
        }
        for other, text in companions.items():
            if other and text and not op.has(other) and not intended_property(op.as_written, other):
                added.setdefault(other, text)
    entries = comma(f"{key} = {text}" for key, text in added.items())
    return Fix(f"Add {comma(map(repr, added))}", (Edit(Part("properties"), entries),))


def _fault(op: Op, clause: Clause, name: str, message: str, mended: str | None, plain: bool = False) -> Problem:
    """The error for a property that is missing or does not fit. `mended` is a value that would."""
    if op.has(name):
        fix = Fix.replace(Part("attribute", name), mended) if mended and op.is_generic else None
        return op.error(message, name, fix=fix, code=CLAUSE_CODE, plain=plain)
    if written := intended_property(op.as_written, name):
        return misspelt_property(op.as_written, written, name)
    fix = _addition(op, clause, name, mended) if mended else None
    at = clause.values if _value_count(op, clause) else None
    return op.error(f"{message}: '{name}' is missing", at, fix=fix, code=CLAUSE_CODE, plain=plain)


def _one_device_type_each(op: Op, clause: Clause) -> Iterator[Problem]:
    count, listed = _value_count(op, clause), len(op.array(clause.device_types))
    mended = _resized(op, clause.device_types, count, _DEFAULT_DEVICE_TYPE)
    if clause is COLLAPSE:
        if op.has(clause.values) and not op.has(clause.device_types):
            message = "collapse device_type attr must be define when collapse attr is present"
            yield _fault(op, clause, clause.device_types, message, mended)
        if op.has(clause.values) and count != listed:
            message = "collapse attribute count must match collapse device_type count"
            yield _fault(op, clause, clause.device_types, message, mended)
    elif clause.values not in op.definition.groups:
        message = f"'{clause.values}' has {count} values, but '{clause.device_types}' has {listed} device types"
        if count != listed:
            # MLIR ignores a constant without a device type, and crashes on a device type without a constant.
            severity = Severity.WARNING if count > listed else Severity.ERROR
            yield replace(_fault(op, clause, clause.device_types, message, mended), severity=severity)
    elif count and count != listed:
        message = f"{clause.keyword} operands count must match {clause.keyword} device_type count"
        yield _fault(op, clause, clause.device_types, message, mended)


def _segments_for(count: int, device_type_count: int) -> str | None:
    """The sizes, if there is but one way to share out the values."""
    sizes = [count] if device_type_count <= 1 else [1] * count if count == device_type_count else []
    return f"array<i32: {comma(sizes)}>" if sizes and count else None


def _one_device_type_a_segment(op: Op, clause: Clause, segments: str) -> Iterator[Problem]:
    count, sizes, listed = _value_count(op, clause), op.integers(segments), len(op.array(clause.device_types))
    if clause.roles and count and len(op.array(clause.roles)) != count:
        complaint = (
            f"count must match {clause.values} count"
            if op.has(clause.roles)
            else f"must be defined when {clause.keyword} operands are present"
        )
        mended = _resized(op, clause.roles, count, "#acc.gang_arg_type<Num>")
        yield _fault(op, clause, clause.roles, f"{clause.roles} attribute {complaint}", mended)
    if clause.longest_segment and max(sizes, default=0) > clause.longest_segment:
        message = f"{clause.keyword} expects a maximum of {clause.longest_segment} values per segment"
        yield _fault(op, clause, segments, message, None)
    miscount = f"{clause.keyword} operand count does not match count in segments"
    if sum(sizes) != count or min(sizes, default=0) < 0:
        yield _fault(op, clause, segments, miscount, _segments_for(count, listed))
    if (count or op.has(clause.device_types)) and listed != len(sizes):
        message = f"{clause.keyword} segment count does not match device_type count"
        mended = _resized(op, clause.device_types, len(sizes), _DEFAULT_DEVICE_TYPE)
        yield _fault(op, clause, clause.device_types, message if op.has(clause.device_types) else miscount, mended)
    if clause.devnums and count and len(op.array(clause.devnums)) < len(sizes):
        message = f"{clause.keyword} segment count does not match {clause.devnums} count"
        yield _fault(op, clause, clause.devnums, message, _resized(op, clause.devnums, len(sizes), "false"))


def _first_repeat(listed: Sequence[str]) -> str | None:
    seen: set[str] = set()
    for each in listed:
        if each in seen:
            return each
        seen.add(each)
    return None


def _each_device_type_once(op: Op, *names: str | None) -> Iterator[Problem]:
    for name in names:
        if repeated := _first_repeat(device_types(op, name)):
            which = "" if op.until(21) else f" `{repeated}`"
            yield op.error(f"duplicate device_type{which} found in {name} attribute", name, code=CLAUSE_CODE)


def _is_printable(op: Op, clause: Clause) -> bool:
    """The printer looks up each device type's segment, and that segment's values."""
    if not clause.segments:
        return True
    listed = len(op.array(clause.device_types))
    sizes = op.integers(clause.segments)[:listed]
    has_devnums = not clause.devnums or len(op.array(clause.devnums)) >= listed
    return (
        has_devnums and len(sizes) == listed and min(sizes, default=0) >= 0 and sum(sizes) <= _value_count(op, clause)
    )


@dialect.rule(*OPS_WITH_CLAUSES)
def clauses_agree_with_their_properties(op: Op) -> Iterator[Problem]:
    """Each value of a clause, or each segment of its values, has a device type, and the segments add up to the values.
    A loop's clause lists a device type once.
    """
    for clause in clauses_of(op.definition):
        if op.name == "acc.loop":
            yield from _each_device_type_once(op, clause.bare, None if clause.segments else clause.device_types)
        segments = clause.segments
        faults = _one_device_type_a_segment(op, clause, segments) if segments else _one_device_type_each(op, clause)
        if (fault := next(faults, None)) is None:
            continue
        is_tolerated = op.name in _UNVERIFIED and fault.code is CLAUSE_CODE and _is_printable(op, clause)
        yield replace(fault, severity=Severity.WARNING) if is_tolerated else fault


@dialect.rule(*COMPUTE_OPS, "acc.data", "acc.update")
def clause_is_bare_or_has_values(op: Op) -> Iterator[Problem]:
    """For each device type, a construct has `async` or `wait` with values or without, but not both ways."""
    for clause, message in _EXCLUSIVE_FORMS.items():
        if (op.name, clause) == ("acc.update", ASYNC) and not op.since(21):
            continue  # It called its bare clause `async`, and did not check it.
        if set(device_types(op, clause.bare)) & set(device_types(op, clause.device_types)):
            words = message.replace("asyncOnly", "async") if op.until(20) else message
            yield op.error(words, clause.bare, code=CLAUSE_CODE, plain=True)


@dialect.rule(*OPS_WITH_CLAUSES)
def device_types_describe_something(op: Op) -> Iterator[Problem]:
    """A clause that lists device types for its values has values."""
    for clause in clauses_of(op.definition):
        if op.array(clause.device_types) and not _value_count(op, clause):
            message = f"has '{clause.device_types}', but no {clause.keyword} value for it to describe"
            yield op.error(message, clause.device_types, code=CLAUSE_CODE, severity=Severity.WARNING)
