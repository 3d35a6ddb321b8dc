"""LLVM's attributes that have a parser or a verifier of their own, debug information aside."""

from __future__ import annotations

from mlirls.dialects.llvm import dialect
from mlirls.ir.attributes import ArrayAttr, Attribute, DialectAttr, DistinctAttr, IntegerAttr, StringAttr
from mlirls.ir.types import IntegerType
from mlirls.syntax.reader import Reader


@dialect.attribute_syntax("llvm.constant_range")
def read_constant_range(r: Reader) -> Attribute:
    def bound() -> int:
        r.expect(",")
        found = r.optional_integer()
        return r.fail("expected integer value") if found is None else found

    r.expect("<")
    type = r.type_of_kind(IntegerType)
    lower, upper = bound(), bound()
    r.expect(">")
    params = (("lower", IntegerAttr(lower, type)), ("upper", IntegerAttr(upper, type)))
    return DialectAttr("llvm.constant_range", params, text=f"#llvm.constant_range<{type}, {lower}, {upper}>")


@dialect.parameter("llvm.tbaa_type_desc.members")
def read_members(r: Reader) -> tuple[Attribute, ...]:
    r.expect("{")
    members = r.separated(lambda: r.short_attribute("llvm.tbaa_member"))
    r.expect("}")
    return tuple(members)


@dialect.attribute_rule("llvm.alias_scope")
def scope_has_an_identity(scope: DialectAttr) -> str | None:
    if isinstance(scope["id"], StringAttr | DistinctAttr):
        return None
    return "id of an alias scope must be a StringAttr or a DistrinctAttr"  # MLIR's own spelling.


@dialect.attribute_rule("llvm.target_features")
def features_are_signed_names(features: DialectAttr) -> str | None:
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


@dialect.attribute_rule("llvm.mlir.module_flag")
def value_suits_the_key(flag: DialectAttr) -> str | None:
    key, value = flag["key"], flag["value"]
    if key.value == "CG Profile":
        fits = isinstance(value, ArrayAttr) and all(_is(item, "llvm.cgprofile_entry") for item in value.items)
        return None if fits else "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
    if key.value == "ProfileSummary":
        fits = _is(value, "llvm.profile_summary")
        return None if fits else "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
    if isinstance(value, IntegerAttr | StringAttr):
        return None
    return f"only integer and string values are currently supported for unknown key '{key}'"
