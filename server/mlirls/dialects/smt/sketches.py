"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.sketching import Snippet
from mlirls.dialects.smt import dialect

dialect.sketch("smt.bv.repeat", "‹count› times %input : ‹type›")
dialect.sketch("smt.distinct smt.eq", "%inputs… : ‹type›")
dialect.sketch("smt.int.constant", "‹value›")
dialect.snippet("smt.bv.constant", Snippet("#smt.bv<${1:0}> : !smt.bv<${2:32}>"))
