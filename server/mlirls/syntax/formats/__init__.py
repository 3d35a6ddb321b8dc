"""ODS's declarative formats, compiled to parsers."""

from mlirls.syntax.formats.elements import parse_format
from mlirls.syntax.formats.ops import op_syntax

__all__ = ["op_syntax", "parse_format"]
