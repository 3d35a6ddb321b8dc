"""The syntax that a dialect writes by hand."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.types import DialectType, Type

if TYPE_CHECKING:
    from mlirls.ir.tree import Signature
    from mlirls.syntax.op_parser import OpParser
    from mlirls.syntax.reader import Reader

F = TypeVar("F")
OpSyntax = Callable[["OpParser"], None]
Directive = Callable[..., Any]
TypeSyntax = Callable[["Reader"], Type]
AttributeSyntax = Callable[["Reader"], Attribute]
Inference = Callable[["Signature"], list[Type]]
TypeRule = Callable[[DialectType], str | None]
AttributeRule = Callable[[DialectAttr], str | None]


def registrar(table: dict[str, F], names: tuple[str, ...]) -> Callable[[F], F]:
    def register(hook: F) -> F:
        table.update(dict.fromkeys(names, hook))
        return hook

    return register


class SyntaxHooks:
    """Names are full ones without a sigil, such as `scf.for` or `llvm.struct`."""

    def __init__(self) -> None:
        self.op_parsers: dict[str, OpSyntax] = {}
        self.directives: dict[str, Directive] = {}
        self.inferences: dict[str, Inference] = {}
        self.type_parsers: dict[str, TypeSyntax] = {}
        self.attribute_parsers: dict[str, AttributeSyntax] = {}
        self.parameter_parsers: dict[str, Directive] = {}
        self.type_rules: dict[str, TypeRule] = {}
        self.attribute_rules: dict[str, AttributeRule] = {}
        self.attribute_classes: dict[str, frozenset[str]] = {}
        """The attributes that derive from each C++ base class that a parameter may name."""

    def syntax(self, *ops: str) -> Callable[[OpSyntax], OpSyntax]:
        """Reads an op from after its name. It replaces a declarative format, if there is one."""
        return registrar(self.op_parsers, ops)

    def directive(self, *names: str) -> Callable[[Directive], Directive]:
        """Reads `custom<Name>(...)` in the format of an op, type or attribute.

        It gets the parser, then the value of each `ref(...)` argument and each string argument, in order. It returns
        a tuple with a value for each other argument, or the value alone if there is one. For an op, that is a `Use`
        or a list of them (lists of lists for a nested group), a `Type` or a list, an `Attribute`, a `Region` or a
        list, a successor's name or a list, and a dict for `attr-dict`. None stands for anything absent.
        """
        return registrar(self.directives, names)

    def infers(self, *ops: str) -> Callable[[Inference], Inference]:
        """Gives the result types that an op's format leaves out and ODS cannot derive.

        The operands' types are known, but not yet checked: it raises `Undecided` for any that it cannot handle.
        """
        return registrar(self.inferences, ops)

    def type_syntax(self, *types: str) -> Callable[[TypeSyntax], TypeSyntax]:
        """Reads a type from after its mnemonic, which need not be in the catalogue."""
        return registrar(self.type_parsers, types)

    def attribute_syntax(self, *attributes: str) -> Callable[[AttributeSyntax], AttributeSyntax]:
        """Reads an attribute from after its mnemonic, which need not be in the catalogue."""
        return registrar(self.attribute_parsers, attributes)

    def parameter(self, *names: str) -> Callable[[Directive], Directive]:
        """Reads a parameter that has a parser of its own, named as `dialect.mnemonic.parameter`."""
        return registrar(self.parameter_parsers, names)

    def type_rule(self, *types: str) -> Callable[[TypeRule], TypeRule]:
        """Says what is wrong with a type, if anything. It never sees one with a foreign part."""
        return registrar(self.type_rules, types)

    def attribute_rule(self, *attributes: str) -> Callable[[AttributeRule], AttributeRule]:
        return registrar(self.attribute_rules, attributes)


class SyntaxRegistry(Protocol):
    def hooks(self, dialect: str) -> SyntaxHooks:
        """Empty for a dialect with no hand-written part."""

    def directive(self, dialect: str, name: str) -> Directive | None:
        """The dialect's own, or one that dialects share."""

    def hook_failed(self, subject: str, error: Exception) -> None:
        """Log and count a hook that raised."""
