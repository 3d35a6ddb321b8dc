"""Up to MLIR 21, this dialect was `mesh`, and a grid was a mesh."""

from __future__ import annotations

from mlirls.dialects.shard import dialect
from mlirls.syntax.reader import Reader

for name, rules in list(dialect.op_rules.items()):
    older = name.replace("shard.", "mesh.").replace("grid", "mesh")
    dialect.renamed({"grid": "mesh", "grid_axes": "mesh_axes"}, older)
    for rule in rules:
        dialect.rule(older)(rule.check)


@dialect.parameter("mesh.shard.partial_axes")
def axes(p: Reader) -> tuple[int, ...]:
    return tuple(p.separated(lambda: p.integer(16)))
