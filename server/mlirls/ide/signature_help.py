"""The syntax of the op that is being written, and which part of it the cursor is at."""

from __future__ import annotations

from typing import NamedTuple

from mlirls.catalog.model import OpDef
from mlirls.dialects.spirv.mode_schemas import SCHEMAS, Kind
from mlirls.ide.entities import resolve_symbol
from mlirls.ide.site import Site
from mlirls.ide.syntax_lines import Word, laid_out, words_of
from mlirls.ir.attributes import TypeAttr
from mlirls.ir.tree import Node
from mlirls.ir.types import FunctionType
from mlirls.syntax.tokens import symbol_name

_OPENERS, _CLOSERS = "([<{", ")]>}"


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
    written = [token.text for token in site.tokens_of_op(node, site.offset)]
    written = written[written.index("=") + 1 :] if node.results and "=" in written else written
    if not written or written[0].startswith("%"):
        return None
    name, *typed = written
    if name.startswith('"'):
        operands = [Word(f"%{group.name}", "slot", group.name) for group in definition.operands]
        words = [Word("("), *_between_commas(operands), Word(")")]
    else:
        words = _execution_mode(definition, typed) or _call(site, node, definition, typed) or words_of(definition)
    label, slots = laid_out(name, words)
    parameters = [Parameter(start, end, _constraint(definition, word.name)) for word, start, end in slots]
    return SignatureHelp(label, parameters, min(_active(words, typed), max(0, len(slots) - 1)))


def _between_commas(slots: list[Word]) -> list[Word]:
    return [word for slot in slots for word in (Word(","), slot)][1:]


def _execution_mode(definition: OpDef, typed: list[str]) -> list[Word]:
    if definition.name not in (kind.value for kind in Kind):
        return []
    mode = typed[1] if len(typed) > 1 else '"mode"'
    schema = SCHEMAS.get(mode.strip('"'))
    if schema is None:
        return [Word("@fn", "slot", "fn"), Word('"mode"', "slot", "execution_mode")]
    operands = _between_commas([Word(meaning, "slot") for meaning in schema.operands])
    return [
        Word("@fn", "slot", "fn"),
        Word(mode),
        *[Word(",")] * (bool(operands) and schema.kind is Kind.LITERAL),
        *operands,
    ]


def _call(site: Site, node: Node, definition: OpDef, typed: list[str]) -> list[Word]:
    """A call is best described by its callee."""
    if "CallOpInterface" not in definition.traits or not typed or not typed[0].startswith("@"):
        return []
    callee = resolve_symbol(site.chunk, node, (symbol_name(typed[0]),))
    type = callee.signature.attributes.get("function_type") if callee else None
    if not isinstance(type, TypeAttr) or not isinstance(type.value, FunctionType):
        return []
    inputs = _between_commas([Word(str(each), "slot") for each in type.value.inputs])
    return [
        Word(typed[0]),
        Word("("),
        *inputs,
        Word(")"),
        Word("->"),
        Word(str(FunctionType((), type.value.results))[6:]),
    ]


def _constraint(definition: OpDef, name: str) -> str:
    if name in definition.attributes:
        return definition.attributes[name].constraint.summary
    return next(
        (group.constraint.summary for group in (*definition.operands, *definition.results) if group.name == name), ""
    )


def _active(words: list[Word], typed: list[str]) -> int:
    """Follows the keywords and punctuation typed so far through the syntax."""
    position = depth = 0
    for token in typed:
        is_in_list = token == "," and position < len(words) and words[position].text.endswith("…")
        if not depth and not is_in_list and (found := _next_literal(words, position, token)) is not None:
            position = found + 1
        else:
            depth = max(0, depth + (token in _OPENERS) - (token in _CLOSERS))
    return sum(word.kind == "slot" for word in words[:position])


def _next_literal(words: list[Word], position: int, token: str) -> int | None:
    """Optional parts may be passed over; a literal that must be there may not."""
    optional = 0
    for index in range(position, len(words)):
        word = words[index]
        if word.kind == "literal" and word.text == token and (not optional or words[index - 1].text == "⟦"):
            return index
        if word.kind == "bracket":
            optional = max(0, optional + (1 if word.text == "⟦" else -1))
        elif word.kind == "literal" and not optional:
            break
    # Clauses may come in any order.
    clauses = (at for at in range(1, position) if words[at - 1].text == "⟦" and words[at] == Word(token))
    return next(clauses, None) if token[0].isalpha() else None
