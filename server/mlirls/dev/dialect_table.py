"""Writes docs/dialects.md: `python -m mlirls.dev.dialect_table > docs/dialects.md`."""

from __future__ import annotations

from typing import NamedTuple

from mlirls.analysis.engine import Engine
from mlirls.catalog.predicates import coverage
from mlirls.dev.gaps import unread, unverified
from mlirls.ir.versions import BASE, Choice

_INTRODUCTION = """\
# Dialects

What mlirls reads and checks of each dialect of MLIR 22. `python -m mlirls.dev.dialect_table` writes this page from the
catalogue and the dialects' folders.

- **ops**, **types and attributes**: those whose syntax mlirls has, of all that the catalogue lists.
- **ODS constraints**: those that mlirls can decide. The others never give an error.
- **C++ verifiers**: the ops for which mlirls has rules of their own, of those that ODS marks as verified in C++. That
  says a rule exists, not that it is complete; [accuracy](accuracy.md) says how often we agree with `mlir-opt`. A
  verifier that only repeats the op's ODS constraints is counted on neither side.

An op of any other dialect is *opaque*: its names and regions are followed, and nothing else is checked.
`mlirls check --stats` counts what went unchecked in your own files.
"""


class Share(NamedTuple):
    have: int
    total: int

    def __str__(self) -> str:
        return f"{self.have:,} of {self.total:,}" if self.total else "none"


def _shares(engine: Engine, dialect: str) -> list[Share]:
    catalog, missing = engine.catalog, list(unread(engine, dialect))
    ops = [definition for name in catalog.op_names(dialect) if (definition := catalog.op(name))]
    values = len(catalog.type_names(dialect)) + len(catalog.attribute_names(dialect))
    missing_values = sum(name[0] in "!#" for name in missing)
    covered = engine.registry.hooks(dialect).ods_suffices
    verified = sum(definition.has_verifier and not covered.get(definition.name, BASE) for definition in ops)
    return [
        Share(len(ops) - len(missing) + missing_values, len(ops)),
        Share(values - missing_values, values),
        Share(*coverage(catalog, dialect)),
        Share(verified - len(list(unverified(engine, dialect))), verified),
    ]


def page(engine: Engine) -> str:
    rows = {dialect: _shares(engine, dialect) for dialect in engine.catalog.dialect_names}
    rows["**all**"] = [Share(*map(sum, zip(*column, strict=True))) for column in zip(*rows.values(), strict=True)]
    lines = ["| dialect | ops | types and attributes | ODS constraints | C++ verifiers |", "| --- " * 5 + "|"]
    lines += [f"| {name} | {' | '.join(map(str, shares))} |" for name, shares in rows.items()]
    return _INTRODUCTION + "\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(page(Engine(Choice.of(BASE))), end="")
