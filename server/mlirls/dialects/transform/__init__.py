"""The `transform` dialect, with the ops that its extensions add."""

from mlirls.dialects.dialect import Dialect

dialect = Dialect(rule_order=("sequences", "regions", "matchers"))
dialect.is_extensible = True
