"""The families of debug-information and alias-analysis attributes that a parameter can ask for."""

from __future__ import annotations

from mlirls.dialects.llvm import dialect


def _debug_info(*mnemonics: str) -> frozenset[str]:
    return frozenset(f"llvm.di_{mnemonic}" for mnemonic in mnemonics)


_AGGREGATES = _debug_info("composite_type", "derived_type")
_TYPES = _AGGREGATES | _debug_info("basic_type", "null_type", "string_type", "subroutine_type")
_LOCAL_SCOPES = _debug_info("lexical_block", "lexical_block_file", "subprogram")
_SCOPES = _AGGREGATES | _LOCAL_SCOPES | _debug_info("common_block", "compile_unit", "file", "module", "namespace")
_VARIABLES = _debug_info("global_variable", "local_variable")
_OTHERS = _debug_info("annotation", "generic_subrange", "imported_entity", "label", "subrange")
NODES = _TYPES | _SCOPES | _VARIABLES | _OTHERS

dialect.attribute_classes.update(
    DINodeAttr=NODES,
    DIScopeAttr=_SCOPES,
    DITypeAttr=_TYPES,
    DIVariableAttr=_VARIABLES,
    TBAANodeAttr=frozenset(("llvm.tbaa_root", "llvm.tbaa_type_desc")),
)
