"""The comment lines that a tool reads, and that formatting therefore leaves where they are."""

from __future__ import annotations

import re
from collections.abc import Callable

_LIT_KEYWORDS = ("RUN", "COM", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL")
_SUFFIX = r"-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+)"
_named_prefixes = re.compile(r"""-(?:check|comment)-prefix(?:es)?(?:=|[ \t]++)["']?([\w,-]++)""").findall


def directive_matcher(text: str) -> Callable[[str], re.Match[str] | None]:
    """It tells the RUN and CHECK lines of a test, under any prefix, and lines that would split it at the margin."""
    prefixes = {prefix for listed in _named_prefixes(text) for prefix in listed.split(",") if prefix}
    words = "|".join([*_LIT_KEYWORDS, r"CHECK[\w-]*+", *sorted(prefixes)])
    return re.compile(rf"^//--- |(?<![\w-])(?:{words}|[\w-]+{_SUFFIX})(?:\{{LITERAL\}})?:").search
