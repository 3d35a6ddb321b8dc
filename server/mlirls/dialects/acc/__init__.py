"""The `acc` dialect: OpenACC."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect()
CLAUSE_CODE = dialect.code("acc-clause", needs_nesting=False)
