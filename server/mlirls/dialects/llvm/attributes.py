"""LLVM's attributes that have a parser or a verifier of their own, debug information aside."""

from __future__ import annotations

from mlirls.dialects.llvm import dialect
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, DistinctAttr, IntegerAttr, StringAttr
from mlirls.ir.types import IntegerType
from mlirls.ir.versions import BASE, TRUNK
from mlirls.syntax.numbers import integer_from_bits
from mlirls.syntax.reader import Reader


@dialect.attribute_syntax("llvm.constant_range", since=20)
def read_constant_range(r: Reader) -> Attribute:
    def bound(type: IntegerType) -> int:
        r.expect(",")
        found = r.optional_integer()
        return r.fail("expected integer value") if found is None else integer_from_bits(found % (1 << type.width), type)

    r.expect("<")
    type = r.type_of_kind(IntegerType)
    lower, upper = bound(type), bound(type)
    r.expect(">")
    params = (("lower", IntegerAttr(lower, type)), ("upper", IntegerAttr(upper, type)))
    return DialectAttr("llvm.constant_range", params, text=f"#llvm.constant_range<{type}, {lower}, {upper}>")


@dialect.attribute_syntax("llvm.md_func", since=TRUNK)
def read_function_metadata(r: Reader) -> Attribute:
    """What `md_global_value` was called at the commits before it took any global."""
    r.expect("<")
    name = r.symbol_reference()
    r.expect(">")
    return r.values.make_attribute("llvm.md_global_value", name=name)


@dialect.parameter("llvm.tbaa_type_desc.members")
def read_members(r: Reader) -> tuple[Attribute, ...]:
    r.expect("{")
    members = r.separated(lambda: r.short_attribute("llvm.tbaa_member"))
    r.expect("}")
    return tuple(members)


@dialect.attribute_rule("llvm.alias_scope")
def scope_has_an_identity(scope: DialectAttr) -> str | None:
    """An alias scope's `id` is a string or a distinct attribute."""
    if isinstance(scope["id"], StringAttr | DistinctAttr):
        return None
    return "id of an alias scope must be a StringAttr or a DistrinctAttr"  # MLIR's own spelling.


@dialect.attribute_rule("llvm.target_features")
def features_are_signed_names(features: DialectAttr) -> str | None:
    """Each target feature starts with `+` or `-`, and holds no comma."""
    for feature in features.get("features", ()):
        if not feature.value:
            return "target features can not be null or empty"
        if feature.value[0] not in "+-":
            return "target features must start with '+' or '-'"
        if "," in feature.value:
            return "target features can not contain ','"
    return None


def _is(value: Attribute, name: str) -> bool:
    return isinstance(value, DialectAttr) and value.name == name


@dialect.attribute_rule("llvm.mlir.module_flag", until=BASE)
def other_flags_hold_a_number_or_a_string(flag: DialectAttr) -> str | None:
    """A flag with an unknown key holds an integer or a string."""
    key, value = flag["key"], flag["value"]
    if key.value in ("CG Profile", "ProfileSummary") or isinstance(value, IntegerAttr | StringAttr):
        return None
    return f"only integer and string values are currently supported for unknown key '{key}'"


def _is_plain(value: Attribute) -> bool:
    """A target's dialect may have attributes that stand for integers."""
    if isinstance(value, ArrayAttr):
        return bool(value.items) and all(isinstance(item, StringAttr) for item in value.items)
    return isinstance(value, IntegerAttr | StringAttr) or is_from_a_target(value)


def is_from_a_target(value: Attribute) -> bool:
    return isinstance(value, DialectAttr) and not value.name.startswith("llvm.")


@dialect.attribute_rule("llvm.mlir.module_flag")
def value_suits_the_key(flag: DialectAttr) -> str | None:
    """A module flag's value suits its key: entries for `CG Profile`, a summary for `ProfileSummary`, and otherwise an
    integer or text.
    """
    key, value = flag["key"], flag["value"]
    if key.value == "CG Profile":
        fits = isinstance(value, ArrayAttr) and all(_is(item, "llvm.cgprofile_entry") for item in value.items)
        return None if fits else "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
    if key.value == "ProfileSummary":
        fits = _is(value, "llvm.profile_summary")
        return None if fits else "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
    kinds = "integer, integer-like dialect attributes, string, and string-array"
    return None if _is_plain(value) else f"only {kinds} values are currently supported for unknown key '{key}'"


@dialect.attribute_rule("llvm.md_addrspacecast", since=TRUNK)
def only_a_pointer_is_cast(cast: DialectAttr) -> str | None:
    """What is cast is a global, a null pointer or another cast."""
    if any(_is(cast["arg"], f"llvm.md_{name}") for name in ("global_value", "null", "addrspacecast")):
        return None
    return f"expected #llvm.md_global_value, #llvm.md_null, or #llvm.md_addrspacecast operand, but got {cast['arg']}"


@dialect.attribute_rule("llvm.func_metadata", since=TRUNK)
def metadata_has_a_free_name(entry: DialectAttr) -> str | None:
    """The name is not empty, and is neither `dbg` nor `prof`."""
    name = entry["metadataName"].value
    if name in ("dbg", "prof"):
        return f"reserved function_metadata entry '{name}' is not supported by the generic carrier"
    return None if name else "function_metadata entry name must not be empty"


@dialect.attribute_rule("llvm.memprof_mib", since=TRUNK)
def block_has_a_call_stack(block: DialectAttr) -> str | None:
    """The call stack of a memory profile's block is not empty."""
    return None if block["call_stack"].values else "call stack of a memprof MemInfoBlock must not be empty"
