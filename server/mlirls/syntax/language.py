"""Everything that parsing needs besides a text: the target, and what is remembered between texts."""

from __future__ import annotations

from mlirls.ir.definitions import OpDef
from mlirls.ir.interning import WeakTable
from mlirls.ir.problems import Code, Severity
from mlirls.ir.tree import Signature, Status
from mlirls.ir.versions import listed
from mlirls.support.memo import Memo
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError
from mlirls.syntax.hooks import OpSyntax
from mlirls.syntax.line_memo import LineMemo
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.op_syntaxes import OpSyntaxes
from mlirls.syntax.target import Target
from mlirls.syntax.values import Values

_MOST_NAMES_REMEMBERED = 4096
_UNPREFIXED = ("func", "builtin", "arith")
"""Dialects whose ops people write without a prefix where they need one."""


class Language:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.catalog = target.catalog
        self.registry = target.registry
        self.values = Values(target)
        self.syntaxes = OpSyntaxes(target)
        self.lines = LineMemo()
        self._signatures: WeakTable[Signature] = WeakTable()
        self._suggestions: Memo[str, tuple[str | None, bool]] = Memo(_MOST_NAMES_REMEMBERED)

    def syntax(self, definition: OpDef) -> OpSyntax | None:
        """What reads an op's custom form, if we have it."""
        first = self.syntaxes.first(definition.name)
        ways = [first] if first and first.definition is definition else self.syntaxes.all(definition.name)
        return next((way.syntax for way in ways if way.definition is definition), None)

    def signature(self, p: OpParser, definition: OpDef | None, is_generic: bool) -> Signature:
        """Of an op that was read in full. Equal ops share one, and so the verdicts that are kept in it."""
        operands, results = tuple(p.operand_types), tuple(p.result_types)
        rest = len(p.regions), len(p.successors), is_generic, tuple(p.property_names), p.edition.version
        key = (p.name, operands, results, rest, *p.attributes.items())
        if (found := self._signatures.get(key)) and (known := found()):
            return known
        signature = Signature(p.name, definition, Status.COMPLETE, operands, results, p.attributes, *rest)
        return self._signatures.add(key, signature)

    def objection(self, written: str, name: str, is_generic: bool, start: int, end: int) -> ParseError | None:
        """What to say about an op that the catalogue lacks. Versions drift, so only a sure mistake is an error."""
        suggestion, is_near = self._suggestions.get(name) or self._suggestions.keep(name, self._suggest(name))
        dialect = name.partition(".")[0]
        if suggestion and written != name:
            suggestion = suggestion.removeprefix(f"{dialect}.")
        if not suggestion and "." not in written:
            suggestion = next(
                (f"{each}.{written}" for each in _UNPREFIXED if self.catalog.op(f"{each}.{written}")), None
            )
        mended = suggestion and (f'"{suggestion}"' if is_generic else suggestion)
        info = None if self.target.is_guess(dialect) else self.catalog.dialect(dialect)
        if info and info.is_partial:
            return None
        others, is_release = self.target.versions_with(name), self.target.choice.is_release
        if others and not (is_generic and (info is None or info.allows_unknown_ops)) and (info or is_release):
            is_sure = is_release or self.target.knows_all_of(dialect)
            lacking = "the project's dialect" if info and info.is_authoritative else listed([self.target.first.version])
            message = f"{_unknown(written, name, is_generic, is_sure)}: {lacking} lacks it; it is in {listed(others)}"
            return ParseError(
                message, start, end, Code.UNKNOWN_OP, None, Severity.ERROR if is_sure else Severity.WARNING
            )
        if info is None and dialect in self.catalog.dialect_names:
            return None
        if info is None and "." in written:
            message = f"dialect '{dialect}' is unknown"
            return (
                ParseError(message, start, end, Code.UNKNOWN_DIALECT, mended, Severity.WARNING, meant=suggestion)
                if mended
                else None
            )
        if is_generic and (info is None or info.allows_unknown_ops):
            if not is_near:
                return None
            is_sure = False
        else:
            is_sure = is_near or "." not in written or self.target.knows_all_of(dialect)
        message = _unknown(written, name, is_generic, is_sure)
        message += "" if is_sure or suggestion else ", so it is not checked"
        return ParseError(
            message,
            start,
            end,
            Code.UNKNOWN_OP,
            mended,
            Severity.ERROR if is_sure else Severity.WARNING,
            meant=suggestion,
        )

    def _suggest(self, name: str) -> tuple[str | None, bool]:
        """The likeliest op, and whether it is one keystroke away."""
        dialect, _, rest = name.partition(".")
        if dialect in self.catalog.dialect_names:
            names = self.catalog.op_names(dialect)
            near = nearest(name, self.target.first.catalog.op_names(dialect), most=1) or nearest(name, names, 1)
            return near or nearest(name, names, most=2 if len(rest) > 3 else 1), bool(near)
        other = nearest(dialect, self.target.first.catalog.dialect_names, most=1)
        mended = f"{other}.{rest}"
        return mended if other and self.catalog.op(mended) else None, False


def _unknown(written: str, name: str, is_generic: bool, is_sure: bool) -> str:
    if not is_generic:
        return f"custom op '{written}' is unknown" + f" (tried '{name}' as well)" * (written != name)
    found = f"unregistered operation '{name}' found in dialect ('{name.partition('.')[0]}')"
    return found + " that does not allow unknown operations" * is_sure
