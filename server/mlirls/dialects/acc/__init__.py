"""The `acc` dialect: OpenACC."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
