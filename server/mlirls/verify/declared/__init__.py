"""The checks that ODS declares and that need only an op's signature."""

from mlirls.verify.declared.check import Declared, check_declared
from mlirls.verify.declared.properties import intended_property, misspelt_property

__all__ = ["Declared", "check_declared", "intended_property", "misspelt_property"]
