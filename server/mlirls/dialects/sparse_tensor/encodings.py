"""What an encoding says of a tensor's storage, and the rules that it must meet."""

from __future__ import annotations

from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from mlirls.dialects.sparse_tensor import dialect
from mlirls.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, add, multiply
from mlirls.ir.attributes import Attribute, DialectAttr, FloatAttr, IntegerAttr, type_of
from mlirls.ir.problems import Undecided
from mlirls.ir.types import INDEX, DialectType, IntegerType, Shape, TensorType, Type

ENCODING = "sparse_tensor.encoding"
COMPRESSED = ("compressed", "loose_compressed")
_WIDTHS = (0, 8, 16, 32, 64)


class Level(NamedTuple):
    """How one level is stored. `sizes` is the n and m of `structured[n, m]`."""

    format: str
    properties: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()

    def __str__(self) -> str:
        sizes = str(list(self.sizes)) if self.sizes else ""
        return self.format + sizes + (f"({', '.join(self.properties)})" if self.properties else "")


def optional_encoding(type: Type) -> DialectAttr | None:
    """Of a tensor, or of one of the dialect's own types."""
    found = type.get("encoding") if isinstance(type, DialectType) else getattr(type, "encoding", None)
    return found if isinstance(found, DialectAttr) and found.name == ENCODING else None


def encoding_of(type: Type) -> DialectAttr:
    if not (encoding := optional_encoding(type)):
        raise Undecided
    return encoding


def levels_of(type: Type) -> tuple[Level, ...]:
    return tuple(encoding_of(type)["lvlTypes"])


def overhead_type(type: Type, width: str) -> Type:
    """The type of positions or of coordinates, by `posWidth` or `crdWidth`."""
    bits = encoding_of(type)[width]
    return IntegerType(bits) if bits else INDEX


def interleaved_start(levels: tuple[Level, ...]) -> int:
    """The level from which coordinates share one buffer, or the number of levels if none do."""
    for at, (level, following) in enumerate(pairwise(levels)):
        if level.format in COMPRESSED and following.format == "singleton":
            return len(levels) if "soa" in following.properties else at
    return len(levels)


def level_shape(tensor: TensorType) -> Shape:
    """The size of each level."""

    def size(expr: AffineExpr) -> int | None:
        match expr:
            case Dim(dim) if tensor.shape:
                return tensor.shape[dim]
            case Binary("floordiv", Dim() as dim, Constant(block)) if block > 0:
                return None if (whole := size(dim)) is None else (whole - 1) // block + 1
            case Binary("mod", Dim() as dim, Constant(block)) if block > 0:
                return block if (whole := size(dim)) is None else (whole - 1) % block + 1
        raise Undecided

    return tuple(map(size, encoding_of(tensor)["dimToLvl"].results))


def block_sizes(map: AffineMap) -> dict[int, int]:
    """For each dimension that is split into `d floordiv n` and then `d mod n`, its n. Empty for any other map."""
    divisors: dict[int, int] = {}
    blocks: dict[int, int] = {}
    for result in map.results:
        match result:
            case Dim(dim) if dim not in divisors:
                divisors[dim] = 0
            case Binary("floordiv", Dim(dim), Constant(size)) if size > 0 and dim not in divisors:
                divisors[dim] = size
            case Binary("mod", Dim(dim), Constant(size)) if size > 0 and divisors.get(dim) == size:
                blocks[dim] = size
            case _:
                return {}
    return blocks


def inverse(map: AffineMap) -> AffineMap | None:
    """From levels to dimensions, for a permutation or for blocks. As in MLIR, unsplit dimensions come first."""
    if map.symbols:
        return None
    level = {result: Dim(at) for at, result in enumerate(map.results)}
    if map.is_permutation:
        return AffineMap(map.dims, 0, tuple(level[Dim(dim)] for dim in range(map.dims)))
    if not (blocks := block_sizes(map)):
        return None
    results: list[AffineExpr] = [level[result] for result in map.results if isinstance(result, Dim)]
    for dim, size in sorted(blocks.items()):
        outer, inner = (level[Binary(operator, Dim(dim), Constant(size))] for operator in ("floordiv", "mod"))
        results.append(add(multiply(outer, Constant(size)), inner))
    return AffineMap(len(map.results), 0, tuple(results))


