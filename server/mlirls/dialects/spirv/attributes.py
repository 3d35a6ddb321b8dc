"""The attributes that describe a target and an interface, and where they may stand."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.spirv import dialect
from mlirls.dialects.spirv.enums import keyword_case
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr
from mlirls.ir.base import comma
from mlirls.ir.problems import Code, Problem
from mlirls.ir.types import FloatType, IndexType, IntegerType, Type
from mlirls.ir.versions import TRUNK
from mlirls.syntax.reader import Reader
from mlirls.verify.view import Op

_OP_ATTRIBUTES = {
    "spirv.entry_point_abi": "attribute must be an entry point ABI attribute",
    "spirv.target_env": "must be a spirv::TargetEnvAttr",
}
_OP_ATTRIBUTES_OF_TRUNK = {
    **_OP_ATTRIBUTES,
    "spirv.loop_control": "must be a spirv::LoopControlAttr",
    "spirv.selection_control": "must be a spirv::SelectionControlAttr",
}
_PARAMETER_ATTRIBUTES = {
    "spirv.interface_var_abi": "must be a spirv::InterfaceVarABIAttr",
    "spirv.decoration": "must be a spirv::DecorationAttr",
}


def may_be(attribute: Attribute, name: str) -> bool:
    return attribute.is_foreign or (isinstance(attribute, DialectAttr) and attribute.name == name)


def read_attribute_named(p: Reader, name: str) -> Attribute:
    start, attribute = p.position, p.attribute()
    if not may_be(attribute, name):
        p.fail(f"invalid kind of attribute specified: expected '#{name}'", start, Code.INVALID_ATTRIBUTE)
    return attribute


@dialect.attribute_syntax("spirv.vce")
def read_version_capabilities_extensions(p: Reader) -> Attribute:
    p.expect("<")
    version = keyword_case(p, "Version", "unknown version: {}")
    p.expect(",")
    capabilities = tuple(p.enclosed("[", lambda: keyword_case(p, "Capability", "unknown capability: {}")))
    p.expect(",")
    extensions = tuple(p.enclosed("[", lambda: keyword_case(p, "Extension", "unknown extension: {}")))
    p.expect(">")
    params = (("version", version), ("capabilities", capabilities), ("extensions", extensions))
    text = f"#spirv.vce<{version}, [{comma(capabilities)}], [{comma(extensions)}]>"
    return DialectAttr("spirv.vce", params, text=text)


@dialect.attribute_syntax("spirv.target_env")
def read_target_environment(p: Reader) -> Attribute:
    """`<#spirv.vce<...>, api=Vulkan, vendor:type:id, #spirv.resource_limits<...>>`."""
    p.expect("<")
    triple = read_attribute_named(p, "spirv.vce")
    p.expect(",")
    api, device = None, []
    if p.accept("api"):
        p.expect("=")
        api = keyword_case(p, "ClientAPI", "unknown client API: {}")
        p.expect(",")
    if p.peek()[:1].isalpha():
        device.append(str(keyword_case(p, "Vendor", "unknown vendor: {}")))
        if p.accept(":"):
            device.append(str(keyword_case(p, "DeviceType", "unknown device type: {}")))
            if p.accept(":"):
                device.append(str(p.integer(32)))
        p.expect(",")
    limits = read_attribute_named(p, "spirv.resource_limits")
    p.expect(">")
    params = (("triple", triple), ("clientAPI", api), ("device", tuple(device)), ("limits", limits))
    parts = filter(None, (triple, api and f"api={api}", ":".join(device), limits))
    return DialectAttr("spirv.target_env", params, text=f"#spirv.target_env<{comma(parts)}>")


def _read_slot(p: Reader, noun: str) -> int:
    if not (p.peek()[:1].isdigit() or p.at("-")):
        p.fail(f"missing {noun}")
    return p.integer(32)


@dialect.attribute_syntax("spirv.interface_var_abi")
def read_interface_variable_abi(p: Reader) -> Attribute:
    p.expect("<", "(")
    descriptor_set = _read_slot(p, "descriptor set")
    p.expect(",")
    binding = _read_slot(p, "binding")
    p.expect(")")
    storage_class = keyword_case(p, "StorageClass", "unknown storage class: {}") if p.accept(",") else None
    p.expect(">")
    params = (("descriptorSet", descriptor_set), ("binding", binding), ("storageClass", storage_class))
    text = f"#spirv.interface_var_abi<({descriptor_set}, {binding}){f', {storage_class}' if storage_class else ''}>"
    return DialectAttr("spirv.interface_var_abi", params, text=text)


@dialect.discardable_rule("spirv.*")
def op_attributes_are_known(op: Op, _: Attribute) -> Iterator[Problem]:
    """An op's `spirv.` attribute is one that the dialect has, such as `spirv.target_env`, and holds a value of the same
    name.
    """
    known = _OP_ATTRIBUTES_OF_TRUNK if op.versions.has(TRUNK) else _OP_ATTRIBUTES
    for name, value in op.attributes.items():
        if name in known and not may_be(value, name):
            yield op.error(f"'{name}' {known[name]}", name, plain=True)
        elif name.startswith("spirv.") and name not in known:
            yield op.error(f"found unsupported '{name}' attribute on operation", name, plain=True)


@dialect.parameter_rule("spirv")
def parameter_attribute_is_known(op: Op, name: str, value: Attribute, type: Type, is_result: bool) -> Iterator[Problem]:
    """A parameter's `spirv.` attribute is one that the dialect has, with its own kind of value. Only a scalar's
    interface states a storage class, and only a graph's results have such attributes.
    """
    at = "res_attrs" if is_result else "arg_attrs"
    if is_result and op.name != "spirv.ARM.Graph":
        message = "cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type"
        yield op.error(message, at, plain=True)
    elif name == "spirv.func_param_attr" and op.versions.has(TRUNK):
        items = value.items if isinstance(value, ArrayAttr) else ()
        if not items or not all(may_be(item, "spirv.function_parameter_attribute") for item in items):
            yield op.error(
                f"'{name}' must be a non-empty array of spirv::FunctionParameterAttributeAttr", at, plain=True
            )
    elif name not in _PARAMETER_ATTRIBUTES:
        yield op.error(f"found unsupported '{name}' attribute on region argument", at, plain=True)
    elif not may_be(value, name):
        yield op.error(f"'{name}' {_PARAMETER_ATTRIBUTES[name]}", at, plain=True)
    elif isinstance(value, DialectAttr) and value.get("storageClass"):
        if not (type.is_foreign or isinstance(type, IntegerType | IndexType | FloatType)):
            message = f"'{name}' attribute cannot specify storage class when attaching to a non-scalar value"
            yield op.error(message, at, plain=True)
