"""What a snippet puts in an op's regions. `‹x›` is a tab stop."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, repeat

from mlirls.analysis.engine import Engine
from mlirls.dialects.sketching import ending_in
from mlirls.ide.syntax_lines import Word, function_type_words, is_only_generic, laid_out, needed_words, words_of
from mlirls.ir.definitions import OpDef

_EMPTY = "\t‹›"


def region_bodies(engine: Engine, definition: OpDef, has_results: bool, is_generic: bool) -> Iterator[str]:
    """Without end, for a list of regions."""
    hooks, name = engine.registry.hooks(definition.dialect), definition.name
    if stated := (has_results and hooks.bodies_for_results.get(name)) or hooks.bodies.get(name):
        return chain(stated, repeat(_EMPTY))
    yields = has_results and bool(definition.results)
    terminator = _terminator(engine, definition, yields or is_generic) if definition.regions else None
    default_dialect = None if is_generic else definition.default_dialect
    return repeat(ending_in(_line(engine, terminator, yields, default_dialect)) if terminator else _EMPTY)


def _terminator(engine: Engine, definition: OpDef, even_implicit: bool) -> OpDef | None:
    catalog, traits = engine.catalog, definition.traits
    if implicit := traits.get("SingleBlockImplicitTerminator"):
        return catalog.op(implicit[0]) if even_implicit else None
    if "NoTerminator" in traits:
        return None
    ops = filter(None, map(catalog.op, catalog.op_names(definition.dialect)))
    own = [op for op in ops if "IsTerminator" in op.traits and definition.name in op.traits.get("HasParent", ())]
    return own[0] if len(own) == 1 else None


def _line(engine: Engine, terminator: OpDef, yields: bool, default_dialect: str | None) -> str:
    name = terminator.name
    if is_only_generic(terminator):
        values = [Word("%values…", "slot")] * (yields and bool(terminator.operands))
        name, words = f'"{name}"', [Word("("), *values, Word(")"), Word(":"), *function_type_words(values, [])]
    elif yields and not terminator.regions:
        words = [word for word in words_of(engine, terminator) if word.kind != "bracket"]
    else:
        words = needed_words(engine, terminator, has_results=False)

    def blank(word: Word) -> Word:
        if word.text == "{…}":
            return Word("{‹›}")
        return Word(f"‹{word.text.removesuffix('…')}›") if word.kind == "slot" else word

    is_default = default_dialect == terminator.dialect and name.count(".") == 1 and name[0] != '"'
    return laid_out(name.partition(".")[2] if is_default else name, (blank(word) for word in words if word.text))[0]
