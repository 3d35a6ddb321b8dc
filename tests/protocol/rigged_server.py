"""The real server, with work that stays unfinished while a file `hold` exists, or that raises, on request."""

import sys
import time
from pathlib import Path

from mlirls.analysis import sectioned_text
from mlirls.analysis.document import Document
from mlirls.analysis.settling import Settling
from mlirls.lsp.features import all_features
from mlirls.lsp.server import Server
from mlirls.support.tasks import checkpoint

HOLD = Path(sys.argv[1])
sectioned_text.LARGE = 5000
real_follow, real_run = Document.follow, Settling.run


def hold():
    while HOLD.exists():
        checkpoint()
        time.sleep(0.002)


def follow(self, text, change=None):
    if "// raise" in text:
        raise KeyError
    real_follow(self, text, change)


def run(self):
    if "// slow" in self._document.text:
        hold()
    real_run(self)


def slow_answer(_context, _params):
    hold()
    return []


def last_line(context, _params):
    return [{"scheme": "text", "identifier": context.buffer.text.splitlines()[-1], "unique": "document"}]


def broken(_context, _params):
    raise KeyError


Document.follow, Settling.run = follow, run
features = all_features()
features.request("textDocument/moniker", last_line)
features.request("textDocument/linkedEditingRange", broken)
features.request("textDocument/documentColor", slow_answer)
features.requests = [
    each._replace(handler=slow_answer) if each.method == "textDocument/foldingRange" else each
    for each in features.requests
]
Server("0", features).serve()
