"""The dialect of Intel's GPU intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
