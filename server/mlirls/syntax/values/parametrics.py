"""A dialect's types and attributes in each version: their parsers, their rules, and how a value is put together."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any, Literal, NamedTuple

from mlirls.catalog import predicates
from mlirls.catalog.drift import has_same_parameters
from mlirls.catalog.store import Catalog
from mlirls.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlirls.ir.base import Params
from mlirls.ir.definitions import AttrConstraint, ParametricDef
from mlirls.ir.problems import Undecided, rule_id
from mlirls.ir.types import NONE, DialectType, IntegerType, TensorType
from mlirls.ir.versions import BASE
from mlirls.support.memo import Memo
from mlirls.syntax import numbers
from mlirls.syntax.errors import Breach, ParseError, Unreadable
from mlirls.syntax.formats.elements import FormatError
from mlirls.syntax.formats.parametric import compile_parametric, parameter_reader
from mlirls.syntax.formats.printing import Printer, is_printable, printed_value, spelled
from mlirls.syntax.hooks import Hook, Table
from mlirls.syntax.reader import Reader, ValueReader, enum_value
from mlirls.syntax.target import Edition, Target

Sigil = Literal["!", "#"]
Parametric = DialectType | DialectAttr
_MOST_CASES = 2000


class Spelling(NamedTuple):
    """How one edition reads a type or an attribute."""

    definition: ParametricDef | None
    hook: Callable[[Reader], Any] | None
    format: Callable[[Reader], dict[str, Any]] | None

    @property
    def exists(self) -> bool:
        return bool(self.hook or (self.definition and self.definition.has_mnemonic))


def definition_in(catalog: Catalog, sigil: Sigil, name: str) -> ParametricDef | None:
    return catalog.type(name) if sigil == "!" else catalog.attribute(name)


def dialect_of(name: str) -> str:
    return name.partition(".")[0]


class Parametrics:
    def __init__(self, values: ValueReader, target: Target) -> None:
        self.values = values
        self.target = target
        self.registry = target.registry
        self._spellings: dict[tuple[Sigil, str, Edition], Spelling] = {}
        self._cases: Memo[tuple[AttrConstraint, str | int], Attribute] = Memo(_MOST_CASES)
        self._defaults: dict[ParametricDef, dict[str, Any]] = {}

    def spelling(self, sigil: Sigil, name: str, edition: Edition) -> Spelling:
        if (found := self._spellings.get((sigil, name, edition))) is None:
            definition = definition_in(edition.catalog, sigil, name)
            hook = self._parsers(sigil, dialect_of(name)).find(name, edition.version)
            function = hook.function if hook and self._serves(hook, sigil, name, edition) else None
            found = Spelling(definition, function, _compiled(definition, edition))
            if definition or hook:
                self._spellings[sigil, name, edition] = found
        return found

    def can_read(self, sigil: Sigil, name: str) -> bool:
        """Whether we have all the syntax of a type or attribute."""
        spellings = (self.spelling(sigil, name, edition) for edition in self.target.editions)
        return any(spelling.hook or spelling.format for spelling in spellings)

    def mnemonics(self, sigil: Sigil, dialect: str) -> Collection[str]:
        catalog = self.target.catalog
        names = catalog.type_names(dialect) if sigil == "!" else catalog.attribute_names(dialect)
        return {
            name.partition(".")[2]
            for name in (*names, *self._parsers(sigil, dialect))
            if any(self.spelling(sigil, name, edition).exists for edition in self.target.editions)
        }

    def complaint(self, sigil: Sigil, value: Parametric, edition: Edition) -> str | None:
        """What ODS has against the parameters of a value that was read."""
        if edition.version <= self.registry.hooks(dialect_of(value.name)).unconstrained.get(sigil + value.name, 0):
            return None
        definition = definition_in(edition.catalog, sigil, value.name)
        for param in definition.params if definition and not value.is_foreign else ():
            given = value.get(param.name)
            if param.predicate is not True and given is not None and predicates.accepts(param, given) is False:
                return f"failed to verify '{param.name}': {param.summary}"
        return None

    def broken_rule(self, sigil: Sigil, name: str, value: Parametric | TensorType, edition: Edition) -> Breach | None:
        for rule in () if value.is_foreign else self.rules(sigil, name, edition):
            try:
                if complaint := rule(value):
                    breach = complaint if isinstance(complaint, Breach) else Breach(complaint)
                    return breach._replace(rule=rule_id(rule))
            except Undecided:
                pass
            except Exception as error:
                self.registry.hook_failed(name, error)
        return None

    def rules(self, sigil: Sigil, name: str, edition: Edition) -> Iterator[Callable[[Any], str | Breach | None]]:
        hooks, versions = self.registry.hooks(dialect_of(name)), self.target.judged_as(edition.version)
        table: Table[Any] = hooks.type_rules if sigil == "!" else hooks.attribute_rules
        for hook in table.all(name):
            if hook.versions.covers(versions) and self._serves(hook, sigil, name, edition):
                yield hook.function

    def judge_encoding(self, tensor: TensorType) -> Breach | None:
        """What a tensor's encoding says against the tensor: the type rule that has the attribute's name."""
        encoding = tensor.encoding
        if not isinstance(encoding, DialectAttr):
            return None
        return self.broken_rule("!", encoding.name, tensor, self.target.first)

    def make_type(self, name: str, body: str | None = None, /, **params: Any) -> DialectType:
        """With defaults filled in. `body` is the print after the mnemonic, for a type that has no format."""
        return DialectType(name, *self._assemble("!", name, params, body))

    def make_attribute(self, name: str, body: str | None = None, /, **params: Any) -> DialectAttr:
        definition = self.target.catalog.attribute(name)
        filled, text = self._assemble("#", name, params, body)
        own_type = (
            next((params.get(p.name) for p in definition.params if p.kind == "self_type"), None) if definition else None
        )
        if own_type is None and definition and "TypedAttr" in definition.traits:
            return DialectAttr(name, filled, params.get("type"), text)
        return DialectAttr(name, filled, own_type, text + (f" : {own_type}" if own_type not in (None, NONE) else ""))

    def enum_attribute(self, constraint: AttrConstraint, case: str | int) -> Attribute:
        """The attribute that holds an enum's case, given by its keyword or its number."""
        key = constraint, case
        return self._cases.get(key) or self._cases.keep(key, self._make_case(constraint, case))

    def _make_case(self, constraint: AttrConstraint, case: str | int) -> Attribute:
        assert constraint.enum
        number = constraint.enum.cases[case] if isinstance(case, str) else case
        if constraint.definition and (definition := self.target.catalog.attribute(constraint.definition)):
            return self.make_attribute(
                definition.name, **{definition.params[0].name: enum_value(constraint.enum, number)}
            )
        type = self.values.parse_type(constraint.value_type or f"i{constraint.enum.width}")
        return IntegerAttr(numbers.integer_from_bits(number, type) if isinstance(type, IntegerType) else number, type)

    def respelt(self, sigil: Sigil, value: Parametric) -> str | None:
        """As the first edition prints a value, if it has a format for it."""
        definition = definition_in(self.target.first.catalog, sigil, value.name)
        given = {key: each for key, each in value.params if each is not None}
        if definition and is_printable(definition) and _fits(definition, given):
            return self._assemble(sigil, value.name, given, None)[1]
        return None

    def _parsers(self, sigil: Sigil, dialect: str) -> Table[Any]:
        hooks = self.registry.hooks(dialect)
        return hooks.type_parsers if sigil == "!" else hooks.attribute_parsers

    def _serves(self, hook: Hook[Any], sigil: Sigil, name: str, edition: Edition) -> bool:
        definition = definition_in(edition.catalog, sigil, name)
        shipped = definition_in(Catalog.shipped(edition.version), sigil, name)
        if definition and shipped and not has_same_parameters(shipped, definition):
            return False
        known = definition_in(self.target.base, sigil, name)
        if known is None or shipped is None or not hook.versions.has(BASE) or has_same_parameters(known, shipped):
            return True
        return self.registry.hooks(dialect_of(name)).is_carried_over(name, edition.version)

    def _defaults_of(self, definition: ParametricDef) -> dict[str, Any]:
        if (defaults := self._defaults.get(definition)) is None:
            defaults = {}
            for param in definition.params:
                if param.optional:
                    defaults[param.name] = () if param.is_array else None
                if param.default is not None:
                    try:
                        defaults[param.name] = parameter_reader(param)(Reader(param.default, 0, self.values, {}))
                    except (ParseError, Unreadable, FormatError):
                        continue
            self._defaults[definition] = defaults
        return defaults

    def _model(self, sigil: Sigil, name: str, given: dict[str, Any]) -> ParametricDef | None:
        """The first definition that can hold the parameters, so that a value is the same whichever edition read it."""
        roomy = None
        for edition in self.target.editions:
            definition = definition_in(edition.catalog, sigil, name)
            if definition and _fits(definition, given):
                return definition
            if definition and roomy is None and given.keys() <= {param.name for param in definition.params}:
                roomy = definition
        return roomy

    def _assemble(self, sigil: Sigil, name: str, given: dict[str, Any], body: str | None) -> tuple[Params, str]:
        given = {key: tuple(value) if type(value) is list else value for key, value in given.items()}
        definition = self._model(sigil, name, given)
        if definition is None:
            return tuple(given.items()), "" if body is None else spelled(sigil, name, body)
        defaults = self._defaults_of(definition)
        values = {
            p.name: defaults.get(p.name) if given.get(p.name) is None else given[p.name] for p in definition.params
        }
        if body is None and is_printable(definition):
            body = Printer(definition, values, defaults).text
        elif body is None:
            shown = [p for p in definition.params if values[p.name] != defaults.get(p.name) and p.kind != "self_type"]
            body = f"<{', '.join(printed_value(values[p.name], p) for p in shown)}>" if shown else ""
        return tuple(values.items()), spelled(sigil, name, body)


def _fits(definition: ParametricDef, given: dict[str, Any]) -> bool:
    needed = {param.name for param in definition.params if not param.optional and param.kind != "self_type"}
    return needed <= given.keys() <= {param.name for param in definition.params}


def _compiled(definition: ParametricDef | None, edition: Edition) -> Callable[[Reader], dict[str, Any]] | None:
    if definition is None:
        return None
    is_by_hand = definition.has_custom_syntax or any(param.kind != "self_type" for param in definition.params)
    try:
        return None if definition.format is None and is_by_hand else compile_parametric(definition, edition)
    except FormatError:
        return None
