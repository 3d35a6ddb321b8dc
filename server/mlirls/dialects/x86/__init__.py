"""Trunk's dialect for the ops that were in x86vector and amx."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
