"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import FUNCTION, ending_in
from mlirls.dialects.wasmssa import dialect

dialect.sketch("wasmssa.func", f"⟦ exported ⟧ {FUNCTION} {{…}}")
dialect.sketch("wasmssa.global", "⟦ exported ⟧ @sym_name ‹type› ⟦ mutable ⟧ : {…}")
dialect.sketch("wasmssa.import_global", '"‹importName›" from "‹moduleName›" as @sym_name ⟦ mutable ⟧ : ‹type›')
dialect.sketch_directive("ElseRegion", "⟦ else {…} ⟧")
dialect.body("wasmssa.func", ending_in("wasmssa.return"))
