"""Aliases, and the types and attributes of dialects: all that starts with `!` or `#`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any, NamedTuple

from mlirls.catalog.store import FOLDS_TO_OTHER_TYPES
from mlirls.ir.attributes import Attribute, DialectAttr, ForeignAttr
from mlirls.ir.base import Type
from mlirls.ir.definitions import ParametricDef
from mlirls.ir.problems import Code, Severity, Undecided
from mlirls.ir.types import NONE, UNKNOWN, FoldingType, ForeignType
from mlirls.ir.versions import dropped_after
from mlirls.support.memo import Memo
from mlirls.support.spelling import nearest
from mlirls.syntax import tokens
from mlirls.syntax.errors import Breach, ParseError, Unreadable
from mlirls.syntax.formats.printing import is_printable, spelled
from mlirls.syntax.formats.storage import is_stored_as
from mlirls.syntax.reader import Reader, ValueReader
from mlirls.syntax.target import Edition
from mlirls.syntax.values.extents import body_end
from mlirls.syntax.values.parametrics import Parametric, Parametrics, Sigil, dialect_of
from mlirls.syntax.wrong_kinds import wrong_kind

_MOST_PARSED_TYPES = 1000
_SHORTEST_MISSPELT_DIALECT = 4
_NOUNS = {"!": "type", "#": "attribute"}
_CODES = {"!": Code.INVALID_TYPE, "#": Code.INVALID_ATTRIBUTE}
_identifier = re.compile(rf"[!#]{tokens.SUFFIX_ID}").match
_keyword = re.compile(tokens.BARE_ID).match
_pretty_body = re.compile(r"<([A-Za-z][\w.]*+)(<.*>)?>", re.ASCII | re.DOTALL).fullmatch
_ends_in_scalar = re.compile(r"(\w+?)((?:[su]?i|b?f)[0-9]+|index)").fullmatch
_has_colon_after_body = re.compile(r"`:`[^>]*$").search
_is_namespace = re.compile(r"[A-Za-z_][\w$]*", re.ASCII).fullmatch


class _Attempt(NamedTuple):
    """With neither a value nor an error, we lack the syntax."""

    reader: Reader
    value: Any = None
    error: ParseError | None = None

    @property
    def is_whole(self) -> bool:
        """MLIR drops what a dialect's parser leaves unread."""
        return self.value is not None and self.reader.text[self.reader.position :] in ("", ">")

    @property
    def score(self) -> tuple[bool, bool, bool, int]:
        return self.is_whole, self.error is None, self.value is not None, self.error.end if self.error else 0


