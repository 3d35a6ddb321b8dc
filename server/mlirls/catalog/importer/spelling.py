"""The MLIR text of what C++ builder calls and default values make."""

from __future__ import annotations

import re

from mlirls.catalog.importer import cpp
from mlirls.catalog.importer.classes import Classes
from mlirls.catalog.importer.cpp import Call, Literal, Name, Node, Operation
from mlirls.catalog.importer.records import Record, unqualified
from mlirls.catalog.predicates.kinds import KIND_OF_CLASS, scalar_type
from mlirls.ir.attributes import quoted
from mlirls.ir.types import FLOAT_WIDTHS

_SHORT_CLASSES = {f"{name[0].upper()}{name[1:]}Type": name for name in FLOAT_WIDTHS} | {
    "BF16Type": "bf16",
    "TF32Type": "tf32",
}


def _made(node: Node) -> tuple[str, list[Node]] | None:
    """The class that a call makes, with the arguments but the context."""
    if not isinstance(node, Call):
        return None
    arguments = [argument for argument in node.arguments if not cpp.is_context(argument)]
    if node.receiver == Name("$_builder"):
        return (node.name.templates[0] if node.name.templates else node.name.path.removeprefix("get")), arguments
    owner, _, method = node.name.path.rpartition("::")
    return (owner, arguments) if node.receiver is None and method in ("get", "getLiteral") else None


