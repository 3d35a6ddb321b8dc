"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.shared import dialect

dialect.sketch_directive("DynamicIndexList", "[ $0 ]")
dialect.sketch_directive("AsyncDependencies", "⟦ async ⟧ ⟦ [ %asyncDependencies… ] ⟧")
dialect.sketch_directive("SwitchCases", "⟦ case ‹value› {…} ⟧")
