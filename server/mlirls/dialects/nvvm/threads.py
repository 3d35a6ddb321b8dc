"""Special registers, barriers, and the ops by which a warp's threads exchange values."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import number_fix, turned_off
from mlirls.dialects.shared.llvm_types import fields_of, struct_type
from mlirls.dialects.shared.restating import with_type
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.problems import Problem
from mlirls.ir.types import F32, I1, I32
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op

_TWINS = {"min": "fmin", "max": "fmax", "fmin": "min", "fmax": "max"}
_REGISTER_COUNTS = range(24, 257, 8)
_AXIAL_REGISTERS = ("tid", "ntid", "ctaid", "nctaid", "clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid")
_RANGED_REGISTERS = (
    *("laneid", "warpid", "nwarpid", "warpsize", "smid", "nsmid", "gridid", "cluster.ctarank", "cluster.nctarank"),
    *(f"{name}.{axis}" for name in _AXIAL_REGISTERS for axis in "xyz"),
)


@dialect.rule(*(f"nvvm.read.ptx.sreg.{name}" for name in _RANGED_REGISTERS), since=BASE)
def equal_bounds_are_extreme(op: Op) -> Iterator[Problem]:
    """A range's bounds are equal only if they are 0 or the greatest value, which stand for the empty range and the full
    one."""
    bounds = op.get("range", DialectAttr)
    if bounds is None or (width := bounds["lower"].type.width) > 128:
        return
    most = (1 << width) - 1
    if bounds["lower"].value & most == bounds["upper"].value & most not in (0, most):
        yield op.error(
            f"invalid range attribute: Lower == Upper, but they aren't min (0) or max ({most}) value! "
            "This is an invalid constant range.",
            "range",
        )


@dialect.rule("nvvm.barrier", until=BASE)
def barrier_operands_go_together(op: Op) -> Iterator[Problem]:
    """A number of threads needs a barrier id. A reduction has both its kind and its predicate, and no id."""
    if op.has("numberOfThreads") and not op.has("barrierId"):
        yield op.error("barrier id is missing, it should be set between 0 to 15", "numberOfThreads")
    if op.has("barrierId") and (op.has("reductionOp") or op.has("reductionPredicate")):
        yield op.error("reduction are only available when id is 0", "barrierId")
    if op.has("reductionOp") != op.has("reductionPredicate"):
        yield op.error("reduction predicate and reduction operation must be specified together")


@dialect.rule("nvvm.setmaxregister")
def register_count_is_supported(op: Op) -> Iterator[Problem]:
    """The number of registers is a multiple of 8, from 24 to 256."""
    if op.integer("regCount") % 8:
        fix = number_fix(op, "regCount", *_REGISTER_COUNTS)
        yield op.error("new register size must be multiple of 8", "regCount", fix=fix)
    if not 24 <= op.integer("regCount") <= 256:
        fix = number_fix(op, "regCount", *_REGISTER_COUNTS)
        yield op.error("new register size must be in between 24 to 256", "regCount", fix=fix)


@dialect.rule("nvvm.pmevent")
def event_is_named_once(op: Op) -> Iterator[Problem]:
    """There is either an `id` from 0 to 15 or a `mask`, and not both."""
    event = op.optional_integer("eventId")
    if event is None and not op.has("maskedEventId"):
        yield op.error("either `id` or `mask` must be set")
    if event is not None and op.has("maskedEventId"):
        yield op.error("`id` and `mask` cannot be set at the same time", "maskedEventId")
    if event is not None and not 0 <= event <= 15:
        yield op.error("`id` must be between 0 and 15", "eventId")


@dialect.rule("nvvm.prmt")
def mode_decides_the_high_word(op: Op) -> Iterator[Problem]:
    """The `hi` operand is given exactly in the modes `default`, `f4e` and `b4e`."""
    mode = op.enum("mode")
    if (needs := mode in ("default", "f4e", "b4e")) != op.has("hi"):
        yield op.error(f"mode '{mode}' {'requires' if needs else 'does not accept'} 'hi' operand.", "mode", plain=True)


@dialect.rule("nvvm.shfl.sync", until=21)
def validity_is_the_second_field(op: Op) -> Iterator[Problem]:
    """With `return_value_and_is_valid`, the result is a pair that ends in an `i1`."""
    if op.has("return_value_and_is_valid") and (fields_of(op.result_type) or ())[1:] != (I1,):
        fix = with_type(op, struct_type((op.type("val"), I1)))
        yield op.error(
            "expected return type to be a two-element struct with i1 as the second element", "res", plain=True, fix=fix
        )


@dialect.rule("nvvm.shfl.sync", since=BASE)
def shuffle_returns_its_value(op: Op) -> Iterator[Problem]:
    """The result has the value's type, or with `return_value_and_is_valid` is a struct of that and an `i1`."""
    fields, value, has_flag = fields_of(op.result_type), op.type("val"), op.has("return_value_and_is_valid")
    wanted = struct_type((value, I1)) if has_flag else value
    if fields is not None and not has_flag:
        message = '"return_value_and_is_valid" attribute must be specified when the return type is a struct type'
        yield op.error(message, "res", fix=with_type(op, wanted))
    if has_flag and len(fields or ()) != 2:
        yield op.error("expected return type to be a two-element struct", "res", fix=with_type(op, wanted))
    names = [f"{place} element in the returned struct" for place in ("first", "second")] if fields else ["return type"]
    for name, expected, found in zip(names, (value, I1), fields or op.result_types, strict=False):
        if found is not expected:
            fix = with_type(op, wanted)
            yield op.error(f"expected {name} to be of type '{expected}' but got '{found}' instead", "res", fix=fix)


