"""The one way into the engine. `lsp`, `cli` and the Python API hold an `Analysis`, and get plain values from it.

All places are offsets in code points. `facade.editing` adds what only an editor asks, which is slow to import.
"""

from mlirls import reference
from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.facade.analysis import Analysis
from mlirls.ir.problems import Severity, Span
from mlirls.ir.versions import BASE, OLDEST, WHAT_TO_STATE, stated

__all__ = [
    "BASE",
    "OLDEST",
    "WHAT_TO_STATE",
    "Analysis",
    "Diagnostic",
    "QuickFix",
    "Severity",
    "Span",
    "TextEdit",
    "reference",
    "stated",
]
