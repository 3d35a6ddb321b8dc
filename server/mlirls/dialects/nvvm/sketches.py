"""How hovers, signature help and snippets show the hand-written syntax."""

from mlirls.dialects.nvvm import dialect

_ABC = "A [ %operandA… ] B [ %operandB… ] C [ %operandC… ]"
_SPARSE = "sparseMetadata [ %sparseMetadata ] selector [ %sparsitySelector ]"
_SCALES = "scaleA [ %scaleAData , %byteIdA , %threadIdA ] scaleB [ %scaleBData , %byteIdB , %threadIdB ]"
_TYPES = ": ( ‹type› , ‹type› , ‹type› ) -> ‹type›"

dialect.sketch("nvvm.mma.sync", f"{_ABC} attr-dict {_TYPES}")
dialect.sketch("nvvm.mma.sp.sync", f"{_ABC} {_SPARSE} attr-dict {_TYPES}")
dialect.sketch("nvvm.mma.block_scale", f"{_ABC} {_SCALES} attr-dict {_TYPES}")
dialect.sketch("nvvm.mma.sp.block_scale", f"{_ABC} {_SPARSE} {_SCALES} attr-dict {_TYPES}")
