"""The functions and globals of a machine-learning program."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
