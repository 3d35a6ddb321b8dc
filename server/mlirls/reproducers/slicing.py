"""An op with the ops around it, and of all others only the symbols that it needs."""

from __future__ import annotations

from collections.abc import Iterable

from mlirls.reproducers.definitions import alias_defined_by, aliases_in, unused_aliases
from mlirls.reproducers.outline import MODULE, Op, Outline, ancestors, children, symbols_in


def sliced(outline: Outline, subject: Op) -> Outline:
    """Names are not resolved: of the symbols that the op can see, all that have a wanted name stay."""
    around = [subject, *ancestors(subject)]
    others = [op for parent in around[1:] for op in children(parent) if op not in around and _may_go(op)]
    by_name: dict[str | None, list[Op]] = {}
    for op in others:
        by_name.setdefault(op.symbol, []).append(op)
    aliases = {name: row for row in outline.rows if (name := alias_defined_by(row))}
    gone = {at for op in others for at in op.rows}
    fresh = [outline.rows[at] for at in around[-1].rows if at not in gone]
    while fresh:
        places = [at for name in symbols_in("\n".join(fresh)) for op in by_name.pop(name, ()) for at in op.rows]
        gone.difference_update(places)
        fresh = [
            *(outline.rows[at] for at in places),
            *(aliases.pop(name) for name in aliases_in(fresh) & aliases.keys()),
        ]
    rows = [row for at, row in enumerate(outline.rows) if at not in gone]
    unused = set(unused_aliases(rows))
    return Outline([row for at, row in enumerate(rows) if at not in unused])


def _may_go(op: Op) -> bool:
    return op.head[0] != "%" and bool(op.symbol or op.name == MODULE or op.name.endswith(".initializer"))


def undefined_symbols(outline: Outline) -> list[str]:
    return sorted(symbols_in("\n".join(outline.rows)).difference(_defined(outline.ops)))


def _defined(ops: Iterable[Op]) -> Iterable[str | None]:
    """In a function, an op that seems to be a symbol is a call."""
    return (op.symbol for op in ops if op.regions or op.is_generic or not op.parent or _is_table(op.parent))


def _is_table(op: Op) -> bool:
    return "module" in op.name or "executable" in op.name
