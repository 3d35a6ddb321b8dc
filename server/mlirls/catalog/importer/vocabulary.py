"""What MLIR's C++ functions and methods mean in the predicate language.

Each entry is keyed by a name and its count of arguments. A method's first argument is its receiver.
"""

from __future__ import annotations

from collections.abc import Callable

from mlirls.ir.attributes import DYNAMIC
from mlirls.ir.definitions import Expr
from mlirls.ir.types import FLOAT_WIDTHS

UNKNOWN: Expr = ["unknown"]
Meaning = Callable[..., Expr]


def combined(form: str, *conditions: Expr) -> Expr:
    """`all` or `any` of some conditions, flat and without repeats."""
    decisive = form == "any"
    kept: list[Expr] = []
    for condition in conditions:
        for part in condition[1:] if _is_form(condition, form) else [condition]:
            if part is decisive:
                return decisive
            if part is (not decisive) or part in kept or (_is_form(part, "==") and ["==", part[2], part[1]] in kept):
                continue
            if decisive and kept and _is_form(part, "is") and _is_form(kept[-1], "is") and kept[-1][1] == part[1]:
                kept[-1] = kept[-1] + [kind for kind in part[2:] if kind not in kept[-1]]
            else:
                kept.append(part)
    return not decisive if not kept else kept[0] if len(kept) == 1 else [form, *kept]


def negated(condition: Expr) -> Expr:
    return not condition if isinstance(condition, bool) else ["not", condition]


def _is_form(expr: Expr, form: str) -> bool:
    return isinstance(expr, list) and expr[0] == form


def _same(value: Expr, *ignored: Expr) -> Expr:
    return value


def _apply(function: str) -> Meaning:
    return lambda *arguments: [function, *arguments]


def _is(*kinds: str) -> Meaning:
    return lambda value: ["is", value, *kinds]


def _is_sized(prefix: str) -> Meaning:
    return lambda type, width: ["is", type, f"{prefix}{width}"] if isinstance(width, int) else UNKNOWN


def _type(value: Expr) -> Expr:
    return ["type", value]


def _unsigned(number: Expr) -> Expr:
    return ["unsigned", number[1]] if _is_form(number, "value") else UNKNOWN


def _cloned(shaped: Expr, sizes: Expr, element: Expr) -> Expr:
    return ["with_element", shaped, element] if sizes in (["list"], None) else UNKNOWN


def _same_shape_and_element(op: Expr, left: Expr, right: Expr) -> Expr:
    return ["all", *(["==", [aspect, left], [aspect, right]] for aspect in ("shape", "element"))]


_SMT_VALUES = ("!smt.bool", "!smt.bv", "!smt.array", "!smt.int", "!smt.sort")


def _uniformly_quantized(has_axis: bool, has_blocks: bool) -> Meaning:
    def test(type: Expr) -> Expr:
        lacks = [["==", ["field", type, name], None] for name in ("quantizedDimension", "blocks")]
        wanted = (negated(lack) if has else lack for has, lack in zip((has_axis, has_blocks), lacks, strict=True))
        return ["all", ["is", type, "!quant.uniform"], *wanted]

    return test


REFINED_CLASSES: dict[str, Meaning] = {
    "quant::UniformQuantizedType": _uniformly_quantized(has_axis=False, has_blocks=False),
    "quant::UniformQuantizedPerAxisType": _uniformly_quantized(has_axis=True, has_blocks=False),
    "quant::UniformQuantizedSubChannelType": _uniformly_quantized(has_axis=False, has_blocks=True),
}
"""Classes that share one name in MLIR's text."""

