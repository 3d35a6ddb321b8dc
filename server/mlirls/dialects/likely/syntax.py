"""Which guesses are tried on an op."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from mlirls.dialects.likely import dialect
from mlirls.dialects.likely.directives import Parts, attribute_readers, parts_of, pass_over, region_readers
from mlirls.dialects.likely.following import Followers
from mlirls.dialects.likely.holders import read_function, read_module
from mlirls.dialects.likely.operations import read_operation
from mlirls.dialects.likely.value_directives import value_readers
from mlirls.ir.attributes import UNREAD
from mlirls.ir.definitions import AttributeDef, OpDef
from mlirls.syntax.errors import Unreadable
from mlirls.syntax.formats.elements import Custom, Element, FormatError, Variable, parse_format, unwrapped
from mlirls.syntax.formats.op_assembly import Slots, Step, types_of
from mlirls.syntax.formats.ops import OpCompiler, op_syntax
from mlirls.syntax.guessing import ANY_OP, Guesser
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.target import Edition


@dialect.syntax(ANY_OP)
def read_likely(p: OpParser) -> None:
    assert isinstance(p, Guesser)
    p.choose(_likely_syntaxes(p.definition, p.way.edition))(p)
    for name, attribute in p.definition.attributes.items():
        if not attribute.optional:
            p.attributes.setdefault(name, UNREAD)
    # A reference to a symbol whose name we missed would be called undefined.
    if p.attributes.get("sym_name") is UNREAD:
        raise Unreadable


@lru_cache(4096)
def _likely_syntaxes(definition: OpDef, edition: Edition) -> list[Callable[[Guesser], None]]:
    if definition.format is not None:
        return [syntax] if (syntax := op_syntax(definition, edition, _GuessingCompiler)) else []
    if definition.successors:
        return []
    if not definition.regions:
        return [read_operation]
    if definition.operands or definition.results or len(definition.regions) > 1 or definition.regions[0].variadic:
        return []
    return [read_function, read_module] if "function_type" in definition.attributes else [read_module]


class _GuessingCompiler(OpCompiler):
    """Reads a format around the directives and the attributes whose parsers we lack."""

    def __init__(self, definition: OpDef, edition: Edition) -> None:
        super().__init__(definition, edition)
        self._format = parse_format(definition.format or "")
        self._followers = Followers(definition, self._format)

    def element(self, element: Element, in_group: bool, is_guard: bool = False) -> Step:
        variable = unwrapped(element, "qualified")
        attribute = self.definition.attributes.get(variable.name) if isinstance(variable, Variable) else None
        if attribute is None or not (attribute.constraint.definition or attribute.property_kind):
            return super().element(element, in_group, is_guard)
        try:
            read = super().element(element, in_group, is_guard)
        except FormatError:
            read = None
        return self._attribute(attribute, element, read)

    def _attribute(self, attribute: AttributeDef, element: Element, read: Step | None) -> Step:
        parts = Parts("", self._followers.of(element), [], [], {}, [], [attribute.name], [], False)
        name = attribute.constraint.definition

        def run(p: OpParser, slots: Slots) -> None:
            assert isinstance(p, Guesser)
            if read and (name is None or p.at("#") or p.at("<") or p.values.can_read("#", name)):
                read(p, slots)
            else:
                pass_over(p, slots, parts)

        return run

    def custom(self, custom: Custom) -> Step:
        if self.edition.directive(self.definition.dialect, custom.name):
            return super().custom(custom)
        parts = parts_of(custom, self.definition, self._followers.of(custom))
        if parts.regions:
            readers = region_readers(parts)
        elif parts.operands or parts.types:
            readers = value_readers(parts, self.definition)
        else:
            readers = attribute_readers(parts, self.definition)
        self.written.update(group.name for group in parts.operands)
        self.written.update(types_of(group.name) for group in parts.types)

        def run(p: OpParser, slots: Slots) -> None:
            assert isinstance(p, Guesser)
            p.choose(readers)(p, slots, parts)

        return run
