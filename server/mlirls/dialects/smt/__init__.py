"""The `smt` dialect: satisfiability modulo theories."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
