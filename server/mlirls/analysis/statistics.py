"""How much of a document was read and checked."""

from __future__ import annotations

from collections import Counter, defaultdict

from mlirls.analysis.document import Document
from mlirls.ir.tree import Status


def collect(document: Document) -> dict[str, Counter[str]]:
    """By dialect: the ops that are complete, recovered and opaque, and the checks left undecided."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for chunk in document.chunks:
        for node in (node for top in chunk.root.nodes() for node in top.walk()):
            signature = node.signature
            if signature.status is Status.DIRECTIVE:
                continue
            dialect, dot, _ = signature.name.partition(".")
            row = counts[dialect if dot else "(none)"]
            row[signature.status.value] += 1
            row["undecided"] += chunk.checker.undecided.get(node, 0)
    return dict(counts)
