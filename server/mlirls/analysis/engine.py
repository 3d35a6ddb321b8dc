"""What documents share: the target, the dialects' hooks, and the memos."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import cached_property

from mlirls.catalog.store import Json
from mlirls.dialects.registry import Registry
from mlirls.ir.versions import Choice
from mlirls.syntax.language import Language
from mlirls.syntax.target import Target
from mlirls.syntax.tree_parser import DEEPEST_REGION, TreeParser
from mlirls.verify.declared.check import plan_of
from mlirls.verify.inspection import objection_to
from mlirls.verify.rulebook import Rulebook

_FRAMES_PER_REGION = 20
_COMMON_OPS = {
    "builtin": "module unrealized_conversion_cast",
    "func": "func return call",
    "arith": "constant addi addf subi subf muli mulf cmpi cmpf select index_cast",
    "cf": "br cond_br",
    "scf": "for if yield",
    "affine": "apply for load store yield",
    "memref": "alloc alloca dealloc dim load store subview",
    "tensor": "empty dim extract extract_slice insert_slice",
    "vector": "broadcast extract insert transfer_read transfer_write",
    "linalg": "generic fill matmul yield",
    "gpu": "module func return",
    "llvm": "func return br call load store getelementptr mlir.constant",
    "spirv": "module func Return Constant",
    "acc": "yield",
}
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
        for dialect, names in _COMMON_OPS.items():
            for way in filter(None, (self.language.syntaxes.first(f"{dialect}.{name}") for name in names.split())):
                self.rulebook.of(way.definition, way.edition.version)
                plan_of(way.definition)
