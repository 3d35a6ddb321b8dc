"""Finds the hooks of a dialect, and loads them on first use."""

from __future__ import annotations

import importlib
import keyword
import logging
import pkgutil
from collections import Counter
from collections.abc import Sequence
from functools import cache

from mlirls import dialects
from mlirls.catalog.drift import has_changed_shape
from mlirls.catalog.model import OpDef
from mlirls.dialects.dialect import Dialect
from mlirls.syntax.hooks import Directive
from mlirls.verify.hooks import AttributeCheck, Rule

_SHARED = "shared"
_EMPTY = Dialect()
_log = logging.getLogger(__name__)


@cache
def _folders() -> frozenset[str]:
    return frozenset(module.name for module in pkgutil.iter_modules(dialects.__path__) if module.ispkg)


@cache
def _load(folder: str) -> Dialect:
    package = importlib.import_module(f"{dialects.__name__}.{folder}")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    dialect: Dialect = package.dialect
    return dialect


class Registry:
    def __init__(self) -> None:
        self.failures: Counter[str] = Counter()
        """How often a hook raised, by its subject and the exception."""
        self._rules: dict[OpDef, list[Rule]] = {}

    def hooks(self, dialect: str) -> Dialect:
        folder = f"{dialect}_" if keyword.iskeyword(dialect) else dialect
        return _load(folder) if folder in _folders() and folder != _SHARED else _EMPTY

    def directive(self, dialect: str, name: str) -> Directive | None:
        return self.hooks(dialect).directives.get(name) or _load(_SHARED).directives.get(name)

    def rules(self, definition: OpDef) -> Sequence[Rule]:
        if (rules := self._rules.get(definition)) is None:
            own = self.hooks(definition.dialect)
            traits = [each for each in (*_load(_SHARED).trait_rules, *own.trait_rules) if each[0] in definition.traits]
            named = own.op_rules.get(definition.name, ())
            rules = self._rules[definition] = (
                []
                if has_changed_shape(definition)
                else [
                    *(rule for _, late, rule in traits if not late and rule not in named),
                    *named,
                    *(rule for _, late, rule in traits if late),
                ]
            )
        return rules

    def has_own_rule(self, definition: OpDef) -> bool:
        return definition.name in self.hooks(definition.dialect).op_rules

    def discardable_rule(self, attribute: str) -> AttributeCheck | None:
        dialect = attribute.partition(".")[0]
        rules = self.hooks(dialect).discardable_rules
        return rules.get(attribute) or rules.get(f"{dialect}.*")

    def hook_failed(self, subject: str, error: Exception) -> None:
        failure = f"{subject}: {type(error).__name__}"
        if failure not in self.failures:
            _log.error("a hook of %s failed, so it goes unchecked", subject, exc_info=error)
        self.failures[failure] += 1
