"""The `pdl_interp` dialect: the matcher that `pdl` patterns are compiled to."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
