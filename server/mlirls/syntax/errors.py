"""How reading fails."""

from __future__ import annotations

from enum import Flag, auto
from typing import NamedTuple

from mlirls.ir.problems import AnyCode, Code, Severity


class Kind(Flag):
    """What decides where an error is shown, and in whose name."""

    MISSING = auto()
    """Something other than a keyword is missing. At a line break, that belongs to the end of the line above."""
    SHARED = auto()
    """In MLIR it comes from the parser that all ops share, which does not name the op."""
    NO_OP = auto()
    """No op starts here. MLIR blames the end of the token before."""
    BEYOND_MLIR = auto()
    """A specification forbids it, though MLIR may not check it."""


NO_KIND = Kind(0)


class Breach(NamedTuple):
    """What a rule has against a type or an attribute."""

    message: str
    meant: str | None = None
    rule: str = ""


class ParseError(Exception):
    """Offsets are in the text that was being read.

    `replacement` is a likely mend for that range, and `meant` the name to suggest, which the message leaves out.
    """

    def __init__(
        self,
        message: str,
        start: int,
        end: int,
        code: AnyCode = Code.SYNTAX,
        replacement: str | None = None,
        severity: Severity = Severity.ERROR,
        *,
        meant: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.code = code
        self.replacement = replacement
        self.severity = severity
        self.meant = meant
        self.kind = NO_KIND
        self.is_final = False
        """Whether no other version's reading of the text around it can mend it."""
        self.custom_op: str | None = None
        """The op whose own syntax was being read."""
        self.rule = ""

    def final(self) -> ParseError:
        self.is_final = True
        return self

    def of_kind(self, kind: Kind) -> ParseError:
        self.kind |= kind
        return self

    def shifted(self, by: int) -> ParseError:
        moved = ParseError(self.message, 0, 0)
        vars(moved).update(vars(self), start=self.start + by, end=self.end + by)
        return moved


class Unreadable(Exception):
    """The text may be valid, but we lack its syntax. The op becomes opaque, or the type or attribute foreign."""
