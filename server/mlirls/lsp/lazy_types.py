"""Imports lsprotocol so that each of its 550 classes is built only when it is first used. A session needs about 50.

This is the adapter to lsprotocol, and tests/test_adapters.py holds it. Building them all is a third of a start.
"""

from __future__ import annotations

import sys
from importlib import import_module
from threading import RLock
from typing import Any

import attrs

_building = RLock()


def import_lsprotocol() -> None:
    """Before anything else imports it."""
    if "lsprotocol.types" in sys.modules:
        return
    define, attrs.define = attrs.define, _define_later  # type: ignore[assignment]
    try:
        import_module("lsprotocol.types")
    finally:
        attrs.define = define
    # Or a converter would resolve the annotations of every class, and so build it.
    vars(import_module("lsprotocol._hooks"))["_resolved_forward_references"] = True


class _Fields:
    """Where attrs and cattrs look first."""

    def __get__(self, _instance: object, kind: Any) -> object:
        return _built(kind).__attrs_attrs__


def _define_later(kind: Any) -> Any:
    def build_and_initialize(self: object, *arguments: object, **named: object) -> None:
        _built(kind).__init__(self, *arguments, **named)

    kind.__init__, kind.__attrs_attrs__ = build_and_initialize, _Fields()
    return kind


def _built(kind: Any) -> Any:
    with _building:
        if isinstance(vars(kind)["__attrs_attrs__"], _Fields):
            attrs.define(kind, init=True, repr=False, slots=False)  # with slots it would be another class
            attrs.resolve_types(kind, sys.modules["lsprotocol.types"].ALL_TYPES_MAP, {})
    return kind
