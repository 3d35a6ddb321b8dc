"""What MLIR's printer writes where the IR that it was given is broken."""

from __future__ import annotations

import re

_CAUSES = {
    "<<UNKNOWN SSA VALUE>>": "a value that is defined nowhere in what it printed; "
    "most often a pass erased or moved the defining op and kept this use",
    "<<NULL VALUE>>": "an operand that a pass left null",
    "<<NULL TYPE>>": "a type that a pass left null",
    "<<NULL ATTRIBUTE>>": "an attribute that a pass left null",
    "<<NULL AFFINE MAP>>": "an affine map that a pass left null",
    "<<NULL AFFINE EXPR>>": "an affine expression that a pass left null",
    "<<UNLINKED BLOCK>>": "a block that is in no region",
    "^INVALIDBLOCK": "a block that is nowhere in what it printed; most often a pass erased it and kept this branch",
}
_PLACEHOLDER = re.compile("|".join(map(re.escape, _CAUSES)))
_LONGEST = max(map(len, _CAUSES))


def placeholder_at(text: str, offset: int) -> re.Match[str] | None:
    nearby = _PLACEHOLDER.finditer(text, max(0, offset - _LONGEST), offset + _LONGEST)
    return next((found for found in nearby if found.start() <= offset < found.end()), None)


def explained(placeholder: str) -> str:
    return f"MLIR prints {placeholder} for {_CAUSES[placeholder]}"
