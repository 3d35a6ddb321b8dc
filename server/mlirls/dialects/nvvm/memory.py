"""Asynchronous copies, prefetches, memory barriers and fences."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

from mlirls.dialects.nvvm import dialect
from mlirls.dialects.shared.cases import case_fix
from mlirls.dialects.shared.literals import number_fix, turned_off
from mlirls.dialects.shared.llvm_types import address_space
from mlirls.ir.problems import Problem
from mlirls.ir.versions import BASE, TRUNK
from mlirls.verify.view import Op


class Space(IntEnum):
    GENERIC = 0
    GLOBAL = 1
    SHARED = 3
    CONSTANT = 4
    LOCAL = 5
    SHARED_CLUSTER = 7


_TENSOR = "nvvm.cp.async.bulk.tensor"
_LOAD, _PREFETCH = f"{_TENSOR}.shared.cluster.global", f"{_TENSOR}.prefetch"
_STORE, _REDUCE = f"{_TENSOR}.global.shared.cta", f"{_TENSOR}.reduce"
_OVERRIDING = (f"{_STORE}.override", f"{_REDUCE}.override")
_NO_MULTICAST = "Multicast is not supported with shared::cta mode."
_MBARRIERS = (
    *("arrive", "arrive_drop", "arrive.expect_tx", "arrive_drop.expect_tx"),
    *("expect_tx", "complete_tx", "test.wait", "try_wait"),
)


def space_of(op: Op, group: str) -> int | None:
    return address_space(op.type(group))


def _may_be_older(op: Op) -> bool:
    """Until MLIR 21 a tensor was loaded into address space 3, and its offsets alone chose the `im2col` mode."""
    names_a_mode = op.has("mode") or op.has("isCTAOnly") or op.has("group")
    return not (names_a_mode or op.until(BASE) or op.since(TRUNK))


@dialect.rule("nvvm.cp.async.shared.global")
def copy_size_suits_the_cache(op: Op) -> Iterator[Problem]:
    """A copy moves 4, 8 or 16 bytes with `cache = ca`, or 16 with `cache = cg`."""
    cache, size = op.enum("modifier"), op.integer("size")
    if cache not in ("cg", "ca"):
        fix = case_fix(op, "modifier", "ca")
        yield op.error("Only CG and CA cache modifiers are supported.", "modifier", plain=True, fix=fix)
    if size not in (4, 8, 16):
        yield op.error("expected byte size to be either 4, 8 or 16.", "size", plain=True)
    if cache == "cg" and size != 16:
        fix = case_fix(op, "modifier", "ca")
        yield op.error("CG cache modifier is only support for 16 bytes copy.", "size", plain=True, fix=fix)


@dialect.rule("nvvm.cp.async.bulk.shared.cluster.global", since=BASE)
def multicast_needs_a_cluster(op: Op) -> Iterator[Problem]:
    """A copy with a multicast mask goes to the cluster's shared memory, not to the block's."""
    if op.has("multicastMask") and space_of(op, "dstMem") == Space.SHARED:
        yield op.error(_NO_MULTICAST, "multicastMask", plain=True)


@dialect.rule(_LOAD, since=BASE)
def destination_suits_the_load(op: Op) -> Iterator[Problem]:
    """A load for one block goes to address space 3, with no multicast, group or predicate, and one for a cluster to
    address space 7. A predicate needs the `tile` or the `im2col` mode."""
    stays_in_block = op.flag("isCTAOnly")
    if op.has("predicate"):
        if stays_in_block:
            yield op.error("Predicate is supported only for shared::cluster mode.", "predicate", plain=True)
        if op.enum("mode") not in ("tile", "im2col"):
            yield op.error("Predicate is supported only for Tile and Im2col modes.", "predicate", plain=True)
        return
    scope, space = ("cta", Space.SHARED) if stays_in_block else ("cluster", Space.SHARED_CLUSTER)
    if space_of(op, "dstMem") != space and not _may_be_older(op):
        yield op.error(f"Shared::{scope} destination requires address-space {space}.", "dstMem", plain=True)
    if stays_in_block and op.has("multicastMask"):
        yield op.error(_NO_MULTICAST, "multicastMask", plain=True)
    if stays_in_block and op.has("group"):
        yield op.error("CTAGroup is not supported with shared::cta mode.", "group", plain=True)


@dialect.rule(_STORE, since=BASE)
def predicated_store_is_a_plain_tile(op: Op) -> Iterator[Problem]:
    """A store with a predicate has the `tile` mode and no cache hint."""
    if op.has("predicate") and op.enum("mode") != "tile":
        fix = case_fix(op, "mode", "tile")
        yield op.error("Inline-ptx lowering supported only for Tile mode.", "mode", plain=True, fix=fix)
    if op.has("predicate") and op.has("l2CacheHint"):
        yield op.error("Inline-ptx lowering unsupported with L2 cache-hint.", "l2CacheHint", plain=True)


@dialect.rule(*_OVERRIDING, since=TRUNK)
def overridden_sizes_and_strides_agree(op: Op) -> Iterator[Problem]:
    """A tile may get a size for each coordinate, and then a stride for each but one."""
    rank, sizes, strides = (len(op.types(name)) for name in ("coordinates", "tensorSize", "lowerStride"))
    if op.enum("mode") != "tile_scatter4":
        yield from coordinates_suit_the_mode(op)
    if sizes not in (0, rank):
        yield op.error("Expected coordinates size to be equal to tensor size", "tensorSize", plain=True)
    if strides and not sizes:
        yield op.error("Expected tensor_size to be present when lower_stride is provided", "lowerStride", plain=True)
    if strides and strides != sizes - 1:
        yield op.error("Expected lower_stride size to be equal to one less than tensor size", "tensorSize", plain=True)
    if bool(strides) != op.has("upperStride"):
        yield op.error("Expected lower_stride and upper_stride to be either both present or both absent", plain=True)
    if sizes and op.enum("mode") != "tile":
        fix = case_fix(op, "mode", "tile")
        yield op.error("Only tile mode supports override address with dim and stride", "mode", plain=True, fix=fix)


@dialect.rule(*_OVERRIDING, since=TRUNK)
@dialect.rule(_LOAD, _PREFETCH, _STORE, _REDUCE, since=BASE)
def coordinates_suit_the_mode(op: Op) -> Iterator[Problem]:
    """There are one to five coordinates: at least three for `im2col`, and five to gather or scatter. The op supports
    the mode, and has as many `im2col` offsets as that takes."""
    mode, rank, at = op.enum("mode") or "tile", len(op.types("coordinates")), "coordinates"
    if mode == "tile_scatter4" and op.name.startswith(_REDUCE):
        variant = "OverrideAddr" * (op.name in _OVERRIDING)
        yield op.error(f"Scatter mode unsupported for CpAsyncBulkTensorReduce{variant}Op", "mode", plain=True)
    if mode != "tile_scatter4" and not 1 <= rank <= 5:
        yield op.error("expects coordinates between 1 to 5 dimension", at, plain=True)
    if mode.startswith("tile_") and rank != 5:
        name = "Mode tile scatter4" if op.name in _OVERRIDING else f"{mode.removeprefix('tile_').capitalize()} mode"
        yield op.error(f"{name} expects 5 coordinates", at, plain=True)
    if mode.startswith("im2col") and rank < 3:
        name = mode if op.name in (_LOAD, _PREFETCH) else "im2col"
        yield op.error(f"to use {name} mode, the tensor has to be at least 3-dimensional", at, plain=True)
    if op.name in (_LOAD, _PREFETCH):
        if op.has("im2colOffsets") and _may_be_older(op):
            mode = "im2col"
        expected = {"im2col": rank - 2, "im2col_w": 2, "im2col_w_128": 2}.get(mode, 0)
        if (count := len(op.types("im2colOffsets"))) != expected:
            yield op.error(f"im2col offsets expected {expected} (provided {count})", "im2colOffsets", plain=True)


@dialect.rule("nvvm.st.bulk")
def bulk_store_writes_zero(op: Op) -> Iterator[Problem]:
    """The value to store is 0."""
    if value := op.optional_integer("initVal"):
        fix = number_fix(op, "initVal", 0)
        yield op.error(f"only 0 is supported for initVal, got {value % 2**64}", "initVal", fix=fix)


@dialect.rule("nvvm.store.async.global", since=TRUNK)
def global_store_has_a_wide_scope(op: Op) -> Iterator[Problem]:
    """Its scope is `sys` or `gpu`, and with `mmio` it is `sys` and there is no `multimem`."""
    if op.enum("scope") not in ("sys", "gpu"):
        fix = case_fix(op, "scope", "sys" if op.flag("mmio") else "gpu")
        yield op.error("scope must be either SYS or GPU", "scope", fix=fix)
    if op.flag("mmio") and op.enum("scope") != "sys":
        yield op.error("mmio is only supported for SYS scope", "mmio", fix=case_fix(op, "scope", "sys"))
    if op.flag("mmio") and op.flag("multimem"):
        yield op.error("multimem is not supported with mmio", "multimem", fix=turned_off(op, "multimem"))


dialect.carries_over("nvvm.prefetch")


@dialect.rule("nvvm.prefetch")
def prefetch_has_one_purpose(op: Op) -> Iterator[Problem]:
    """A prefetch is either of a tensor map or into a cache level, and its pointer's address space and its other options
    suit that."""
    level, priority, space = op.enum("cacheLevel"), op.enum("evictPriority"), space_of(op, "addr")
    if op.has("tensormap"):
        faults = {
            "cannot specify both tensormap and cache level": level is not None,
            "prefetch tensormap requires a generic or constant pointer": space not in (Space.GENERIC, Space.CONSTANT),
            "prefetch tensormap does not support eviction priority": priority is not None,
            "in_param_space can only be specified for a generic pointer": op.has("in_param_space") and bool(space),
        }
    else:
        is_uniform, evicts = op.has("uniform"), priority is not None
        is_cached = space in (Space.GENERIC, Space.GLOBAL, Space.LOCAL)
        faults = {
            "requires specification of either cache level or tensormap": level is None,
            "prefetch to cache level requires a generic, global, or local pointer": not is_cached,
            "unsupported cache level, the only supported uniform cache level is L1": is_uniform and level != "L1",
            "prefetch to uniform cache requires a generic pointer": is_uniform and space != Space.GENERIC,
            "cache eviction priority supported only for cache level L2": evicts and level != "L2",
            "cache eviction priority requires a global pointer": evicts and space != Space.GLOBAL,
            "unsupported cache eviction priority, only evict_last and evict_normal are supported": (
                priority not in (None, "evict_last", "evict_normal")
            ),
            "predicate supported only on prefetch tensormap": op.has("predicate"),
        }
    yield from (op.error(message) for message, is_broken in faults.items() if is_broken)


@dialect.rule("nvvm.mbarrier.arrive.expect_tx", since=BASE)
def predicated_arrival_is_plain(op: Op) -> Iterator[Problem]:
    """An arrival with a predicate has `cta` scope, a barrier outside the cluster's shared memory and no result, and is
    not relaxed."""
    if not op.has("predicate"):
        return
    for fault, at, is_broken in (
        ("mbarrier scope must be CTA", "scope", op.enum("scope") != "cta"),
        ("mbarrier in shared_cluster space is not supported", "addr", space_of(op, "addr") == Space.SHARED_CLUSTER),
        ("return-value is not supported", "res", op.has("res")),
        ("mbarrier with relaxed semantics is not supported", "relaxed", op.flag("relaxed")),
    ):
        if is_broken:
            fix = case_fix(op, at, "cta") if at == "scope" else turned_off(op, at) if at == "relaxed" else None
            yield op.error(f"{fault} when using predicate", at, plain=True, fix=fix)


@dialect.rule(*(f"nvvm.mbarrier.{name}" for name in _MBARRIERS), since=BASE)
def barrier_is_within_a_cluster(op: Op) -> Iterator[Problem]:
    """The scope is `cta` or `cluster`, and an arrival at a barrier in the cluster's shared memory has no result."""
    if op.enum("scope") not in ("cta", "cluster"):
        fix = case_fix(op, "scope", "cluster")
        yield op.error("mbarrier scope must be either CTA or Cluster", "scope", plain=True, fix=fix)
    if ".arrive" in op.name and op.result_types and space_of(op, "addr") == Space.SHARED_CLUSTER:
        yield op.error("mbarrier in shared_cluster space cannot return any value", "res", plain=True)


