"""The tiles of Arm's Scalable Matrix Extension."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
