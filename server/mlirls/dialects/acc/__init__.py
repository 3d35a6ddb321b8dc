"""The `acc` dialect: OpenACC."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("clause_rules", "constructs", "data", "older"))
CLAUSE_CODE = dialect.code("acc-clause", needs_nesting=False)
