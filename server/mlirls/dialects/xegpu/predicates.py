"""What the dialect's ODS constraints ask of C++."""

from __future__ import annotations

from mlirls.dialects.xegpu import dialect
from mlirls.ir.attributes import DialectAttr, IntegerAttr
from mlirls.ir.types import MemRefType

_SHARED_MEMORY = {"xegpu.memory_space": "slm", "xevm.addr_space": "shared", "gpu.address_space": "workgroup"}
_SHARED_MEMORY_NUMBER = 3


@dialect.predicate("xegpu.is_shared")
def is_shared_memory(memref: MemRefType) -> bool:
    match memref.space:
        case IntegerAttr(number):
            return number == _SHARED_MEMORY_NUMBER
        case DialectAttr(name) as space if name in _SHARED_MEMORY:
            return str(space["value"]) == _SHARED_MEMORY[name]
    return False
