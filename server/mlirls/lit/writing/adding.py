"""New directives, for a chunk or for functions that have none."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mlirls.lit.directives import Kind
from mlirls.lit.writing.chunk import Chunk
from mlirls.lit.writing.naming import Names
from mlirls.lit.writing.printed import Printed, code_of
from mlirls.lit.writing.wording import Check, Wording


class Section(NamedTuple):
    """Directives that stand together: from a label to the next, or before the first."""

    line: int
    """The first of the output that they check."""
    checks: list[Check]


def all_lines(printed: Printed) -> list[int]:
    return [at for at, line in enumerate(printed.lines) if line.text and not printed.is_wrapping(at)]


def unchecked_functions(chunk: Chunk, symbol: str | None) -> Iterator[int]:
    """The one that the user points at; and all, if the chunk's others are checked line by line."""
    printed, checked = chunk.printed, {place.line for _, place in chunk.judged().matched()}
    tops = [at for at, _ in printed.heads() if printed.lines[at].parent in (None, printed.root) and at != printed.root]
    started = [printed.extent(at) for at in tops if not checked.isdisjoint(printed.extent(at))]
    is_thorough = any(len(each) > 1 for each in started) and all(checked.issuperset(each) for each in started)
    is_thorough &= all(
        each.kind is not Kind.PLAIN or printed.is_alias(place.line) for each, place in chunk.judged().matched()
    )
    end = -1
    for at, head in printed.heads():
        is_wanted = head.symbol == symbol or (is_thorough and at in tops and printed.lines[at].opens)
        if is_wanted and at > end and checked.isdisjoint(printed.extent(at)):
            end = printed.lines[at].last
            yield at


def sections(wording: Wording, lines: Sequence[int], after: int | None = None) -> list[Section]:
    """`after` is the line that the directive before them matches, if it is known."""
    printed, found = wording.printed, list[Section]()
    labels = _labels(printed, lines)
    wording.lasting = _across_labels(printed, lines, labels)
    for at in lines:
        if printed.is_alias(at) and after is None:
            kind = Kind.DAG
        else:
            kind = Kind.LABEL if at in labels else Kind.NEXT if after == at - 1 else Kind.PLAIN
            after = at
        if not found or kind is Kind.LABEL or (kind is Kind.PLAIN and printed.is_alias(found[-1].line)):
            found.append(Section(at, []))
        found[-1].checks.extend(wording.checks(at, kind))
    return found


def _labels(printed: Printed, lines: Sequence[int]) -> set[int]:
    """A label must not be found on the way to its line."""
    labels, last = set[int](), lines[0] if lines else 0
    for at in lines:
        line = printed.lines[at]
        if (line.head or at == printed.root) and line.can_be_a_label:
            words = line.text[: line.head.end + 1] if line.head and line.mentions else line.text
            if not any(words in each.text for each in printed.lines[last + 1 : at]):
                labels.add(last := at)
    return labels


def _across_labels(printed: Printed, lines: Sequence[int], labels: set[int]) -> set[Hashable]:
    first: dict[Hashable, int] = {}
    lasting, label = set[Hashable](), -1
    for at in lines:
        label = at if at in labels else label
        subjects = (each.subject for each in printed.lines[at].mentions)
        lasting.update(each for each in subjects if first.setdefault(each, label) != label)
    return lasting


def add(chunk: Chunk, lines: Sequence[int], prefix: str) -> None:
    """Each function's directives go above that function of the input, as far as their order allows."""
    draft, printed, matched = chunk.draft, chunk.printed, chunk.judged().matched()
    lowest = max((each.at + 1 for each, place in matched if place.line < lines[0]), default=draft.top)
    highest = min((each.at for each, place in matched if place.line > lines[-1]), default=len(draft.rows))
    lowest = max([lowest, *(each.at + 1 for each in chunk.entries() if each.at < highest)])
    wording = chunk.wording(chunk.judged(), lowest)
    bound, wording.names = wording.names.bound, Names(_lasting_names(chunk, lowest))
    wording.names.bound = {subject: each for subject, each in bound.items() if each.name[0] == "$"}
    checked = {place.line for _, place in matched}
    aliases = [at for at in wording.aliases_for(lines) if at not in checked]
    new = [
        (chunk.place_for_alias(chunk.judged(), at, lowest), "", list(wording.checks(at, Kind.DAG))) for at in aliases
    ]
    first_op = next((at for at, row in enumerate(draft.rows) if at >= draft.top and code_of(row.text)), draft.top)
    place = min(max(lowest, draft.above(first_op)), highest)
    found = sections(wording, lines)
    rows = {row: at for at, row in enumerate(draft.rows)}
    inputs = [(rows[each.row], each.symbol) for each in chunk.functions if each.row in rows]
    indent, is_placed = "", False
    for section in found:
        head = printed.lines[section.line].head
        own = next((at for at, symbol in inputs if head and symbol == head.symbol and at >= place), None)
        if own is not None and place <= draft.above(own) <= highest:
            place, indent, is_placed = draft.above(own), draft.rows[own].indent, True
            inputs = [each for each in inputs if each[0] > own]
        elif matched and not is_placed:
            place = highest
        depth = 0 if not head else section.checks[0].depth
        new.append((place, indent, [each._replace(depth=max(0, each.depth - depth)) for each in section.checks]))
    new.sort(key=lambda each: each[0])
    for place, indent, checks in reversed(new):
        draft.insert(place, (each.spelled(prefix, f"{indent}// ") for each in checks))


def _lasting_names(chunk: Chunk, at: int) -> Iterator[str]:
    """Those that a directive from this row on may use without defining them."""
    defined = set[str]()
    for entry in chunk.entries():
        for name, _, is_definition, *_ in entry.directive.pattern.variables:
            if name[0] == "$" or (entry.at >= at and not is_definition and name not in defined):
                yield name
            elif entry.at >= at:
                defined.add(name)
