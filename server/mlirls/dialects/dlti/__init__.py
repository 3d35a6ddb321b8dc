"""The dialect of data layouts and target descriptions."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