METHODS: dict[tuple[str, int], Meaning] = {
    ("getType", 1): _type,
    ("getTypes", 1): lambda values: _type(values) if _is_form(values, "part") else ["members", values],
    ("getTypeID", 1): _apply("class"),
    ("isInteger", 1): _is("integer"),
    ("isInteger", 2): _is_sized("int"),
    ("isSignlessInteger", 1): _is("signless"),
    ("isSignlessInteger", 2): _is_sized("i"),
    ("isSignedInteger", 1): _is("signed"),
    ("isSignedInteger", 2): _is_sized("si"),
    ("isUnsignedInteger", 1): _is("unsigned"),
    ("isUnsignedInteger", 2): _is_sized("ui"),
    ("isIndex", 1): _is("index"),
    ("isFloat", 1): _is(":FloatType"),
    ("isIntOrIndex", 1): _is("integer", "index"),
    ("isIntOrFloat", 1): _is("integer", ":FloatType"),
    ("isIntOrIndexOrFloat", 1): _is("integer", "index", ":FloatType"),
    ("isSignlessIntOrIndex", 1): _is("signless", "index"),
    ("isSignlessIntOrFloat", 1): _is("signless", ":FloatType"),
    ("isSignlessIntOrIndexOrFloat", 1): _is("signless", "index", ":FloatType"),
    **{(f"is{name.upper()}", 1): _is(name) for name in ("bf16", "f16", "tf32", "f32", "f64", "f80", "f128")},
    **{(f"isFloat{name[1:]}", 1): _is(name) for name in FLOAT_WIDTHS if "E" in name},
    ("getWidth", 1): _apply("width"),
    ("getIntOrFloatBitWidth", 1): _apply("width"),
    ("getElementTypeBitWidth", 1): lambda shaped: ["width", ["element", shaped]],
    ("getElementType", 1): _apply("element"),
    ("getShape", 1): _apply("shape"),
    ("getRank", 1): _apply("rank"),
    ("hasRank", 1): _apply("has_rank"),
    ("hasStaticShape", 1): _apply("is_static"),
    ("getNumElements", 1): _apply("element_count"),
    ("getDimSize", 2): lambda shaped, position: ["at", ["shape", shaped], position],
    ("isDynamicDim", 2): lambda shaped, position: ["==", ["at", ["shape", shaped], position], DYNAMIC],
    ("getScalableDims", 1): _apply("scalable"),
    ("isScalable", 1): _is("scalable_vector"),
    ("allDimsScalable", 1): lambda vector: ["not", ["in", False, ["scalable", vector]]],
    ("getEncoding", 1): _apply("encoding"),
    ("getMemorySpace", 1): _apply("memory_space"),
    ("isStrided", 1): _apply("is_strided"),
    ("getInputs", 1): _apply("inputs"),
    ("getResults", 1): _apply("results"),
    ("clone", 2): _apply("with_element"),
    ("cloneWith", 3): _cloned,
    ("setElementType", 2): _apply("with_element"),
    ("setDim", 3): _apply("with_size"),
    ("setShape", 2): lambda vector, sizes: ["vector", sizes, ["element", vector]],
    ("dropDim", 2): _apply("without_dimension"),
    ("scaleElementBitwidth", 2): _apply("widened"),
    ("getValue", 1): _apply("value"),
    ("getInt", 1): _apply("value"),
    ("getSInt", 1): _apply("value"),
    ("getUInt", 1): _apply("unsigned"),
    ("getValueAsDouble", 1): _apply("value"),
    ("getSExtValue", 1): _same,
    ("getZExtValue", 1): _unsigned,
    ("getKnownMinValue", 1): _same,
    ("isNegative", 1): lambda number: ["<", number, 0],
    ("isNonNegative", 1): lambda number: ["<=", 0, number],
    ("isStrictlyPositive", 1): lambda number: ["<", 0, number],
    ("isZero", 1): lambda number: ["==", number, 0],
    ("isPowerOf2", 1): lambda number: ["power_of_two", _unsigned(number)],
    ("eq", 2): _apply("=="),
    ("asArrayRef", 1): _apply("items"),
    ("size", 1): _apply("size"),
    ("empty", 1): lambda items: ["==", ["size", items], 0],
    ("front", 1): lambda items: ["at", items, 0],
    ("back", 1): lambda items: ["at", items, ["-", ["size", items], 1]],
    ("drop_front", 1): lambda items: ["slice", items, 1, 0],
    ("drop_front", 2): lambda items, count: ["slice", items, count, 0],
    ("drop_back", 1): lambda items: ["slice", items, 0, 1],
    ("drop_back", 2): lambda items, count: ["slice", items, 0, count],
    ("getStorageTypeIntegralWidth", 1): lambda quantized: ["width", ["field", quantized, "storageType"]],
    ("isSigned", 1): _apply("is_signed"),
    ("isSignless", 1): _is("signless"),
    ("isUnsigned", 1): _is("unsigned"),
    ("isSlice", 1): lambda encoding: ["<", 0, ["size", ["field", encoding, "dimSlices"]]],
}

