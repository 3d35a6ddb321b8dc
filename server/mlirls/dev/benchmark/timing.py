"""What the benchmark's tables share."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence

SERVER = (sys.executable, "-m", "mlirls")
PEER = ("mlir-lsp-server-22", "--log=error")
Rows = Iterator[Sequence[str]]


def timed(work: Callable[[], object]) -> float:
    """In milliseconds."""
    start = time.perf_counter()
    work()
    return since(start)


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)
