"""Making, running and reducing a reproducer. These take plain text, and so may run in any thread."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path, PurePath

from mlirls.analysis.splitting import Splitter, dump_starts
from mlirls.opt.tool import Tool
from mlirls.reproducers import Refusal, reduction
from mlirls.reproducers.crashes import is_crash_reproducer, pipeline_of
from mlirls.reproducers.crashes import run as run_crash_reproducer
from mlirls.reproducers.extraction import Extractor
from mlirls.reproducers.flags import own_flags, typed_flags
from mlirls.reproducers.reduction import Limits, Reduced
from mlirls.support.files import BYTE_ORDER_MARK

__all__ = [
    "MOST_SECONDS_TO_REDUCE",
    "SECONDS_TO_REDUCE",
    "Limits",
    "Refusal",
    "extractor",
    "is_crash_reproducer",
    "is_log",
    "pipeline_of",
    "reduce",
    "run_crash_reproducer",
]
SECONDS_TO_REDUCE = 120
MOST_SECONDS_TO_REDUCE = 86_400


def is_log(text: str) -> bool:
    return any(True for _ in dump_starts(text))


def extractor(log: str, program: str, arguments: tuple[str, ...]) -> Extractor:
    """`program` is only named on the RUN line. If it is empty, the log's passes tell."""
    return Extractor(log, PurePath(program).name.removesuffix(".exe"), arguments)


def reduce(text: str, path: Path | None, passes: str, tool: Tool, limits: Limits, offset: int | None = None) -> Reduced:
    """The chunk at `offset`, or else the first that fails. With no `passes`, the file's own are run."""
    splitter = Splitter(text)
    if splitter.is_log:
        raise Refusal("this is a log of pass dumps; make a reproducer from it, and reduce that")
    spans = list(pairwise([*splitter.starts(text), len(text)]))
    if offset is not None:
        spans = [span for span in spans if span[0] <= offset][-1:]
    chunks = [splitter.blanked(text[start:end].removeprefix(BYTE_ORDER_MARK)) for start, end in spans]
    folder = path.parent if path else Path()
    choices = [typed_flags(passes, folder)] if passes.strip() else own_flags(text, folder)
    return reduction.reduce([chunk.replace("\r\n", "\n") for chunk in chunks], choices, tool, limits)
