"""What is wrong with a text, before it is placed in a document."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from mlirls.ir.tree import Node


class Severity(IntEnum):
    ERROR = 1
    WARNING = 2
    INFORMATION = 3
    HINT = 4


class Code(StrEnum):
    """Public and stable. docs/diagnostics.md explains each."""

    SYNTAX = "syntax"
    UNBALANCED_BRACE = "unbalanced-brace"
    INVALID_TYPE = "invalid-type"
    INVALID_ATTRIBUTE = "invalid-attribute"
    UNKNOWN_OP = "unknown-op"
    UNKNOWN_DIALECT = "unknown-dialect"
    UNKNOWN_PROPERTY = "unknown-property"
    UNDEFINED_VALUE = "undefined-value"
    UNDEFINED_BLOCK = "undefined-block"
    UNDEFINED_ALIAS = "undefined-alias"
    UNDEFINED_SYMBOL = "undefined-symbol"
    REDEFINITION = "redefinition"
    TYPE_MISMATCH = "type-mismatch"
    DOMINANCE = "dominance"
    ISOLATION = "isolation"
    STRUCTURE = "structure"
    CONSTRAINT = "constraint"
    MISSING_ATTRIBUTE = "missing-attribute"
    SEGMENT_SIZES = "segment-sizes"
    VERIFIER = "verifier"
    VERSION = "version"
    LIMIT = "limit"
    EXPECTATION = "expectation"
    INVALID_CHECK = "invalid-check"
    UNDEFINED_CHECK_VARIABLE = "undefined-check-variable"
    CHECK_PREFIX = "check-prefix"
    IGNORED_CHECK = "ignored-check"
    UNKNOWN_OP_IN_CHECK = "unknown-op-in-check"
    DIALECT_IMPORT = "dialect-import"
    OPT = "opt"
    OPT_FAILURE = "opt-failure"
    TEST_FAILURE = "test-failure"


class OwnCode(str):
    """A code of one dialect's own. Its errors hold in every version of MLIR, whatever a `*-opt` accepts."""

    needs_nesting = True
    """Whether its verdicts depend on which op is in which."""


AnyCode = Code | OwnCode


def folder_of_rule(check: Callable[..., object]) -> str:
    return getattr(check, "func", check).__module__.removeprefix("mlirls.dialects.").partition(".")[0]


def rule_id(check: Callable[..., object]) -> str:
    """Public and stable: the folder of a rule's function and its name, as in `scf-step-is-positive`."""
    return "-".join(filter(None, f"{folder_of_rule(check)}_{getattr(check, 'func', check).__name__}".split("_")))


class Span(NamedTuple):
    """Offsets in code points; the end is exclusive."""

    start: int
    end: int

    def shifted(self, by: int) -> Span:
        return Span(self.start + by, self.end + by)


class Part(NamedTuple):
    """A part of an op, found in its text only when a problem is shown. One that is not written falls to the name.

    Operands, results, their types, regions and successors are keyed by position; an `argument`, an
    `attribute` (its value) and an `attribute_name` by name.
    `properties` is the empty place where a new entry can go.
    """

    kind: Literal[
        "name",
        "operand",
        "operand_type",
        "result",
        "result_type",
        "argument",
        "attribute",
        "attribute_name",
        "properties",
        "region",
        "successor",
    ]
    key: int | str = 0


NAME = Part("name")
Place = Part | Span
"""A `Span` is relative to the start of the op."""


class Edit(NamedTuple):
    at: Place
    text: str
    word: str = ""
    """If given, only this is replaced, and it must stand in the part just once."""


class Fix(NamedTuple):
    """It is offered only if the place of each edit is written in the op. An edit at `properties` is `name = value`."""

    title: str
    edits: tuple[Edit, ...]

    @staticmethod
    def replace(at: Place, text: str, title: str = "") -> Fix:
        return Fix(title or f"Change to '{text}'", (Edit(at, text),))

    @staticmethod
    def reword(at: Part, old: str, new: str) -> Fix:
        """Changes a word of a part, such as an enum's case, however the rest of that part is spelt."""
        return Fix(f"Change '{old}' to '{new}'", (Edit(at, new, old),))


class Remedy(Enum):
    """A fix that only the text around the op can give, so it is worked out when it is asked for."""

    ADD_A_TERMINATOR = auto()
    CHANGE_THE_DECLARED_RESULTS = auto()


class Note(NamedTuple):
    message: str
    node: Node
    at: Place = NAME


@dataclass(frozen=True, slots=True)
class Problem:
    code: AnyCode
    message: str
    at: Place = NAME
    severity: Severity = Severity.ERROR
    fixes: tuple[Fix, ...] = ()
    notes: tuple[Note, ...] = ()
    node: Node | None = None
    """The op to show it on, if not the one that was checked."""
    cause: object = None
    """Problems with equal causes are one mistake, and are shown once."""
    blames: Node | None = None
    """It is not shown while this op has an error of its own."""
    rule: str = ""
    """The id of the dialect's rule that found it, if one did."""
    meant: str | None = None
    """The name to suggest, which `message` leaves out."""
    remedy: Remedy | None = None
    is_beyond_mlir: bool = False
    """A specification forbids it, so it holds even if the user's `*-opt` accepts the text."""
    is_after_a_token: bool = False
    """MLIR blames the end of the token before the op."""


class Undecided(Exception):
    """A check needs something that we could not read. It ends without a verdict, and is counted."""
