"""The syntax of entries, and of the four attributes that hold a list of them."""

from __future__ import annotations

from functools import partial

from mlirls.dialects.dlti import dialect
from mlirls.ir.attributes import Attribute, DialectAttr, ForeignAttr, StringAttr
from mlirls.ir.problems import Code
from mlirls.ir.types import Type
from mlirls.ir.versions import OLDEST
from mlirls.syntax.reader import Reader

Key = Type | StringAttr

_LAYOUTS = ("dlti.dl_spec", "dlti.map")
"""These may be empty, and may have types as keys."""
_DEVICE, _SYSTEM = "dlti.target_device_spec", "dlti.target_system_spec"


def is_attribute(value: Attribute, name: str) -> bool:
    return isinstance(value, DialectAttr) and value.name == name


def entries_of(spec: Attribute) -> dict[Key, Attribute]:
    entries = spec["entries"] if isinstance(spec, DialectAttr) else ()
    return {entry["key"]: entry["value"] for entry in entries if isinstance(entry, DialectAttr)}


def make_entry(key: Key, value: Attribute) -> DialectAttr:
    return DialectAttr("dlti.dl_entry", (("key", key), ("value", value)), text=f"#dlti.dl_entry<{key}, {value}>")


def _optional_key(r: Reader, may_be_type: bool) -> Key | None:
    if r.at('"'):
        return StringAttr(r.string())
    return r.optional_type() if may_be_type else None


@dialect.attribute_syntax("dlti.dl_entry")
def read_entry(r: Reader) -> Attribute:
    r.expect("<")
    key = _optional_key(r, True) or r.fail("expected a type or a quoted string")
    r.expect(",")
    value = r.attribute()
    r.expect(">")
    return make_entry(key, value)


def _entry_fault(r: Reader, name: str, entry: DialectAttr, is_repeated: bool) -> str | None:
    key, value = entry["key"], entry["value"]
    if name == _SYSTEM:
        if isinstance(key, Type):
            return "non-string key of DLTI system spec"
        if not is_attribute(value, _DEVICE) and not value.is_foreign:
            return f"value associated with key {key} is not a DLTI device spec"
        return f"repeated device ID in dlti.target_system_spec: {key}" if is_repeated else None
    if name == _DEVICE and isinstance(key, Type):
        return "type as DLTI key is not allowed"
    if key is StringAttr("") and r.since(20):
        return "empty string as DLTI key is not allowed"
    return f"repeated DLTI key: {key}" if is_repeated else None


def _read_list(name: str, r: Reader) -> Attribute:
    keys: set[Key] = set()

    def item() -> Attribute:
        start = r.position
        if name == _SYSTEM and r.until(19):
            device = StringAttr(r.string())
            r.expect(":")
            entry: Attribute = make_entry(device, r.attribute())
        elif not r.at("#") and r.since(20) and (key := _optional_key(r, name in _LAYOUTS)):
            r.expect("=")
            entry = make_entry(key, r.attribute())
        else:
            entry = r.attribute()
        if isinstance(entry, DialectAttr) and entry.name == "dlti.dl_entry":
            if fault := _entry_fault(r, name, entry, entry["key"] in keys):
                r.fail(fault, start, Code.INVALID_ATTRIBUTE)
            keys.add(entry["key"])
        elif not isinstance(entry, ForeignAttr):
            r.fail("invalid kind of attribute specified: expected a DLTI entry", start, Code.INVALID_ATTRIBUTE)
        return entry

    start = r.position
    entries = r.enclosed("<", item)
    if not entries and name not in _LAYOUTS:
        r.fail("no DLTI entries provided", start, Code.INVALID_ATTRIBUTE)
    return DialectAttr(name, (("entries", tuple(entries)),))


for _name in (*_LAYOUTS, _DEVICE, _SYSTEM):
    dialect.attribute_syntax(_name, since=20 if _name == "dlti.map" else OLDEST)(partial(_read_list, _name))
dialect.carries_over(_SYSTEM, until=19)
