"""The `pdl` dialect: rewrite patterns as IR."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
