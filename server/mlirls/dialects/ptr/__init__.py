"""The dialect of pointers into any memory space."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
