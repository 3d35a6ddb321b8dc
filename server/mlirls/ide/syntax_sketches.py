"""The syntax that ODS has no format for. `⟦…⟧` is optional, and `‹…›` is a part to fill in."""

from __future__ import annotations

from mlirls.catalog.model import OpDef

_FUNCTION = "@sym_name ( ‹arguments› ) ⟦ -> ‹types› ⟧"
_ATTRIBUTES = "⟦ attributes ‹dictionary› ⟧"
_RESULTS = "⟦ -> ( ‹types› ) ⟧"
_INS_OUTS = "ins ( %inputs… : ‹types› ) outs ( %outputs… : ‹types› )"
_ONE_IN_ONE_OUT = "ins ( %input : ‹type› ) outs ( %init : ‹type› )"
_ASYNC = "⟦ async ⟧ ⟦ [ %asyncDependencies… ] ⟧"
_CALL = "@callee ( %callee_operands… )"


def _iter_args(group: str) -> str:
    return f"⟦ iter_args ( %argument = %{group}… ) -> ( ‹types› ) ⟧"


def _launch_sizes(keyword: str, group: str) -> str:
    sizes = " , ".join(f"%{keyword[0]}s{axis.lower()} = %{group}{axis}" for axis in "XYZ")
    return f"{keyword} ( %{keyword[0]}x , %{keyword[0]}y , %{keyword[0]}z ) in ( {sizes} )"


def _each(dialect: str, mnemonics: str, sketch: str) -> dict[str, str]:
    return {f"{dialect}.{mnemonic}": sketch for mnemonic in mnemonics.split()}


