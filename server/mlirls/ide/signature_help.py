"""The syntax of the op that is being written, and which part of it the cursor is at."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mlirls.ide.entities import resolve_symbol
from mlirls.ide.site import Site, Token
from mlirls.ide.syntax_lines import Word, between_commas, constraint_of, laid_out, operand_words, words_of
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.definitions import OpDef
from mlirls.ir.tree import Node
from mlirls.ir.types import FunctionType
from mlirls.syntax.tokens import symbol_name
from mlirls.verify.inspection import declared_of

_OPENERS, _CLOSERS = frozenset("([<{"), frozenset(")]>}")
_SIGILS = frozenset("%@^")
_MOST_TOKENS = 150


class Parameter(NamedTuple):
    start: int
    end: int
    """In the label."""
    documentation: str


class SignatureHelp(NamedTuple):
    label: str
    parameters: list[Parameter]
    active: int


def signature_help(site: Site) -> SignatureHelp | None:
    node = site.typed_op
    definition = node.signature.definition if node else None
    if node is None or definition is None:
        return None
    written = [token.text for token in _from_its_name(site, node, site.offset)]
    if not written:
        return None
    name, *typed = written
    words = _words(site, node, definition, written)
    label, slots = laid_out(name, words)
    parameters = [
        Parameter(start, end, constraint_of(site.chunk.engine, definition, word.name)) for word, start, end in slots
    ]
    shown = [word.text.removesuffix("…") for word, _, _ in slots]
    operand = _operand_at(site, node, definition)
    active = shown.index(operand) if operand in shown else _active(words, typed)
    return SignatureHelp(label, parameters, min(active, max(0, len(slots) - 1)))


def values_in_slots(site: Site, node: Node) -> list[tuple[Token, Word]]:
    """The values in an op that need not be whole, each with the part of the syntax that it likely fills."""
    definition = node.signature.definition
    first_region = min((region.offset for region in node.regions if region.length), default=node.length)
    tokens = _from_its_name(site, node, max(site.offset, node.start + first_region))[:_MOST_TOKENS]
    written = [token.text for token in tokens]
    words = _words(site, node, definition, written) if definition and written else []
    slots = [word for word in words if word.kind == "slot"]
    places = [(token, _active(words, written[1:at])) for at, token in enumerate(tokens, 1) if token.text[0] == "%"]
    return [(token, slots[place]) for token, place in places if place < len(slots)]


def _from_its_name(site: Site, node: Node, end: int) -> list[Token]:
    tokens = site.tokens_of_op(node, end)
    written = [token.text for token in tokens]
    tokens = tokens[written.index("=") + 1 :] if node.results and "=" in written else tokens
    return [] if tokens and tokens[0].text.startswith("%") else tokens


def _words(site: Site, node: Node, definition: OpDef, written: list[str]) -> list[Word]:
    name, *typed = written
    if name.startswith('"'):
        return [Word("("), *operand_words(definition), Word(")")]
    own = _with_mode(site, definition, typed) or _call(site, node, definition, typed)
    return own or words_of(site.chunk.engine, definition)


def _operand_at(site: Site, node: Node, definition: OpDef) -> str | None:
    """In an op that is whole, the parser knows better than any guess."""
    if node is not site.node or site.layout is None or not node.signature.is_complete:
        return None
    under = (at for at, use in enumerate(site.layout.uses) if use.start <= site.offset <= use.start + len(use.name))
    index = next(under, None)
    groups = zip(definition.operands, declared_of(node.signature).operand_groups, strict=False)
    return next((f"%{group.name}" for group, positions in groups if index in positions), None)


def _with_mode(site: Site, definition: OpDef, typed: list[str]) -> list[Word]:
    modes = site.chunk.engine.registry.hooks(definition.dialect).modes.get(definition.name)
    if modes is None:
        return []
    symbol = Word(f"@{modes.symbol}", "slot", modes.symbol)
    meanings = modes.operands.get(typed[1].strip('"')) if len(typed) > 1 else None
    if meanings is None:
        return [symbol, Word('"mode"', "slot", modes.mode)]
    operands = between_commas([Word(meaning, "slot") for meaning in meanings])
    return [symbol, Word(typed[1]), *[Word(",")] * (bool(operands) and not modes.takes_symbols), *operands]


def _call(site: Site, node: Node, definition: OpDef, typed: list[str]) -> list[Word]:
    """A call is best described by its callee."""
    if "CallOpInterface" not in definition.traits or not typed or not typed[0].startswith("@"):
        return []
    callee = resolve_symbol(site.chunk, node, (symbol_name(typed[0]),))
    type = callee.signature.attributes.get("function_type") if callee else None
    if not isinstance(type, TypeAttr) or not isinstance(type.value, FunctionType):
        return []
    inputs = between_commas([Word(str(each), "slot") for each in type.value.inputs])
    return [
        Word(typed[0]),
        Word("("),
        *inputs,
        Word(")"),
        Word("->"),
        Word(str(FunctionType((), type.value.results))[6:]),
    ]


def _active(words: list[Word], typed: list[str]) -> int:
    """Follows the tokens typed so far through the syntax."""
    position = depth = 0
    is_in_slot = False
    for token in typed:
        stays = is_in_slot and (_takes(words[position], token) or (token == "," and _is_list(words[position])))
        if depth or stays or (found := _next_taker(words, position + is_in_slot, token)) is None:
            depth = max(0, depth + (token in _OPENERS) - (token in _CLOSERS))
        else:
            is_in_slot = words[found].kind == "slot"
            position = found + (not is_in_slot)
            depth = int(is_in_slot and token in _OPENERS)
    if not is_in_slot:
        position = next((at for at in _reachable(words, position) if words[at].kind == "slot"), position)
    return sum(word.kind == "slot" for word in words[:position])


def _is_list(slot: Word) -> bool:
    return slot.text.endswith("…") or slot.text in ("types", "arguments")


def _takes(word: Word, token: str) -> bool:
    """A slot with no sigil takes none of the plain words, which may as well be keywords."""
    if word.kind == "literal":
        return word.text == token
    if word.text[0] in _SIGILS:
        return token[0] == word.text[0]
    return token[0] in '"#!' or token[0].isdigit()


def _reachable(words: list[Word], position: int) -> Iterator[int]:
    """The words that may come next. Slots and optional parts may be passed over; a required literal may not."""
    optional = 0
    for index in range(position, len(words)):
        word = words[index]
        if word.kind == "bracket":
            optional = max(0, optional + (1 if word.text == "⟦" else -1))
        elif not optional or words[index - 1].text == "⟦":
            yield index
            if word.kind == "literal" and not optional:
                return


def _next_taker(words: list[Word], position: int, token: str) -> int | None:
    reachable = list(_reachable(words, position))
    if (found := next((at for at in reachable if _takes(words[at], token)), None)) is not None:
        return found
    # Clauses may come in any order.
    clauses = (at for at in range(1, position) if words[at - 1].text == "⟦" and words[at] == Word(token))
    if token[0].isalpha() and (found := next(clauses, None)) is not None:
        return found
    # A type, a case or a list goes to the slot that is due, if that has no sigil.
    due = reachable[0] if reachable else None
    is_value = token[0].isalpha() or token == "["
    fits = due == position and words[position].kind == "slot" and words[position].text[0] not in _SIGILS
    return due if is_value and fits else None
