"""Finds the hooks of a dialect, and loads them on first use."""

from __future__ import annotations

import importlib
import keyword
import logging
import pkgutil
import sys
from collections import Counter
from functools import cache

from mlirls import dialects
from mlirls.catalog.predicates.evaluation import Function, add_function_finder
from mlirls.dialects.dialect import Dialect

SHARED = "shared"
LIKELY = "likely"
"""Neither of these folders is a dialect."""
_RENAMED = {"mesh": "shard"}
_EMPTY = Dialect()
_log = logging.getLogger(__name__)


@cache
def folders() -> frozenset[str]:
    return frozenset(module.name for module in pkgutil.iter_modules(dialects.__path__) if module.ispkg)


def folder_of(dialect: str) -> str | None:
    folder = f"{dialect}_" if keyword.iskeyword(dialect) else _RENAMED.get(dialect, dialect)
    return folder if folder in folders() else None


@cache
def load(folder: str) -> Dialect:
    package = importlib.import_module(f"{dialects.__name__}.{folder}")
    dialect: Dialect = package.dialect
    for module in (*dialect.rule_order, *(each.name for each in pkgutil.iter_modules(package.__path__))):
        importlib.import_module(f"{package.__name__}.{module}")
    return dialect


def _predicate(name: str) -> Function | None:
    dialect, dot, _ = name.partition(".")
    folder = folder_of(dialect) if dot else SHARED
    return load(folder).predicates.get(name) if folder else None


# Compiled predicates are shared by all engines, so this cannot wait for a `Registry`.
add_function_finder(_predicate)


def loaded() -> list[str]:
    return [folder for folder in sorted(folders()) if f"{dialects.__name__}.{folder}" in sys.modules]


class Registry:
    def __init__(self, ignored_dialects: frozenset[str] = frozenset()) -> None:
        self.failures: Counter[str] = Counter()
        """How often a hook raised, by its subject and the exception."""
        self._ignored = ignored_dialects | {SHARED, LIKELY}

    def hooks(self, dialect: str) -> Dialect:
        folder = folder_of(dialect)
        return load(folder) if folder and dialect not in self._ignored else _EMPTY

    @property
    def shared(self) -> Dialect:
        return load(SHARED)

    @property
    def likely(self) -> Dialect:
        return load(LIKELY)

    def hook_failed(self, subject: str, error: Exception) -> None:
        failure = f"{subject}: {type(error).__name__}"
        if failure not in self.failures:
            _log.error("a hook of %s failed, so it goes unchecked", subject, exc_info=error)
        self.failures[failure] += 1
