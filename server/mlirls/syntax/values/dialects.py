"""Aliases, and the types and attributes of dialects: all that starts with `!` or `#`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from mlirls.catalog import predicates
from mlirls.catalog.drift import has_changed_parameters
from mlirls.catalog.model import AttrConstraint, ParametricDef
from mlirls.ir.attributes import Attribute, DialectAttr, ForeignAttr, IntegerAttr
from mlirls.ir.base import Params, Type
from mlirls.ir.problems import Code, Severity, Undecided
from mlirls.ir.spelling import did_you_mean, nearest
from mlirls.ir.types import NONE, UNKNOWN, DialectType, ForeignType, IntegerType, TensorType
from mlirls.syntax import numbers, tokens
from mlirls.syntax.errors import ParseError, Unreadable
from mlirls.syntax.formats.elements import FormatError
from mlirls.syntax.formats.parametric import compile_parametric, parameter_reader
from mlirls.syntax.formats.printing import Printer, is_printable, printed_value, spelled
from mlirls.syntax.formats.storage import is_stored_as, wrong_kind
from mlirls.syntax.reader import Reader, enum_value
from mlirls.syntax.values.extents import body_end

if TYPE_CHECKING:
    from mlirls.syntax.values import Values

Sigil = Literal["!", "#"]
Parametric = DialectType | DialectAttr

_MOST_PARSED_TYPES = 1000
_SHORTEST_MISSPELT_DIALECT = 4
_NOUNS = {"!": "type", "#": "attribute"}
_CODES = {"!": Code.INVALID_TYPE, "#": Code.INVALID_ATTRIBUTE}
_identifier = re.compile(rf"[!#]{tokens.SUFFIX_ID}").match
_keyword = re.compile(tokens.BARE_ID).match
_pretty_body = re.compile(r"<([A-Za-z][\w.]*+)(<.*>)?>", re.ASCII | re.DOTALL).fullmatch
_ends_in_scalar = re.compile(r"(\w+?)((?:[su]?i|b?f)[0-9]+|index)").fullmatch
_is_namespace = re.compile(r"[A-Za-z_][\w$]*", re.ASCII).fullmatch


class DialectValues:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.catalog = values.catalog
        self._nearest_dialect = lru_cache(256)(lambda name: nearest(name, self.catalog.dialect_names, 1))
        self.registry = values.registry
        self._formats: dict[ParametricDef, Callable[[Reader], dict[str, Any]] | None] = {}
        self._parsed_types: dict[str, Type] = {}
        self._defaults: dict[ParametricDef, dict[str, Any]] = {}

    def read_type(self, reader: Reader) -> Type:
        found: Type = self._read(reader, "!", None)
        return found

    def read_attribute(self, reader: Reader, type: Type | None) -> Attribute:
        found: Attribute = self._read(reader, "#", type)
        return found

    def read_short_type(self, reader: Reader, definition: str) -> Type:
        found: Type = self._read_short(reader, "!", definition, None)
        return found

    def read_short_attribute(self, reader: Reader, definition: str, type: Type | None) -> Attribute:
        found: Attribute = self._read_short(reader, "#", definition, type)
        return found

    def parse_type(self, text: str) -> Type:
        """A type from the catalogue's or a rule's own text. It is `UNKNOWN` if that is no type."""
        if (found := self._parsed_types.get(text)) is None:
            try:
                found = Reader(text + " ;", 0, self.values, {}).read_type()
            except ParseError:
                found = UNKNOWN
            if len(self._parsed_types) < _MOST_PARSED_TYPES:
                self._parsed_types[text] = found
        return found

    def parse_attribute(self, text: str, type: Type | None = None) -> Attribute:
        return Reader(text + " ;", 0, self.values, {}).attribute(type)

    def make_type(self, name: str, body: str | None = None, /, **params: Any) -> DialectType:
        """With defaults filled in. `body` is the print after the mnemonic, for a type that has no format."""
        return DialectType(name, *self._assemble("!", name, params, body))

    def make_attribute(self, name: str, body: str | None = None, /, **params: Any) -> DialectAttr:
        definition = self.catalog.attribute(name)
        filled, text = self._assemble("#", name, params, body)
        own_type = (
            next((params.get(p.name) for p in definition.params if p.kind == "self_type"), None) if definition else None
        )
        if own_type is None and definition and "TypedAttr" in definition.traits:
            return DialectAttr(name, filled, params.get("type"), text)
        return DialectAttr(name, filled, own_type, text + (f" : {own_type}" if own_type not in (None, NONE) else ""))

    def enum_attribute(self, constraint: AttrConstraint, case: str | int) -> Attribute:
        """The attribute that holds an enum's case, given by its keyword or its number."""
        assert constraint.enum
        number = constraint.enum.cases[case] if isinstance(case, str) else case
        if constraint.definition and (definition := self.catalog.attribute(constraint.definition)):
            return self.make_attribute(
                definition.name, **{definition.params[0].name: enum_value(constraint.enum, number)}
            )
        type = self.parse_type(constraint.value_type or f"i{constraint.enum.width}")
        return IntegerAttr(numbers.integer_from_bits(number, type) if isinstance(type, IntegerType) else number, type)

    def can_read(self, sigil: Sigil, name: str) -> bool:
        """Whether we have all the syntax of a type or attribute."""
        return bool(self._hook(sigil, name) or self._format(self._definition(sigil, name)))

    def judge_encoding(self, tensor: TensorType) -> str | None:
        """What a tensor's encoding says against the tensor: the type rule that has the attribute's name."""
        encoding = tensor.encoding
        if not isinstance(encoding, DialectAttr) or tensor.is_foreign:
            return None
        return self._apply(
            self.registry.hooks(_dialect(encoding.name)).type_rules.get(encoding.name), encoding.name, tensor
        )

    def _definition(self, sigil: Sigil, name: str) -> ParametricDef | None:
        return self.catalog.type(name) if sigil == "!" else self.catalog.attribute(name)

    def _hooks(self, sigil: Sigil, dialect: str) -> dict[str, Any]:
        hooks = self.registry.hooks(dialect)
        return hooks.type_parsers if sigil == "!" else hooks.attribute_parsers

    def _hook(self, sigil: Sigil, name: str) -> Callable[[Reader], Any] | None:
        return None if self._has_changed(sigil, name) else self._hooks(sigil, _dialect(name)).get(name)

    def _has_changed(self, sigil: Sigil, name: str) -> bool:
        return has_changed_parameters(self._definition(sigil, name), is_type=sigil == "!")

    def _format(self, definition: ParametricDef | None) -> Callable[[Reader], dict[str, Any]] | None:
        if definition is None:
            return None
        if definition not in self._formats:
            is_by_hand = definition.has_custom_syntax or any(param.kind != "self_type" for param in definition.params)
            try:
                lacks_format = definition.format is None and is_by_hand
                self._formats[definition] = None if lacks_format else compile_parametric(definition, self.registry)
            except FormatError:
                self._formats[definition] = None
        return self._formats[definition]

    def _read(self, reader: Reader, sigil: Sigil, type: Type | None) -> Any:
        start = reader.position
        if not (found := _identifier(reader.text, start)):
            reader.fail(f"invalid {_NOUNS[sigil]} identifier")
        name, end = found[0][1:], found.end()
        if reader.text.startswith("<", end):
            end = body_end(reader, end)
        elif "." not in name:
            reader.advance(end)
            return _alias(reader, found[0], start)
        body = reader.text[found.end() : end]
        reader.advance(end)
        own_type = reader.read_type() if sigil == "#" and reader.accept(":") else type
        dialect = _dialect(name)
        value = None
        if dialect in self.catalog.dialect_names:
            value = self._read_known(reader, sigil, dialect, start, end, own_type)
        elif not _is_namespace(dialect):
            raise ParseError(f"invalid dialect namespace '{dialect}'", start, found.end(), _CODES[sigil])
        else:
            self._warn_of_dialect(reader, sigil, dialect, start + 1)
        if isinstance(value, DialectAttr) and type not in (None, NONE) and value.type not in (None, type):
            message = f"attribute type different than expected: expected '{type}', but got '{value.type}'"
            reader.fail(message, start, Code.INVALID_ATTRIBUTE)
        return value or _foreign(sigil, name, body, own_type)

    def _warn_of_dialect(self, reader: Reader, sigil: Sigil, dialect: str, start: int) -> None:
        """Short names are often one keystroke apart by chance, so for them the mnemonic must fit too."""
        if not (meant := self._nearest_dialect(dialect)):
            return
        end = start + len(dialect)
        mnemonic = _keyword(reader.text, end + 1)
        if len(dialect) >= _SHORTEST_MISSPELT_DIALECT or (mnemonic and mnemonic[0] in self._mnemonics(sigil, meant)):
            message = f"unknown dialect '{dialect}'{did_you_mean(meant)}"
            reader.warnings.append(ParseError(message, start, end, Code.UNKNOWN_DIALECT, meant, Severity.WARNING))

    def _read_known(self, outer: Reader, sigil: Sigil, dialect: str, start: int, end: int, type: Type | None) -> Any:
        """The dialect sees only its own text, so that the result depends on nothing else. None is foreign."""
        reader = Reader(outer.text[start:end], len(dialect) + 2, self.values, outer.aliases)
        reader.depth, reader.used_aliases, reader.attribute_type = outer.depth, outer.used_aliases, type
        try:
            mnemonic_start = reader.position
            mnemonic = reader.optional_keyword() or ""
            name = f"{dialect}.{mnemonic}"
            definition = self._definition(sigil, name)
            if self._hook(sigil, name) or (definition and definition.has_mnemonic):
                return self._read_body(reader, sigil, name, 0)
            if not mnemonic and reader.text[len(dialect) + 1] == ".":
                reader.fail("expected valid keyword")
            self._reject_mnemonic(reader, sigil, dialect, mnemonic, mnemonic_start)
        except Unreadable:
            pass
        except ParseError as error:
            last = len(reader.text) - 1
            error.start, error.end = min(error.start, last), min(max(error.end, error.start + 1), last + 1)
            raise error.shifted(start) from None
        finally:
            outer.warnings += (warning.shifted(start) for warning in reader.warnings)
        return None

    def _mnemonics(self, sigil: Sigil, dialect: str) -> Collection[str]:
        names = self.catalog.type_names(dialect) if sigil == "!" else self.catalog.attribute_names(dialect)
        spelt = [name for name in names if (definition := self._definition(sigil, name)) and definition.has_mnemonic]
        return {name.partition(".")[2] for name in (*spelt, *self._hooks(sigil, dialect))}

    def _reject_mnemonic(self, reader: Reader, sigil: Sigil, dialect: str, mnemonic: str, start: int) -> None:
        """Another version of MLIR may have it, so it is an error only as a near miss, or in a project's own dialect."""
        info = self.catalog.dialect(dialect)
        assert info
        is_by_hand = info.has_custom_type_parser if sigil == "!" else info.has_custom_attribute_parser
        if (
            info.allows_unknown_types
            or (info.is_authoritative and is_by_hand)
            or not (mnemonic or info.is_authoritative)
        ):
            return
        known = self._mnemonics(sigil, dialect)
        suggestion = nearest(mnemonic, known) or _without_its_bracket(mnemonic, known)
        message = f"unknown {_NOUNS[sigil]} `{mnemonic}` in dialect `{dialect}`{did_you_mean(suggestion)}"
        error = ParseError(message, start, start + len(mnemonic), _CODES[sigil], suggestion)
        if suggestion or info.is_authoritative:
            raise error
        error.severity = Severity.WARNING
        reader.warnings.append(error)

    def _read_short(self, reader: Reader, sigil: Sigil, name: str, type: Type | None) -> Any:
        start = reader.position
        definition = self._definition(sigil, name)
        has_body = self._hook(sigil, name) or not definition or definition.format or definition.has_custom_syntax
        if reader.at(sigil) or not has_body:
            value = self.values.read_type(reader) if sigil == "!" else self.values.read_attribute(reader, type)
            if not isinstance(value, ForeignType | ForeignAttr) and getattr(value, "name", None) != name:
                self.values.reject_kind(reader, value, start, wrong_kind(value, name))
            return value
        saved, outer_type, reader.attribute_type = reader.save(), reader.attribute_type, type
        try:
            return self._read_body(reader, sigil, name, start)
        except Unreadable:
            reader.restore(saved)
            if not reader.at("<"):
                raise
            reader.advance(body_end(reader, start))
            return _foreign(sigil, name, reader.text[start : reader.end], type)
        finally:
            reader.attribute_type = outer_type

    def _read_body(self, reader: Reader, sigil: Sigil, name: str, start: int) -> Any:
        """From after the mnemonic. A broken rule is blamed on the text from `start`."""
        definition, first = self._definition(sigil, name), reader.position
        try:
            if hook := self._hook(sigil, name):
                value = hook(reader)
                if isinstance(value, Parametric) and not value.text:
                    value = _with_text(value, spelled(sigil, name, _written(reader, first)))
            elif definition and (read := self._format(definition)):
                params = read(reader)
                params.update(_self_type(reader, definition, params, start))
                body = None if is_printable(definition) else _written(reader, first)
                value = (self.make_type if sigil == "!" else self.make_attribute)(name, body, **params)
            else:
                raise Unreadable
        except (ParseError, Unreadable):
            raise
        except Undecided:
            raise Unreadable from None
        except Exception as error:
            self.registry.hook_failed(sigil + name, error)
            raise Unreadable from error
        if isinstance(value, Parametric) and (complaint := self._judge(sigil, value)):
            reader.fail(complaint, start, _CODES[sigil])
        return value

    def _judge(self, sigil: Sigil, value: Parametric) -> str | None:
        if value.is_foreign:
            return None
        definition = self._definition(sigil, value.name)
        for param in definition.params if definition else ():
            given = value.get(param.name)
            if param.predicate is not True and given is not None and predicates.accepts(param, given) is False:
                return f"failed to verify '{param.name}': {param.summary}"
        if self._has_changed(sigil, value.name):
            return None
        hooks = self.registry.hooks(_dialect(value.name))
        return self._apply(
            (hooks.type_rules if sigil == "!" else hooks.attribute_rules).get(value.name), value.name, value
        )

    def _apply(self, rule: Callable[[Any], str | None] | None, name: str, value: object) -> str | None:
        try:
            return rule(value) if rule else None
        except Undecided:
            return None
        except Exception as error:
            self.registry.hook_failed(name, error)
            return None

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

    def _assemble(self, sigil: Sigil, name: str, given: dict[str, Any], body: str | None) -> tuple[Params, str]:
        definition = self._definition(sigil, name)
        given = {key: tuple(value) if type(value) is list else value for key, value in given.items()}
        if definition is None or not given.keys() <= {param.name for param in definition.params}:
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


