"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.rocdl import dialect

_WRITE = "%vdata , %rsrc , %offset , %soffset , %aux : ‹type›"

dialect.sketch("rocdl.raw.buffer.load", "%rsrc , %offset , %soffset , %aux : ‹type›")
dialect.sketch("rocdl.raw.buffer.store rocdl.raw.buffer.atomic.fadd rocdl.raw.buffer.atomic.fmax", _WRITE)
dialect.sketch("rocdl.raw.buffer.atomic.smax rocdl.raw.buffer.atomic.umin", _WRITE)
