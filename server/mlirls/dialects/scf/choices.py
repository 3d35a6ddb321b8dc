"""The rules of the scf ops that run one of their regions once."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.scf import dialect
from mlirls.dialects.shared.branches import check_yields
from mlirls.dialects.shared.control import each_region_has_a_case_of_its_own
from mlirls.dialects.shared.functions import first_difference
from mlirls.ir.problems import Problem, Undecided
from mlirls.verify.view import Op


@dialect.rule("scf.execute_region", foreign=True)
def region_runs_once_and_yields_the_results(op: Op) -> Iterator[Problem]:
    """The region has a block and takes no arguments, and each `scf.yield` in it gives the op's results."""
    entry = op.regions[0].entry
    if entry is None:
        yield op.error("region needs to have at least one block")
    elif entry.argument_types:
        yield op.error("region cannot have any arguments")
    yield from check_yields(op)


@dialect.rule("scf.if", foreign=True)
def both_branches_yield_the_results(op: Op) -> Iterator[Problem]:
    """Each branch yields the op's results, so an `scf.if` with results needs an `else`."""
    if op.result_types and op.regions[1].entry is None:
        yield op.error("must have an else block if defining values")
    yield from check_yields(op)


dialect.rule("scf.index_switch", foreign=True)(each_region_has_a_case_of_its_own)


@dialect.rule("scf.index_switch", foreign=True)
def each_region_yields_the_results(op: Op) -> Iterator[Problem]:
    """The default and each case end in an `scf.yield` of the op's result types."""
    results = op.result_types
    for number, region in enumerate(op.regions):
        name, last = f"case region #{number - 1}" if number else "default region", region.blocks[0].last
        if last is None or not last.is_a("scf.yield"):
            raise Undecided
        yielded, note = last.operand_types, ("see yield operation here", last)
        if len(yielded) != len(results):
            yield op.error(
                f"expected each region to return {len(results)} values, but {name} returns {len(yielded)}", note=note
            )
        if (at := first_difference(yielded, results)) is not None:
            message = f"expected result #{at} of each region to be '{results[at]}', but {name} returns '{yielded[at]}'"
            yield op.error(message, note=note)