def _dialect(name: str) -> str:
    return name.partition(".")[0]


def _without_its_bracket(mnemonic: str, known: Collection[str]) -> str | None:
    """`ptri32` for `ptr<i32`."""
    found = _ends_in_scalar(mnemonic)
    return f"{found[1]}<{found[2]}" if found and found[1] in known else None


def _self_type(reader: Reader, definition: ParametricDef, params: dict[str, Any], start: int) -> dict[str, Type]:
    """The parameter that an attribute's trailing type gives, if it has one."""
    param = next((p for p in definition.params if p.kind == "self_type" and p.name not in params), None)
    if param is None:
        return {}
    type = reader.attribute_type
    if type is None and (param.definition or param.storage) and not param.optional:
        reader.fail("expected a trailing type", start, Code.INVALID_ATTRIBUTE)
    if type is not None and not is_stored_as(type, param.storage, param.definition):
        reader.values.reject_kind(reader, type, start, wrong_kind(type, param.definition or param.storage))
    return {param.name: type or NONE}


def _written(reader: Reader, start: int) -> str:
    body = " ".join(reader.text[start : max(start, reader.end)].split())
    return f" {body}" if body[:1].isalnum() else body


def _with_text(value: Parametric, text: str) -> Parametric:
    """The text is no part of an interned value's identity, so it is set in place."""
    object.__setattr__(value, "text", text)
    object.__setattr__(value, "_text", str(text))
    return value


def _foreign(sigil: Sigil, name: str, body: str, type: Type | None) -> Type | Attribute:
    if "." not in name and (pretty := _pretty_body(body)):
        name, body = f"{name}.{pretty[1]}", pretty[2] or ""
    return ForeignType(name, body) if sigil == "!" else ForeignAttr(name, body, None if type is NONE else type)


def _alias(reader: Reader, name: str, start: int) -> Type | Attribute:
    reader.used_aliases.append(name)
    value = reader.aliases.get(name)
    if value is None:
        suggestion = nearest(name, reader.aliases, unless=(f"!{name[1:]}", f"#{name[1:]}"))
        message = f"undefined symbol alias id '{name[1:]}'{did_you_mean(suggestion)}"
        raise ParseError(message, start, start + len(name), Code.UNDEFINED_ALIAS, suggestion)
    # A chain of aliases nests without limit. A print is cached, so no later one goes down the whole chain.
    str(value)
    return value
