"""What a log holds besides IR: messages and reports around the pass dumps, colours, and a CI system's timestamps."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from mlirls.analysis.diagnostics import Diagnostic, QuickFix, TextEdit
from mlirls.ir.problems import Code, Severity, Span
from mlirls.support.scanning import compiled_later, matches_in_lines

_NEARBY = 2000
_KINDS = ("error", "warning", "note", "remark")
_REST = r"[^\r\n]*+"
_NEXT = r"\r?\n"
_messages = compiled_later(
    rf"""^\ufeff?(?:(?![ \t])(?:[^"/\r\n]|/(?!/)){{1,1000}}?:\d++:[ ]|loc\([^\r\n]{{1,1000}}?\):[ ])?
    (?:{"|".join(_KINDS)}):[ ]{_REST}
    (?:(?:(?<=operation:)|(?<=operation:[ ])){_NEXT}{_REST})?                    # the op that a note shows
    (?:(?<=\{{)(?:{_NEXT}(?:[ ^]{_REST}|\}}{_REST}(?<=\{{)))*+{_NEXT}\}}{_REST})?  # its regions
    (?:{_NEXT}{_REST}{_NEXT}[ \t~]*+\^[ ~]*+(?![^\r\n]))?                        # the quoted line and its caret""",
    re.VERBOSE | re.MULTILINE,
)
_printed = re.compile(r"[^\r\n]").sub
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z|[+-]\d\d:?\d\d)?"
_timestamps = compiled_later(rf"(?m)^\ufeff?+((?:{_TIME}|\[{_TIME}\]) ?)[^\r\n]*+")
_COLOUR = r"\x1b\[[0-9;]*+[mK]"
# GitHub's client puts the job and the step before the time.
_STAMP = rf"\ufeff?+(?:[^\t\r\n]{{1,200}}+\t[^\t\r\n]{{1,200}}+\t)?(?:{_TIME}|\[{_TIME}\]) ?"
_decorations = compiled_later(rf"(?m)(^{_STAMP}|{_COLOUR})")
_has_minutes = re.compile(r":\d\d:").search
_has_stamp = compiled_later(rf"\n{_STAMP}")
_starts_with_stamp = compiled_later(_STAMP)
_is_line_prefix = compiled_later(rf"(?:{_STAMP})?(?:{_COLOUR}|[ \t\ufeff])*+")
# MLIR indents all that is inside an op, so a line's first column tells where the dumped op ends.
_next_outer_line = re.compile(r"\n(?![ \t\r\n})^])").search
_closing_lines = re.compile(rf"\n(?:\}}|#-\}}){_REST}").finditer
_opens = re.compile(r"\{(?:-#)?[ \t]*+(?://[^\r\n]*+)?\r?$").search
_is_alias_or_comment = re.compile(r"\ufeff?(?://|[#!][\w.$-]++ *+=)").match
_is_op = compiled_later(
    r"""\ufeff?(?:%[\w.$-]++[:, ]|\{-\#|module(?:[ ]attributes)?[ ]*+[{@]|"\w++\.[\w.]++"\(
    |[a-z_]\w*+\.[\w.]++(?:[ ][a-z_"]++)*+[ ]*+[@%{(<])""",
    re.VERBOSE,
)
_is_module = re.compile(r'module\b|"builtin\.module"').match
_may_hold_output = re.compile(r'\n(?:module\b|"builtin\.module")').search
_skipped_region = compiled_later(r'(?m)^(?:[^"/\n{]|"[^"\n]*+"|\{(?!\.\.\.\}))*+\{\.\.\.\}')
# Two patterns, since a search skips quickly only to a literal start.
_PRETTY_LOCATIONS = [
    re.compile(rf"(?m){start}[\])]*+[ \r]*+$") for start in (r':(?<=[^\s"]:)\d++:\d++', r"\[unknown\]")
]


def undecorated(text: str) -> str:
    """Without colours and timestamps. The lines stay."""
    return _decorations().sub("", text) if _is_decorated(text) else text


def _is_decorated(text: str) -> bool:
    """A log has its timestamps on every line, so the first few tell."""
    has_time = _has_minutes(text, 0, 2000)  # far quicker to rule out
    return "\x1b" in text or bool(has_time and (_starts_with_stamp().match(text) or _has_stamp().search(text, 0, 2000)))


def starts_log_line(text: str, offset: int) -> bool:
    return bool(_is_line_prefix().fullmatch(text, text.rfind("\n", 0, offset) + 1, offset))


def ir_alone(text: str) -> str:
    """With spaces in place of all else that a part of a log holds, so that every offset stays."""
    if not _is_decorated(text):
        return _without_prose(without_messages(text))
    pieces = _decorations().split(text)
    plain = _without_prose(without_messages("".join(pieces[::2])))
    ends = accumulate(map(len, pieces[::2]))
    pieces[::2] = [plain[end - len(piece) : end] for piece, end in zip(pieces[::2], ends, strict=True)]
    pieces[1::2] = [" " * len(piece) for piece in pieces[1::2]]
    return "".join(pieces)


def outer_items(text: str) -> Iterator[tuple[Span, bool]]:
    """Each line that is not indented, with all that belongs to it, and whether that has an end."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) % (len(text) + 1)
        if not _is_alias_or_comment(text, start) and _is_op().match(text, start) and _opens(text, start, end):
            closers = (line.end() for line in _closing_lines(text, end) if not _opens(line[0]))
            if not (end := next(closers, 0)):
                yield Span(start, len(text)), False
                return
        end = following.end() if (following := _next_outer_line(text, end)) else len(text)
        yield Span(start, end), True
        start = end


def is_op_at(text: str, offset: int) -> bool:
    return bool(_is_op().match(text, offset))


def _without_prose(text: str) -> str:
    """Reports, stack traces and other programs' output. What follows a header or a marker is always IR."""
    pieces, awaits_op = [], text.startswith(("// -----", "// *** "))
    for span, _ in outer_items(text):
        piece = text[span.start : span.end]
        if _is_op().match(piece):
            awaits_op = False
        elif not awaits_op and not _is_alias_or_comment(piece):
            piece = _printed(" ", piece)
        pieces.append(piece)
    return "".join(pieces)


def output_start(dump: str) -> int | None:
    """Where the tool's result starts, if it was sent to the log too. It has aliases of its own."""
    text = undecorated(dump)
    gap = "\n\r\n" if "\r" in text else "\n\n"  # most dumps have one only at their end
    if (at := text.find(gap, 0, len(text) - len(gap) - 2)) < 0 or not _may_hold_output(text, at):
        return None
    text = _without_prose(without_messages(text))
    has_op, first = False, None
    for span, _ in outer_items(text):
        before = text[max(0, span.start - 2000) : span.start]
        if has_op and first is None and before[len(before.rstrip()) :].count("\n") > 1:
            first = span.start
        if first is not None and _is_module(text, span.start):
            lines = dump.split("\n", text.count("\n", 0, first))
            return len(dump) - len(lines[-1])
        if _is_op().match(text, span.start):
            has_op, first = True, None
    return None


def is_for_reading_only(text: str) -> bool:
    """MLIR cannot parse what it prints with `--mlir-print-skip-regions` or `--mlir-pretty-debuginfo`."""
    signs = (*[_skipped_region()] * ("{...}" in text), *_PRETTY_LOCATIONS)
    return any(any(matches_in_lines(sign, text)) for sign in signs)


def has_open_end(text: str) -> bool:
    return not all(is_closed for _, is_closed in outer_items(undecorated(text)))


def as_in_a_log(text: str, written: str, diagnostics: list[Diagnostic], *, is_last: bool) -> list[Diagnostic]:
    """What stays of the diagnostics of a part of a log. `text` is what `ir_alone` made of `written`."""
    if is_for_reading_only(text):
        return []
    end = len(text.rstrip())
    last_line = text.rfind("\n", 0, end) + 1
    ends_abruptly = is_last and text.count("\n", end) < 2  # MLIR ends each dump with an empty line
    is_in_mid_line = "\n" not in text[end:] and not text.endswith("}", 0, end)
    lacks_more = any(
        each.code is Code.UNDEFINED_ALIAS or (is_in_mid_line and each.span.end >= last_line) for each in diagnostics
    )
    if diagnostics and (has_open_end(written) or (ends_abruptly and lacks_more)):
        message = "the log is cut off in this dump, which is therefore not checked"
        return [Diagnostic(Span(max(0, end - 1), end), Code.LIMIT, message, Severity.INFORMATION)]
    return diagnostics


def without_messages(text: str) -> str:
    """With spaces in their place, so that every offset stays."""
    if not any(f"{kind}: " in text for kind in _KINDS):
        return text
    return _messages().sub(lambda message: _printed(" ", message[0]), text)


def with_timestamps_explained(text: str, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """One error takes the place of all that the lines with a timestamp get."""
    around = (each.span for each in diagnostics if each.code is Code.SYNTAX)
    if not any(any(_timestamps().finditer(text, max(0, start - _NEARBY), end + _NEARBY)) for start, end in around):
        return diagnostics
    lines = list(_timestamps().finditer(text))
    first, last = lines[0].start(), lines[-1].end()
    others = [each for each in diagnostics if each.span.end < first or each.span.start > last]
    if len(others) == len(diagnostics):
        return diagnostics
    message = "expected operation name in quotes, but found a timestamp, as a log has on each line"
    fix = QuickFix("Remove the timestamps", tuple(TextEdit(Span(*line.span(1)), "") for line in lines))
    return [*others, Diagnostic(Span(*lines[0].span(1)), Code.SYNTAX, message, fixes=(fix,))]