def _fault_in_order(levels: tuple[Level, ...]) -> str | None:
    for before, level in pairwise((Level("dense"), *levels)):
        if level.format != "singleton" or before.format in COMPRESSED:
            continue
        if before.format != "singleton":
            return "expected compressed or loose_compressed level before singleton level"
        if ("soa" in before.properties) != ("soa" in level.properties):
            return "expected all singleton lvlTypes stored in the same memory layout (SoA vs AoS)."
    if "batch" in dropwhile("batch".__eq__, (level.format for level in levels)):
        return "Batch lvlType can only be leading levels."
    if any("soa" in level.properties and level.format != "singleton" for level in levels):
        return "SoA is only applicable to singleton lvlTypes."
    return None


def _fault_in_structure(levels: tuple[Level, ...], map: AffineMap) -> str | None:
    """The rules of an n-out-of-m level."""
    *outer, last = levels
    if any(level.format == "structured" for level in outer):
        return "expected n_out_of_m to be the last level type"
    if last.format != "structured":
        return None
    if any(level.format != "dense" for level in outer):
        return "expected all dense lvlTypes before a n_out_of_m level"
    if map.dims == len(levels):
        return None
    sizes = set(block_sizes(map).values())
    if not sizes:
        return "expected 1xm block structure for n_out_of_m level"
    if len(sizes) > 1:
        return "expected only one blocked level with the same coefficients"
    if last.sizes[1] not in sizes:
        return "expected coeffiencts of Affine expressions to be equal to m of n_out_of_m level"
    return None


@dialect.attribute_rule(ENCODING)
def encoding_describes_a_storage(encoding: DialectAttr) -> str | None:
    """The widths are 0, 8, 16, 32 or 64, the levels' formats come in an order that can be stored, the map from
    dimensions to levels can be inverted, and any slices are one for each dimension.
    """
    for name, noun in (("posWidth", "position"), ("crdWidth", "coordinate")):
        if encoding[name] not in _WIDTHS:
            return f"unexpected {noun} bitwidth: {encoding[name]}"
    levels, map = encoding["lvlTypes"], encoding["dimToLvl"]
    if not levels:
        return "expected a non-empty array for lvlTypes"
    if fault := _fault_in_order(levels) or _fault_in_structure(levels, map):
        return fault
    if not (inferred := inverse(map)) and not map.symbols:
        return "failed to infer lvlToDim from dimToLvl"
    if encoding["lvlToDim"] is not inferred:
        return "expected lvlToDim to be an inverse of dimToLvl"
    if map.dims > len(levels):
        return f"unexpected dimToLvl mapping from {map.dims} to {len(levels)}"
    if encoding["dimSlices"] and map.dims != len(levels):
        return f"dimSlices expected dimension-rank to match level-rank: {map.dims} != {len(levels)}"
    return None


def _is_nonzero(value: Attribute | None) -> bool:
    if isinstance(value, DialectAttr):
        return any(isinstance(part, float | int) and part for part in (value.get("real"), value.get("imag")))
    return isinstance(value, IntegerAttr | FloatAttr) and value.value != 0


@dialect.type_rule(ENCODING)  # type: ignore[arg-type]
def tensor_fits_its_encoding(tensor: TensorType) -> str | None:
    """A sparse tensor is no scalar, and has as many dimensions as its encoding's map.

    The explicit and implicit values have its element type, and the implicit one is zero.
    """
    encoding = encoding_of(tensor)
    if not tensor.rank:
        return "expected non-scalar sparse tensor"
    if (rank := encoding["dimToLvl"].dims) != tensor.rank:
        return f"dimension-rank mismatch between encoding and tensor shape: {rank} != {tensor.rank}"
    for kind in ("explicit", "implicit"):
        if (type := type_of(encoding[f"{kind}Val"])) and type is not tensor.element:
            return (
                f"{kind} value type mismatch between encoding and tensor element type: '{type}' != '{tensor.element}'"
            )
    return "implicit value must be zero" if _is_nonzero(encoding["implicitVal"]) else None


def batch_shape(tensor: TensorType) -> Shape:
    count = len(list(takewhile(lambda level: level.format == "batch", levels_of(tensor))))
    return level_shape(tensor)[:count] if count else ()
