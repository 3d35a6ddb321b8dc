"""The ways to make a program smaller. A step lists what may go, and says how the text changes if some of that does."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from mlirls.reproducers.definitions import alias_defined_by, unused_aliases
from mlirls.reproducers.draft import ENTRY, Draft, Edit, block_arguments, is_stand_in, names_in, renamed
from mlirls.reproducers.outline import MODULE, Block, Op, Region, ancestors, symbols_in
from mlirls.reproducers.signatures import bracket_end, dictionary_in, items, outer_marks, written_types

_LEVELS_BEFORE_UNWRAPPING = 4
_function_type = re.compile(r"\bfunction_type = (?=\()").search


class Step(NamedTuple):
    parts: Callable[[Draft], Sequence[Any]]
    without: Callable[[Draft, Sequence[Any]], Edit]


def steps(current: Callable[[], Draft]) -> Iterator[Step]:
    """One round, from the outside in. `current` gives the draft as the steps so far have left it."""
    depth, unwrapping = 0, Step(_wrappers, _unwrap)
    while any(op.depth >= depth for op in current().ops):
        yield Step(partial(_later_blocks, depth), _remove_blocks)
        yield Step(partial(_ops, depth), _remove_ops)
        if (depth := depth + 1) == _LEVELS_BEFORE_UNWRAPPING:  # a deep nest would take a run for each level
            yield unwrapping
    yield Step(_links, _bypass)
    yield Step(_branches, _exit_instead)
    yield Step(partial(_later_blocks, None), _merge_blocks)
    yield unwrapping
    yield Step(_functions, _drop_results)
    yield Step(_functions, _take_stand_ins_as_arguments)
    yield Step(_attributes, _drop_attributes)
    yield Step(lambda draft: unused_aliases(draft.rows), lambda _, rows: dict.fromkeys(rows, ""))


# Ops


def _ops(depth: int, draft: Draft) -> list[Op]:
    counts = Counter(names_in("\n".join(draft.rows)))
    return [
        op
        for op in draft.ops
        if op.depth == depth
        and op is not op.block.terminator
        and not alias_defined_by(op.head)
        and not (is_stand_in(op) and any(counts[name] > 1 for name in names_in(op.head)))
    ]


def _remove_ops(draft: Draft, ops: Sequence[Op]) -> Edit:
    """With a symbol go the ops that name it."""
    edit = {at: "" for op in ops for at in op.rows}
    if not any(map(_defined_symbol, ops)):
        return edit
    left = Counter(map(_defined_symbol, draft.ops))
    users: dict[str, list[Op]] = {}
    for op in draft.ops:
        for name in symbols_in(draft.own_text(op)):
            users.setdefault(name, []).append(op)
    waiting, gone = list(ops), set(ops)
    while waiting:
        edit.update(dict.fromkeys((op := waiting.pop()).rows, ""))
        left[symbol := _defined_symbol(op)] -= 1
        if symbol and not left[symbol]:
            waiting += (found := [each for each in users.get(symbol, ()) if each not in gone])
            gone.update(found)
    return edit


def _defined_symbol(op: Op) -> str | None:
    is_in_a_table = op.is_generic or op.regions or not op.parent or op.parent.name.endswith("module")
    return op.symbol if is_in_a_table else None


def _links(draft: Draft) -> list[tuple[Op, str, str]]:
    """Each op whose one result has the type of an operand, with those two."""
    links = []
    for op in (each for each in draft.ops if each.is_generic and each.head[0] == "%"):
        operand_types, result_types = written_types(op.tail)
        start = op.head.find("(")
        operands = items(op.head[start + 1 : bracket_end(op.head, start) - 1])
        alike = [name for name, kind in zip(operands, operand_types, strict=False) if [kind] == result_types]
        links += [(op, op.head.partition(" ")[0], name) for name in alike[:1]]
    return links


def _bypass(draft: Draft, links: Sequence[tuple[Op, str, str]]) -> Edit:
    """Where neither a stand-in nor one more argument will do."""
    sources: dict[str, str] = {}
    for _, result, operand in links:
        sources[result] = sources.get(operand, operand)
    edit = {at: renamed(row, sources) for at, row in enumerate(draft.rows)}
    return edit | {at: "" for op, *_ in links for at in op.rows}


# Regions


def _wrappers(draft: Draft) -> list[Op]:
    return [
        op
        for op in draft.ops
        if op.regions
        and (op.name == MODULE or not op.symbol)
        and op is not op.block.terminator
        and all(len(region.blocks) <= 1 for region in op.regions)
    ]


def _unwrap(_: Draft, ops: Sequence[Op]) -> Edit:
    """What their regions hold takes their place."""
    rows = [at for op in ops for at in op.own_rows]
    for block in (block for op in ops for region in op.regions for block in region.blocks):
        rows += [] if block.label is None else [block.label]
        rows += block.terminator.rows if block.terminator else ()
    return dict.fromkeys(rows, "")


# Blocks


def _later_blocks(depth: int | None, draft: Draft) -> list[Block]:
    regions = (each for each in draft.regions if each.owner and depth in (None, each.owner.depth + 1))
    return [block for region in regions for block in region.blocks[1:] if block.ops]


def _successors(block: Block) -> list[str]:
    return [name for name in names_in(block.ops[-1].head) if name[0] == "^"] if block.ops else []


def _remove_blocks(draft: Draft, blocks: Sequence[Block]) -> Edit:
    """A branch to one of them gives way to a terminator that leads out of them. So no dialect's branch is needed."""
    edit = {at: "" for block in blocks for at in block.rows}
    gone = {name: block for block in blocks for name in names_in(draft.rows[block.rows.start])[:1]}
    for region in dict.fromkeys(block.region for block in blocks):
        an_exit = _an_exit(region)
        for block in region.blocks:
            if gone.keys() & _successors(block) and block.rows.start not in edit:
                ways_on = (each for each in _reached(block, gone) if not gone.keys() & _successors(each))
                if substitute := max(ways_on, key=lambda each: bool(_successors(each)), default=an_exit):
                    edit[block.ops[-1].rows.start] = substitute.ops[-1].head
    return edit


