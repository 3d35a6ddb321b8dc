"""OpenACC before MLIR 22, when a construct named the recipes of its private and reduced values."""

from __future__ import annotations

from collections.abc import Iterator

from mlirls.dialects.acc import dialect
from mlirls.dialects.acc.clauses import OPS_WITH_CLAUSES
from mlirls.dialects.shared.symbols import resolve
from mlirls.ir.problems import Problem
from mlirls.verify.view import Op

_WITH_RECIPES = ("acc.parallel", "acc.serial", "acc.loop")
_RECIPE_LISTS = {
    "private": ("privatizationRecipes", "privatizations"),
    "firstprivate": ("firstprivatizationRecipes", "firstprivatizations"),
    "reduction": ("reductionRecipes", "reductions"),
}
"""Each clause's attribute, and what MLIR's messages call it."""

dialect.carries_over(*OPS_WITH_CLAUSES, "acc.reduction.recipe", until=21)
dialect.carries_over(*(f"acc.atomic.{access}" for access in ("read", "write", "update", "capture")), until=21)
dialect.renamed(dict(_RECIPE_LISTS[kind] for kind in ("private", "firstprivate")), *_WITH_RECIPES, until=20)


@dialect.rule(*_WITH_RECIPES, until=21)
def each_private_value_has_a_recipe(op: Op) -> Iterator[Problem]:
    """Each private or reduced value is listed once, with a recipe of its kind."""
    for kind, (attribute, noun) in _RECIPE_LISTS.items():
        if kind == "firstprivate" and not op.since(20):
            continue
        values, recipes = op.values(f"{kind}Operands"), op.array(attribute)
        if not values and op.has(attribute) and (kind, op.name) != ("firstprivate", "acc.loop"):
            yield op.error(f"unexpected {noun} symbol reference", attribute)
        if values and len(values) != len(recipes):
            yield op.error(f"expected as many {noun} symbol reference as {kind} operands", attribute)
        for at, (value, recipe) in enumerate(zip(values, recipes, strict=False)):
            if value in values[:at]:
                yield op.error(f"{kind} operand appears more than once", value)
            complaint = f"expected symbol reference {recipe} to point to a {kind} declaration"
            yield from resolve(op, attribute, recipe, [f"acc.{kind}.recipe"], complaint)
