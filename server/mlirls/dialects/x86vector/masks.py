"""Masked instructions."""

from mlirls.dialects.shared.x86 import compress_has_one_filler
from mlirls.dialects.x86vector import dialect

dialect.rule("x86vector.avx512.mask.compress")(compress_has_one_filler)
