"""The syntax that a dialect writes by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.problems import OwnCode
from mlirls.ir.tree import Signature
from mlirls.ir.types import DialectType, TensorType, Type
from mlirls.ir.versions import OLDEST, TRUNK, Versions
from mlirls.syntax.errors import Breach
from mlirls.syntax.op_parser import OpParser
from mlirls.syntax.reader import Reader

F = TypeVar("F")
OpSyntax = Callable[["OpParser"], None]
Directive = Callable[..., Any]
TypeSyntax = Callable[["Reader"], Type]
AttributeSyntax = Callable[["Reader"], Attribute]
Inference = Callable[["Signature"], list[Type]]
TensorView = Callable[[DialectType], TensorType | None]
TypeRule = Callable[[DialectType], str | Breach | None]
AttributeRule = Callable[[DialectAttr], str | Breach | None]


class Hook(NamedTuple, Generic[F]):
    function: F
    versions: Versions


class Table(Generic[F]):
    """Hooks by name. Where several are for one version, the one for the fewest versions counts."""

    def __init__(self) -> None:
        self._hooks: dict[str, list[Hook[F]]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._hooks)

    def __contains__(self, name: str) -> bool:
        return name in self._hooks

    def registrar(self, names: Iterable[str], since: int, until: int) -> Callable[[F], F]:
        def register(function: F) -> F:
            for name in names:
                self._hooks.setdefault(name, []).append(Hook(function, Versions(since, until)))
            return function

        return register

    def all(self, name: str) -> list[Hook[F]]:
        return self._hooks.get(name, [])

    def find(self, name: str, version: int) -> Hook[F] | None:
        if name not in self._hooks:
            return None
        fitting = (hook for hook in reversed(self._hooks[name]) if hook.versions.has(version))
        return min(fitting, key=lambda hook: hook.versions.until - hook.versions.since, default=None)

    def get(self, name: str, version: int) -> F | None:
        hook = self.find(name, version)
        return hook.function if hook else None

    def throughout(self, name: str, versions: Versions) -> F | None:
        """The hook that all of these versions have."""
        first = self.get(name, versions.since)
        return first if first is self.get(name, versions.until) else None


class SyntaxHooks:
    """Names are full ones without a sigil, such as `scf.for` or `llvm.struct`.

    `since` and `until` are the first and the last version that a hook is for. One that is for `BASE` stands down in
    a version where its op, type or attribute has other parts, unless it `carries_over`.
    """

    def __init__(self) -> None:
        self.op_parsers: Table[OpSyntax] = Table()
        self.directives: Table[Directive] = Table()
        self.inferences: Table[Inference] = Table()
        self.type_parsers: Table[TypeSyntax] = Table()
        self.attribute_parsers: Table[AttributeSyntax] = Table()
        self.parameter_parsers: Table[Directive] = Table()
        self.tensor_views: Table[TensorView] = Table()
        self.type_rules: Table[TypeRule] = Table()
        self.attribute_rules: Table[AttributeRule] = Table()
        self.attribute_classes: dict[str, frozenset[str]] = {}
        """The attributes that derive from each C++ base class that a parameter may name."""
        self.codes: list[OwnCode] = []
        self.is_extensible = False
        """Whether other projects add ops, types and attributes to the dialect."""
        self.retyped: dict[tuple[str, str], int] = {}
        """By op and operand, for a type that the format leaves out: the last version in which it was another."""
        self.unconstrained: dict[str, int] = {}
        """By type or attribute: the last version that did not hold its parameters to what ODS says of them."""
        self._carried_over: Table[bool] = Table()

    def code(self, name: str, needs_nesting: bool = True) -> OwnCode:
        """A diagnostic code of the dialect's own. It starts with the dialect's name."""
        self.codes.append(code := OwnCode(name))
        code.needs_nesting = needs_nesting
        return code

    def carries_over(self, *names: str, since: int = OLDEST, until: int = TRUNK) -> None:
        """The parsers and rules of these hold in these versions, though the definitions differ from `BASE`'s."""
        self._carried_over.registrar(names, since, until)(True)

    def is_carried_over(self, name: str, version: int) -> bool:
        return bool(self._carried_over.get(name, version))

    def syntax(self, *ops: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[OpSyntax], OpSyntax]:
        """Reads an op from after its name. It replaces a declarative format, if there is one.

        `dialect.*` stands for the ops whose syntax is C++, and that have no parser of their own.
        """
        return self.op_parsers.registrar(ops, since, until)

    def directive(self, *names: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[Directive], Directive]:
        """Reads `custom<Name>(...)` in the format of an op, type or attribute.

        It gets the parser, then the value of each `ref(...)` argument and each string argument, in order. It returns
        a tuple with a value for each other argument, or the value alone if there is one. For an op, that is a `Use`
        or a list of them (lists of lists for a nested group), a `Type` or a list, an `Attribute`, a `Region` or a
        list, a successor's name or a list, and a dict for `attr-dict`. None stands for anything absent.
        """
        return self.directives.registrar(names, since, until)

    def infers(self, *ops: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[Inference], Inference]:
        """Gives the result types that an op's format leaves out and ODS cannot derive.

        The operands' types are known, but not yet checked: it raises `Undecided` for any that it cannot handle.
        """
        return self.inferences.registrar(ops, since, until)

    def type_syntax(self, *types: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[TypeSyntax], TypeSyntax]:
        """Reads a type from after its mnemonic, which need not be in the catalogue."""
        return self.type_parsers.registrar(types, since, until)

    def attribute_syntax(
        self, *attributes: str, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[AttributeSyntax], AttributeSyntax]:
        """Reads an attribute from after its mnemonic, which need not be in the catalogue."""
        return self.attribute_parsers.registrar(attributes, since, until)

    def parameter(self, *names: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[Directive], Directive]:
        """Reads a parameter that has a parser of its own, named as `dialect.mnemonic.parameter`."""
        return self.parameter_parsers.registrar(names, since, until)

    def tensor_view(self, *types: str) -> Callable[[TensorView], TensorView]:
        """Gives the tensor as which a `dense<...>` of such a type is read, or None to leave it unread."""
        return self.tensor_views.registrar(types, OLDEST, TRUNK)

    def type_rule(self, *types: str, since: int = OLDEST, until: int = TRUNK) -> Callable[[TypeRule], TypeRule]:
        """Says what is wrong with a type, if anything. It never sees one with a foreign part. All that apply run."""
        return self.type_rules.registrar(types, since, until)

    def attribute_rule(
        self, *attributes: str, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[AttributeRule], AttributeRule]:
        return self.attribute_rules.registrar(attributes, since, until)


class SyntaxRegistry(Protocol):
    def hooks(self, dialect: str) -> SyntaxHooks:
        """Empty for a dialect with no hand-written part."""

    @property
    def shared(self) -> SyntaxHooks:
        """What any dialect may use."""

    @property
    def likely(self) -> SyntaxHooks:
        """For a project's own ops."""

    def hook_failed(self, subject: str, error: Exception) -> None:
        """Log and count a hook that raised."""