_OPS = {
    **dict.fromkeys(
        ("func.func", "async.func", "emitc.func", "ml_program.func", "shape.func", "transform.named_sequence"),
        f"⟦ private ⟧ {_FUNCTION} {_ATTRIBUTES} {{…}}",
    ),
    "llvm.func": f"⟦ ‹linkage› ⟧ {_FUNCTION} {_ATTRIBUTES} {{…}}",
    "gpu.func": f"{_FUNCTION} ⟦ kernel ⟧ {_ATTRIBUTES} {{…}}",
    "spirv.func": f'{_FUNCTION} "None" {_ATTRIBUTES} {{…}}',
    "scf.for": f"%iv = %lowerBound to %upperBound step %step {_iter_args('initArgs')} ⟦ : ‹type› ⟧ {{…}}",
    "scf.if": f"%condition {_RESULTS} {{…}} ⟦ else {{…}} ⟧",
    "scf.while": "( %argument = %inits… ) : ( ‹types› ) -> ( ‹types› ) {…} do {…}",
    "scf.forall": "( %ivs… ) in ( %dynamicUpperBound… ) ⟦ shared_outs ( %argument = %outputs… ) -> ( ‹types› ) ⟧ {…}",
    "scf.forall.in_parallel": "{…}",
    "scf.parallel": "( %ivs… ) = ( %lowerBound… ) to ( %upperBound… ) step ( %step… ) "
    f"⟦ init ( %initVals… ) ⟧ {_RESULTS} {{…}}",
    **dict.fromkeys(("scf.execute_region", "memref.alloca_scope"), f"{_RESULTS} {{…}}"),
    "affine.for": f"%iv = ‹lowerBound› to ‹upperBound› ⟦ step ‹step› ⟧ {_iter_args('inits')} {{…}}",
    "affine.parallel": "( %ivs… ) = ( ‹lowerBounds…› ) to ( ‹upperBounds…› ) ⟦ step ( ‹steps…› ) ⟧ "
    f"⟦ reduce ( ‹reductions…› ) ⟧ {_RESULTS} {{…}}",
    "affine.if": f"‹condition› ( %dimensions… ) ⟦ [ %symbols… ] ⟧ {_RESULTS} {{…}} ⟦ else {{…}} ⟧",
    **_each("affine", "apply min max", "‹map› ( %dimensions… ) ⟦ [ %symbols… ] ⟧"),
    "affine.load": "%memref [ %indices… ] : ‹type›",
    "affine.store": "%value , %memref [ %indices… ] : ‹type›",
    "affine.vector_load": "%memref [ %indices… ] : ‹type› , ‹type›",
    "affine.vector_store": "%value , %memref [ %indices… ] : ‹type› , ‹type›",
    "arith.select": "%condition , %true_value , %false_value : ‹type›",
    "async.execute": "⟦ [ %dependencies… ] ⟧ ⟦ ( %bodyOperands… ) ⟧ ⟦ -> ‹types› ⟧ {…}",
    "bufferization.alloc_tensor": "( %dynamic_sizes… ) ⟦ copy ( %copy ) ⟧ ⟦ size_hint = %size_hint ⟧ : ‹type›",
    "emitc.for": "%iv = %lowerBound to %upperBound step %step ⟦ : ‹type› ⟧ {…}",
    "emitc.if": "%condition {…} ⟦ else {…} ⟧",
    "gpu.launch": f"{_ASYNC} ⟦ {_launch_sizes('clusters', 'clusterSize')} ⟧ {_launch_sizes('blocks', 'gridSize')} "
    f"{_launch_sizes('threads', 'blockSize')} ⟦ dynamic_shared_memory_size %dynamicSharedMemorySize ⟧ {{…}}",
    "linalg.generic": f"‹attributes› {_INS_OUTS} ⟦ attrs = ‹dictionary› ⟧ {{…}} ⟦ -> ‹types› ⟧",
    "linalg.elementwise": f"kind = ‹kind› {_INS_OUTS} ⟦ -> ‹types› ⟧",
    "linalg.contract": f"indexing_maps = ‹indexing_maps› {_INS_OUTS} ⟦ -> ‹types› ⟧",
    "linalg.map": "ins ( %inputs… : ‹types› ) outs ( %init : ‹type› ) ( ‹arguments› ) {…}",
    "linalg.reduce": "ins ( %inputs… : ‹types› ) outs ( %inits… : ‹types› ) dimensions = [ ‹dimensions…› ] "
    "( ‹arguments› ) {…}",
    "linalg.broadcast": f"{_ONE_IN_ONE_OUT} dimensions = [ ‹dimensions…› ]",
    "linalg.transpose": f"{_ONE_IN_ONE_OUT} permutation = [ ‹permutation…› ]",
    "linalg.yield": "⟦ %values… : ‹types› ⟧",
    "memref.generic_atomic_rmw": "%memref [ %indices… ] : ‹type› {…}",
    "memref.transpose": "%in ‹permutation› : ‹type› to ‹type›",
    "vector.transfer_read": "%base [ %indices… ] , %padding ⟦ , %mask ⟧ : ‹type› , ‹type›",
    "vector.transfer_write": "%valueToStore , %base [ %indices… ] ⟦ , %mask ⟧ : ‹type› , ‹type›",
    "vector.contract": "‹attributes› %lhs , %rhs , %acc : ‹type› , ‹type› into ‹type›",
    "vector.mask": "%mask ⟦ , %passthru ⟧ {…} : ‹type› ⟦ -> ‹types› ⟧",
    "vector.outerproduct": "%lhs , %rhs ⟦ , %acc ⟧ : ‹type› , ‹type›",
    "llvm.call": f"{_CALL} : ( ‹types› ) -> ‹type›",
    "llvm.invoke": f"{_CALL} to ^normalDest unwind ^unwindDest : ( ‹types› ) -> ‹type›",
    "llvm.call_intrinsic": "‹intrin› ( %args… ) : ( ‹types› ) -> ‹type›",
    "llvm.alloca": "%arraySize x ‹elem_type› : ( ‹type› ) -> ‹type›",
    **_each("llvm", "icmp fcmp", "‹predicate› %lhs , %rhs : ‹type›"),
    "llvm.mlir.global": "⟦ ‹linkage› ⟧ ⟦ constant ⟧ @sym_name ( ‹value› ) : ‹type›",
    "spirv.module": "‹addressing_model› ‹memory_model› ⟦ requires ‹vce_triple› ⟧ {…}",
    "spirv.BranchConditional": "%condition , ^trueTarget , ^falseTarget",
    "spirv.CompositeExtract": "%composite [ ‹indices…› ] : ‹type›",
    "spirv.CompositeInsert": "%object , %composite [ ‹indices…› ] : ‹type› into ‹type›",
    "spirv.Constant": "‹value› : ‹type›",
    "spirv.EntryPoint": "‹execution_model› @fn ⟦ , @interface… ⟧",
    "spirv.ExecutionMode": "@fn ‹execution_mode› ⟦ , ‹values…› ⟧",
    "spirv.ExecutionModeId": "@fn ‹execution_mode› @values…",
    "spirv.GlobalVariable": "@sym_name ⟦ bind ( ‹descriptor_set› , ‹binding› ) ⟧ ⟦ built_in ( ‹built_in› ) ⟧ : ‹type›",
    "spirv.Load": "‹storage_class› %ptr : ‹type›",
    "spirv.SpecConstant": "@sym_name ⟦ spec_id ( ‹id› ) ⟧ = ‹default_value›",
    "spirv.Store": "‹storage_class› %ptr , %value : ‹type›",
    "spirv.Variable": "⟦ init ( %initializer ) ⟧ : ‹type›",
    **_each("spirv", "mlir.loop mlir.selection", "⟦ -> ‹types› ⟧ {…}"),
    **_each("spirv", "GL.FClamp GL.SClamp GL.UClamp GL.Fma", "%x , %y , %z : ‹type›"),
    **_each("spirv", "IAddCarry ISubBorrow SMulExtended UMulExtended", "%operand1 , %operand2 : ‹type›"),
}

