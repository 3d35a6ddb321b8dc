"""How much of a document was read and checked."""

from __future__ import annotations

from collections import Counter, defaultdict

from mlirls.analysis.document import Document
from mlirls.ir.tree import Signature, Status
from mlirls.ir.types import UNKNOWN


def collect(document: Document) -> dict[str, Counter[str]]:
    """By dialect: the ops that are complete, recovered and opaque, and the checks left undecided."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for chunk in document.each_chunk():
        nodes = [node for top in chunk.root.nodes() for node in top.walk()]
        chunk.check_all()
        for node in nodes:
            signature = node.signature
            if signature.status is Status.DIRECTIVE:
                continue
            dialect, dot, _ = signature.name.partition(".")
            row = counts[dialect if dot else "(none)"]
            row[_counted_as(signature, document).value] += 1
            row["undecided"] += chunk.checker.undecided.get(node, 0)
    return dict(counts)


def _counted_as(signature: Signature, document: Document) -> Status:
    """A project's op may be read but for a type that only its C++ can work out."""
    lacks_a_type = UNKNOWN in signature.operand_types or UNKNOWN in signature.result_types
    is_own = signature.definition is not None and document.engine.target.is_own(signature.definition)
    return Status.OPAQUE if lacks_a_type and is_own else signature.status
