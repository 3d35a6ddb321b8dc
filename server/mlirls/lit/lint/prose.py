"""Whether the rest of a comment reads as a pattern or as a sentence."""

from __future__ import annotations

import re

_LONGEST_READ = 400
_function_words = re.compile(
    r"(?<!\S)(?:an?|about|also|and|are|as|at|be|because|but|by|can(?:not)?|do(?:es)?(?:n't)?|here|if|in|is|its?|must|not"
    r"|of|on|only|or|should|since|so|than|that|the(?:n|re|se)?|this|those|was|we|when|whether|which|will|with|would)(?!\S)"
).findall
_speaks_of_directives = re.compile(
    r"(?:above|are|below|can(?:not)?|checks?|directives?|does(?:n't)?|ensures|is(?:n't)?|lines?|matches|must|needs"
    r"|patterns?|prefix|should|statements?|was|will|would)[,.]?(?!\S)"
).match
has_markup = re.compile(r"\{\{|\[\[").search
_starts_as_code = re.compile(r"""[%@^#!{}"]|[a-z_]\w*\.[A-Za-z_]\w|(?:return|module)(?: [%@{]|$)|\w+[<(]""").match


def is_prose(rest: str) -> bool:
    rest = rest[:_LONGEST_READ].strip().lower()
    if _starts_as_code(rest):
        return False
    is_sentence = len(rest.split()) > 2 and len(set(_function_words(rest))) > bool(re.search(r"[%=<(]", rest))
    return bool(_speaks_of_directives(rest)) or (is_sentence and not has_markup(rest))


def is_pattern(rest: str) -> bool:
    """Surely so. Much is neither."""
    rest = rest[:_LONGEST_READ].strip()
    return bool(has_markup(rest) or _starts_as_code(rest)) and len(set(_function_words(rest.lower()))) < 2
