"""What documents share: a catalogue, the dialects' hooks, and the memos."""

from __future__ import annotations

import sys

from mlirls.catalog.store import Catalog
from mlirls.dialects.registry import Registry
from mlirls.syntax.language import Language
from mlirls.syntax.tree_parser import DEEPEST_NESTING, TreeParser
from mlirls.verify.declared.check import plan_of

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
    def __init__(self, catalog: Catalog | None = None, ignored_dialects: frozenset[str] = frozenset()) -> None:
        """An ignored dialect is treated as one that we have no definition of."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_NESTING * _FRAMES_PER_REGION))
        self.catalog = (catalog or Catalog.upstream()).without(ignored_dialects)
        self.registry = Registry()
        self.language = Language(self.catalog, self.registry)

    def warm_up(self) -> None:
        """Load now what nearly every document needs, so that no keystroke waits for it."""
        TreeParser(self.language, _EVERY_GRAMMAR, {}).chunk()
        for dialect, names in _COMMON_OPS.items():
            for definition in filter(None, (self.catalog.op(f"{dialect}.{name}") for name in names.split())):
                self.language.syntax(definition)
                self.registry.rules(definition)
                plan_of(definition)
