"""Masked instructions."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.x86vector import dialect
from mlirls.ir.attributes import type_of
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op


@dialect.rule("x86vector.avx512.mask.compress")
def one_source_fills_the_rest(op: Op) -> Iterator[Problem]:
    if op.has("src") and op.has("constant_src"):
        yield op.error("cannot use both src and constant_src", "constant_src", plain=True)
    for name, type in (("src", op.optional_type("src")), ("constant_src", type_of(op.attr("constant_src")))):
        if type not in (None, op.result_type):
            yield op.error(f"failed to verify that {name} and dst have same type", name, plain=True)
