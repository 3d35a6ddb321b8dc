"""The flags, passes and pass options that a `*-opt --help` lists."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

_entry = re.compile(r"( *)(--?|=)([\w.-]+)(\[?[= ]<[^>]*>\]?)?\S*(?: +- +(.*))?\s*").fullmatch
_PASS_INDENT = 6
_OPTION_INDENT = 8


@dataclass
class Flag:
    name: str
    summary: str = ""
    value: str = ""
    """What it takes, such as `<uint>`. A switch has none."""
    is_pass: bool = False
    options: dict[str, Flag] = field(default_factory=dict)
    choices: dict[str, Flag] = field(default_factory=dict)


@lru_cache(maxsize=4)
def read_help(text: str) -> dict[str, Flag]:
    """Only the indent tells a flag from a pass, and a pass from its options."""
    flags: dict[str, Flag] = {}
    owner = last = Flag("")
    is_among_passes = False
    for line in text.splitlines():
        is_among_passes |= line.strip() in ("Passes:", "Pass Pipelines:")
        if not (found := _entry(line)):
            continue
        indent, flag = len(found[1]), Flag(found[3], (found[5] or "").strip(), (found[4] or "").strip("[]= "))
        if found[2] == "=":
            last.choices[flag.name] = flag
        elif is_among_passes and indent >= _OPTION_INDENT:
            last = owner.options[flag.name] = flag
        else:
            is_among_passes = flag.is_pass = is_among_passes and indent == _PASS_INDENT
            last = owner = flags.setdefault(flag.name, flag)
    return flags
