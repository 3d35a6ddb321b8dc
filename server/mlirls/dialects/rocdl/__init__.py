"""The dialect of AMD's GPU intrinsics."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
