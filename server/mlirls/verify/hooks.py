"""The rules and explanations that a dialect writes by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Part, Problem
from mlirls.ir.types import Type
from mlirls.ir.versions import OLDEST, TRUNK, Versions
from mlirls.syntax.hooks import F, SyntaxHooks, Table

if TYPE_CHECKING:
    from mlirls.verify.view import Op

Check = Callable[["Op"], Iterator[Problem]]
AttributeCheck = Callable[["Op", Attribute], Iterator[Problem]]
ParameterCheck = Callable[["Op", str, Attribute, Type, bool], Iterator[Problem]]
"""Gets a function, an attribute's name and value, the type of the parameter with it, and whether that is a result."""


class Rule(NamedTuple):
    check: Check
    every: bool = False
    foreign: bool = False
    versions: Versions = Versions()


@dataclass(frozen=True)
class Explanation:
    """Plain text, which the hover lays out and escapes. What stands between backticks is shown as code."""

    title: str
    paragraphs: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    """The first row is the heading."""


Explainer = Callable[["Op", Part], Sequence[Explanation]]
Hinter = Callable[["Op"], Sequence[tuple[str, Sequence[str]]]]


def _registrar(table: dict[str, F], names: tuple[str, ...]) -> Callable[[F], F]:
    def register(hook: F) -> F:
        table.update(dict.fromkeys(names, hook))
        return hook

    return register


class RuleHooks(SyntaxHooks):
    """A rule runs only once its op has passed the ODS checks and has no foreign type or inherent attribute.

    An op's rules run in the order of their definition, until one yields an error. A rule is not resumed after its
    first error, so each of its lines may rely on those above. It runs only if it is for all the versions that the op
    is judged as.
    """

    def __init__(self) -> None:
        super().__init__()
        self.op_rules: dict[str, list[Rule]] = {}
        self.trait_rules: list[tuple[str, bool, Rule]] = []
        self.ods_suffices: Table[bool] = Table()
        self.renamings: Table[Mapping[str, str]] = Table()
        self.discardable_rules: Table[AttributeCheck] = Table()
        self.parameter_rules: Table[ParameterCheck] = Table()
        self.explainers: dict[str, Explainer] = {}
        self.hinters: dict[str, Hinter] = {}

    def rule(
        self, *ops: str, every: bool = False, foreign: bool = False, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[Check], Check]:
        """With `every`, the rule runs to its end and all that it yields is shown.

        With `foreign`, it also runs on ops with foreign types, and may read such ops. It must not compare by identity.
        """

        def register(check: Check) -> Check:
            for op in ops:
                self.op_rules.setdefault(op, []).append(Rule(check, every, foreign, Versions(since, until)))
            return check

        return register

    def covered_by_ods(self, *ops: str, since: int = OLDEST, until: int = TRUNK) -> None:
        """For ops whose C++ verifier only repeats what their ODS constraints have already checked."""
        self.ods_suffices.registrar(ops, since, until)(True)

    def renamed(self, names: Mapping[str, str], *ops: str, since: int = OLDEST, until: int = TRUNK) -> None:
        """In these versions, the parts that rules know by the keys have the values as their names.

        A group of operands or results that kept its place needs no entry.
        """
        self.renamings.registrar(ops, since, until)(names)

    def trait_rule(
        self, trait: str, late: bool = False, foreign: bool = False, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[Check], Check]:
        """For the ops with a trait or interface: before their own rules or, if `late`, after them.

        A dialect's trait rules apply to its own ops; those of `dialects.shared`, to all.
        """

        def register(check: Check) -> Check:
            self.trait_rules.append((trait, late, Rule(check, False, foreign, Versions(since, until))))
            return check

        return register

    def discardable_rule(
        self, *attributes: str, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[AttributeCheck], AttributeCheck]:
        """For any op that carries one of the dialect's discardable attributes, such as `gpu.container_module`.

        `dialect.*` stands for those that have no rule of their own.
        """
        return self.discardable_rules.registrar(attributes, since, until)

    def parameter_rule(
        self, dialect: str, since: int = OLDEST, until: int = TRUNK
    ) -> Callable[[ParameterCheck], ParameterCheck]:
        """For each of the dialect's attributes on an argument or a result of any function."""
        return self.parameter_rules.registrar((dialect,), since, until)

    def explains(self, *ops: str) -> Callable[[Explainer], Explainer]:
        """Adds to the hover on an op's name, or on an attribute or its name. The op may have failed any check."""
        return _registrar(self.explainers, ops)

    def hints(self, *ops: str) -> Callable[[Hinter], Hinter]:
        """Names the items of an op's list attributes, for inlay hints: `[("values", ["x size", "y size"])]`."""
        return _registrar(self.hinters, ops)


class RuleRegistry(Protocol):
    def hooks(self, dialect: str) -> RuleHooks: ...

    @property
    def shared(self) -> RuleHooks: ...

    @property
    def likely(self) -> RuleHooks: ...

    def hook_failed(self, subject: str, error: Exception) -> None: ...
