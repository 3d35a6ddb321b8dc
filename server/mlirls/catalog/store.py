"""The catalogue: each dialect's data is read on first use, and each definition built on first use."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, KeysView, Mapping
from functools import cache, cached_property, partial
from typing import Any

from mlirls.catalog.model import (
    AttrConstraint,
    AttributeDef,
    Derivation,
    DialectInfo,
    EnumDef,
    OpConstraint,
    OpDef,
    ParamDef,
    ParametricDef,
    RegionDef,
    Source,
    SuccessorDef,
    TypeConstraint,
    ValueDef,
)

FORMAT_VERSION = 1
DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")
Json = dict[str, Any]


class DialectData:
    """The definitions in one dialect's data."""

    def __init__(self, read: Callable[[], Json]) -> None:
        self._read = read
        self._ops: dict[str, OpDef] = {}
        self._parametrics: dict[tuple[str, str], ParametricDef] = {}
        self._enums: dict[str, EnumDef] = {}
        self._type_constraints: dict[int, TypeConstraint] = {}
        self._attribute_constraints: dict[int, AttrConstraint] = {}

    @cached_property
    def data(self) -> Json:
        return self._read()

    @cached_property
    def info(self) -> DialectInfo:
        return DialectInfo(**_with_source(self.data["info"]))

    def op(self, name: str) -> OpDef | None:
        if name not in self._ops and name in self.data["ops"]:
            self._ops.setdefault(name, self._build_op(name, self.data["ops"][name]))
        return self._ops.get(name)

    def parametric(self, section: str, name: str) -> ParametricDef | None:
        if (section, name) not in self._parametrics and name in self.data[section]:
            fields = _with_source(self.data[section][name])
            fields["params"] = tuple(ParamDef(**self._with_enum(param)) for param in fields.get("params", ()))
            fields["traits"] = frozenset(fields.get("traits", ()))
            self._parametrics.setdefault((section, name), ParametricDef(name, **fields))
        return self._parametrics.get((section, name))

    def enum(self, name: str) -> EnumDef | None:
        if name not in self._enums and name in self.data["enums"]:
            self._enums.setdefault(name, EnumDef(**self.data["enums"][name]))
        return self._enums.get(name)

    def _build_op(self, name: str, data: Json) -> OpDef:
        fields = _with_source(data)
        fields.pop("cpp_class", None)
        fields.update(
            operands=tuple(map(self._value, data.get("operands", ()))),
            results=tuple(map(self._value, data.get("results", ()))),
            attributes={attribute["name"]: self._attribute(attribute) for attribute in data.get("attributes", ())},
            regions=tuple(RegionDef(**region) for region in data.get("regions", ())),
            successors=tuple(SuccessorDef(**successor) for successor in data.get("successors", ())),
            traits={trait: tuple(arguments) for trait, arguments in data.get("traits", {}).items()},
            constraints=tuple(OpConstraint(*constraint) for constraint in data.get("constraints", ())),
            derivations=tuple(Derivation(*derivation) for derivation in data.get("derivations", ())),
        )
        return OpDef(name, **fields)

    def _value(self, data: Json) -> ValueDef:
        position = data["constraint"]
        if position not in self._type_constraints:
            self._type_constraints[position] = TypeConstraint(**self.data["constraints"][position])
        return ValueDef(**{**data, "constraint": self._type_constraints[position]})

    def _attribute(self, data: Json) -> AttributeDef:
        position = data["constraint"]
        if position not in self._attribute_constraints:
            fields = self._with_enum(self.data["constraints"][position])
            self._attribute_constraints[position] = AttrConstraint(**fields)
        return AttributeDef(**{**data, "constraint": self._attribute_constraints[position]})

    def _with_enum(self, data: Json) -> Json:
        return {**data, "enum": self.enum(data["enum"])} if "enum" in data else data


def _with_source(data: Json) -> Json:
    return {**data, "source": Source(*data.get("source", ()))}


def _read_shipped(name: str) -> Json:
    with open(os.path.join(DATA_FOLDER, f"{name}.json"), "rb") as file:
        data: Json = json.load(file)
    return data


