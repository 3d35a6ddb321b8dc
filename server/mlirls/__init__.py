"""A language server and checker for MLIR. Only the names here are public; docs/python.md describes them."""

from mlirls.api import Diagnostic, Related, check, format

__all__ = ["Diagnostic", "Related", "check", "format"]