class DialectValues:
    def __init__(self, values: ValueReader, parametrics: Parametrics) -> None:
        self.values = values
        self.target = parametrics.target
        self.parametrics = parametrics
        self._nearest_dialect = lru_cache(256)(lambda name: nearest(name, self.target.first.catalog.dialect_names, 1))
        self._parsed_types: Memo[str, Type] = Memo(_MOST_PARSED_TYPES)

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
            self._parsed_types.keep(text, found)
        return found

    def parse_attribute(self, text: str, type: Type | None = None) -> Attribute:
        return Reader(text + " ;", 0, self.values, {}).attribute(type)

    def _edition_of(self, reader: Reader) -> Edition:
        return self.target.edition(reader.edition.version)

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
        dialect = dialect_of(name)
        value = None
        if sigil == "!" and self._may_fold(name):
            return FoldingType(name, body)
        if dialect in self.target.catalog.dialect_names:
            last = reader.end if sigil == "#" and self._reads_its_type(name) else end
            value = self._read_known(reader, sigil, dialect, start, last, own_type)
        elif not _is_namespace(dialect):
            raise ParseError(f"invalid dialect namespace '{dialect}'", start, found.end(), _CODES[sigil])
        else:
            self._warn_of_dialect(reader, sigil, dialect, start + 1)
        if isinstance(value, DialectAttr) and type not in (None, NONE) and value.type not in (None, type):
            message = f"attribute type different than expected: expected '{type}', but got '{value.type}'"
            reader.fail(message, start, Code.INVALID_ATTRIBUTE)
        return value or _foreign(sigil, name, body, own_type)

    def _may_fold(self, name: str) -> bool:
        definition = self.target.catalog.type(name) if self.target.owns(dialect_of(name)) else None
        return bool(definition and FOLDS_TO_OTHER_TYPES in definition.traits)

    def _reads_its_type(self, name: str) -> bool:
        """MLIR lets an attribute's format go on past its `>`, and so read the trailing type a second time."""
        definition = self.target.catalog.attribute(name) if self.target.owns(dialect_of(name)) else None
        return bool(definition and _has_colon_after_body(definition.format or ""))

    def _warn_of_dialect(self, reader: Reader, sigil: Sigil, dialect: str, start: int) -> None:
        """Short names are often one keystroke apart by chance, so for them the mnemonic must fit too."""
        if not (meant := self._nearest_dialect(dialect)):
            return
        end = start + len(dialect)
        mnemonic = _keyword(reader.text, end + 1)
        is_long = len(dialect) >= _SHORTEST_MISSPELT_DIALECT
        if is_long or (mnemonic and mnemonic[0] in self.parametrics.mnemonics(sigil, meant)):
            message = f"unknown dialect '{dialect}'"
            reader.warnings.append(
                ParseError(message, start, end, Code.UNKNOWN_DIALECT, meant, Severity.WARNING, meant=meant)
            )

    def _read_known(self, outer: Reader, sigil: Sigil, dialect: str, start: int, end: int, type: Type | None) -> Any:
        """The dialect sees only its own text, so that the result depends on nothing else. None is foreign."""

        def reader_as(edition: Edition) -> Reader:
            reader = Reader(outer.text[start:end], len(dialect) + 2, self.values, outer.aliases)
            reader.depth, reader.used_aliases, reader.attribute_type = outer.depth, outer.used_aliases, type
            reader.edition = edition
            return reader

        reader, value, error = self._best_attempt(reader_as, sigil, dialect)
        if value is None and self.target.is_guess(dialect):
            return None
        outer.warnings += (warning.shifted(start) for warning in reader.warnings)
        if error:
            last = len(reader.text) - 1
            error.start, error.end = min(error.start, last), min(max(error.end, error.start + 1), last + 1)
            error.is_final = True
            raise error.shifted(start) from None
        if isinstance(value, Parametric) and self.target.is_dropped(self._edition_of(reader)):
            message = dropped_after(sigil + value.name, reader.edition.version)
            respelt = self.parametrics.respelt(sigil, value)
            outer.warnings.append(ParseError(message, start, end, Code.VERSION, respelt, Severity.HINT))
        return value

    def _best_attempt(self, reader_as: Callable[[Edition], Reader], sigil: Sigil, dialect: str) -> _Attempt:
        """Each edition that has the name is tried, until one reads all of the text."""
        best: _Attempt | None = None
        for edition in self.target.editions:
            reader = reader_as(edition)
            mnemonic_start = reader.position
            mnemonic = reader.optional_keyword() or ""
            if not self.parametrics.spelling(sigil, f"{dialect}.{mnemonic}", edition).exists:
                continue
            try:
                attempt = _Attempt(reader, self._read_body(reader, sigil, f"{dialect}.{mnemonic}", 0))
            except Unreadable:
                attempt = _Attempt(reader)
            except ParseError as error:
                attempt = _Attempt(reader, error=error)
            if best is None or attempt.score > best.score:
                best = attempt
            if attempt.is_whole or (attempt.error and attempt.error.is_final):
                break
        if best:
            return best
        try:
            if not mnemonic and reader.text[len(dialect) + 1] == ".":
                reader.fail("expected valid keyword")
            self._reject_mnemonic(reader, sigil, dialect, mnemonic, mnemonic_start)
        except ParseError as error:
            return _Attempt(reader, error=error)
        return _Attempt(reader)

    def _reject_mnemonic(self, reader: Reader, sigil: Sigil, dialect: str, mnemonic: str, start: int) -> None:
        """Another version may have it, so it is an error only as a near miss, or if we know the dialect whole."""
        info = self.target.catalog.dialect(dialect)
        assert info
        is_by_hand = info.has_custom_type_parser if sigil == "!" else info.has_custom_attribute_parser
        is_sure = self.target.knows_all_of(dialect)
        known = self.parametrics.mnemonics(sigil, dialect)
        # TableGen writes the default parser only for a dialect that declares something for it to read.
        if self.target.owns(dialect) and (is_by_hand or not known):
            return
        if info.allows_unknown_types or info.is_partial or not (mnemonic or info.is_authoritative):
            return
        suggestion = nearest(mnemonic, known) or _without_its_bracket(mnemonic, known)
        message = f"unknown {_NOUNS[sigil]} `{mnemonic}` in dialect `{dialect}`"
        error = ParseError(message, start, start + len(mnemonic), _CODES[sigil], suggestion, meant=suggestion)
        if suggestion or is_sure:
            raise error
        error.severity = Severity.WARNING
        reader.warnings.append(error)

    def _read_short(self, reader: Reader, sigil: Sigil, name: str, type: Type | None) -> Any:
        start = reader.position
        definition, hook, _ = self.parametrics.spelling(sigil, name, self._edition_of(reader))
        reader.asks_version = True
        has_body = hook or not definition or definition.format or definition.has_custom_syntax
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
        (definition, hook, read), first = (
            self.parametrics.spelling(sigil, name, self._edition_of(reader)),
            reader.position,
        )
        try:
            if hook:
                value = hook(reader)
                if isinstance(value, Parametric) and not value.text:
                    value = _with_text(value, spelled(sigil, name, _written(reader, first)))
            elif definition and read:
                params = read(reader)
                params.update(_self_type(reader, definition, params, start))
                body = None if is_printable(definition) else _written(reader, first)
                make = self.parametrics.make_type if sigil == "!" else self.parametrics.make_attribute
                value = make(name, body, **params)
            else:
                raise Unreadable
        except (ParseError, Unreadable):
            raise
        except Undecided:
            raise Unreadable from None
        except Exception as error:
            self.target.registry.hook_failed(sigil + name, error)
            raise Unreadable from error
        if isinstance(value, Parametric):
            self._judge(reader, sigil, value, start)
        return value

    def _judge(self, reader: Reader, sigil: Sigil, value: Parametric, start: int) -> None:
        by_ods = self.parametrics.complaint(sigil, value, self._edition_of(reader))
        breach = (
            Breach(by_ods)
            if by_ods
            else self.parametrics.broken_rule(sigil, value.name, value, self._edition_of(reader))
        )
        if breach:
            try:
                reader.fail(breach.message, start, _CODES[sigil], meant=breach.meant)
            except ParseError as error:
                error.rule = breach.rule
                error.is_final = not by_ods or self.target.choice.is_judged_by_one
                raise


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
        message = f"undefined symbol alias id '{name[1:]}'"
        raise ParseError(message, start, start + len(name), Code.UNDEFINED_ALIAS, suggestion, meant=suggestion)
    # A chain of aliases nests without limit. A print is cached, so no later one goes down the whole chain.
    str(value)
    return value
