"""One version of a dialect's data, as its differences from another."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from mlirls.catalog.store import DialectData, Json

SECTIONS = ("ops", "types", "attributes")
_CONSTRAINED = ("operands", "results", "attributes")


def _with_constraints(definition: Json, convert: Callable[[Any], Any]) -> Json:
    """A definition with what stands for each of its constraints converted."""
    return {
        key: [{**part, "constraint": convert(part["constraint"])} for part in value] if key in _CONSTRAINED else value
        for key, value in definition.items()
    }


def _position_in(table: list[Json]) -> Callable[[Json], int]:
    positions: dict[str, int] = {}

    def position(constraint: Json) -> int:
        if positions.setdefault(json.dumps(constraint), len(table)) == len(table):
            table.append(constraint)
        return positions[json.dumps(constraint)]

    return position


def whole(layer: DialectData) -> Json:
    """The data of a dialect that is itself stored as differences."""
    data: Json = {"info": layer.data["info"], "constraints": []}
    position = _position_in(data["constraints"])
    for section in ("enums", *SECTIONS):
        data[section] = {
            name: _with_constraints(
                _with_constraints(holder.data[section][name], holder.data["constraints"].__getitem__), position
            )
            for name, holder in layer.holders(section).items()
        }
    return data


def _meaning(data: Json, definition: Json) -> Json:
    """All that a definition says, but for where it stands."""

    def with_enum(part: Json) -> Json:
        return {**part, "enum": data["enums"][part["enum"]]} if "enum" in part else part

    inlined = _with_constraints(definition, lambda position: with_enum(data["constraints"][position]))
    return {**inlined, "params": list(map(with_enum, definition.get("params", ()))), "source": None}


def between(old: Json, new: Json) -> Json | None:
    """What `new` has that `old` has not, and the names that it lacks. None if they are the same."""
    constraints: list[Json] = []
    position = _position_in(constraints)
    changed: Json = {"enums": {name: enum for name, enum in new["enums"].items() if old["enums"].get(name) != enum}}
    changed["constraints"] = constraints
    for section in SECTIONS:
        changed[section] = {
            name: _with_constraints(definition, lambda at: position(new["constraints"][at]))
            for name, definition in new[section].items()
            if name not in old[section] or _meaning(old, old[section][name]) != _meaning(new, definition)
        }
    removed = {section: sorted(old[section].keys() - new[section].keys()) for section in ("enums", *SECTIONS)}
    if any(removed.values()):
        changed["removed"] = {section: names for section, names in removed.items() if names}
    if not any(changed.values()) and _meaning(old, old["info"]) == _meaning(new, new["info"]):
        return None
    return {"version": new["version"], "info": new["info"], **changed}
