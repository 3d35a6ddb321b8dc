"""The facts that ODS declares about a dialect."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar, dataclass_transform

Expr = Any
"""An expression of the predicate language, as JSON. `mlirls.catalog.predicates` evaluates it."""

Arity = Literal["one", "optional", "variadic", "nested"]
"""`nested` is a variadic of variadics."""

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def _fact(cls: type[T]) -> type[T]:
    """Only mypy holds that it is frozen: a frozen dataclass is three times as slow to define and to build."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made up, slowly
    return dataclass(eq=False, repr=False)(cls)


@_fact
class Source:
    """Where a record stands. `file` is relative to an include folder for upstream's."""

    record: str = ""
    file: str = ""
    line: int = 0


@_fact
class EnumDef:
    name: str
    cases: dict[str, int]
    """Each case's keyword and number."""
    width: int = 32
    is_bits: bool = False
    separator: str = "|"
    cpp_type: str = ""
    summary: str = ""


@_fact
class TypeConstraint:
    summary: str
    """MLIR's words for it, as in `operand #0 must be ...`."""
    predicate: Expr
    buildable: str | None = None
    """The only type that meets it, as MLIR text, where a format may leave the type out."""
    definition: str | None = None
    """The `TypeDef` that it names, whose prefix a format may leave out."""
    builtin: str | None = None
    """The builtin class that a format's parser insists on, such as `VectorType`."""
    sole_class: str | None = None
    """In place of `buildable`, for a type that only C++ can spell: its class."""
    has_short_spelling: bool = False
    """Whether its C++ class may read a spelling of its own, with no `!dialect.` before it."""


@_fact
class AttrConstraint:
    summary: str
    predicate: Expr
    storage: str = "Attribute"
    """The class that holds it, unqualified: `IntegerAttr`, `DenseI64ArrayAttr`, `FlatSymbolRefAttr`..."""
    value_type: str | None = None
    """The type, as MLIR text, that a format leaves out after the value."""
    definition: str | None = None
    """The `AttrDef` that it names, whose prefix a format may leave out."""
    enum: EnumDef | None = None
    """Set for integer enums and for enum `AttrDef`s alike."""
    is_symbol_name: bool = False
    """A string that a format writes as `@name`."""


@_fact
class ValueDef:
    """A group of operands or results."""

    name: str
    constraint: TypeConstraint
    arity: Arity = "one"
    segments: str | None = None
    """The attribute that holds the sizes of a `nested` group."""


@_fact
class AttributeDef:
    """An inherent attribute or a property. A property is held as the attribute that the generic form gives it."""

    name: str
    constraint: AttrConstraint
    optional: bool = False
    """Also true when it has a default."""
    default: str | None = None
    """As MLIR text."""
    property_kind: str | None = None
    """For a property that is no attribute: `int`, `bool`, `unit`, `string`, `enum`, `array` or `other`."""
    property_keyword: str | None = None
    """For an enum property that a format writes as `keyword<case>`."""
    property_wrapper: str | None = None
    """`optional` or `array`, for a property whose attribute is a list of what `constraint` describes."""


@_fact
class RegionDef:
    name: str
    variadic: bool = False
    summary: str = ""
    predicate: Expr = True


@_fact
class SuccessorDef:
    name: str
    variadic: bool = False


@_fact
class OpConstraint:
    """A predicate over a whole op: `failed to verify that <summary>`."""

    summary: str
    predicate: Expr


@_fact
class Derivation:
    """The type of the group `target` follows from the type of the group or attribute `source`."""

    target: str
    source: str
    transform: Expr


@_fact
class OpDef:
    name: str
    operands: tuple[ValueDef, ...] = ()
    results: tuple[ValueDef, ...] = ()
    attributes: dict[str, AttributeDef] = field(default_factory=dict)
    """In ODS order. `operandSegmentSizes` and `resultSegmentSizes` follow from the traits, and are not here."""
    regions: tuple[RegionDef, ...] = ()
    successors: tuple[SuccessorDef, ...] = ()
    traits: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Traits and interfaces by their unqualified C++ names, with their arguments. Ops are given by their names:
    `{"HasParent": ("func.func",), "IsTerminator": (), "SymbolOpInterface": ()}`."""
    constraints: tuple[OpConstraint, ...] = ()
    derivations: tuple[Derivation, ...] = ()
    format: str | None = None
    other_formats: tuple[str, ...] = ()
    """Those that the op had at some commit since the last release."""
    has_custom_syntax: bool = False
    has_verifier: bool = False
    """Whether C++ verifies the op, its regions or its symbol uses."""
    default_dialect: str | None = None
    """The dialect whose prefix ops in its regions may leave out."""
    infers_result_types: bool = False
    """Whether each result must have exactly the type of the first single operand, and no merely compatible one."""
    summary: str = ""
    description: str = ""
    """Empty for upstream's ops, as is `summary`."""
    source: Source = Source()

    @cached_property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @cached_property
    def groups(self) -> dict[str, tuple[Literal["operand", "result"], int]]:
        """Where each named group of values stands."""
        return {
            **{group.name: ("result", at) for at, group in enumerate(self.results)},
            **{group.name: ("operand", at) for at, group in enumerate(self.operands)},
        }


@_fact
class ParamDef:
    name: str
    kind: str
    """`int`, `bool`, `float`, `string`, `enum`, `type`, `attribute`, `affine_map`, `self_type` or `other`."""
    cpp_type: str = ""
    is_array: bool = False
    optional: bool = False
    """Also true when it has a default."""
    default: str | None = None
    """As it would be written in the format."""
    enum: EnumDef | None = None
    storage: str | None = None
    """For a `type` or `attribute`: its unqualified class, if it is narrower than any."""
    definition: str | None = None
    """For a `type` or `attribute`: the definition it names, whose prefix a format may leave out."""
    summary: str = ""
    predicate: Expr = True
    has_custom_parser: bool = False


@_fact
class ParametricDef:
    """A dialect's type or attribute. `name` is `dialect.mnemonic`, or `dialect.ClassName` if it has no mnemonic."""

    name: str
    params: tuple[ParamDef, ...] = ()
    format: str | None = None
    has_custom_syntax: bool = False
    has_verifier: bool = False
    has_mnemonic: bool = True
    cpp_class: str = ""
    traits: frozenset[str] = frozenset()
    summary: str = ""
    description: str = ""
    source: Source = Source()


@_fact
class DialectInfo:
    name: str
    allows_unknown_ops: bool = False
    """Also true when ops may be added at run time."""
    allows_unknown_types: bool = False
    has_custom_type_parser: bool = False
    """C++ chooses among its types, so it may have some that ODS does not declare."""
    has_custom_attribute_parser: bool = False
    verifies_attributes: bool = False
    """Whether C++ verifies the discardable attributes whose names start with the dialect's."""
    discardable_attributes: dict[str, str] = field(default_factory=dict)
    """Full names, with the unqualified class that holds each."""
    is_authoritative: bool = False
    """The project supplied it, so an op that it lacks does not exist."""
    is_partial: bool = False
    """Some of the project's definitions could not be imported, so nothing is said of a name that it lacks."""
    summary: str = ""
    description: str = ""
    source: Source = Source()
