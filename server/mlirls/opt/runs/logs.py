"""Reads what FileCheck and the other programs say of a test's lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlirls.opt.runs.results import Failure, Match, Value

# Lit puts `# | ` before a command's lines, and MLIR 19 counts from the start of a chunk.
_messages = re.compile(
    r"^(?:# \| )?(?:within split at (?P<whole>.+?):(?P<base>\d+) offset |(?P<file>[^\s/].*?|/[^/].*?))"
    r":(?P<line>\d+):(?P<column>\d+): (?P<kind>error|warning|remark|note): (?P<text>.*?)\r?$"
    r"(?=\n(?:# \| )?(?P<source>.*?)\r?$(?:\n(?:# \| )?(?P<marks>[ ~]*\^~*)\r?$)?)?",
    re.MULTILINE,
).finditer
_substitution = re.compile(r'with "(.*?)" equal to "(.*)"').match
_capture = re.compile(r'captured var "(.*)"').match
# By the words of FileCheck's notes, the most telling first.
_PLACES = {
    "possible intended match here": "the nearest line of the output",
    "non-matching line after previous match is here": "in between",
    "found here": "found",
    "'next' match was here": "found",
    "scanning from here": "the search began in",
}
_LONGEST_QUOTE = 300


class _Message(NamedTuple):
    head: re.Match[str]
    notes: list[re.Match[str]]

    def line_in(self, file: str) -> int | None:
        head = self.head
        if (head["whole"] or head["file"]) != file or head["line"] == "0":
            return None
        return int(head["line"]) + int(head["base"] or 1) - 2


def _read(log: str) -> list[_Message]:
    found: list[_Message] = []
    for each in _messages(log):
        if each["kind"] != "note":
            found.append(_Message(each, []))
        elif found:
            found[-1].notes.append(each)
    return found


def failures(log: str, file: str, run_line: int) -> list[Failure]:
    """An error in another file than the test is put on the RUN line."""
    found = []
    for message in _read(log):
        if message.head["kind"] != "error":
            continue
        lines, output_line = [_cut(message.head["text"])], None
        notes = {each["text"]: each for each in message.notes}
        if place := next((each for each in _PLACES if each in notes), None):
            output_line = int(notes[place]["line"]) - 1
            if quote := (notes[place]["source"] or "").strip():
                lines.append(f"{_PLACES[place]}: {_cut(quote)}")
        lines += [_cut(each) for each in notes if _substitution(each)]
        line = message.line_in(file)
        found.append(Failure(run_line if line is None else line, "\n".join(lines), output_line))
    return list(dict.fromkeys(found))


def values(log: str, file: str) -> list[Value]:
    """From the log of `FileCheck -v`."""
    found: list[Value] = []
    doubtful: dict[str, int] = {}
    for line, note in _notes(log, file):
        if used := _substitution(note["text"]):
            if (line_of_capture := doubtful.pop(used[1], None)) is not None:
                found.append(Value(line_of_capture, used[1], used[2]))
            found.append(Value(line, used[1], used[2]))
        elif captured := _capture(note["text"]):
            # A line that is not ASCII has no marks, and one mark stands under an empty match too.
            start, marks = int(note["column"]) - 1, (note["marks"] or "").strip()
            text = (note["source"] or "")[start : start + len(marks)]
            doubtful.pop(captured[1], None)
            if len(text) > 1 or text.isalnum():
                found.append(Value(line, captured[1], text))
            else:
                doubtful[captured[1]] = line
    return list(dict.fromkeys(found))


def matches(log: str, file: str) -> list[Match]:
    """From the log of `FileCheck -v`."""
    found = (
        Match(line, int(note["line"]) - 1, int(note["column"]) - 1, len((note["marks"] or "").strip()))
        for line, note in _notes(log, file)
        if note["text"] == "found here"
    )
    return list(dict.fromkeys(found))


def _notes(log: str, file: str) -> Iterator[tuple[int, re.Match[str]]]:
    for message in _read(log):
        if (line := message.line_in(file)) is not None:
            yield from ((line, each) for each in message.notes)


def without_remarks(log: str) -> str:
    """As FileCheck would have written it without `-v`."""
    heads = [each.head for each in _read(log)]
    starts = [*(each.start() for each in heads), len(log)]
    kept = (log[each.start() : end] for each, end in zip(heads, starts[1:], strict=True) if each["kind"] != "remark")
    return log[: starts[0]] + "".join(kept)


def reason(log: str) -> str:
    """For a log that names no line."""
    found = re.search(r"(?m)\berror: (?:<Pass-Options-Parser>: )?(.+)", log)
    first = found[1] if found else re.sub(r"\s+Try: .*", "", log.strip().partition("\n")[0])
    meant = re.search(r"Did you mean '.*'\?", log)
    return _cut(re.sub(r"^\S+-(?:opt|translate)\S*: ", "", first.strip())) + (f" {meant[0]}" if meant else "")


def last_run(log: str) -> str:
    """Of lit's log, the part about the RUN line that failed."""
    return log[max(0, log.rfind("RUN: at line ")) :]


def failing_run_line(log: str) -> int | None:
    found = re.match(r"RUN: at line (\d+)", last_run(log))
    return int(found[1]) - 1 if found else None


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
