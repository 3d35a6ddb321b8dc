"""The catalogue: each dialect's data is read on first use, and each definition built on first use.

One release is stored whole. Each other version has a folder with its differences from the next towards that release.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, KeysView, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from mlirls.ir.definitions import (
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
from mlirls.ir.versions import BASE, KNOWN, name_of

FOLDS_TO_OTHER_TYPES = "FoldsToOtherTypes"
"""A trait of our own, for a type with a builder that returns another class: what is written may stand for any type."""
FORMAT_VERSION = 1
DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")
Json = dict[str, Any]
ABSENT = ".absent"
"""The ending of an empty file that says that a version lacks a dialect."""


class DialectData:
    """The definitions in one dialect's data."""

    def __init__(self, read: Callable[[], Json], below: DialectData | None = None) -> None:
        """What the data neither defines nor lists as `removed` comes from `below`."""
        self._read = read
        self._below = below
        self._holders: dict[str, dict[str, DialectData]] = {}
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

    def holders(self, section: str) -> dict[str, DialectData]:
        """Each name of a section, with the data that defines it."""
        if section not in self._holders:
            below = self._below.holders(section) if self._below else {}
            removed = self.data.get("removed", {}).get(section, ()) if below else ()
            kept = {name: holder for name, holder in below.items() if name not in removed}
            self._holders[section] = kept | dict.fromkeys(self.data[section], self)
        return self._holders[section]

    def op(self, name: str) -> OpDef | None:
        if (holder := self.holders("ops").get(name)) is not self:
            return holder.op(name) if holder else None
        if name not in self._ops:
            self._ops.setdefault(name, self._build_op(name, self.data["ops"][name]))
        return self._ops[name]

    def parametric(self, section: str, name: str) -> ParametricDef | None:
        if (holder := self.holders(section).get(name)) is not self:
            return holder.parametric(section, name) if holder else None
        if (section, name) not in self._parametrics:
            fields = _with_source(self.data[section][name])
            fields["params"] = tuple(ParamDef(**self._with_enum(param)) for param in fields.get("params", ()))
            fields["traits"] = frozenset(fields.get("traits", ()))
            self._parametrics.setdefault((section, name), ParametricDef(name, **fields))
        return self._parametrics[section, name]

    def enum(self, name: str) -> EnumDef | None:
        if (holder := self.holders("enums").get(name)) is not self:
            return holder.enum(name) if holder else None
        if name not in self._enums:
            self._enums.setdefault(name, EnumDef(**self.data["enums"][name]))
        return self._enums[name]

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
            other_formats=tuple(data.get("other_formats", ())),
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


def _read_json(path: str) -> Json:
    with open(path, "rb") as file:
        data: Json = json.load(file)
    return data


def folder_of(version: int) -> str:
    return DATA_FOLDER if version == BASE else os.path.join(DATA_FOLDER, name_of(version))


def version_below(version: int) -> int:
    """The one from which a version's differences are stored."""
    return version + 1 if version < BASE else version - 1


@cache
def shipped_data(version: int) -> dict[str, DialectData]:
    found = {} if version == BASE else dict(shipped_data(version_below(version)))
    for file in os.scandir(folder_of(version)):
        name, ending = os.path.splitext(file.name)
        if ending == ".json":
            found[name] = DialectData(partial(_read_json, file.path), found.get(name))
        elif ending == ABSENT:
            del found[name]
    return dict(sorted(found.items()))


def is_upstream_dialect(name: str) -> bool:
    return any(name in shipped_data(version) for version in KNOWN)


@lru_cache(1024)
def upstream_traits(section: str, name: str) -> frozenset[str] | None:
    """What any version declares of one of its types or attributes. None if no version has it."""
    layers = filter(None, (shipped_data(version).get(name.partition(".")[0]) for version in KNOWN))
    found = [definition.traits for layer in layers if (definition := layer.parametric(section, name))]
    return frozenset().union(*found) if found else None


@cache
def _beyond_tablegen(dialect: str) -> tuple[DialectData, ...]:
    """The ops that no `.td` file of MLIR defines, which a project's copy of those files therefore lacks."""
    whole = shipped_data(BASE).get(dialect)
    if whole is None:
        return ()
    removed = {section: set(whole.data[section]) for section in ("types", "attributes")}
    removed["ops"] = {name for name, op in whole.data["ops"].items() if op["source"][1]}
    empty: Json = {section: {} for section in ("enums", *removed)}
    return (DialectData({"info": whole.data["info"], "removed": removed, **empty}.copy, whole),)


class Catalog:
    """Names of ops, types and attributes are full, with no sigil: `arith.addi`, `llvm.ptr`."""

    def __init__(self, dialects: Mapping[str, tuple[DialectData, ...]]) -> None:
        """A dialect has layers, of which the first that has a name defines it."""
        self._dialects = dialects
        self._ops: dict[str, OpDef] = {}

    @staticmethod
    @cache
    def shipped(version: int) -> Catalog:
        return Catalog({name: (data,) for name, data in shipped_data(version).items()})

    @staticmethod
    def any_of(catalogs: Sequence[Catalog]) -> Catalog:
        """Of each name, the first definition."""
        layered: dict[str, dict[DialectData, None]] = {}
        for catalog in catalogs:
            for name, layers in catalog._dialects.items():
                layered.setdefault(name, {}).update(dict.fromkeys(layers))
        return Catalog({name: tuple(layers) for name, layers in sorted(layered.items())})

    def under(self, dialects: Mapping[str, DialectData]) -> Catalog:
        """This catalogue under a project's. An authoritative dialect replaces ours; another only adds to it."""
        if not dialects:
            return self
        layered = dict(self._dialects)
        for name, own in dialects.items():
            below = _beyond_tablegen(name) if own.info.is_authoritative else self._dialects.get(name, ())
            layered[name] = (own, *below)
        return Catalog(layered)

    def without(self, dialects: frozenset[str]) -> Catalog:
        if not dialects:
            return self
        return Catalog({name: layers for name, layers in self._dialects.items() if name not in dialects})

    @property
    def dialect_names(self) -> KeysView[str]:
        return self._dialects.keys()

    def dialect(self, name: str) -> DialectInfo | None:
        """A project's extension of a dialect does not speak for all of it."""
        layers = self._dialects.get(name, ())
        if not layers or layers[0].info.is_authoritative:
            return layers[0].info if layers else None
        shipped = [shipped_data(version).get(name) for version in KNOWN]
        return next((layer for layer in layers if layer in shipped), layers[0]).info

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
        tables = [layer.holders(section) for layer in self._dialects.get(dialect, ())]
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