class Speller:
    def __init__(self, classes: Classes, namespace: str) -> None:
        self._classes = classes
        self._namespace = namespace

    def built_type(self, constraint: Record | None) -> str | None:
        call = constraint.text("builderCall") if constraint else ""
        return self._type(cpp.parse(call)) if call else None

    def _type(self, node: Node) -> str | None:
        if not (made := _made(node)):
            return None
        owner, arguments = made
        if (found := self._classes.find(owner, self._namespace, guess=False)) and found.kind == "type":
            return self._dialect_type(found.name, arguments)
        match unqualified(owner), arguments:
            case "IntegerType", [Literal(int(width))]:
                return f"i{width}"
            case "IntegerType", [Literal(int(width)), Literal(bool(is_signed))]:
                return f"{'s' if is_signed else 'u'}i{width}"
            case "ComplexType", [element] if inner := self._type(element):
                return f"complex<{inner}>"
            case "VectorType" | "RankedTensorType" as kind, [Operation("{}", sizes), element]:
                parts = [*map(_scalar, sizes), self._type(element)]
                keyword = "vector" if kind == "VectorType" else "tensor"
                return f"{keyword}<{'x'.join(map(str, parts))}>" if all(parts) else None
            case name, []:
                integer = re.fullmatch(r"I(\d+)Type", name)
                scalar = f"i{integer[1]}" if integer else _SHORT_CLASSES.get(name) or KIND_OF_CLASS.get(name, "")
                return scalar if scalar_type(scalar) else None
        return None

    def _dialect_type(self, name: str, arguments: list[Node]) -> str | None:
        match name, arguments:
            case (_, []) | ("llvm.ptr", [Literal(0)]):
                return f"!{name}"
            case "llvm.ptr" | "transform.op", [Literal() as argument]:
                return f"!{name}<{_scalar(argument)}>"
            case "pdl.range", [element] if inner := self._type(element):
                return f"!pdl.range<{inner.removeprefix('!pdl.')}>"
            case "llvm.struct", [Operation("{}", fields)] if all(body := [self._type(field) for field in fields]):
                return f"!llvm.struct<({', '.join(map(str, body))})>"
        return None

    def enum_case(self, node: Node, enum: Record) -> tuple[str, int] | None:
        """The keywords and the number of the case that C++ names."""
        cases = enum.records("enumerants")
        match node:
            case Name(path):
                cases = [case for case in cases if case.text("symbol") == unqualified(path)]
            case Literal(int(number)):
                cases = [case for case in cases if case.number("value") == number]
            case Operation("{}", ()) | Call(None, _, ()):
                cases = [case for case in cases if case.number("value") == 0]
            case Operation("|", (left, right)):
                first, second = self.enum_case(left, enum), self.enum_case(right, enum)
                separator = enum.text("separator").strip()
                return (f"{first[0]}{separator}{second[0]}", first[1] | second[1]) if first and second else None
            case _:
                return None
        return (cases[0].text("str"), cases[0].number("value")) if cases else None

    def _enum_attribute(self, node: Node, definition: Record, name: str) -> str | None:
        enum = definition.record("enum")
        case = self.enum_case(node, enum) if enum else None
        written = "".join(definition.text("assemblyFormat").split())
        if case and written == "`<`$value`>`":
            return f"#{name}<{case[0]}>"
        return f"#{name.replace('.', '<', 1)} {case[0]}>" if case and written == "$value" else None

    def attribute_default(self, attribute: Record) -> str | None:
        node, base = cpp.parse(attribute.text("defaultValue")), attribute.wrapped("baseAttr")[-1]
        storage, type = unqualified(base.text("storageType")), self.built_type(base.record("valueType"))
        if base.is_a("EnumAttrInfo"):
            return f"{case[1]} : {type}" if (case := self.enum_case(node, base)) else None
        if base.is_a("EnumAttr") and (found := self._classes.find(base.text("storageType"), self._namespace)):
            return self._enum_attribute(node, base, found.name)
        if isinstance(node, Operation) and node.operator == "{}":
            items = [_scalar(item) for item in node.operands]
            dense = re.fullmatch(r"Dense([IF]\d+|Bool)ArrayAttr", storage)
            if None in items or not (dense or storage == "ArrayAttr" and (not items or "I64" in base.name)):
                return None
            listed = ", ".join(map(str, items))
            element = dense[1].lower().replace("bool", "i1") if dense else None
            return f"[{listed}]" if not dense else f"array<{element}: {listed}>" if items else f"array<{element}>"
        if (value := _scalar(node)) is None:
            return None
        if storage == "BoolAttr" or type == "i1":
            return "false" if value in ("0", "false") else "true"
        if storage in ("IntegerAttr", "FloatAttr") and type:
            return f"{value}{'.0' if storage == 'FloatAttr' and value.lstrip('-').isdigit() else ''} : {type}"
        return value if storage == "StringAttr" else None

    def parameter_default(self, default: str, kind: str, enum: Record | None) -> str | None:
        node = cpp.parse(default)
        if enum:
            return case[0] if (case := self.enum_case(node, enum)) else None
        if isinstance(node, Call) and node.receiver is None and not node.arguments and not node.name.templates:
            return {"int": "0", "bool": "false"}.get(kind)
        if kind in ("type", "self_type"):
            return self._type(node)
        if kind == "attribute":
            return self._attribute(node)
        value = _scalar(node)
        return {"0": "false", "1": "true"}.get(value, value) if kind == "bool" and value else value

    def _attribute(self, node: Node) -> str | None:
        owner, arguments = _made(node) or ("", [])
        match unqualified(owner), arguments:
            case "BoolAttr" | "StringAttr", [value]:
                return _scalar(value)
            case "IntegerAttr", [type, Literal(int(number))] if written := self._type(type):
                return f"{number} : {written}"
            case "I32ArrayAttr" | "I64ArrayAttr" as kind, [Operation("{}", items)] if all(map(_scalar, items)):
                return f"[{', '.join(f'{_scalar(item)} : {kind[:3].lower()}' for item in items)}]"
            case _, [value] if (found := self._classes.find(owner, self._namespace)) and found.record:
                return self._enum_attribute(value, found.record, found.name)
        return None


def _scalar(node: Node) -> str | None:
    match node:
        case Literal(str(text)):
            return quoted(text)
        case Literal(value):
            return str(value).lower()
        case Operation("-", (Literal(int(value) | float(value)),)):
            return str(-value)
        case Call(None, Name("static_cast"), (inner,)):
            return _scalar(inner)
    return None
