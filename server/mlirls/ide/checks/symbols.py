"""The IR's symbols where patterns name them, as in `CHECK-LABEL: func.func @fold`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from mlirls.analysis.diagnostics import TextEdit
from mlirls.analysis.document import Document
from mlirls.ide.checks.places import check_at, checks_in, touches
from mlirls.ide.entities import entity_at
from mlirls.ide.navigation.rename import Refusal
from mlirls.ide.site import Site
from mlirls.ir.attributes import bare_or_quoted, quoted
from mlirls.ir.problems import Span
from mlirls.lit.directives import Kind
from mlirls.lit.model import Check, LitTest
from mlirls.syntax.tokens import BARE_ID, STRING, symbol_name

_spelt = re.compile(rf"(?P<symbol>@(?:{BARE_ID}|{STRING}))|\bsym_name = (?P<string>{STRING})").finditer
_bare_label = re.compile(rf'(?:[\w.]*func |")?(?P<word>{BARE_ID})(?:\(|"|$)').match
_in_code = re.compile(rf"//[^\r\n]*+|(?P<symbol>@(?:{BARE_ID}|{STRING}))|sym_name = (?P<string>{STRING})|{STRING}")
_next_code = re.compile(r"(?:\s++|//[^\r\n]*+)*+([^\r\n]*+)").match


def symbol_at(test: LitTest, document: Document, offset: int) -> tuple[Span, int] | None:
    """The name in a pattern, without `@` or quotes, and the nearest place in the IR that has it."""
    check = check_at(test, offset)
    found = next(((span, name) for span, name in _mentions(check) if touches(span, offset)), None) if check else None
    if found is None:
        return None
    (start, end), name = found
    own = document.chunk_at(offset)
    written = _written(test.text, name)
    for span in sorted(written, key=lambda each: (document.chunk_at(each.start) is not own, each.start < offset)):
        if (entity := entity_at(Site.at(document, span.start + 1))) and entity[0].kind == "symbol":
            spelling = test.text[start:end]
            return Span(
                start + len(spelling) - len(spelling.lstrip('@"')), end - spelling.endswith('"')
            ), span.start + 1
    return None


def mentions_of(test: LitTest, document: Document, name: str, in_the_ir: Sequence[Span]) -> list[Span]:
    """Where patterns mean the symbol that is written at those places. If another has its name, only where surely."""
    found = [
        span
        for check in checks_in(test, range(len(test.lines)))
        if name in check.directive.line
        for span, each in _mentions(check)
        if each == name
    ]
    if not found:
        return []
    own, starts = document.chunk_at(in_the_ir[0].start), sorted(span.start for span in in_the_ir)
    rivals = {document.chunk_at(span.start) for span in set(_written(test.text, name)) - set(in_the_ir)}

    def stands_before_it(span: Span) -> bool:
        code = _next_code(test.text, test.text.rfind("\n", 0, span.start) + 1)
        assert code
        return bisect_left(starts, code.start(1)) < bisect_left(starts, code.end(1))

    if own in rivals:
        return list(filter(stands_before_it, found))
    return [span for span in found if not rivals or document.chunk_at(span.start) is own]


def renaming(test: LitTest, spans: Sequence[Span], name: str) -> list[TextEdit]:
    if spans and re.search(r"\{\{|\[\[", name):
        raise Refusal(
            "The test's patterns have this symbol, and FileCheck would read the name as a regex or a variable."
        )
    spellings = {"@": f"@{bare_or_quoted(name)}", '"': quoted(name)}
    return [TextEdit(span, spellings.get(test.text[span.start], quoted(name)[1:-1])) for span in spans]


def _name_of(found: re.Match[str]) -> str:
    return symbol_name(found["symbol"] or f"@{found['string']}")


def _written(text: str, name: str) -> list[Span]:
    """In the IR, whatever it means there."""
    found = (each for each in _in_code.finditer(text) if each.lastgroup and _name_of(each) == name)
    return [Span(*each.span(each.lastgroup or 0)) for each in found]


def _mentions(check: Check) -> Iterator[tuple[Span, str]]:
    line, pattern = check.directive.line, check.directive.pattern
    for text in pattern.texts:
        for found in _spelt(line, *text):
            yield Span(*found.span(found.lastgroup or 0)).shifted(check.start), _name_of(found)
    # A label often leaves out the `@`.
    if check.directive.kind is Kind.LABEL and (bare := _bare_label(line, *pattern.span)):
        yield Span(*bare.span("word")).shifted(check.start), bare["word"]