@dialect.rule("nvvm.match.sync")
def match_result_suits_the_kind(op: Op) -> Iterator[Problem]:
    """An `any` match gives an `i32`, and an `all` match a struct of an `i32` and an `i1`."""
    if op.enum("kind") == "any" and op.result_type is not I32:
        yield op.error("match.sync 'any' returns an i32", "res", fix=with_type(op, I32))
    if op.enum("kind") == "all" and fields_of(op.result_type) != (I32, I1):
        message = "match.sync 'all' returns a two element struct with first element as i32 and second element as i1"
        yield op.error(message, "res", fix=with_type(op, struct_type((I32, I1))))


@dialect.rule("nvvm.vote.sync")
def vote_result_suits_the_kind(op: Op) -> Iterator[Problem]:
    """A `ballot` gives an `i32`, and any other vote an `i1`."""
    kinds, expected = ("'ballot'", I32) if op.enum("kind") == "ballot" else ("'any', 'all' and 'uni'", I1)
    if op.result_type is not expected:
        yield op.error(f"vote.sync {kinds} returns an {expected}", "res", fix=with_type(op, expected))


dialect.carries_over("nvvm.barrier", "nvvm.redux.sync")


@dialect.rule("nvvm.redux.sync", since=BASE)
def reduction_suits_the_type(op: Op) -> Iterator[Problem]:
    """`fmin` and `fmax` reduce an `f32`, and the other kinds an `i32`. Only an `f32` has `abs` or `nan`."""
    kind, type = op.enum("kind"), op.result_type
    for name in ("abs", "nan"):
        if op.flag(name) and type is not F32:
            yield op.error(f"{name} attribute is supported only for f32 type", name, fix=turned_off(op, name))
    if type is not (expected := F32 if kind in ("fmin", "fmax") else I32):
        noun = "reduction" if op.since(TRUNK) else "redux"
        fix = case_fix(op, "kind", twin) if (twin := _TWINS.get(kind or "")) and type in (F32, I32) else None
        yield op.error(
            f"'{kind}' {noun} kind unsupported with '{type}' type. Only supported type is '{expected}'.",
            "kind",
            fix=fix,
        )


@dialect.rule("nvvm.clusterlaunchcontrol.query.cancel")
def answer_suits_the_query(op: Op) -> Iterator[Problem]:
    """`is_canceled` gives an `i1`, and any other query an `i32`."""
    if op.enum("query_type") == "is_canceled":
        if op.result_type is not I1:
            yield op.error("is_canceled query type returns an i1", "res", fix=with_type(op, I1))
    elif op.result_type is not I32:
        fix = with_type(op, I32)
        yield op.error(
            "get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32", "res", fix=fix
        )
