"""The real server, with analysis that stays unfinished while a file `hold` exists, or that raises, on request."""

import sys
import time
from pathlib import Path

from mlirls.analysis.document import Document
from mlirls.lsp.features import all_features
from mlirls.lsp.server import Server

HOLD = Path(sys.argv[1])
real_update = Document.update


def update(self, text, change=None, pause=None):
    if "// raise" in text:
        raise KeyError
    real_update(self, text, change, pause)
    while "// slow" in text and HOLD.exists():
        pause(0.5)
        time.sleep(0.005)


def last_line(context, _params):
    return [{"scheme": "text", "identifier": context.buffer.text.splitlines()[-1], "unique": "document"}]


def broken(_context, _params):
    raise KeyError


Document.update = update
features = all_features()
features.request("textDocument/moniker", last_line)
features.request("textDocument/linkedEditingRange", broken)
Server("0", features).serve()
