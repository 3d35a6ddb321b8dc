"""MLIR's words for a type or an attribute of another class than its place takes."""

from __future__ import annotations

from mlirls.ir.attributes import Attribute
from mlirls.ir.types import Type

_BUILTIN_NAMES: dict[str | None, str] = {
    **{
        f"{kind}Type": f"builtin.{kind.lower()}"
        for kind in ("Complex", "Function", "Index", "Integer", "MemRef", "Tuple", "Vector")
    },
    **{
        f"{kind}Attr": f"builtin.{kind.lower()}"
        for kind in ("Array", "Dictionary", "Float", "Integer", "String", "Type", "Unit")
    },
    "RankedTensorType": "builtin.tensor",
    "UnrankedTensorType": "builtin.unranked_tensor",
    "UnrankedMemRefType": "builtin.unranked_memref",
    "SymbolRefAttr": "builtin.symbol_ref",
    "AffineMapAttr": "builtin.affine_map",
}


def wrong_kind(found: Type | Attribute, expected: str | None) -> str:
    """`expected` is a builtin class, or the name of a dialect's definition."""
    message = f"invalid kind of {'type' if isinstance(found, Type) else 'attribute'} specified"
    name = expected if expected and "." in expected else _BUILTIN_NAMES.get(expected)
    shown = f"'{found}'" if isinstance(found, Type) else found
    return f"{message}: expected {name}, but found {shown}" if name else message
