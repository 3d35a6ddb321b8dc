"""The syntax of common ops that ODS has no format for. `⟦…⟧` is optional, and `‹…›` is a part to fill in."""

_FUNCTION = "@sym_name ( ‹arguments› ) ⟦ -> ‹types› ⟧"
_LOOP_VALUES = "⟦ iter_args ( %argument = %initial… ) -> ( ‹types› ) ⟧"
_INS_OUTS = "ins ( %inputs… : ‹types› ) outs ( %outputs… : ‹types› )"

SKETCHES = {
    "func.func": f"⟦ private ⟧ {_FUNCTION} {{…}}",
    "llvm.func": f"⟦ ‹linkage› ⟧ {_FUNCTION} {{…}}",
    "gpu.func": f"{_FUNCTION} ⟦ kernel ⟧ {{…}}",
    "spirv.func": f'{_FUNCTION} "None" {{…}}',
    "scf.for": f"%iv = %lowerBound to %upperBound step %step {_LOOP_VALUES} ⟦ : ‹type› ⟧ {{…}}",
    "scf.if": "%condition ⟦ -> ( ‹types› ) ⟧ {…} ⟦ else {…} ⟧",
    "scf.while": "( %argument = %inits… ) : ( ‹types› ) -> ( ‹types› ) {…} do {…}",
    "scf.forall": "( %ivs… ) in ( ‹bounds› ) ⟦ shared_outs ( %argument = %outputs… ) -> ( ‹types› ) ⟧ {…}",
    "scf.parallel": "( %ivs… ) = ( %lowerBound… ) to ( %upperBound… ) step ( %step… ) {…}",
    "scf.execute_region": "⟦ -> ( ‹types› ) ⟧ {…}",
    "affine.for": f"%iv = ‹lowerBound› to ‹upperBound› ⟦ step ‹step› ⟧ {_LOOP_VALUES} {{…}}",
    "affine.if": "‹condition› ( %dimensions… ) ⟦ -> ( ‹types› ) ⟧ {…} ⟦ else {…} ⟧",
    "affine.apply": "‹map› ( %dimensions… ) ⟦ [ %symbols… ] ⟧",
    "affine.load": "%memref [ %indices… ] : ‹type›",
    "affine.store": "%value , %memref [ %indices… ] : ‹type›",
    "arith.select": "%condition , %true_value , %false_value : ‹type›",
    "linalg.generic": f"‹attributes› {_INS_OUTS} {{…}} ⟦ -> ‹types› ⟧",
    **dict.fromkeys(("linalg.fill", "linalg.copy", "linalg.matmul"), f"{_INS_OUTS} ⟦ -> ‹types› ⟧"),
    "linalg.yield": "⟦ %values… : ‹types› ⟧",
    "vector.transfer_read": "%base [ %indices… ] , %padding ⟦ , %mask ⟧ : ‹type› , ‹type›",
    "vector.transfer_write": "%valueToStore , %base [ %indices… ] ⟦ , %mask ⟧ : ‹type› , ‹type›",
    "vector.contract": "‹attributes› %lhs , %rhs , %acc : ‹type› , ‹type› into ‹type›",
    "llvm.call": "@callee ( %callee_operands… ) : ( ‹types› ) -> ‹type›",
    "llvm.alloca": "%arraySize x ‹elem_type› : ( ‹type› ) -> ‹type›",
    **dict.fromkeys(("llvm.icmp", "llvm.fcmp"), "‹predicate› %lhs , %rhs : ‹type›"),
    "llvm.mlir.global": "⟦ ‹linkage› ⟧ ⟦ constant ⟧ @sym_name ( ‹value› ) : ‹type›",
    "spirv.module": "‹addressing_model› ‹memory_model› {…}",
    "spirv.Constant": "‹value› : ‹type›",
    "spirv.EntryPoint": "‹execution_model› @fn ⟦ , @interface… ⟧",
    "spirv.ExecutionMode": "@fn ‹execution_mode› ⟦ , ‹values› ⟧",
    "spirv.ExecutionModeId": "@fn ‹execution_mode› @values…",
    "spirv.Load": "‹storage_class› %ptr : ‹type›",
    "spirv.Store": "‹storage_class› %ptr , %value : ‹type›",
}
