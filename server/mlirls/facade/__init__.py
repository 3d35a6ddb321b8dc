"""The one way into the engine. `lsp`, `cli` and the Python API hold an `Analysis`, and get plain values from it.

All places are offsets in code points. `facade.editing` adds what only an editor asks, which is slow to import.
"""

from mlirls import reference
from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.facade.analysis import LARGEST_TEXT, TOO_LARGE, Analysis
from mlirls.ir.problems import Severity, Span
from mlirls.ir.versions import BASE, OLDEST, WHAT_TO_STATE, stated
from mlirls.syntax.postponing import Misjudged

__all__ = [
    "BASE",
    "LARGEST_TEXT",
    "OLDEST",
    "TOO_LARGE",
    "WHAT_TO_STATE",
    "Analysis",
    "Diagnostic",
    "Misjudged",
    "QuickFix",
    "Severity",
    "Span",
    "TextEdit",
    "reference",
    "stated",
]
