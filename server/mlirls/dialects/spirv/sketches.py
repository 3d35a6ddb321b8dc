"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import ATTRIBUTES, FUNCTION, Modes, ending_in
from mlirls.dialects.spirv import dialect
from mlirls.dialects.spirv.groups import REDUCTIONS
from mlirls.dialects.spirv.mode_schemas import SCHEMAS, Kind

dialect.sketch("spirv.func", f'{FUNCTION} "‹function_control›" {ATTRIBUTES} {{…}}')
dialect.sketch("spirv.module", "‹addressing_model› ‹memory_model› ⟦ requires ‹vce_triple› ⟧ {…}")
dialect.sketch("spirv.ARM.Graph", f"@sym_name ( ‹arguments› ) -> ‹types› {ATTRIBUTES} {{…}}")
dialect.sketch("spirv.ARM.GraphEntryPoint", "@fn ⟦ , @interface… ⟧")
dialect.sketch("spirv.BranchConditional", "%condition , ^trueTarget , ^falseTarget")
dialect.sketch("spirv.CompositeExtract", "%composite [ ‹position› : i32 ] : ‹type›")
dialect.sketch("spirv.CompositeInsert", "%object , %composite [ ‹position› : i32 ] : ‹type› into ‹type›")
dialect.sketch("spirv.Constant", "‹value› : ‹type›")
dialect.sketch("spirv.CopyMemory", '"‹storage_class›" %target , "‹storage_class›" %source : ‹type›')
dialect.sketch("spirv.EntryPoint", '"‹execution_model›" @fn ⟦ , @interface… ⟧')
dialect.sketch("spirv.ExecutionMode", '@fn "‹execution_mode›" ⟦ , ‹values…› ⟧')
dialect.sketch("spirv.ExecutionModeId", '@fn "‹execution_mode›" @values…')
dialect.sketch(
    "spirv.GlobalVariable", "@sym_name ⟦ bind ( ‹descriptor_set› , ‹binding› ) ⟧ ⟦ built_in ( ‹built_in› ) ⟧ : ‹type›"
)
dialect.sketch("spirv.Load", '"‹storage_class›" %ptr : ‹type›')
dialect.sketch("spirv.Store spirv.INTEL.SubgroupBlockWrite", '"‹storage_class›" %ptr , %value : ‹type›')
dialect.sketch("spirv.SpecConstant", "@sym_name ⟦ spec_id ( ‹id› ) ⟧ = ‹default_value›")
dialect.sketch(
    "spirv.SpecConstantComposite spirv.EXT.SpecConstantCompositeReplicate", "@sym_name ( @constituents… ) : ‹type›"
)
dialect.sketch("spirv.SpecConstantOperation", 'wraps "‹op›" ( %operands… ) : ( ‹types› ) -> ‹type›')
dialect.sketch("spirv.Variable", "⟦ init ( %initializer ) ⟧ : ‹type›")
dialect.sketch("spirv.mlir.loop spirv.mlir.selection", "⟦ -> ‹types› ⟧ {…}")
dialect.sketch(
    "spirv.GL.FClamp spirv.GL.SClamp spirv.GL.UClamp spirv.GL.Fma spirv.GL.NClamp spirv.GL.SmoothStep",
    "%x , %y , %z : ‹type›",
)
dialect.sketch(
    "spirv.IAddCarry spirv.ISubBorrow spirv.SMulExtended spirv.UMulExtended", "%operand1 , %operand2 : ‹type›"
)
dialect.sketch_directive("SwitchOpCases", "default : $0 ⟦ , ‹case› : ^targets… ⟧")
dialect.sketch_directive("ImageOperands", '⟦ [ "‹image_operands›" ] ⟧')
dialect.body("spirv.func", ending_in("spirv.Return"))
dialect.body("spirv.ARM.Graph", ending_in("spirv.ARM.GraphOutputs ‹%outputs› : ‹types›"))
dialect.sketch_directive("IntegerList", "[ $0 ]")

# These have had a format since MLIR 20.
dialect.sketch(
    " ".join(REDUCTIONS), '"‹execution_scope›" "‹group_operation›" %value ⟦ cluster_size ( %cluster_size ) ⟧ : ‹type›'
)
dialect.sketch("spirv.INTEL.SubgroupBlockRead", '"‹storage_class›" %ptr : ‹type›')
dialect.sketch(
    "spirv.AccessChain spirv.PtrAccessChain spirv.InBoundsPtrAccessChain", "%base_ptr [ %indices… ] : ‹type› , ‹types›"
)

for _kind in Kind:
    _operands = {mode: schema.operands for mode, schema in SCHEMAS.items() if schema.kind is _kind}
    dialect.modes[_kind.value] = Modes("fn", "execution_mode", _operands, takes_symbols=_kind is Kind.ID)
