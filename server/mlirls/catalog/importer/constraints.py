"""A dialect's tables of enums and constraints, which its ops, types and attributes share."""

from __future__ import annotations

import json
import re

from mlirls.catalog.importer import cpp
from mlirls.catalog.importer.classes import Class, Classes, cpp_class, normal
from mlirls.catalog.importer.records import Json, Record, condition_of, unqualified, without_empty
from mlirls.catalog.importer.spelling import Speller
from mlirls.catalog.importer.translation import OpScope, enum_width, has_case_number, translate
from mlirls.catalog.predicates.kinds import KIND_OF_CLASS
from mlirls.ir.definitions import Expr

_INTEGER = re.compile(r"u?int(\d+|ptr)_t|unsigned(int|long)?|int|long|char|size_t|APInt|Level")
_SEQUENCE = re.compile(r"(?:llvm::|std::)?(?:ArrayRef|SmallVector|vector)<(.*?)(?:,\d+)?>")
_OPTIONAL = re.compile(r"(?:std::optional|(?:llvm::)?Optional)<(.*)>")
_SOLE_CLASS = re.compile(r"([\w:]+)::get\(\$_builder\.getContext\(\)\)|\$_builder\.getType<([\w:]+)>\(\)")
_PLAIN_KINDS = {
    "bool": "bool",
    **dict.fromkeys(("float", "double", "APFloat"), "float"),
    **dict.fromkeys(("StringRef", "string"), "string"),
    "AffineMap": "affine_map",
    **dict.fromkeys(("Attribute", "Location", "FusedLoc"), "attribute"),
}
_PROPERTY_KINDS = {"unit": ["unit", "bool"], "bool": ["bool"], "string": ["string"], "int": ["integer_value"]}