_TYPED_LIST = "$0 : ‹types›"
DIRECTIVES = {
    "DynamicIndexList": "[ $0 ]",
    "OptionalDynamicIndexList": "⟦ [ $0 ] ⟧",
    "AsyncDependencies": _ASYNC,
    "Var": "varPtr ( $0",
    "VarPtrType": "‹type› ) ⟦ varType ( ‹varType› ) ⟧",
    "AccVar": "accPtr ( $0 : ‹type› )",
    "DeviceTypeOperands": _TYPED_LIST,
    **dict.fromkeys(("DeviceTypeOperandsWithKeywordOnly", "OperandsWithKeywordOnly"), f"⟦ ( {_TYPED_LIST} ) ⟧"),
    "OperandWithKeywordOnly": "⟦ ( $0 : ‹type› ) ⟧",
    "GlobalMemrefOpTypeAndInitialValue": "‹type› ⟦ = ‹initial_value› ⟧",
    "LaunchDimType": "⟦ : ‹type› ⟧",
    "LaunchFuncOperands": f"⟦ args ( {_TYPED_LIST} ) ⟧",
    "SemiFunctionType": "( ‹type› ) -> ‹types›",
    **dict.fromkeys(("AttributesOp", "OperationOpAttributes"), "⟦ ‹attributes› ⟧"),
    **dict.fromkeys(("NamedValueList", "NamedValueListWithVariadicity"), "( ‹name› : $0 )"),
    "IndirectBrOpSucessors": "[ ^successors… ]",
    "LoopTransformClis": "⟦ ( $0 ) ⟧ <- ( %applyees… )",
    "RangeType": ": ‹type›",
    "SequenceOpOperands": "⟦ $0 : ‹type› ⟧",
    "TokenOrdering": "ordering ( $0 -> ‹type› )",
    "SwitchOpCases": "default : $0 ⟦ , ‹case› : ^caseDestinations… ⟧",
    **dict.fromkeys(("InsertExtractValueElementType", "ShuffleType", "ImageOperands", "OpBundles"), ""),
}
"""By the name in `custom<Name>`. `$0` is the first thing that the directive reads."""


def sketch_of(definition: OpDef) -> str | None:
    """A project's own version of an op may have a format, which is the better guide."""
    if definition.format is not None:
        return None
    if definition.name in _OPS:
        return _OPS[definition.name]
    groups = [group.name for group in definition.operands]
    if definition.dialect == "linalg" and groups == ["inputs", "outputs"]:
        return f"{_INS_OUTS} ⟦ -> ‹types› ⟧"
    if definition.dialect == "tosa" and not definition.regions:
        return " , ".join(f"%{name}" for name in groups) + " ⟦ ‹attributes› ⟧ : ( ‹types› ) -> ‹type›"
    return None
