"""Whether C++ that we do not have may object to an op that passed all our checks."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.catalog.store import is_upstream_dialect
from mlirls.ir.attributes import DialectAttr, DictionaryAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.interning import Interned
from mlirls.ir.tree import Node
from mlirls.ir.types import DialectType, TensorType
from mlirls.syntax.target import Target
from mlirls.verify.declared.traits import TRAITS

_WITH_NO_HIDDEN_CHECK = frozenset(
    (
        *TRAITS,
        *("AlwaysSpeculatableImplTrait", "ConditionallySpeculatable", "RecursivelySpeculatableImplTrait"),
        *("MemoryEffectOpInterface", "HasRecursiveMemoryEffects", "AutomaticAllocationScope", "OpAsmOpInterface"),
        *("IsCommutative", "IsTerminator", "NoTerminator", "HasParent", "IsIsolatedFromAbove", "NoRegionArguments"),
        *("SingleBlock", "SingleBlockImplicitTerminator", "AttrSizedOperandSegments", "AttrSizedResultSegments"),
    )
)
"""Any other trait or interface of a project's op may verify it, or infer its types."""


def has_hidden_checks(node: Node, target: Target) -> bool:
    """An op's verifier, and the hook for an attribute on it, may also blame the ops inside it."""
    for each in (node, *node.ancestors()):
        definition = each.signature.definition
        if definition and target.is_novel(definition) and _runs_cpp(definition):
            return True
        if any(_has_hook(name, target) for name in each.signature.attributes):
            return True
    return any(_is_judged_in_cpp(part, target) for part in _parts(node))


def _runs_cpp(definition: OpDef) -> bool:
    has_parser = definition.has_custom_syntax or "custom<" in (definition.format or "")
    return has_parser or definition.has_verifier or not _WITH_NO_HIDDEN_CHECK.issuperset(definition.traits)


def _is_not_ours(name: str, target: Target) -> bool:
    """A project's dialect may have the name of one that upstream has, or once had."""
    dialect = name.partition(".")[0]
    return target.owns(dialect) or not is_upstream_dialect(dialect)


def _has_hook(attribute: str, target: Target) -> bool:
    dialect, dot, _ = attribute.partition(".")
    return (
        bool(dot)
        and _is_not_ours(dialect, target)
        and ((info := target.catalog.dialect(dialect)) is None or info.verifies_attributes)
    )


def _parts(node: Node) -> Iterator[Interned]:
    signature = node.signature
    pending: list[Interned] = [*signature.operand_types, *signature.result_types, *signature.attributes.values()]
    seen = set(pending)
    while pending:
        yield (part := pending.pop())
        fresh = [child for child in part.children() if child not in seen]
        seen.update(fresh)
        pending += fresh


def _is_judged_in_cpp(part: Interned, target: Target) -> bool:
    if isinstance(part, DictionaryAttr):  # such as those of a function's arguments, which have hooks of their own
        return any("." in key and _is_not_ours(key, target) for key, _ in part.entries)
    if isinstance(part, TensorType) and isinstance(part.encoding, DialectAttr):
        return _is_not_ours(part.encoding.name, target)  # C++ may give it the interface that verifies the tensor
    if isinstance(part, DialectType | DialectAttr) and _is_not_ours(part.name, target):
        definition = (target.catalog.type if isinstance(part, DialectType) else target.catalog.attribute)(part.name)
        return definition is None or definition.has_verifier
    return part.is_foreign
