"""How reading fails."""

from __future__ import annotations

from mlirls.ir.problems import AnyCode, Code, Severity


class ParseError(Exception):
    """Offsets are in the text that was being read. `replacement` is a likely mend for that range."""

    def __init__(
        self,
        message: str,
        start: int,
        end: int,
        code: AnyCode = Code.SYNTAX,
        replacement: str | None = None,
        severity: Severity = Severity.ERROR,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.code = code
        self.replacement = replacement
        self.severity = severity
        self.is_final = False
        """Whether no other version's reading of the text around it can mend it."""
        self.is_in_value = False
        """Whether it is inside a type or attribute that is written in full."""
        self.custom_op: str | None = None
        """The op whose own syntax was being read."""
        self.rule = ""

    def final(self) -> ParseError:
        self.is_final = True
        return self

    def shifted(self, by: int) -> ParseError:
        moved = ParseError(self.message, self.start + by, self.end + by, self.code, self.replacement, self.severity)
        moved.is_final, moved.rule = self.is_final, self.rule
        return moved


class Unreadable(Exception):
    """The text may be valid, but we lack its syntax. The op becomes opaque, or the type or attribute foreign."""
