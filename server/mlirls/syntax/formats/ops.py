"""An op's format, compiled to closures that read what mlir-tblgen's generated parser reads."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from mlirls.ir.attributes import UNIT
from mlirls.ir.definitions import Arity, OpDef, TypeConstraint
from mlirls.ir.tree import Region
from mlirls.ir.versions import TRUNK
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import (
    Custom,
    Directive,
    Element,
    FormatError,
    Group,
    Oilist,
    Text,
    Token,
    Variable,
    is_directive,
    parse_format,
    unwrapped,
    without_space,
)
from mlirls.syntax.formats.op_assembly import (
    ALL_OPERANDS,
    ALL_REGIONS,
    ALL_RESULTS,
    ALL_SUCCESSORS,
    Slots,
    Step,
    assembly_steps,
    types_of,
)
from mlirls.syntax.formats.op_attributes import case_reader, is_unit, value_reader
from mlirls.syntax.formats.properties import note_inherent_entries, properties_reader
from mlirls.syntax.formats.short_spellings import read_short_spelling
from mlirls.syntax.formats.storage import type_reader
from mlirls.syntax.hooks import OpSyntax
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.target import Edition

Read = Callable[["OpParser"], Any]
_WHOLES = {"operands": ALL_OPERANDS, "results": ALL_RESULTS, "regions": ALL_REGIONS, "successors": ALL_SUCCESSORS}


def op_syntax(definition: OpDef, edition: Edition, kind: type[OpCompiler] | None = None) -> OpSyntax | None:
    """None if the op has no format, or a part of it needs a hook that is missing."""
    if definition.format is None:
        return None
    definition = _with_names(definition)
    try:
        compiler = (kind or OpCompiler)(definition, edition)
        steps = compiler.steps(parse_format(definition.format))
    except (FormatError, ParseError, LookupError):
        return None
    steps += assembly_steps(definition, compiler.written, edition)

    def read(p: OpParser) -> None:
        slots: Slots = {}
        for step in steps:
            step(p, slots)

    return read


def _with_names(definition: OpDef) -> OpDef:
    """ODS lets a group go without a name, but each needs a slot of its own."""
    if len(definition.groups) == len(definition.operands) + len(definition.results):
        return definition
    operands, results = (
        tuple(replace(group, name=group.name or f"{kind} {at}") for at, group in enumerate(groups))
        for kind, groups in (("operand", definition.operands), ("result", definition.results))
    )
    return replace(definition, operands=operands, results=results)


def _nested(p: OpParser, item: Callable[[], Any]) -> list[list[Any]]:
    lists = []
    while p.at("("):
        lists.append(p.enclosed("(", item))
        if not p.accept(","):
            break
    return lists


_OPERANDS: dict[Arity, Read] = {
    "one": lambda p: [p.operand()],
    "optional": lambda p: [p.operand()] if p.at("%") else [],
    "variadic": lambda p: p.operands(),
    "nested": lambda p: _nested(p, p.operand),
}
_TYPES: dict[Arity, Read] = {
    "one": lambda p: [p.read_type()],
    "optional": lambda p: [p.read_type()] if p.values.starts_type(p) else [],
    "variadic": lambda p: p.types(),
    "nested": lambda p: _nested(p, p.read_type),
}


class OpCompiler:
    def __init__(self, definition: OpDef, edition: Edition) -> None:
        self.definition = definition
        self.edition = edition
        self.written: set[str] = set()
        self.arities: dict[str, Arity] = dict.fromkeys(_WHOLES.values(), "variadic")
        self.constraints: dict[str, TypeConstraint] = {}
        for group in (*definition.operands, *definition.results):
            self.arities[group.name], self.constraints[group.name] = group.arity, group.constraint
        self.regions = {ALL_REGIONS, *(region.name for region in definition.regions)}
        self.successors = {ALL_SUCCESSORS, *(successor.name for successor in definition.successors)}
        self.arities.update({each.name: "variadic" if each.variadic else "one" for each in definition.regions})
        self.arities.update({each.name: "variadic" if each.variadic else "one" for each in definition.successors})

    def steps(self, elements: Sequence[Element], in_group: bool = False) -> list[Step]:
        return [self.element(element, in_group) for element in without_space(elements)]

    def element(self, element: Element, in_group: bool, is_guard: bool = False) -> Step:
        """Inside a group nothing is optional, but for the guard, which may read nothing."""
        qualified = is_directive(element, "qualified")
        match element := unwrapped(element, "qualified"):
            case Token(text):
                return lambda p, _: p.accept(text) or p.expected(f"'{text}'", (text,))
            case Variable(name) if name in self.definition.attributes:
                attribute = self.definition.attributes[name]
                may_be_absent = is_guard or (attribute.optional and not in_group)
                return self.attribute(name, value_reader(attribute, qualified, may_be_absent))
            case Directive("enum", (Variable(name),)):
                attribute = self.definition.attributes[name]
                return self.attribute(name, case_reader(attribute, is_guard or (attribute.optional and not in_group)))
            case Directive("attr-dict" | "attr-dict-with-keyword" as name):
                return self.dictionary(keyword=name != "attr-dict")
            case Directive("prop-dict"):
                read = properties_reader(self.definition)
                return lambda p, _: read(p)
            case Directive("type", (group,)):
                name = _name(group)
                return self.store(types_of(name), self.types(name, qualified, is_guard))
            case Directive("functional-type", (inputs, results)):
                return self.function_type(types_of(_name(inputs)), types_of(_name(results)))
            case Custom():
                return self.custom(element)
            case Group():
                return self.group(element)
            case Oilist():
                return self.oilist(element)
        name = _name(element)
        if name in self.regions:
            return self.store(name, self.region_list(name, is_guard))
        if name in self.successors:
            is_one = self.arities[name] == "one"
            return self.store(
                name, lambda p: [p.successor()] if is_one else p.separated(p.successor) if p.at("^") else []
            )
        return self.store(name, _OPERANDS[self.arities[name]])

    def dictionary(self, keyword: bool) -> Step:
        definition = self.definition
        properties = [name for name, attribute in definition.attributes.items() if attribute.property_kind]

        def read(p: OpParser, _: Slots) -> None:
            if (entries := p.attr_dict(keyword)) and p.edition.version == p.target.first.version == TRUNK:
                note_inherent_entries(p, definition, entries)

        def keeping_properties(p: OpParser, slots: Slots) -> None:
            """An entry that has a property's name is only a discardable attribute."""
            start, before = p.position, {name: p.attributes[name] for name in properties if name in p.attributes}
            read(p, slots)
            if p.position > start:
                for name in properties:
                    p.attributes.pop(name, None)
                p.attributes.update(before)

        return keeping_properties if properties else read

    def store(self, slot: str, read: Read) -> Step:
        self.written.add(slot)

        def run(p: OpParser, slots: Slots) -> None:
            slots[slot] = read(p)

        return run

    def attribute(self, name: str, read: Read) -> Step:
        def run(p: OpParser, _: Slots) -> None:
            start = p.position
            if (value := read(p)) is not None:
                p.set(name, value, start)

        return run

    def types(self, name: str, qualified: bool, is_guard: bool) -> Read:
        read = _TYPES[arity := self.arities[name]]
        if arity == "one" and not qualified and self.constraints[name].has_short_spelling:
            return lambda p: [read_short_spelling(p, self.constraints[name])]
        if arity == "one" and not qualified and (self.constraints[name].builtin or self.constraints[name].definition):
            one = type_reader(self.constraints[name].builtin, self.constraints[name].definition)
            return lambda p: [one(p)]
        return (lambda p: read(p) if p.values.starts_type(p) else []) if is_guard else read

    def function_type(self, inputs: str, results: str) -> Step:
        self.written.update((inputs, results))

        def run(p: OpParser, slots: Slots) -> None:
            type = p.function_type()
            slots[inputs], slots[results] = list(type.inputs), list(type.results)

        return run

    def region_list(self, name: str, is_guard: bool) -> Read:
        traits, is_one = self.definition.traits, self.arities[name] == "one"

        def region(p: OpParser) -> Region:
            found = p.region()
            if is_guard and is_one and not found.has_blocks:
                return found
            if "SingleBlockImplicitTerminator" in traits:
                p.ensure_terminator(found)
            elif "SingleBlock" in traits:
                p.ensure_block(found)
            return found

        if is_one:
            return lambda p: [region(p)] if p.at("{") or not is_guard else []
        return lambda p: p.separated(lambda: region(p)) if p.at("{") else []

    def unit(self, element: Element | None) -> str | None:
        """The name of the unit attribute that the element is, if it is one."""
        attribute = self.definition.attributes.get(element.name) if isinstance(element, Variable) else None
        return attribute.name if attribute and is_unit(attribute) else None

    def branch(self, elements: Sequence[Element], flag: Element | None) -> Callable[[OpParser, Slots, int], None]:
        """A unit attribute that is the `flag` of a branch is not written: taking the branch sets it."""
        unit = self.unit(flag) if any(element is flag for element in elements) else None
        steps = self.steps([element for element in elements if not (unit and element is flag)], in_group=True)

        def run(p: OpParser, slots: Slots, start: int) -> None:
            if unit:
                p.attributes[unit] = UNIT
                if start < p.end:
                    p.mark("attribute", start, unit)
            for step in steps:
                step(p, slots)

        return run

    def group(self, group: Group) -> Step:
        first, *rest = without_space(group.then)
        then = self.branch(rest, group.anchor)
        otherwise = self.branch(group.otherwise, group.anchor) if group.otherwise else None
        keyword = first.text if isinstance(first, Token) else None
        guard = None if keyword else self.element(first, in_group=True, is_guard=True)

        def run(p: OpParser, slots: Slots) -> None:
            start = p.position
            if keyword:
                p.accept(keyword)
            elif guard:
                guard(p, slots)
            if p.position != start:
                then(p, slots, start)
            elif otherwise:
                otherwise(p, slots, start)

        return run

    def skippable(self, clause: list[Element]) -> list[Element]:
        """In a clause, an optional attribute may be left out, as in `align()`."""
        for at, (element, following) in enumerate(pairwise(clause)):
            attribute = self.definition.attributes.get(element.name) if isinstance(element, Variable) else None
            if attribute and attribute.optional and attribute.default is None and isinstance(following, Token):
                return [
                    *clause[:at],
                    Group((following,), (element, following), None),
                    *self.skippable(clause[at + 2 :]),
                ]
        return clause

    def oilist(self, oilist: Oilist) -> Step:
        clauses = {}
        for first, *rest in map(without_space, oilist.clauses):
            if not isinstance(first, Token):
                raise FormatError("a clause must start with a literal")
            clauses[first.text] = self.branch(self.skippable(rest), rest[0] if len(rest) == 1 else None)

        def run(p: OpParser, slots: Slots) -> None:
            seen = set()
            while (keyword := p.peek()) in clauses:
                if keyword in seen:
                    p.fail(f"`{keyword}` clause can appear at most once in the expansion of the oilist directive")
                seen.add(keyword)
                start = p.position
                p.expect(keyword)
                clauses[keyword](p, slots, start)
                if oilist.separator and not _accept_before(p, oilist.separator, clauses):
                    break

        return run

    def custom(self, custom: Custom) -> Step:
        hook = self.edition.directive(self.definition.dialect, custom.name)
        if hook is None:
            raise FormatError(f"custom<{custom.name}> has no hook")
        is_input = [isinstance(each, Text) or is_directive(each, "ref") for each in custom.arguments]
        inputs = [self.getter(each) for each, given in zip(custom.arguments, is_input, strict=True) if given]
        outputs = [self.setter(each) for each, given in zip(custom.arguments, is_input, strict=True) if not given]

        def run(p: OpParser, slots: Slots) -> None:
            start = p.position
            given = hook(p, *[get(p, slots) for get in inputs])
            if outputs and given is not None:
                for put, value in zip(outputs, given if len(outputs) > 1 else (given,), strict=True):
                    if value is not None:
                        put(p, slots, value, start)

        return run

    def slot(self, argument: Element) -> tuple[str, bool]:
        """Where a custom directive's argument is kept, and whether the directive sees a list."""
        argument = unwrapped(argument, "qualified")
        name = _name(unwrapped(argument, "type"))
        return types_of(name) if is_directive(argument, "type") else name, self.arities[name] in ("variadic", "nested")

    def getter(self, argument: Element) -> Step:
        match argument := unwrapped(argument, "ref"):
            case Text(value):
                return lambda *_: value
            case Variable(name) if name in self.definition.attributes:
                return lambda p, _: p.attributes.get(name)
            case Directive("attr-dict" | "prop-dict"):
                return lambda p, _: p.attributes
        slot, is_list = self.slot(argument)
        return lambda _, slots: slots.get(slot, []) if is_list else next(iter(slots.get(slot, ())), None)

    def setter(self, argument: Element) -> Callable[[OpParser, Slots, Any, int], None]:
        if is_directive(argument, "attr-dict") or is_directive(argument, "prop-dict"):
            return lambda p, _, entries, __: p.attributes.update(entries)
        if isinstance(argument, Variable) and (name := argument.name) in self.definition.attributes:

            def put_attribute(p: OpParser, _: Slots, value: Any, start: int) -> None:
                marks = len(p.marks)
                p.set(name, value)
                if len(p.marks) == marks or p.marks[-1][1] < start:
                    del p.marks[marks:]
                    if start < p.end:
                        p.mark("attribute", start, name)

            return put_attribute
        slot, _ = self.slot(argument)
        self.written.add(slot)

        def put(_: OpParser, slots: Slots, value: Any, __: int) -> None:
            slots[slot] = list(value) if type(value) in (list, tuple) else [value]

        return put


def _accept_before(p: OpParser, separator: str, keywords: Collection[str]) -> bool:
    """The same punctuation may also follow the whole list."""
    saved = p.save()
    if p.accept(separator) and p.peek() in keywords:
        return True
    p.restore(saved)
    return False


def _name(element: Element) -> str:
    """The slot of a variable, or of a directive such as `operands`."""
    if isinstance(element, Variable):
        return element.name
    if isinstance(element, Directive) and element.name in _WHOLES:
        return _WHOLES[element.name]
    raise FormatError(f"unexpected {element}")
