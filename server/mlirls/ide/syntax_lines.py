"""An op's or a type's syntax for people: as words, and as one readable line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

from mlirls.analysis.engine import Engine
from mlirls.ide.notation import demand
from mlirls.ir.definitions import OpDef, ParametricDef, ValueDef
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
    unwrapped,
)

Form = Literal["bare", "quoted", "short", "qualified", "attr-dict", "attr-dict-with-keyword", "prop-dict"]

_NO_SPACE_BEFORE = frozenset(",()[]<>}")
_NO_SPACE_AFTER = frozenset("([<{")
_SPACE_BEFORE_BRACKET = (":", "->", "<-", ",", "=", "*", "in", "to", "step")
_OPTIONAL = re.compile("⟦([^⟧]*)⟧")
_is_for_results = re.compile(" (->|else|iter_args) ").search
_DICTIONARIES: dict[str, Form] = {form: form for form in get_args(Form) if "-dict" in form}


class Word(NamedTuple):
    """`name` is the operand, attribute or the like that a slot stands for."""

    text: str
    kind: Literal["literal", "slot", "bracket"] = "literal"
    name: str = ""
    form: Form = "bare"
    """How an attribute is written there, or which dictionary stands there."""


def words_of(engine: Engine, definition: OpDef) -> list[Word]:
    """An op with hand-written syntax and no sketch is shown by its operands."""
    return _op_words(engine, definition, _Speller(engine, definition, with_optional=True))


def needed_words(engine: Engine, definition: OpDef, has_results: bool) -> list[Word]:
    """With no optional part but those that results need, and with a slot for each dictionary."""
    return _op_words(engine, definition, _Speller(engine, definition, False, has_results and bool(definition.results)))


def _op_words(engine: Engine, definition: OpDef, speller: _Speller) -> list[Word]:
    if (sketch := _sketch_of(engine, definition)) is not None:
        return list(speller.sketched(sketch))
    elements = _elements(definition.format)
    return operand_words(definition) if elements is None else list(speller.words(elements))


def parametric_words(engine: Engine, definition: ParametricDef, with_optional: bool = True) -> list[Word] | None:
    """What follows the mnemonic, if a format says."""
    elements = _elements(definition.format)
    return None if elements is None else list(_Speller(engine, definition, with_optional).words(elements))


def operand_words(definition: OpDef) -> list[Word]:
    return value_words(definition.operands, "operand")


def value_words(groups: Iterable[ValueDef], unnamed: str) -> list[Word]:
    return between_commas(
        Word(f"%{group.name or unnamed}{'…' * (group.arity in ('variadic', 'nested'))}", "slot", group.name)
        for group in groups
    )


def function_type_words(inputs: Sequence[Word], results: Sequence[Word]) -> list[Word]:
    outputs = _type_words(results)
    outputs = outputs if [word.text for word in outputs] == ["type"] else [Word("("), *outputs, Word(")")]
    return [Word("("), *_type_words(inputs), Word(")"), Word("->"), *outputs]


def _type_words(values: Iterable[Word]) -> list[Word]:
    slots = (word for word in values if word.kind == "slot")
    return between_commas(Word("type" + "s" * slot.text.endswith("…"), "slot", slot.name) for slot in slots)


def between_commas(slots: Iterable[Word]) -> list[Word]:
    return [word for slot in slots for word in (Word(","), slot)][1:]


def laid_out(prefix: str, words: Iterable[Word]) -> tuple[str, list[tuple[Word, int, int]]]:
    """The line, and where in it each slot stands."""
    line, slots, previous = prefix, [], Word("")
    for word in words:
        is_tight = word.text in _NO_SPACE_BEFORE and not (word.text in "([<" and previous.text in _SPACE_BEFORE_BRACKET)
        if word.kind == "bracket":
            is_tight = word.text != "⟦"
        is_after_opener = previous.text in _NO_SPACE_AFTER or previous.text == "⟦"
        line += "" if is_tight or is_after_opener else " "
        if word.kind == "slot":
            slots.append((word, len(line), len(line) + len(word.text)))
        line, previous = line + word.text, word
    return line, slots


def op_line(engine: Engine, definition: OpDef) -> str:
    results = value_words(definition.results, "result")
    assigned = f"{laid_out('', results)[0].lstrip()} = " * bool(results)
    words = words_of(engine, definition)
    if is_only_generic(definition):
        words = [Word("("), *words, Word(")"), Word(":"), *function_type_words(words, results)]
        return laid_out(f'{assigned}"{definition.name}"', words)[0]
    line = laid_out(assigned + definition.name, words)[0]
    return line if has_syntax_line(engine, definition) else line.removesuffix("…") + " …"


def parametric_line(engine: Engine, sigil: str, definition: ParametricDef) -> str:
    if (words := parametric_words(engine, definition)) is not None:
        return laid_out(sigil + definition.name, words)[0]
    return sigil + definition.name + (f"<{', '.join(p.name for p in definition.params)}>" if definition.params else "")


def constraint_of(engine: Engine, definition: OpDef, name: str) -> str:
    """What ODS asks of the part that a slot stands for, if anything."""
    if name in definition.attributes:
        return demand(engine.catalog, definition.attributes[name].constraint)
    groups = (*definition.operands, *definition.results)
    return next((group.constraint.summary for group in groups if name and group.name == name), "")


def is_only_generic(definition: OpDef) -> bool:
    return definition.format is None and not definition.has_custom_syntax


def has_syntax_line(engine: Engine, definition: OpDef) -> bool:
    return _elements(definition.format) is not None or _sketch_of(engine, definition) is not None


def _sketch_of(engine: Engine, definition: OpDef) -> str | None:
    """A project's own version of an op may have a format, which is the better guide."""
    if definition.format is not None or not definition.has_custom_syntax:
        return None
    sketches = engine.registry.hooks(definition.dialect).sketches
    version = _version_of(engine, definition)
    sketch = sketches.get(definition.name, version) or sketches.get(f"{definition.dialect}.*", version)
    return sketch(definition) if callable(sketch) else sketch


