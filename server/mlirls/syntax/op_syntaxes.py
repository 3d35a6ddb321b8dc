"""Which parser reads an op in which version."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from mlirls.catalog.drift import has_same_syntax
from mlirls.catalog.store import is_upstream_dialect
from mlirls.ir.definitions import OpDef
from mlirls.ir.versions import BASE
from mlirls.syntax.formats import op_syntax
from mlirls.syntax.formats.elements import directives_in
from mlirls.syntax.hooks import OpSyntax
from mlirls.syntax.target import Edition, Target


class Way(NamedTuple):
    """One way to read an op."""

    edition: Edition
    definition: OpDef
    syntax: OpSyntax | None
    """For the custom form. Two ways that read alike have the same one."""


class OpSyntaxes:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._first: dict[str, Way] = {}
        self._all: dict[str, list[Way]] = {}
        self._compiled: dict[tuple[object, ...], OpSyntax | None] = {}

    def first(self, name: str) -> Way | None:
        if (way := self._first.get(name)) is None and self._target.catalog.op(name):
            way = self._first[name] = next(filter(None, (self.of(name, each) for each in self._target.editions)))
        return way

    def all(self, name: str) -> list[Way]:
        """In the order in which they are tried. It loads every edition's part of the dialect."""
        if name not in self._all:
            ways = self._all[name] = []
            for way in filter(None, (self.of(name, edition) for edition in self._target.editions)):
                ways.append(way)
                for text in () if self._target.choice.is_release else way.definition.other_formats:
                    ways.append(way._replace(syntax=op_syntax(replace(way.definition, format=text), way.edition)))
        return self._all[name]

    def of(self, name: str, edition: Edition) -> Way | None:
        definition = edition.catalog.op(name)
        if definition is None:
            return None
        if not self._target.is_own(definition) or not is_upstream_dialect(definition.dialect):
            return Way(edition, definition, self._by_hand(definition, edition) or self._declared(definition, edition))
        for version, twin in self._target.upstream_twins(name):
            if has_same_syntax(twin, definition):
                nearest = self._target.edition(version)
                return Way(nearest, definition, self._by_hand(twin, nearest) or self._declared(definition, nearest))
        is_declarative = "custom<" not in (definition.format or "")
        return Way(edition, definition, self._declared(definition, edition) if is_declarative else None)

    def _by_hand(self, definition: OpDef, edition: Edition) -> OpSyntax | None:
        hooks, name = edition.registry.hooks(definition.dialect), definition.name
        hook = hooks.op_parsers.find(name, edition.version)
        if hook is None and definition.has_custom_syntax:
            hook = hooks.op_parsers.find(f"{definition.dialect}.*", edition.version)
        if hook is None:
            return None
        known = self._target.base.op(name)
        if known is None or not hook.versions.has(BASE) or has_same_syntax(known, definition):
            return hook.function
        is_needed = definition.format is None and definition.has_custom_syntax
        return hook.function if is_needed and hooks.is_carried_over(name, edition.version) else None

    def _declared(self, definition: OpDef, edition: Edition) -> OpSyntax | None:
        directives = [edition.directive(definition.dialect, name) for name in directives_in(definition.format)]
        inference = edition.registry.hooks(definition.dialect).inferences.get(definition.name, edition.version)
        key = (definition, inference, *directives)
        if key not in self._compiled:
            self._compiled[key] = op_syntax(definition, edition)
        return self._compiled[key]
