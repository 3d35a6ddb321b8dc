"""Whether a name matches what has been typed of it."""

from __future__ import annotations

import re
from collections.abc import Callable


def letters_in_order(typed: str) -> Callable[[str], object]:
    """True for a name that has the letters in this order, in either case."""
    return re.compile("".join(f"[^{re.escape(letter)}]*+." for letter in typed), re.DOTALL | re.IGNORECASE).match
