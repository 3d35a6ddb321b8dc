"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.cf import dialect

dialect.sketch_directive("SwitchOpCases", "default : $0 ⟦ , ‹case› : ^caseDestinations… ⟧")
