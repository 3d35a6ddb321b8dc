"""`prop-dict`: the properties that an op's format does not spell, as `<{...}>` or, on trunk, `<name = value, flag>`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from contextlib import suppress

from mlirls.ir.attributes import UNIT, Attribute
from mlirls.ir.definitions import AttributeDef, OpDef
from mlirls.ir.problems import Code, Severity
from mlirls.ir.versions import BASE, TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.formats.elements import FormatError
from mlirls.syntax.formats.op_attributes import case_reader, is_unit, value_reader
from mlirls.syntax.op_parser import OpParser

_SEGMENTS = {"operandSegmentSizes": "AttrSizedOperandSegments", "resultSegmentSizes": "AttrSizedResultSegments"}


def properties_reader(definition: OpDef) -> Callable[[OpParser], None]:
    names = [*definition.attributes, *(name for name, trait in _SEGMENTS.items() if trait in definition.traits)]

    def entry(p: OpParser) -> None:
        start = p.position
        name = p.keyword()
        if name not in names or name in p.attributes:
            near = nearest(name, [each for each in names if each not in p.attributes])
            message = f"duplicate or unknown property in properties dictionary: {name}"
            raise ParseError(message, start, p.end, Code.SYNTAX, near, meant=near)
        p.mark("attribute_name", start, name)
        attribute = definition.attributes.get(name)
        if attribute and is_unit(attribute) and not p.at("="):
            return p.set(name, UNIT, start)
        p.expect("=")
        start = p.position
        if (value := _value(p, attribute)) is not None:
            p.set(name, value, start)
        return None

    def read(p: OpParser) -> None:
        saved = p.save()
        is_keyed = p.accept("<") and not (p.at("{") or p.at("#"))
        p.restore(saved)
        if is_keyed and (p.since(TRUNK) or p.target.is_own(definition)):
            p.enclosed("<", lambda: entry(p))
        else:
            p.properties()

    return read


def has_place_for(definition: OpDef, attribute: str) -> bool:
    """Whether the op's format can spell one of its attributes outside the braces."""
    return attribute in definition.attributes and bool(
        re.search(rf"prop-dict|\${attribute}\b", definition.format or "")
    )


def note_inherent_entries(p: OpParser, definition: OpDef, entries: Collection[str]) -> None:
    """Trunk's formats take none of an op's own attributes in braces. Commits since the last release did."""
    moved = next((name for name in entries if has_place_for(definition, name)), None)
    if moved and not p.target.is_own(definition):
        start, end = next(mark[1:3] for mark in reversed(p.marks) if mark[0] == "attribute_name" and mark[3] == moved)
        message = (
            f"inherent attribute '{moved}' cannot be parsed from attr-dict when strict properties in assembly format "
            f"is enabled: it can stand in braces until MLIR {BASE}, and not in trunk"
        )
        p.warnings.append(ParseError(message, start, end, Code.VERSION, severity=Severity.HINT))


def _value(p: OpParser, attribute: AttributeDef | None) -> Attribute | None:
    """As the op's format would spell it, or else as the generic form does."""
    saved, marks = p.save(), len(p.marks)
    failure = None
    if attribute and attribute.constraint.enum and attribute.constraint.definition and p.peek()[:1].isalpha():
        return case_reader(attribute, may_be_absent=False)(p)
    if attribute:
        try:
            with suppress(FormatError):
                value = value_reader(attribute, qualified=False, may_be_absent=False)(p)
                if not p.at(":"):
                    return value
        except ParseError as error:
            failure = error
    p.restore(saved)
    del p.marks[marks:]
    if failure and not p.values.starts_attribute(p):
        raise failure
    if attribute and attribute.property_kind == "other":
        raise Unreadable
    return p.attribute()