def _an_exit(region: Region) -> Block | None:
    return next((block for block in region.blocks if block.ops and not _successors(block)), None)


def _branches(draft: Draft) -> list[tuple[Op, Op]]:
    """Each with a terminator that leaves its region."""
    exits = ((region, _an_exit(region)) for region in draft.regions if region.blocks[1:])
    return [(each.ops[-1], way.ops[-1]) for region, way in exits if way for each in region.blocks if _successors(each)]


def _exit_instead(_: Draft, branches: Sequence[tuple[Op, Op]]) -> Edit:
    return {branch.rows.start: way_out.head for branch, way_out in branches}


def _reached(start: Block, through: dict[str, Block]) -> Iterator[Block]:
    waiting, seen = [start], {start}
    while waiting:
        for name in _successors(waiting.pop()):
            if (block := through.get(name)) and block not in seen:
                seen.add(block)
                waiting.append(block)
                yield block


def _merge_blocks(draft: Draft, blocks: Sequence[Block]) -> Edit:
    """Each with the one above it, which loses its terminator."""
    return {at: "" for block in blocks for at in (block.rows.start - 1, block.rows.start)}


# Functions in generic form


def _functions(draft: Draft) -> list[Op]:
    return [op for op in draft.ops if op.regions and op.regions[0].blocks and _function_type(draft.own_text(op))]


def _retyped(draft: Draft, op: Op, *, inputs: Sequence[str] | None = None, results: str | None = None) -> Edit:
    """The attributes of the arguments or results go with them."""
    edit = {}
    for at in op.own_rows:
        if found := _function_type(row := draft.rows[at]):
            middle = bracket_end(row, found.end())
            end = next((mark.start() for mark in outer_marks(row, middle) if mark[0] in (",", "}")), middle)
            before = row[:middle] if inputs is None else f"{row[: found.end()]}({', '.join(inputs)})"
            row = before + (row[middle:] if results is None else f" -> {results}{row[end:]}")
            edit[at] = _without_list(row, "res_attrs" if inputs is None else "arg_attrs")
    return edit


def _without_list(row: str, attribute: str) -> str:
    if not (found := re.search(rf"\b{attribute} = (?=\[)", row)):
        return row
    before, after = row[: found.start()], row[bracket_end(row, found.end()) :]
    return before + after[2:] if after.startswith(", ") else before.removesuffix(", ") + after


def _drop_results(draft: Draft, functions: Sequence[Op]) -> Edit:
    edit: dict[int, str] = {}
    for function in functions:
        edit |= _retyped(draft, function, results="()")
        for block in function.regions[0].blocks:
            if block.terminator and not _successors(block):
                edit[block.terminator.rows.start] = f'"{block.terminator.name}"() : () -> ()'
    return edit


def with_arguments_for_stand_ins(rows: Sequence[str]) -> list[str] | None:
    """For a pass that cannot bear a stand-in."""
    draft = Draft(rows)
    around = {each for op in draft.ops if is_stand_in(op) for each in ancestors(op)}
    functions = [each for each in _functions(draft) if each in around]
    return draft.edited(_take_stand_ins_as_arguments(draft, functions)) if functions else None


def _take_stand_ins_as_arguments(draft: Draft, functions: Sequence[Op]) -> Edit:
    """And drops the arguments that are not used."""
    edit: dict[int, str] = {}
    counts = Counter(names_in("\n".join(draft.rows)))
    stand_ins = [op for op in draft.ops if is_stand_in(op)]
    for function in functions:
        entry = function.regions[0].blocks[0]
        arguments = {} if entry.label is None else block_arguments(draft.rows[entry.label])
        for op in stand_ins:
            if op.rows.start in function.rows and len(kinds := written_types(op.head)[1]) == 1:
                arguments[op.head.partition(" ")[0]], edit[op.rows.start] = kinds[0], ""
        arguments = {name: kind for name, kind in arguments.items() if counts[name] > 1}
        edit |= _retyped(draft, function, inputs=list(arguments.values()))
        label = f"{ENTRY}({', '.join(f'{name}: {kind}' for name, kind in arguments.items())}):"
        if entry.label is None:
            opener = function.regions[0].opener
            edit[opener] = edit.get(opener, draft.rows[opener]) + f"\n{label}" * bool(arguments)
        else:
            edit[entry.label] = label
    return edit


# Attributes


def _attributes(draft: Draft) -> list[tuple[Op, str]]:
    places = ((op, dictionary_in(op.tail)) for op in draft.ops if op.is_generic)
    return [(op, entry) for op, at in places if at for entry in items(op.tail[at.start + 1 : at.stop - 1])]


def _drop_attributes(_: Draft, entries: Sequence[tuple[Op, str]]) -> Edit:
    edit, gone = {}, set(entries)
    for op in dict(entries):
        if at := dictionary_in(op.tail):
            kept = ", ".join(each for each in items(op.tail[at.start + 1 : at.stop - 1]) if (op, each) not in gone)
            edit[op.own_rows[-1]] = op.tail[: at.start] + (kept and f"{{{kept}}} ") + op.tail[at.stop :].lstrip()
    return edit
