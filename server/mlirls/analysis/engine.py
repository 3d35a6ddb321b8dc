"""What documents share: a catalogue, the dialects' hooks, and the memos."""

from __future__ import annotations

import sys

from mlirls.catalog.store import Catalog
from mlirls.dialects.registry import Registry
from mlirls.syntax.language import Language
from mlirls.syntax.tree_parser import DEEPEST_NESTING, TreeParser

_FRAMES_PER_REGION = 20
_COMMON_DIALECTS = (
    *("builtin", "func", "arith", "cf", "scf", "affine", "memref", "tensor", "vector", "linalg", "gpu"),
    *("llvm", "spirv", "acc"),
)
_WARM_UP = """
module {
  func.func @f(%m: memref<?xf32, strided<[1]>>, %p: !llvm.ptr, %i: index) -> f32 {
    %c = arith.constant dense<0> : tensor<1xi8>
    %x = memref.load %m[%i] : memref<?xf32, strided<[1]>>
    %y = "arith.addf"(%x, %x) <{fastmath = #arith.fastmath<none>}> {m = affine_map<(d) -> (d)>} : (f32, f32) -> f32
    return %y : f32
  }
}
"""


class Engine:
    def __init__(self, catalog: Catalog | None = None, ignored_dialects: frozenset[str] = frozenset()) -> None:
        """An ignored dialect is treated as one that we have no definition of."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_NESTING * _FRAMES_PER_REGION))
        self.catalog = (catalog or Catalog.upstream()).without(ignored_dialects)
        self.registry = Registry()
        self.language = Language(self.catalog, self.registry)

    def warm_up(self) -> None:
        """Load now what nearly every document needs, so that no keystroke waits for it."""
        TreeParser(self.language, _WARM_UP, {}).chunk()
        for dialect in _COMMON_DIALECTS:
            self.registry.hooks(dialect)
            self.catalog.op_names(dialect)
