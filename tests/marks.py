"""Marked fixtures: exactly the lines that end in `// <- error: words` get an error, and it has those words.

A file is for MLIR 22, unless its first line is `// mlirVersion: ` and another version, or `unset`.
"""

import re
from functools import cache
from pathlib import Path

from mlirls.analysis.document import Document
from mlirls.analysis.engine import Engine
from mlirls.ir.problems import Severity
from mlirls.ir.versions import BASE, Choice, stated
from mlirls.lit.model import LitTest
from mlirls.lit.review import LitReview

FIXTURES = Path(__file__).parent / "fixtures"
MARK = re.compile(r"\s*// <- (error|warning|hint)(?:: (.*))?$")


@cache
def engine_for(version):
    return Engine(Choice.of(version))


ENGINE = engine_for(None)


def version_of(path):
    header = re.match(r"// mlirVersion: (\w+)", path.read_text(encoding="utf-8"))
    return stated(header[1]) if header else BASE


def analysed(text, engine=ENGINE):
    document = Document(engine)
    document.update(text)
    return document


def lit_review(text):
    return LitReview(LitTest(text), ENGINE.target)


def chunks_of(path):
    """Each chunk with the number of its first line."""
    line = 1
    for chunk in path.read_text(encoding="utf-8").split("\n// -----\n"):
        yield line, chunk
        line += chunk.count("\n") + 2


def unmarked(text):
    return "\n".join(MARK.sub("", line) for line in text.split("\n"))


def marks_of(text, severity="error"):
    found = ((number, MARK.search(line)) for number, line in enumerate(text.split("\n")))
    return {number: mark[2] or "" for number, mark in found if mark and mark[1] == severity}


def messages_by_line(document, severity=Severity.ERROR):
    found = {}
    for diagnostic in document.diagnostics():
        if diagnostic.severity is severity:
            found.setdefault(document.text.count("\n", 0, diagnostic.span.start), []).append(diagnostic.message)
    return found
