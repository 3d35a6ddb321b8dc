"""An op's or a type's syntax for people: one readable line, or a snippet to fill in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import Literal, NamedTuple

from mlirls.catalog.model import OpDef, ParametricDef
from mlirls.ide.syntax_sketches import DIRECTIVES, sketch_of
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import (
    Custom,
    Directive,
    Element,
    Group,
    Oilist,
    Text,
    Token,
    Variable,
    parse_format,
)

_NO_SPACE_BEFORE = frozenset(",()[]<>")
_NO_SPACE_AFTER = frozenset("([<")
_MOST_CHOICES = 16


class Word(NamedTuple):
    """`name` is the operand, attribute or the like that a slot stands for."""

    text: str
    kind: Literal["literal", "slot", "bracket"] = "literal"
    name: str = ""


def words_of(definition: OpDef, with_optional: bool = True) -> list[Word]:
    """An op with hand-written syntax and no sketch is shown by its operands."""
    if (sketch := sketch_of(definition)) is not None:
        return list(_sketched(sketch, with_optional))
    elements = _elements(definition.format)
    if elements is not None:
        return list(_words(elements, definition, with_optional))
    return operand_words(definition)


def operand_words(definition: OpDef) -> list[Word]:
    return between_commas(_variable(group.name, definition) for group in definition.operands)


def between_commas(slots: Iterable[Word]) -> list[Word]:
    return [word for slot in slots for word in (Word(","), slot)][1:]


def laid_out(prefix: str, words: Iterable[Word]) -> tuple[str, list[tuple[Word, int, int]]]:
    """The line, and where in it each slot stands."""
    line, slots, previous = prefix, [], Word("")
    for word in words:
        is_tight = word.text in _NO_SPACE_BEFORE and not (word.text in "([" and previous.text in (":", "->", ",", "="))
        if word.kind == "bracket":
            is_tight = word.text != "⟦"
        is_after_opener = previous.text in _NO_SPACE_AFTER or previous.text == "⟦"
        line += "" if is_tight or is_after_opener else " "
        if word.kind == "slot":
            slots.append((word, len(line), len(line) + len(word.text)))
        line, previous = line + word.text, word
    return line, slots


def op_line(definition: OpDef) -> str:
    results = ", ".join(_variable(group.name, definition).text for group in definition.results)
    line = laid_out(f"{results} = {definition.name}" if results else definition.name, words_of(definition))[0]
    return line if _has_syntax_line(definition) else line.removesuffix("…") + " …"


def parametric_line(sigil: str, definition: ParametricDef) -> str:
    elements = _elements(definition.format)
    if elements is not None:
        return laid_out(sigil + definition.name, _words(elements, definition, True))[0]
    return sigil + definition.name + (f"<{', '.join(p.name for p in definition.params)}>" if definition.params else "")


def op_snippet(written: str, definition: OpDef) -> str:
    """With a tab stop for each part that must be there."""
    stops = count(1)

    def filled(word: Word) -> Word:
        if word.kind != "slot":
            return word._replace(text=escaped(word.text))
        if word.text == "{…}":
            return word._replace(text=f"{{\n\t${next(stops)}\n}}")
        attribute = definition.attributes.get(word.name) if word.text == word.name else None
        enum = attribute.constraint.enum if attribute and not attribute.constraint.definition else None
        if (
            enum
            and definition.format is not None
            and len(enum.cases) <= _MOST_CHOICES
            and all(case.isidentifier() for case in enum.cases)
        ):
            return word._replace(text=f"${{{next(stops)}|{','.join(enum.cases)}|}}")
        return word._replace(text=f"${{{next(stops)}:{escaped(word.text.removesuffix('…'))}}}")

    words = words_of(definition, with_optional=False) if _has_syntax_line(definition) else []
    return laid_out(escaped(written), map(filled, words))[0]


def constraint_of(definition: OpDef, name: str) -> str:
    """What ODS asks of the part that a slot stands for, if anything."""
    if name in definition.attributes:
        return definition.attributes[name].constraint.summary
    groups = (*definition.operands, *definition.results)
    return next((group.constraint.summary for group in groups if name and group.name == name), "")


def escaped(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)


def _has_syntax_line(definition: OpDef) -> bool:
    return definition.format is not None or sketch_of(definition) is not None


def _sketched(sketch: str, with_optional: bool, first_read: Sequence[Word] = ()) -> Iterator[Word]:
    for text in (sketch if with_optional else re.sub("⟦[^⟧]*⟧", "", sketch)).split():
        if text in "⟦⟧":
            yield Word(text, "bracket")
        elif text == "$0":
            yield from first_read
        elif text[0] in "%@^‹{":
            yield Word(text.strip("‹›"), "slot", text.strip("%@^‹›…"))
        else:
            yield Word(text)


def _elements(format: str | None) -> tuple[Element, ...] | None:
    try:
        return None if format is None else parse_format(format)
    except ParseError:
        return None


def _variable(name: str, definition: OpDef | ParametricDef) -> Word:
    if isinstance(definition, OpDef):
        for group in (*definition.operands, *definition.results):
            if group.name == name:
                return Word(f"%{name or 'result'}{'…' * (group.arity in ('variadic', 'nested'))}", "slot", name)
        if any(region.name == name for region in definition.regions):
            return Word("{…}", "slot", name)
        if any(successor.name == name for successor in definition.successors):
            return Word(f"^{name}", "slot", name)
        constraint = definition.attributes[name].constraint if name in definition.attributes else None
        if constraint and (constraint.is_symbol_name or constraint.storage.endswith("SymbolRefAttr")):
            return Word(f"@{name}", "slot", name)
    return Word(name, "slot", name)


def _spelt_out(slot: Word, previous: Element | None, definition: OpDef | ParametricDef) -> tuple[Word, ...]:
    """Flags bring their own brackets, as in `fastmath<fast>`."""
    attribute = definition.attributes.get(slot.name) if isinstance(definition, OpDef) else None
    if attribute and attribute.constraint.storage == "UnitAttr" and isinstance(previous, Token):
        return ()  # the keyword before it is all that is written
    if attribute and attribute.property_keyword:
        return Word(attribute.property_keyword), Word("<"), slot, Word(">")
    is_attached = isinstance(previous, Token) and not previous.text
    if attribute and is_attached and attribute.constraint.enum and attribute.constraint.definition:
        return Word("<"), slot, Word(">")
    return (slot,)


def _words(elements: Iterable[Element], definition: OpDef | ParametricDef, with_optional: bool) -> Iterator[Word]:
    def optional(inner: Iterable[Element]) -> Iterator[Word]:
        if with_optional:
            yield from (Word("⟦", "bracket"), *_words(inner, definition, True), Word("⟧", "bracket"))

    for previous, element in pairwise((None, *elements)):
        if isinstance(element, Token) and not element.is_space:
            yield Word(element.text)
        elif isinstance(element, Variable):
            yield from _spelt_out(_variable(element.name, definition), previous, definition)
        elif isinstance(element, Group):
            yield from optional(element.then)
            yield from _words(element.otherwise, definition, with_optional)
        elif isinstance(element, Oilist):
            yield from (word for clause in element.clauses for word in optional(clause))
        elif isinstance(element, Custom):
            # Unless we have a sketch of it, the first thing that it reads says most.
            first_read = list(_words(element.arguments, definition, with_optional))[:1]
            yield from _sketched(_directive_sketch(element), with_optional, first_read)
        elif isinstance(element, Directive):
            yield from _directive(element, definition, with_optional)


def _directive_sketch(directive: Custom) -> str:
    if directive.name == "DynamicIndexList" and any(isinstance(each, Text) for each in directive.arguments):
        return "( $0 )"  # the catalogue keeps no C++ arguments, and the delimiter is mostly this one
    return DIRECTIVES.get(directive.name, "$0")


def _directive(directive: Directive, definition: OpDef | ParametricDef, with_optional: bool) -> Iterator[Word]:
    inner = list(_words(directive.arguments, definition, with_optional))
    if directive.name == "type":
        yield Word("type" + "s" * (inner[0].text.endswith("…")), "slot", inner[0].name)
    elif directive.name == "functional-type":
        yield from (Word("("), Word("types", "slot"), Word(")"), Word("->"), Word("type", "slot"))
    elif directive.name == "qualified":
        yield from inner
    elif directive.name in ("params", "struct") and isinstance(definition, ParametricDef):
        names = [word.name for word in inner if word.kind == "slot"] or [param.name for param in definition.params]
        suffix = " = …" * (directive.name == "struct")
        yield from between_commas(Word(name + suffix, "slot", name) for name in names)
    elif directive.name == "operands" and isinstance(definition, OpDef) and definition.operands:
        yield from operand_words(definition)
    elif directive.name in ("operands", "results", "regions", "successors"):
        yield Word({"regions": "{…}", "successors": "^successors…"}.get(directive.name, f"%{directive.name}…"), "slot")
