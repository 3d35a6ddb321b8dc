"""The real server, with analysis that stays unfinished while a file `hold` exists, or that raises, on request."""

import sys
import time
from pathlib import Path

from mlirls.analysis.document import Document
from mlirls.cli import main
from mlirls.lsp.feature import feature

HOLD = Path(sys.argv[1])
real_update = Document.update


def update(self, text, change=None, pause=None):
    if "// raise" in text:
        raise KeyError
    real_update(self, text, change, pause)
    while "// slow" in text and HOLD.exists():
        pause(0.5)
        time.sleep(0.005)


@feature("textDocument/moniker")
def last_line(context, _params):
    return [{"scheme": "text", "identifier": context.document.text.splitlines()[-1], "unique": "document"}]


@feature("textDocument/linkedEditingRange")
def broken(_context, _params):
    raise KeyError


Document.update = update
main([])
