"""ODS's declarative formats, compiled to parsers."""

from mlirls.catalog.model import OpDef
from mlirls.syntax.formats.elements import parse_format
from mlirls.syntax.formats.ops import op_syntax
from mlirls.syntax.hooks import SyntaxRegistry

__all__ = ["can_read_op", "op_syntax", "parse_format"]


def can_read_op(definition: OpDef, registry: SyntaxRegistry) -> bool:
    """Whether we have all the syntax of an op. The generic form is all that some have."""
    if definition.name in registry.hooks(definition.dialect).op_parsers:
        return True
    return not definition.has_custom_syntax if definition.format is None else bool(op_syntax(definition, registry))
