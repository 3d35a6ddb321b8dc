"""What documents share: the target, the dialects' hooks, and the memos."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import cached_property

from mlirls.catalog.store import Json
from mlirls.dialects.registry import SHARED, Registry, load
from mlirls.ir.versions import Choice
from mlirls.syntax.language import Language
from mlirls.syntax.target import Target
from mlirls.syntax.tree_parser import DEEPEST_REGION, TreeParser
from mlirls.verify.inspection import objection_to
from mlirls.verify.rulebook import Rulebook

_FRAMES_PER_REGION = 20
_COMMON_DIALECTS = "builtin func arith cf scf affine memref tensor vector linalg gpu llvm spirv acc"
_EVERY_GRAMMAR = '"a.b"() {x = dense<0> : tensor<1xi8>, m = affine_map<(d) -> (d)>} : () -> !llvm.ptr\n'


class Engine:
    def __init__(
        self,
        choice: Choice | None = None,
        own_dialects: Mapping[str, Json] | None = None,
        ignored_dialects: frozenset[str] = frozenset(),
    ) -> None:
        """An ignored dialect is treated as one that we have no definition of."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_REGION * _FRAMES_PER_REGION))
        self._project = own_dialects, ignored_dialects
        self.registry = Registry(ignored_dialects)
        self.target = Target(choice or Choice(), own_dialects or {}, ignored_dialects, self.registry, objection_to)
        self.catalog = self.target.catalog
        self.language = Language(self.target)
        self.rulebook = Rulebook(self.target, self.registry)

    @cached_property
    def of_any_version(self) -> Engine:
        """It can say what a text means that this one's version rejects."""
        return Engine(None, *self._project) if self.target.choice.version else self

    def warm_up(self) -> None:
        """Load now what nearly every document needs, so that no keystroke waits for it."""
        TreeParser(self.language, _EVERY_GRAMMAR, {}).chunk()
        load(SHARED)
        for dialect in _COMMON_DIALECTS.split():
            self.registry.hooks(dialect)
            self.target.first.catalog.op_names(dialect)
