"""What a dialect's rules ask, in hovers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mlirls import reference
from mlirls.analysis.chunk import Chunk
from mlirls.analysis.diagnostics import Diagnostic
from mlirls.ide.markup import Paragraph, Piece, code
from mlirls.ir.problems import rule_id
from mlirls.ir.tree import Signature

_MOST_RULES = 6


def about_broken_rules(diagnostics: Sequence[Diagnostic]) -> Iterator[Piece]:
    for name, sentence in {each.rule: reference.sentence(each.rule) for each in diagnostics if each.rule}.items():
        yield Paragraph(f"{sentence} (rule {code(name)})")


def about_rules_of(chunk: Chunk, op: Signature) -> Iterator[Piece]:
    """Those of the version that the op is judged as."""
    rules = chunk.engine.rulebook.of(op.definition, op.version).rules if op.definition else ()
    sentences = {rule_id(rule.check): reference.sentence_of(rule.check) for rule in rules}
    if sentences:
        more = f" {code(f'mlirls explain {op.name}')} has the others." * (len(sentences) > _MOST_RULES)
        yield Paragraph(f"Rules: {' '.join(list(sentences.values())[-_MOST_RULES:])}{more}")
