"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.shape import dialect
from mlirls.dialects.sketching import ATTRIBUTES, PLAIN_FUNCTION, RESULTS, Loop, ending_in

dialect.sketch("shape.func", PLAIN_FUNCTION)
dialect.sketch("shape.assuming", f"%witness {RESULTS} {{…}}")
dialect.sketch("shape.const_shape", "[ ‹extents…› ] : ‹type›")
dialect.sketch("shape.function_library", f"@sym_name {ATTRIBUTES} {{…}} mapping {{ ‹op› = @function }}")
dialect.sketch("shape.reduce", "( %shape , %initVals… ) : ‹type› -> ‹types› {…}")
dialect.body("shape.reduce", ending_in("shape.yield ‹%next› : ‹types›", "%index", "%extent", "%sum"))
dialect.loop("shape.reduce", Loop("initVals"))