class Tables:
    def __init__(self, classes: Classes, namespace: str, is_own: bool = False, parses_types: bool = False) -> None:
        """`parses_types` is for a dialect with a type parser in C++. Upstream's such parsers, we have written again."""
        self.is_own = is_own
        self._parses_types = is_own and parses_types
        self.classes = classes
        self.namespace = namespace
        self.speller = Speller(classes, namespace)
        self.enums: dict[str, Json] = {}
        self.constraints: list[Json] = []
        self._positions: dict[str, int] = {}
        self._translated: dict[tuple[str, OpScope | None], Expr] = {}

    def expression(self, text: str, op: OpScope | None = None) -> Expr:
        if (text, op) not in self._translated:
            self._translated[text, op] = translate(text, self.classes, self.namespace, op)
        return self._translated[text, op]

    def predicate(self, record: Record, op: OpScope | None = None) -> Expr:
        return self.expression(condition_of(record.record("predicate")), op)

    def enum(self, record: Record) -> str:
        """The key of an enum: its class, qualified only if another enum has the plain name."""
        key = record.text("className")
        if key in self.enums and self.enums[key]["cpp_type"] != f"::{_qualified(record)}":
            key = cpp_class(record)
        self.enums[key] = {
            "name": record.text("className"),
            "cases": {case.text("str"): case.number("value") for case in record.records("enumerants")},
            "width": enum_width(record),
            "cpp_type": f"::{_qualified(record)}",
            **without_empty(
                is_bits=record.is_a("BitEnumBase", "BitEnumAttr"),
                separator=record.text("separator").strip(),
                summary=record.text("summary"),
            ),
        }
        return key

    def type_constraint(self, record: Record) -> int:
        base = record.wrapped("baseType")[-1] if record.is_a("Variadic", "Optional") else record
        cpp_type = base.text("cppType") or base.text("cppClassName")
        found = self._class(cpp_class(base) if base.is_a("TypeDef") else cpp_type)
        is_builtin = "::" not in normal(cpp_type) and cpp_type.startswith("::mlir::") and normal(cpp_type) != "Type"
        built = _SOLE_CLASS.fullmatch("".join(base.text("builderCall").split())) if self.is_own else None
        sole_class = unqualified(made) if built and self._is_unspelt(made := built[1] or built[2]) else None
        return self._share(
            summary=record.text("summary"),
            predicate=self.predicate(record),
            buildable=None if sole_class else self.speller.built_type(base),
            definition=found.name if found and found.kind == "type" and found.record else None,
            builtin=normal(cpp_type) if is_builtin else None,
            sole_class=sole_class,
            has_short_spelling=self._has_short_spelling(cpp_type),
        )

    def _has_short_spelling(self, cpp_type: str) -> bool:
        """A type with no syntax of its own after its mnemonic inherits the parser of its base class."""
        record = found.record if (found := self._class(cpp_type)) and found.kind == "type" else None
        is_bare = record and not (record.text("assemblyFormat") or record.flag("hasCustomAssemblyFormat"))
        inherits = record and is_bare and normal(record.text("cppBaseClassName")) != "Type"
        return self._parses_types and (bool(inherits) or self._is_unspelt(cpp_type))

    def _is_unspelt(self, cpp_type: str) -> bool:
        """Whether it is a class of types that is not builtin, and that ODS gives no mnemonic."""
        if found := self._class(cpp_type):
            return found.kind == "type" and found.record is not None and not found.record.text("mnemonic")
        name = unqualified(cpp_type)
        is_mlirs = cpp_type.removeprefix("::") == f"mlir::{name}" or name in KIND_OF_CLASS
        return name.endswith("Type") and not is_mlirs

    def attribute_constraint(self, record: Record) -> int:
        base = record.wrapped("baseAttr")[-1]
        storage = record.text("storageType") or base.text("storageType")
        found = self._class(storage)
        definition = found if found and found.kind == "attribute" else None
        is_integer_enum = base.is_a("EnumAttrInfo")
        enum = base if is_integer_enum else definition and definition.record and definition.record.record("enum")
        return self._share(
            summary=record.text("summary"),
            predicate=self.predicate(record),
            storage="IntegerAttr" if is_integer_enum else unqualified(storage),
            value_type=self.speller.built_type(record.record("valueType")),
            definition=definition.name if definition and definition.record else None,
            enum=self.enum(enum) if enum else None,
            is_symbol_name=base.name == "SymbolNameAttr",
        )

    def attribute(self, name: str, record: Record) -> Json:
        if record.is_a("Property"):
            return self._property(name, record)
        has_default = bool(record.text("defaultValue"))
        return {
            "name": name,
            "constraint": self.attribute_constraint(record),
            **without_empty(
                optional=record.flag("isOptional") or has_default,
                default=self.speller.attribute_default(record) if has_default else None,
            ),
        }

    def _property(self, name: str, record: Record) -> Json:
        layers = record.wrapped("baseProperty")
        held = normal(layers[-1].text("storageType"))
        wrapper = None
        for kind, pattern in (("optional", _OPTIONAL), ("array", _SEQUENCE)):
            if inner := pattern.fullmatch(normal(record.text("storageType"))):
                wrapper, held = kind, inner[1]
        enum = layers[-1].record("enum")
        is_unit = any("Unit" in text for layer in layers for text in (layer.name, *layer.fields["!superclasses"]))
        kind = "enum" if enum else "unit" if is_unit else _plain_kind(held)
        kind = kind if kind in ("enum", "unit", "int", "bool", "string") else "other"
        digits = re.search(r"\d+", held)
        width = enum_width(enum) if enum else int(digits[0]) if digits else 32
        storage = {"unit": "UnitAttr", "bool": "BoolAttr", "string": "StringAttr", "other": "Attribute"}
        default = cpp.parse(record.text("defaultValue"))
        case = self.speller.enum_case(default, enum) if enum and not wrapper else None
        constraint = self._share(
            summary=record.text("summary"),
            predicate=self._held_as(layers[-1], kind, wrapper),
            storage=storage.get(kind, "IntegerAttr"),
            value_type=f"i{width}" if kind in ("int", "enum") else None,
            enum=self.enum(enum) if enum else None,
        )
        return {
            "name": name,
            "constraint": constraint,
            "property_kind": "array" if wrapper == "array" else kind,
            **without_empty(
                optional=bool(record.text("defaultValue")),
                default=f"{case[1]} : i{width}" if case else None,
                property_keyword=layers[-1].text("mnemonic"),
                property_wrapper=wrapper,
            ),
        }

    def _held_as(self, base: Record, kind: str, wrapper: str | None) -> Expr:
        """Which attributes MLIR converts to a property."""
        subject = ["item", 0] if wrapper else ["self"]
        if enum := base.record("enum"):
            is_held = ["all", ["is", subject, "integer_value"], has_case_number(subject, enum)]
        elif kind in _PROPERTY_KINDS and wrapper != "array":
            is_held = ["is", subject, *_PROPERTY_KINDS[kind]]
        else:
            return ["unknown"]
        if wrapper:
            at_most_one = ["<=", ["size", ["self"]], 1] if wrapper == "optional" else True
            return ["all", ["is", ["self"], "array"], at_most_one, ["every", 0, ["self"], is_held]]
        form = base.record("attrForm")
        return ["any", self.predicate(form), is_held] if form else is_held

    def parameter(self, name: str, declared: Record | str) -> Json:
        record = declared if isinstance(declared, Record) else None
        cpp_type = (record.text("cppType") or record.text("storageType") if record else str(declared)).strip()
        held = re.sub(r"\bconst\b|&", "", cpp_type)
        optional = _OPTIONAL.fullmatch(normal(held))
        held = optional[1] if optional else held
        sequence = _SEQUENCE.fullmatch(normal(held))
        held = sequence[1] if sequence else held
        kind, found = _plain_kind(held), self._class(held)
        if found and found.kind in ("type", "attribute", "enum"):
            kind = found.kind
        elif found and found.kind == "interface":
            kind = "type" if found.record and found.record.is_a("TypeInterface") else "attribute"
        if record and record.is_a("AttributeSelfTypeParameter"):
            kind = "self_type"
        enum = found.record if found and kind == "enum" else None
        default = record.text("defaultValue") if record else ""
        is_narrow = kind in ("type", "attribute", "self_type") and unqualified(held) not in ("Type", "Attribute")
        has_plain_default = default and not sequence and not (optional and default.endswith("()"))
        imported = without_empty(
            name=name,
            kind=kind,
            cpp_type=cpp_type,
            is_array=bool(sequence),
            optional=bool(default),
            default=self.speller.parameter_default(default, kind, enum) if has_plain_default else None,
            enum=self.enum(enum) if enum else None,
            storage=unqualified(held) if is_narrow else None,
            definition=found.name if found and found.record and found.kind in ("type", "attribute") else None,
            has_custom_parser=bool(record and record.text("parser") and not record.is_a("EnumParameter"))
            or (kind == "type" and self._has_short_spelling(held)),
        )
        if record and record.record("predicate"):
            imported |= {"summary": record.text("summary"), "predicate": self.predicate(record)}
        return imported

    def _class(self, cpp_name: str) -> Class | None:
        is_builtin = _plain_kind(cpp_name) != "other" and "::" not in normal(cpp_name)
        return self.classes.find(cpp_name, self.namespace, guess=not is_builtin) if cpp_name else None

    def _share(self, summary: str, predicate: Expr, **fields: object) -> int:
        constraint = {"summary": summary, "predicate": predicate, **without_empty(**fields)}
        position = self._positions.setdefault(json.dumps(constraint), len(self.constraints))
        if position == len(self.constraints):
            self.constraints.append(constraint)
        return position


def _qualified(enum: Record) -> str:
    return f"{enum.text('cppNamespace')}::{enum.text('className')}".removeprefix("::")


def _plain_kind(cpp_type: str) -> str:
    """The kind of a parameter, as far as the name of its C++ type tells."""
    name = unqualified(normal(cpp_type))
    if _INTEGER.fullmatch(name):
        return "int"
    if name.endswith(("Attr", "AttrInterface")):
        return "attribute"
    return _PLAIN_KINDS.get(name, "type" if name.endswith(("Type", "TypeInterface")) else "other")
