"""The rules and explanations that a dialect writes by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from mlirls.catalog.model import OpDef
from mlirls.ir.attributes import Attribute
from mlirls.ir.problems import Part, Problem
from mlirls.syntax.hooks import registrar

if TYPE_CHECKING:
    from mlirls.verify.view import Op

Check = Callable[["Op"], Iterator[Problem]]
AttributeCheck = Callable[["Op", Attribute], Iterator[Problem]]


class Rule(NamedTuple):
    check: Check
    every: bool = False
    foreign: bool = False


@dataclass(frozen=True)
class Explanation:
    """Plain text, which the hover lays out and escapes. What stands between backticks is shown as code."""

    title: str
    paragraphs: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    """The first row is the heading."""


Explainer = Callable[["Op", Part], Sequence[Explanation]]
Hinter = Callable[["Op"], Sequence[tuple[str, Sequence[str]]]]


class RuleHooks:
    """A rule runs only once its op has passed the ODS checks and has no foreign type or inherent attribute.

    An op's rules run in the order of their definition, until one yields an error. A rule is not resumed after its
    first error, so each of its lines may rely on those above.
    """

    def __init__(self) -> None:
        self.op_rules: dict[str, list[Rule]] = {}
        self.trait_rules: list[tuple[str, bool, Rule]] = []
        self.discardable_rules: dict[str, AttributeCheck] = {}
        self.explainers: dict[str, Explainer] = {}
        self.hinters: dict[str, Hinter] = {}

    def rule(self, *ops: str, every: bool = False, foreign: bool = False) -> Callable[[Check], Check]:
        """With `every`, the rule runs to its end and all that it yields is shown.

        With `foreign`, it also runs on ops with foreign types, and may read such ops. It must not compare by identity.
        """

        def register(check: Check) -> Check:
            for op in ops:
                self.op_rules.setdefault(op, []).append(Rule(check, every, foreign))
            return check

        return register

    def covered_by_ods(self, *ops: str) -> None:
        """For ops whose C++ verifier only repeats what their ODS constraints have already checked."""
        for op in ops:
            self.op_rules.setdefault(op, [])

    def trait_rule(self, trait: str, late: bool = False, foreign: bool = False) -> Callable[[Check], Check]:
        """For the ops with a trait or interface: before their own rules or, if `late`, after them.

        A dialect's trait rules apply to its own ops; those of `dialects.shared`, to all.
        """

        def register(check: Check) -> Check:
            self.trait_rules.append((trait, late, Rule(check, foreign=foreign)))
            return check

        return register

    def discardable_rule(self, *attributes: str) -> Callable[[AttributeCheck], AttributeCheck]:
        """For any op that carries one of the dialect's discardable attributes, such as `gpu.container_module`.

        `dialect.*` stands for those that have no rule of their own.
        """
        return registrar(self.discardable_rules, attributes)

    def explains(self, *ops: str) -> Callable[[Explainer], Explainer]:
        """Adds to the hover on an op's name, or on an attribute or its name. The op may have failed any check."""
        return registrar(self.explainers, ops)

    def hints(self, *ops: str) -> Callable[[Hinter], Hinter]:
        """Names the items of an op's list attributes, for inlay hints: `[("values", ["x size", "y size"])]`."""
        return registrar(self.hinters, ops)


class RuleRegistry(Protocol):
    def rules(self, definition: OpDef) -> Sequence[Rule]: ...

    def discardable_rule(self, attribute: str) -> AttributeCheck | None: ...

    def hook_failed(self, subject: str, error: Exception) -> None: ...
