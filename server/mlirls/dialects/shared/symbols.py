"""Following a reference to the op that it must name."""

from __future__ import annotations

from collections.abc import Generator, Sequence

from mlirls.ir.attributes import Attribute, SymbolRefAttr
from mlirls.ir.problems import Problem, Undecided
from mlirls.verify.view import Op


def resolve(
    op: Op, attribute: str, reference: Attribute, kinds: Sequence[str], complaint: str, plain: bool = False
) -> Generator[Problem, None, Op]:
    """Returns the op of one of the kinds that a reference in the attribute names, or yields the complaint."""
    if not isinstance(reference, SymbolRefAttr):
        raise Undecided
    found = op.lookup(reference)
    if found is None:
        yield op.undefined_symbol(attribute, reference, complaint, plain)
    elif found.is_a(*kinds):
        return found
    else:
        yield op.error(complaint, attribute, plain=plain, note=(f"it names this '{found.name}'", found))
    raise Undecided
