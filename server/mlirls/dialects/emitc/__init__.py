"""The `emitc` dialect: C and C++ source."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
