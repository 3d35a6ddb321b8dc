"""Checks a dialect's data that came from outside, so that nothing later trips over it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, partial
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from mlirls.catalog.store import DialectData

_MALFORMED = (TypeError, LookupError, AttributeError, ValueError, RecursionError)
_fields_of = cache(get_type_hints)


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (UnionType, Union):
        return any(_fits(value, option) for option in arguments)
    if origin is Literal:
        return value in arguments
    if origin is dict:
        return isinstance(value, dict) and all(_fits(item, arguments[1]) for item in value.values())
    if origin:
        return isinstance(value, origin) and all(_fits(item, arguments[0]) for item in value)
    if isinstance(hint, type) and is_dataclass(hint):
        return isinstance(value, hint) and all(
            _fits(getattr(value, name), held) for name, held in _fields_of(hint).items()
        )
    return hint is Any or isinstance(value, hint)


def _is_sound(build: Callable[[], object]) -> bool:
    try:
        definition = build()
        return _fits(definition, type(definition))
    except _MALFORMED:
        return False


def fault_in(dialect: str, data: Any) -> str | None:
    """The name of a definition that does not follow the model."""
    sections = ("info", "enums", "ops", "types", "attributes")
    if not isinstance(data, dict) or not all(isinstance(data.get(section), dict) for section in sections):
        return dialect
    layer = DialectData(data.copy)
    builders: dict[str, Callable[[str], object]] = {
        "enums": layer.enum,
        "ops": layer.op,
        **{section: partial(layer.parametric, section) for section in ("types", "attributes")},
    }
    definitions = [(name, partial(build, name)) for section, build in builders.items() for name in data[section]]
    if not _is_sound(lambda: layer.info):
        return dialect
    return next((name for name, build in definitions if not _is_sound(build)), None)