OP_METHODS: dict[tuple[str, int], Meaning] = {
    ("getNumOperands", 0): lambda: ["size", ["all_operands"]],
    ("getNumResults", 0): lambda: ["size", ["all_results"]],
    ("getOperand", 1): lambda position: ["at", ["all_operands"], position],
    ("getResult", 1): lambda position: ["at", ["all_results"], position],
    ("getOperandTypes", 0): lambda: ["all_operands"],
    ("getResultTypes", 0): lambda: ["all_results"],
}

FUNCTIONS: dict[tuple[str, int], Meaning] = {
    **dict.fromkeys([(name, 1) for name in ("cast", "static_cast", "ArrayRef", "VectorType", "Builder")], _same),
    ("APInt", 2): lambda width, number: number,
    ("getElementTypeOrSelf", 1): _apply("element_or_self"),
    ("getFlattenedTypes", 1): _apply("leaves"),
    ("equal", 2): _apply("=="),
    ("is_contained", 2): lambda items, item: ["in", item, items],
    ("is_sorted", 1): _apply("sorted"),
    ("isPowerOf2_32", 1): _apply("power_of_two"),
    ("isPowerOf2_64", 1): _apply("power_of_two"),
    ("isDynamic", 1): lambda size: ["==", size, DYNAMIC],
    ("isStrided", 1): _apply("is_strided"),
    ("SmallVector", 2): _apply("repeat"),
    ("hasNItems", 2): lambda items, count: ["==", ["size", items], count],
    ("hasNItemsOrMore", 2): lambda items, count: ["<=", count, ["size", items]],
    ("hasNItemsOrLess", 2): lambda items, count: ["<=", ["size", items], count],
    ("bitEnumContainsAny", 2): lambda bits, mask: ["&", ["value", bits] if _is_form(bits, "part") else bits, mask],
    ("getI1SameShape", 1): _apply("booleans_like"),
}

DIALECT_FUNCTIONS: dict[tuple[str, int], Meaning] = {
    ("LLVM::isCompatibleOuterType", 1): _apply("llvm.is_outer"),
    ("LLVM::isCompatibleFloatingPointType", 1): _apply("llvm.is_float"),
    ("LLVM::isCompatibleVectorType", 1): _apply("llvm.is_vector"),
    ("LLVM::isLoadableType", 1): _apply("llvm.is_loadable"),
    ("LLVM::isScalableVectorType", 1): lambda type: ["not", ["is", type, "fixed_vector"]],
    ("LLVM::getVectorNumElements", 1): _apply("element_count"),
    ("LLVM::getVectorElementType", 1): _apply("element"),
    ("LLVM::getValAndBoolStructType", 1): _apply("llvm.pair_with_flag"),
    ("bufferization::detail::typesMatchAfterBufferization", 3): _same_shape_and_element,
    ("emitc::isSupportedEmitCType", 1): _apply("emitc.is_supported"),
    ("emitc::isSupportedIntegerType", 1): _apply("emitc.is_integer"),
    ("emitc::isSupportedFloatType", 1): _apply("emitc.is_float"),
    ("emitc::isIntegerIndexOrOpaqueType", 1): _apply("emitc.is_integer_like"),
    ("memref::getTensorTypeFromMemRefType", 1): _apply("memref.tensor_like"),
    ("pdl_interp::getGetValueTypeOpValueType", 1): _apply("pdl.values_like"),
    ("smt::isAnySMTValueType", 1): _is(*_SMT_VALUES, "!smt.func"),
    ("smt::isAnyNonFuncSMTValueType", 1): _is(*_SMT_VALUES),
    ("sparse_tensor::getSparseTensorEncoding", 1): _apply("sparse_tensor.encoding"),
    ("spirv::getUnaryOpResultType", 1): _apply("spirv.booleans_like"),
    ("tosa::isa_tosa_shape_type", 1): _is("!tosa.shape"),
    ("xegpu::isSharedMemory", 1): _apply("xegpu.is_shared"),
}
"""By their qualified names: another dialect's function of the same name may mean something else."""