def _version_of(engine: Engine, definition: OpDef) -> int:
    way = engine.language.syntaxes.first(definition.name)
    return (way.edition if way else engine.target.first).version


def _elements(format: str | None) -> tuple[Element, ...] | None:
    try:
        return None if format is None else parse_format(format)
    except ParseError:
        return None


class _Speller:
    def __init__(
        self, engine: Engine, definition: OpDef | ParametricDef, with_optional: bool, has_results: bool = False
    ) -> None:
        self.has_results = has_results
        self.engine, self.definition, self.with_optional = engine, definition, with_optional
        self.op = definition if isinstance(definition, OpDef) else OpDef(definition.name)
        self.unwritten = {group.name for group in self.op.operands if group.arity != "one" and not with_optional}
        """The operands that may be absent, and have been so far. Their types are left out too."""

    def sketched(self, sketch: str, first_read: Sequence[Word] = ()) -> Iterator[Word]:
        if not self.with_optional:
            sketch = _OPTIONAL.sub(lambda part: part[1] * bool(self.has_results and _is_for_results(part[1])), sketch)
        for text in sketch.split():
            if text in "⟦⟧":
                yield Word(text, "bracket")
            elif text == "$0":
                self.unwritten.difference_update(word.name for word in first_read)
                yield from first_read
            elif text in _DICTIONARIES:
                yield from () if self.with_optional else (Word("", "slot", form=_DICTIONARIES[text]),)
            elif text.startswith('"‹'):
                yield Word(f'"{text[2:-2]}"', "slot", text[2:-2], "quoted")
            elif text[0] in "%@^‹" or text == "{…}":
                yield Word(text.strip("‹›"), "slot", text.strip("%@^‹›…"))
            else:
                yield Word(text)

    def words(self, elements: Iterable[Element], is_branch: bool = False) -> Iterator[Word]:
        for previous, element in pairwise((None, *elements)):
            if isinstance(element, Token) and not element.is_space:
                yield Word(element.text)
            elif isinstance(element, Variable):
                if self.with_optional or is_branch or not self.may_be_left_out(element.name, previous):
                    self.unwritten.discard(element.name)
                    yield from self.spelt_out(self.variable(element.name), previous)
            elif isinstance(element, Group):
                yield from self.group(element)
            elif isinstance(element, Oilist):
                yield from (word for clause in element.clauses for word in self.clause(clause))
            elif isinstance(element, Custom):
                yield from self.custom(element)
            elif isinstance(element, Directive):
                yield from self.directive(element)

    def optional(self, elements: Iterable[Element]) -> Iterator[Word]:
        if self.with_optional:
            yield from (Word("⟦", "bracket"), *self.words(elements), Word("⟧", "bracket"))

    def clause(self, elements: Sequence[Element]) -> Iterator[Word]:
        """One that may stand anywhere is still needed if it holds a required attribute."""
        held = (self.op.attributes.get(each.name) for each in elements if isinstance(each, Variable))
        return self.words(elements) if any(each and not each.optional for each in held) else self.optional(elements)

    def group(self, group: Group) -> Iterator[Word]:
        """The optional type of an operand or a result that was written is not optional."""
        anchor = group.anchor and unwrapped(group.anchor, "qualified")
        typed = self.named(anchor.arguments[0]) if isinstance(anchor, Directive) and anchor.name == "type" else []
        results = {each.name for each in self.op.results}
        is_due = any(self.has_results if word.name in results else word.name not in self.unwritten for word in typed)
        if is_due and not self.with_optional:
            yield from self.words(group.then, is_branch=True)
        else:
            yield from (*self.optional(group.then), *self.words(group.otherwise, is_branch=True))

    def may_be_left_out(self, name: str, previous: Element | None) -> bool:
        """An attribute with a default stays if a keyword announces it."""
        attribute = self.op.attributes.get(name)
        return bool(attribute and attribute.optional) and not (isinstance(previous, Token) and not previous.is_space)

    def variable(self, name: str) -> Word:
        op = self.op
        if name in op.groups:
            kind, at = op.groups[name]
            return value_words([(op.operands if kind == "operand" else op.results)[at]], kind)[0]
        if any(region.name == name for region in op.regions):
            return Word("{…}", "slot", name)
        if any(successor.name == name for successor in op.successors):
            return Word(f"^{name}", "slot", name)
        constraint = op.attributes[name].constraint if name in op.attributes else None
        if constraint and (constraint.is_symbol_name or constraint.storage.endswith("SymbolRefAttr")):
            return Word(f"@{name}", "slot", name)
        return Word(name, "slot", name)

    def spelt_out(self, slot: Word, previous: Element | None) -> tuple[Word, ...]:
        """Flags bring their own brackets, as in `fastmath<fast>`."""
        attribute = self.op.attributes.get(slot.name)
        if attribute is None:
            return (slot,)
        if attribute.constraint.storage == "UnitAttr" and isinstance(previous, Token):
            return ()  # the keyword before it is all that is written
        if attribute.property_keyword:
            return Word(attribute.property_keyword), Word("<"), slot, Word(">")
        own = attribute.constraint.enum and self.engine.catalog.attribute(attribute.constraint.definition or "")
        is_attached = isinstance(previous, Token) and not previous.text
        if is_attached and own and (own.format or "").lstrip().startswith("`<`"):
            return Word("<"), slot, Word(">")
        return (slot._replace(form="short"),)

    def named(self, element: Element) -> list[Word]:
        """The slots that a directive's argument stands for, whether or not they are written."""
        return list(_Speller(self.engine, self.definition, True).words((element,)))

    def custom(self, custom: Custom) -> Iterator[Word]:
        """Unless we have a sketch of it, the first thing that it reads says most."""
        read = [word._replace(form="bare") for each in custom.arguments for word in self.named(each)]
        registry = self.engine.registry
        tables = registry.hooks(self.op.dialect).directive_sketches, registry.shared.directive_sketches
        found = (table.get(custom.name, _version_of(self.engine, self.op)) for table in tables)
        sketch = next((each for each in found if each is not None), "$0")
        if custom.name == "DynamicIndexList" and any(isinstance(each, Text) for each in custom.arguments):
            sketch = "( $0 )"  # the catalogue keeps no C++ arguments, and the delimiter is mostly this one
        first = self.op.attributes.get(read[0].name) if read else None
        if first and not first.optional and sketch.startswith("⟦") and f'"‹{first.name}›"' in sketch:
            sketch = sketch.strip("⟦⟧")  # this op needs what others may leave out
        yield from self.sketched(sketch, read[:1])

    def directive(self, directive: Directive) -> Iterator[Word]:
        name, op = directive.name, self.op
        if name in ("type", "functional-type"):
            lists = [
                [word for word in self.named(each) if word.name not in self.unwritten] for each in directive.arguments
            ]
            yield from _type_words(lists[0]) if name == "type" else function_type_words(*lists)
        elif name == "qualified":
            inner = self.words(directive.arguments, is_branch=True)
            yield from (word._replace(form="qualified") if word.form == "short" else word for word in inner)
        elif name == "enum":
            yield from (self.variable(each.name) for each in directive.arguments if isinstance(each, Variable))
        elif name in _DICTIONARIES:
            yield from self.sketched(name)
        elif name in ("params", "struct") and isinstance(self.definition, ParametricDef):
            yield from self.parameters(directive, self.definition)
        elif name == "operands":
            self.unwritten.clear()
            yield from operand_words(op)
        elif name == "results":
            yield from value_words(op.results, "result")
        elif name in ("regions", "successors"):
            yield from between_commas(
                self.variable(each.name) for each in (op.regions if name == "regions" else op.successors)
            )

    def parameters(self, directive: Directive, definition: ParametricDef) -> Iterator[Word]:
        listed = [word.name for each in directive.arguments for word in self.named(each) if word.kind == "slot"]
        left_out = {param.name for param in definition.params if param.optional and not self.with_optional}
        names = [name for name in listed or [param.name for param in definition.params] if name not in left_out]
        is_keyed = directive.name == "struct"
        for at, name in enumerate(names):
            yield from (Word(","),) * bool(at) + (Word(name), Word("=")) * is_keyed
            yield Word("…" if is_keyed and self.with_optional else name, "slot", name)
