"""Writes instances of the catalogue's types, attributes and ops that meet what ODS declares of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from mlirls.catalog import predicates
from mlirls.ir.affine import AffineMap
from mlirls.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DictionaryAttr, TypeAttr
from mlirls.ir.base import comma
from mlirls.ir.definitions import AttrConstraint, AttributeDef, OpDef, ParamDef, ParametricDef, TypeConstraint, ValueDef
from mlirls.ir.types import I32, FunctionType, Type
from mlirls.syntax.formats.storage import is_stored_as
from mlirls.syntax.reader import enum_value
from mlirls.syntax.values import Values

_SCALARS = ("i32", "i1", "i8", "i16", "i64", "index", "f32", "f16", "bf16", "f64")
_SHAPES: tuple[str, ...] = (
    "vector<2x{}>",
    "vector<4x{}>",
    "vector<8x{}>",
    "vector<16x{}>",
    "vector<32x{}>",
    "vector<[4]x{}>",
)
_SHAPES += (
    "vector<[8]x{}>",
    "vector<[16]x{}>",
    "vector<[4]x[4]x{}>",
    "vector<4x4x{}>",
    "memref<4x{}>",
    "memref<4x4x{}>",
)
_SHAPES += ("memref<*x{}>", "tensor<{}>", *(f"tensor<{'1x' * rank}{{}}>" for rank in range(1, 6)))
_TYPES = (
    *_SCALARS,
    *(shape.format(scalar) for shape in _SHAPES for scalar in _SCALARS),
    *("ui32", "si32", "i128", "f8E4M3FN", "f8E5M2", "complex<f32>", "(i32) -> i32", "tuple<i32>", "vector<4xf8E5M2>"),
    *("vector<4x!llvm.ptr>", "tensor<1x1x32xf8E5M2>", "tensor<1x1x1xf8E8M0FNU>", "vector<4xf8E8M0FNU>"),
    *(f"!llvm.ptr<{space}>" for space in range(9)),
)
_ATTRIBUTES = (
    *(f"{number} : {type}" for number in (1, 4) for type in ("i64", "i32", "i16", "i8", "index", "ui32", "si32")),
    *(
        f"array<{type}: {items}>"
        for type in ("i64", "i32", "i16", "i8")
        for items in ("1", "0, 1", "1, 1, 1", "1, 1, 1, 1")
    ),
    *("array<i64: 1, 1, 1, 1, 1, 1>", "array<i1: true>", "array<f32: 1.0>", "1.0 : f32", "1.0 : f64", "true", "unit"),
    *(
        '"a"',
        "@a",
        "@a::@b",
        "{a}",
        "[{}]",
        "affine_map<(d0) -> (d0)>",
        "affine_set<(d0) : (d0 >= 0)>",
        "distinct[0]<>",
    ),
    *(f"dense<1> : {type}" for type in ("tensor<2xi32>", "tensor<2xi64>", "vector<2xi32>", "tensor<2xindex>")),
)


class NoInstance(Exception):
    """No known value meets a constraint."""


class Writer:
    def __init__(self, values: Values, random: Random) -> None:
        self.values = values
        self.random = random
        self.types: list[Type] = []
        self.attributes: list[Attribute] = []
        self._known: set[Type | Attribute] = set()
        self._fitting: dict[object, list[Any]] = {}
        self.learn([*map(values.parse_type, _TYPES), *map(values.parse_attribute, _ATTRIBUTES)])

    def learn(self, found: Iterable[Type | Attribute]) -> None:
        """Take valid values as material."""
        self._fitting.clear()
        for value in found:
            if value not in self._known and not value.is_foreign:
                self._known.add(value)
                attribute = TypeAttr(value) if isinstance(value, Type) else value
                self.attributes += (attribute, ArrayAttr((attribute,)))
                self.types += [value] if isinstance(value, Type) else []

    def _pick(self, constraint: TypeConstraint | AttrConstraint | ParamDef, pool: Sequence[Any]) -> Any:
        if constraint not in self._fitting:
            storage = constraint.builtin if isinstance(constraint, TypeConstraint) else constraint.storage
            kind = [value for value in pool if is_stored_as(value, storage, constraint.definition)]
            sure = [value for value in kind if predicates.accepts(constraint, value)]
            self._fitting[constraint] = sure or [each for each in kind if predicates.accepts(constraint, each) is None]
        if not (fitting := self._fitting[constraint]):
            raise NoInstance
        return fitting[int(self.random.random() ** 3 * len(fitting))]

    def parametric(self, definition: ParametricDef, is_type: bool, fullness: float) -> Type | Attribute:
        """`fullness` is the chance that an optional part is there."""
        given = {
            param.name: tuple(self._parameter(param) for _ in range(2)) if param.is_array else self._parameter(param)
            for param in definition.params
            if not param.optional or self.random.random() < fullness
        }
        return (self.values.make_type if is_type else self.values.make_attribute)(definition.name, **given)

    def _parameter(self, param: ParamDef) -> object:
        if param.enum:
            return enum_value(param.enum, self.random.choice(list(param.enum.cases.values())))
        if param.kind in ("type", "self_type", "attribute"):
            return self._pick(param, self.attributes if param.kind == "attribute" else self.types)
        plain = {"int": 2, "bool": True, "float": 1.5, "string": "a", "affine_map": AffineMap.identity(1)}
        if param.kind not in plain:
            raise NoInstance
        return plain[param.kind]

    def _attribute(self, attribute: AttributeDef) -> Attribute:
        constraint = attribute.constraint
        if constraint.enum:
            value = self.values.enum_attribute(constraint, self.random.choice(list(constraint.enum.cases)))
        else:
            value = self._pick(constraint, self.attributes)
        return ArrayAttr((value,)) if attribute.property_wrapper else value

    def _group(self, group: ValueDef, fullness: float) -> list[Type]:
        is_there = group.arity == "one" or self.random.random() < fullness
        count = self.random.randint(1, 2) if group.arity in ("variadic", "nested") else 1
        if buildable := group.constraint.buildable:
            return [self.values.parse_type(buildable)] * count * is_there
        return [self._pick(group.constraint, self.types) for _ in range(count * is_there)]

    def op(self, definition: OpDef, fullness: float) -> str:
        """A whole chunk, in which an unregistered op supplies the operands and the successors."""
        attributes = {}
        for name, attribute in definition.attributes.items():
            if not attribute.optional or self.random.random() < fullness:
                try:
                    attributes[name] = self._attribute(attribute)
                except NoInstance:
                    if not attribute.optional:
                        raise
        types = {group.name: self._group(group, fullness) for group in (*definition.operands, *definition.results)}
        _relate(definition, types, attributes)
        for groups, kind in ((definition.operands, "operand"), (definition.results, "result")):
            sizes = [len(types[group.name]) for group in groups]
            if f"AttrSized{kind.title()}Segments" in definition.traits:
                attributes[f"{kind}SegmentSizes"] = DenseArrayAttr(I32, tuple(sizes))
            for group, size in zip(groups, sizes, strict=True):
                if group.segments:
                    attributes[group.segments] = DenseArrayAttr(I32, (1,) * size)
        operands, results = (
            tuple(type for group in groups for type in types[group.name])
            for groups in (definition.operands, definition.results)
        )
        names = [f"%v{at}" for at in range(len(operands))]
        terminator = definition.traits.get("SingleBlockImplicitTerminator", ("sample.end",))[0]
        body = f'{{\n    "sample.op"() : () -> ()\n    "{terminator}"() : () -> ()\n  }}'
        line = f'"{definition.name}"({comma(names)})'
        line += f"[{comma('^next' for _ in definition.successors)}]" * bool(definition.successors)
        line += f" <{DictionaryAttr.of(attributes)}>" * bool(attributes)
        line += f" ({comma(body for _ in definition.regions)})" * bool(definition.regions)
        line += f" : {FunctionType(operands, results)}"
        arguments = comma(f"{name}: {type}" for name, type in zip(names, operands, strict=True))
        return (
            f'"sample.scope"() ({{\n^entry({arguments}):\n  {line}\n^next:\n  "sample.end"() : () -> ()\n}}) : () -> ()'
        )


def _relate(definition: OpDef, types: dict[str, list[Type]], attributes: dict[str, Attribute]) -> None:
    """Make equal or derived what the op's traits say is."""
    traits = definition.traits
    same = definition.operands if "SameTypeOperands" in traits else ()
    same = (*definition.operands, *definition.results) if "SameOperandsAndResultType" in traits else same
    first = next((types[group.name][0] for group in same if types[group.name]), None)
    types.update({group.name: [first] * len(types[group.name]) for group in same if first})
    settled: set[str] = set()
    for derivation in definition.derivations:
        given = types.get(derivation.source)
        source = given[0] if given else attributes.get(derivation.source)
        if source and derivation.target in types.keys() - settled:
            if isinstance(derived := predicates.derive(derivation.transform, source), Type):
                types[derivation.target] = [derived] * len(types[derivation.target])
            settled.update((derivation.source, derivation.target))
