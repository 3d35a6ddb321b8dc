"""The vector dialect: n-dimensional vectors, and their transfers to and from memory."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
