"""Whether the rest of a comment reads as a pattern or as a sentence."""

from __future__ import annotations

import re

_LONGEST_READ = 400
_FUNCTION_WORDS = frozenset(
    ["a", "about", "also", "an", "and", "are", "as", "at", "be", "because", "but", "by", "can", "cannot", "do", "does", "doesn't", "don't", "here", "if", "in", "is", "it", "its", "must", "not", "of", "on", "only", "or", "should", "since", "so", "than", "that", "the", "then", "there", "these", "this", "those", "was", "we", "when", "whether", "which", "will", "with", "would"]
)
_ABOUT_DIRECTIVES = frozenset(
    ["above", "are", "below", "can", "cannot", "check", "checks", "directive", "directives", "does", "doesn't", "ensures", "is", "isn't", "line", "lines", "matches", "must", "needs", "pattern", "patterns", "prefix", "should", "statement", "statements", "was", "will", "would"]
)
_has_markup = re.compile(r"\{\{|\[\[").search
_starts_as_code = re.compile(r"""[%@^#!{}"]|[a-z_]\w*\.[A-Za-z_]\w|(?:return|module)(?: [%@{]|$)|\w+[<(]""").match


def is_prose(rest: str) -> bool:
    rest = rest[:_LONGEST_READ].strip()
    words = [word.rstrip(",.") for word in rest.lower().split()]
    if not words or _starts_as_code(rest):
        return False
    is_sentence = len(words) > 2 and len(_FUNCTION_WORDS.intersection(words)) > bool(re.search(r"[%=<]", rest))
    return words[0] in _ABOUT_DIRECTIVES or (is_sentence and not _has_markup(rest))


def is_pattern(rest: str) -> bool:
    """Surely so. Much is neither."""
    rest = rest[:_LONGEST_READ].strip()
    is_sentence = len(_FUNCTION_WORDS.intersection(rest.lower().split())) > 1
    return bool(_has_markup(rest) or _starts_as_code(rest)) and not is_sentence