def _beyond_tablegen(layer: DialectData) -> Json:
    """The ops that no `.td` file of MLIR defines, which a project's copy of those files therefore lacks."""
    ops = {name: op for name, op in layer.data["ops"].items() if not op["source"][1]}
    return {**layer.data, "ops": ops, "types": {}, "attributes": {}}


class Catalog:
    """Names of ops, types and attributes are full, with no sigil: `arith.addi`, `llvm.ptr`."""

    def __init__(self, dialects: Mapping[str, tuple[DialectData, ...]]) -> None:
        """A dialect has layers, of which the first that has a name defines it."""
        self._dialects = dialects
        self._ops: dict[str, OpDef] = {}

    @staticmethod
    @cache
    def upstream() -> Catalog:
        names = sorted(file.removesuffix(".json") for file in os.listdir(DATA_FOLDER) if file.endswith(".json"))
        return Catalog({name: (DialectData(partial(_read_shipped, name)),) for name in names})

    def with_dialects(self, dialects: Mapping[str, Json]) -> Catalog:
        """This catalogue under a project's. An authoritative dialect replaces ours; another only adds to it."""
        layered = dict(self._dialects)
        for name, data in dialects.items():
            below = self._dialects.get(name, ())
            if data["info"].get("is_authoritative"):
                below = tuple(DialectData(partial(_beyond_tablegen, layer)) for layer in below)
            layered[name] = (DialectData(data.copy), *below)
        return Catalog(layered)

    def without(self, dialects: frozenset[str]) -> Catalog:
        if not dialects:
            return self
        return Catalog({name: layers for name, layers in self._dialects.items() if name not in dialects})

    @property
    def dialect_names(self) -> KeysView[str]:
        return self._dialects.keys()

    def dialect(self, name: str) -> DialectInfo | None:
        infos = [layer.info for layer in self._dialects.get(name, ())]
        return next((info for info in infos if info.is_authoritative), infos[-1] if infos else None)

    def op(self, name: str) -> OpDef | None:
        if found := self._ops.get(name):
            return found
        for layer in self._layers(name):
            if found := layer.op(name):
                self._ops[name] = found
                return found
        return None

    def type(self, name: str) -> ParametricDef | None:
        return self._parametric("types", name)

    def attribute(self, name: str) -> ParametricDef | None:
        return self._parametric("attributes", name)

    def enum(self, dialect: str, name: str) -> EnumDef | None:
        """`name` is the enum's unqualified C++ class, such as `ExecutionMode`."""
        return next(filter(None, (layer.enum(name) for layer in self._dialects.get(dialect, ()))), None)

    def op_names(self, dialect: str) -> KeysView[str]:
        return self._names(dialect, "ops")

    def type_names(self, dialect: str) -> KeysView[str]:
        return self._names(dialect, "types")

    def attribute_names(self, dialect: str) -> KeysView[str]:
        return self._names(dialect, "attributes")

    def data(self, dialect: str) -> Json:
        """The top layer of a dialect, as its file has it."""
        return self._dialects[dialect][0].data

    def _layers(self, name: str) -> tuple[DialectData, ...]:
        return self._dialects.get(name.partition(".")[0], ())

    def _parametric(self, section: str, name: str) -> ParametricDef | None:
        return next(filter(None, (layer.parametric(section, name) for layer in self._layers(name))), None)

    def _names(self, dialect: str, section: str) -> KeysView[str]:
        tables: list[Json] = [layer.data[section] for layer in self._dialects.get(dialect, ())]
        return (tables[0] if len(tables) == 1 else {name: None for table in tables for name in table}).keys()


def serialized(data: Json) -> str:
    """A dialect's data as JSON with a line for each definition, so that a change shows well in a diff."""
    compact = partial(json.dumps, separators=(",", ":"))

    def section(name: str, value: object) -> str:
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"
        if isinstance(value, dict) and name != "info":
            return "{\n" + ",\n".join(f"{compact(key)}:{compact(item)}" for key, item in value.items()) + "\n}"
        return compact(value)

    return "{\n" + ",\n".join(f'"{name}":{section(name, value)}' for name, value in data.items()) + "\n}\n"
