"""Everything that parsing needs besides a text: the catalogue, the hooks, and what is remembered between texts."""

from __future__ import annotations

from mlirls.catalog.drift import has_changed_syntax
from mlirls.catalog.model import OpDef
from mlirls.catalog.store import Catalog
from mlirls.ir.interning import WeakTable
from mlirls.ir.problems import Code, Severity
from mlirls.ir.spelling import did_you_mean, nearest
from mlirls.ir.tree import Signature, Status
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats import op_syntax
from mlirls.syntax.hooks import OpSyntax, SyntaxRegistry
from mlirls.syntax.line_memo import LineMemo
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.values import Values

_MOST_NAMES_REMEMBERED = 4096
_UNPREFIXED = ("func", "builtin", "arith")
"""Dialects whose ops people write without a prefix where they need one."""


class Language:
    def __init__(self, catalog: Catalog, registry: SyntaxRegistry) -> None:
        self.catalog = catalog
        self.registry = registry
        self.values = Values(catalog, registry)
        self.lines = LineMemo()
        self._syntaxes: dict[OpDef, OpSyntax | None] = {}
        self._signatures: WeakTable[Signature] = WeakTable()
        self._suggestions: dict[str, tuple[str | None, bool]] = {}

    def syntax(self, definition: OpDef) -> OpSyntax | None:
        """What reads an op's custom form, if we have it."""
        if definition not in self._syntaxes and has_changed_syntax(definition):
            is_declarative = definition.format is not None and "custom<" not in definition.format
            self._syntaxes[definition] = op_syntax(definition, self.registry) if is_declarative else None
        if definition not in self._syntaxes:
            by_hand = self.registry.hooks(definition.dialect).op_parsers.get(definition.name)
            self._syntaxes[definition] = by_hand or (
                None if definition.format is None else op_syntax(definition, self.registry)
            )
        return self._syntaxes[definition]

    def signature(self, p: OpParser, definition: OpDef | None, is_generic: bool) -> Signature:
        """Of an op that was read in full. Equal ops share one, and so the verdicts that are kept in it."""
        operands, results = tuple(p.operand_types), tuple(p.result_types)
        rest = len(p.regions), len(p.successors), is_generic, tuple(p.property_names)
        key = (p.name, operands, results, rest, *p.attributes.items())
        if (found := self._signatures.get(key)) and (known := found()):
            return known
        signature = Signature(p.name, definition, Status.COMPLETE, operands, results, p.attributes, *rest)
        return self._signatures.add(key, signature)

    def objection(self, written: str, name: str, is_generic: bool, start: int, end: int) -> ParseError | None:
        """What to say about an op that the catalogue lacks. Versions drift, so only a sure mistake is an error."""
        suggestion, is_near = self._suggest(name)
        dialect = name.partition(".")[0]
        if suggestion and written != name:
            suggestion = suggestion.removeprefix(f"{dialect}.")
        if not suggestion and "." not in written:
            suggestion = next(
                (f"{each}.{written}" for each in _UNPREFIXED if self.catalog.op(f"{each}.{written}")), None
            )
        mended = suggestion and (f'"{suggestion}"' if is_generic else suggestion)
        info = self.catalog.dialect(dialect)
        if info is None and "." in written:
            message = f"dialect '{dialect}' is unknown{did_you_mean(suggestion)}"
            return ParseError(message, start, end, Code.UNKNOWN_DIALECT, mended, Severity.WARNING) if mended else None
        if is_generic and (info is None or info.allows_unknown_ops):
            if not is_near:
                return None
            is_sure = False
        else:
            is_sure = is_near or "." not in written or bool(info and info.is_authoritative)
        if is_generic:
            message = f"unregistered operation '{name}' found in dialect ('{dialect}')"
            message += " that does not allow unknown operations" * is_sure
        else:
            message = f"custom op '{written}' is unknown"
        message += did_you_mean(suggestion) if is_sure or suggestion else ", so it is not checked"
        return ParseError(message, start, end, Code.UNKNOWN_OP, mended, Severity.ERROR if is_sure else Severity.WARNING)

    def _suggest(self, name: str) -> tuple[str | None, bool]:
        """The likeliest op, and whether it is one keystroke away."""
        if name not in self._suggestions:
            if len(self._suggestions) > _MOST_NAMES_REMEMBERED:
                self._suggestions.clear()
            dialect, _, rest = name.partition(".")
            if dialect in self.catalog.dialect_names:
                names = self.catalog.op_names(dialect)
                near = nearest(name, names, most=1)
                self._suggestions[name] = near or nearest(name, names, most=2 if len(rest) > 3 else 1), bool(near)
            else:
                other = nearest(dialect, self.catalog.dialect_names, most=1)
                mended = f"{other}.{rest}"
                self._suggestions[name] = mended if other and self.catalog.op(mended) else None, False
        return self._suggestions[name]
