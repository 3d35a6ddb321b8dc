"""The `omp` dialect: OpenMP."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
