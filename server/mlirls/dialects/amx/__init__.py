"""The tile registers of x86."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
