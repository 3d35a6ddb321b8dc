"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.llvm import dialect
from mlirls.dialects.sketching import ATTRIBUTES, FUNCTION, ending_in

dialect.sketch("llvm.func", f"⟦ ‹linkage› ⟧ {FUNCTION} {ATTRIBUTES} {{…}}")
dialect.sketch("llvm.call", "@callee ( %callee_operands… ) : ( ‹types› ) -> ‹type›")
dialect.sketch("llvm.invoke", "@callee ( %callee_operands… ) to ^normalDest unwind ^unwindDest : ( ‹types› ) -> ‹type›")
dialect.sketch("llvm.call_intrinsic", '"‹intrin›" ( %args… ) : ( ‹types› ) -> ‹type›')
dialect.sketch("llvm.alloca", "%arraySize x ‹elem_type› : ( ‹type› ) -> ‹type›")
dialect.sketch("llvm.icmp llvm.fcmp", '"‹predicate›" %lhs , %rhs : ‹type›')
dialect.sketch("llvm.landingpad", "⟦ cleanup ⟧ ⟦ ( catch %clause : ‹type› ) ⟧ : ‹type›")
dialect.sketch("llvm.mlir.global", "⟦ ‹linkage› ⟧ ⟦ constant ⟧ @sym_name ( ‹value› ) : ‹type›")
dialect.sketch("llvm.mlir.alias", "⟦ ‹linkage› ⟧ @sym_name : ‹type› {…}")
dialect.sketch_directive("LLVMLinkage", "⟦ $0 ⟧")
dialect.sketch_directive("IndirectBrOpSucessors", "[ ^successors… ]")
dialect.sketch_directive("SwitchOpCases", "[ ‹case› : ^caseDestinations… ]")
dialect.sketch_directive("InsertExtractValueElementType ShuffleType OpBundles", "")
dialect.body("llvm.func", ending_in("llvm.return"))
dialect.body("llvm.mlir.alias", ending_in("llvm.return ‹%address› : ‹type›"))
dialect.sketch_directive("CmpPredicate", '"‹predicate›"')
dialect.sketch_directive("OverflowFlags", "⟦ overflow < $0 > ⟧")

dialect.has_bare_inner_types = True
