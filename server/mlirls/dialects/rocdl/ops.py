"""The raw buffer ops, cache policies and the markers on kernels and modules.

MLIR does not verify a `#rocdl.target` that it parses.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from mlirls.dialects.rocdl import dialect
from mlirls.dialects.shared.llvm_kernels import check_kernel_marker
from mlirls.ir.attributes import FALSE, TRUE, Attribute, IntegerAttr
from mlirls.ir.problems import Fix, Problem
from mlirls.ir.types import I32, VectorType
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.op_parser import OpParser, Use
from mlirls.verify.view import Op

_ADDRESS = (VectorType((4,), I32), I32, I32, I32)
"""The resource, two offsets and the flags."""
_WRITES = ("store", "atomic.fadd", "atomic.fmax", "atomic.smax", "atomic.umin")
_FAMILIES = ("pre_gfx12", "gfx942", "gfx12", "gfx12_atomic")

dialect.retyped["rocdl.make.buffer.rsrc", "numRecords"] = 21


def _read_operands(p: OpParser, count: int) -> list[Use]:
    start, uses = p.position, p.operands()
    return uses if len(uses) == count else p.fail(f"expected {count} operands", start)


@dialect.syntax("rocdl.raw.buffer.load")
def read_buffer_load(p: OpParser) -> None:
    uses, type = _read_operands(p, len(_ADDRESS)), p.colon_type()
    p.add_operands(uses, _ADDRESS)
    p.add_results(type)


@dialect.syntax(*(f"rocdl.raw.buffer.{name}" for name in _WRITES))
def read_buffer_write(p: OpParser) -> None:
    uses, type = _read_operands(p, 1 + len(_ADDRESS)), p.colon_type()
    p.add_operands(uses, (type, *_ADDRESS))


@dialect.directive("CachePolicy", since=TRUNK)
def read_cache_policy(p: OpParser) -> Attribute:
    """A number, or `family<flags>`."""
    start = p.position
    if (bits := p.optional_integer()) is not None:
        if not 0 <= bits < 1 << 32:
            p.fail("integer value too large", start)
        return IntegerAttr(bits - (bits >> 31 << 32), I32)
    if (family := p.optional_keyword(_FAMILIES)) is None:
        families = ", ".join(f"'{each}'" for each in _FAMILIES)
        p.fail(f"expected cache policy family {families}, or a 32-bit integer", meant=nearest(p.peek(), _FAMILIES))
    return p.short_attribute(f"rocdl.{family}_cache_policy")


@dialect.discardable_rule("rocdl.kernel")
def kernel_is_a_function(op: Op, value: Attribute) -> Iterator[Problem]:
    """Only an `llvm.func` is marked as a kernel."""
    return check_kernel_marker(op, "rocdl.kernel", '"rocdl.kernel"')


def feature_is_a_boolean_on_a_module(name: str, op: Op, value: Attribute) -> Iterator[Problem]:
    """A feature of the target is `true` or `false`, and is set on a module."""
    if op.is_known and not (op.has_trait("SymbolTable") and op.has_trait("IsIsolatedFromAbove")):
        yield op.error(f'"{name}" is only supported on modules', name, plain=True)
    if value not in (TRUE, FALSE):
        fix = Fix.replace(op.part(name), "true" if value.value else "false") if isinstance(value, IntegerAttr) else None
        yield op.error(f'"{name}" must be a boolean', name, plain=True, fix=fix)


for _name in ("rocdl.xnack", "rocdl.sramecc"):
    dialect.discardable_rule(_name, since=TRUNK)(partial(feature_is_a_boolean_on_a_module, _name))
