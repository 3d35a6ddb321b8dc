"""The MLIR that a text is read and judged as: the versions, their catalogues and their hooks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from mlirls.catalog.store import Catalog, DialectData, Json, is_upstream_dialect
from mlirls.ir.definitions import OpDef
from mlirls.ir.problems import Severity
from mlirls.ir.tree import Signature
from mlirls.ir.versions import BASE, KNOWN, Choice, Versions
from mlirls.syntax.hooks import Directive, SyntaxRegistry

Objection = Callable[[Signature], Severity | None]
"""The worst that ODS has against an op."""


@dataclass(frozen=True, eq=False)
class Edition:
    """One version of MLIR, under the project's own dialects."""

    version: int
    catalog: Catalog
    registry: SyntaxRegistry

    def directive(self, dialect: str, name: str) -> Directive | None:
        """The dialect's own, or one that dialects share."""
        own, shared = self.registry.hooks(dialect).directives, self.registry.shared.directives
        return own.get(name, self.version) or shared.get(name, self.version)


class Target:
    """Only the first edition is loaded for a text that it reads."""

    def __init__(
        self,
        choice: Choice,
        own_dialects: Mapping[str, Json],
        ignored_dialects: frozenset[str],
        registry: SyntaxRegistry,
        objection: Objection,
    ) -> None:
        self.choice = choice
        self.registry = registry
        self.objection = objection
        self._own = {name: DialectData(data.copy) for name, data in own_dialects.items()}
        self._all = {
            version: Edition(version, Catalog.shipped(version).under(self._own).without(ignored_dialects), registry)
            for version in KNOWN
        }
        self.editions = tuple(self._all[version] for version in choice.read_as)
        self.first = self.editions[0]
        self.catalog = Catalog.any_of([edition.catalog for edition in self.editions])
        """Of each name, the definition in the first edition that has one."""

    def edition(self, version: int) -> Edition:
        return self._all[version]

    def may_be(self, since: int = KNOWN[0], until: int = KNOWN[-1]) -> bool:
        """Whether the syntax of any version in a range is read."""
        return any(since <= edition.version <= until for edition in self.editions)

    def judged_as(self, version: int) -> Versions:
        return self.choice.judged_as(version)

    def is_dropped(self, edition: Edition) -> bool:
        """Whether what only this edition reads is older than the user's MLIR, as far as we can tell."""
        return edition.version < self.first.version and (self.choice.version is None or self.choice.is_judged_by_one)

    def is_guess(self, dialect: str) -> bool:
        """Only another version has the dialect. A project may well have its own of that name, so we only try ours."""
        return dialect not in self.first.catalog.dialect_names

    def knows_all_of(self, dialect: str) -> bool:
        """Whether a name that the dialect's catalogue lacks does not exist."""
        info = self.catalog.dialect(dialect)
        is_closed = self.choice.is_release and dialect not in self._own
        return info is not None and (
            info.is_authoritative or (is_closed and not self.registry.hooks(dialect).is_extensible)
        )

    def versions_with(self, op: str) -> list[int]:
        return [version for version, edition in self._all.items() if edition.catalog.op(op)]

    def is_own(self, definition: OpDef) -> bool:
        """Whether it comes from the project's files."""
        layer = self._own.get(definition.dialect)
        return layer is not None and layer.op(definition.name) is definition

    def owns(self, dialect: str) -> bool:
        """Whether the project defines the dialect, and does not merely add to one of upstream's."""
        return dialect in self._own and (self._own[dialect].info.is_authoritative or not is_upstream_dialect(dialect))

    def is_novel(self, definition: OpDef) -> bool:
        """Whether it is the project's, and no copy of one of upstream's: what its C++ does, we can only guess."""
        return self.is_own(definition) and not any(self.upstream_twins(definition.name))

    def upstream_twins(self, name: str) -> Iterator[tuple[int, OpDef]]:
        """Upstream's definitions of an op, with their versions, the nearest to the user's MLIR first."""
        for version in self._by_nearness:
            if twin := Catalog.shipped(version).op(name):
                yield version, twin

    @cached_property
    def _by_nearness(self) -> list[int]:
        return sorted(KNOWN, key=lambda version: (abs(version - self.first.version), -version))

    @property
    def base(self) -> Catalog:
        """What hooks were written against, unless they name other versions."""
        return Catalog.shipped(BASE)
