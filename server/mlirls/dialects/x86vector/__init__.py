"""AVX and AVX-512 instructions."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