@dialect.rule("nvvm.fence.proxy")
def only_a_shared_fence_has_a_space(op: Op) -> Iterator[Problem]:
    """The kind of proxy is neither `tensormap` nor `generic`, and a space is given exactly for `async.shared`."""
    kind = op.enum("kind")
    if kind in ("tensormap", "generic"):
        yield op.error(f"{kind} proxy {'is ' * (kind == 'tensormap')}not a supported proxy kind", "kind")
    if kind == "async.shared" and not op.has("space"):
        yield op.error("async_shared fence requires space attribute", "kind")
    if kind != "async.shared" and op.has("space"):
        fix = case_fix(op, "kind", "async.shared")
        yield op.error("only async_shared fence can have space attribute", "space", fix=fix)


@dialect.rule("nvvm.fence.proxy.acquire", "nvvm.fence.proxy.release")
def fence_runs_from_generic_to_tensormap(op: Op) -> Iterator[Problem]:
    """The fence runs from the `generic` proxy to the `tensormap` one."""
    for side, kind in (("from", "generic"), ("to", "tensormap")):
        if op.enum(f"{side}Proxy") != kind:
            fix = case_fix(op, f"{side}Proxy", kind)
            yield op.error(
                f"uni-directional proxies only support {kind} for {side}_proxy attribute", f"{side}Proxy", fix=fix
            )


@dialect.rule("nvvm.fence.sync_restrict", "nvvm.fence.proxy.sync_restrict")
def restricted_fence_acquires_or_releases(op: Op) -> Iterator[Problem]:
    """The order is `acquire` or `release`."""
    if op.enum("order") not in ("acquire", "release"):
        yield op.error("only acquire and release semantics are supported", "order")


@dialect.rule("nvvm.fence.proxy.sync_restrict")
def fence_runs_from_generic_to_async(op: Op) -> Iterator[Problem]:
    """The fence runs from the `generic` proxy to the `async` one."""
    if op.enum("fromProxy") != "generic":
        fix = case_fix(op, "fromProxy", "generic")
        yield op.error("only generic is support for from_proxy attribute", "fromProxy", fix=fix)
    if op.enum("toProxy") != "async":
        fix = case_fix(op, "toProxy", "async")
        yield op.error("only async is supported for to_proxy attribute", "toProxy", fix=fix)
