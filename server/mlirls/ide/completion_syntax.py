"""Completion from the catalogue: dialects, ops, types, attributes, enum cases and properties."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mlirls.catalog.model import AttributeDef, EnumDef, OpDef, ParametricDef
from mlirls.catalog.store import Catalog
from mlirls.dialects.spirv.mode_schemas import SCHEMAS, Kind
from mlirls.ide.completion_names import Candidate
from mlirls.ide.semantic_tokens import TYPE_WORDS
from mlirls.ide.site import Site
from mlirls.ide.syntax_lines import escaped, op_line, op_snippet, parametric_line, words_of
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.verify.declared.properties import declared_names

_TYPES = ("i1", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64", *TYPE_WORDS)
_ATTRIBUTES = (
    "true",
    "false",
    "unit",
    "array",
    "dense",
    "dense_resource",
    "affine_map",
    "affine_set",
    "strided",
    "loc",
)
_rest_is_blank = re.compile(r"[ \t]*+(?://|\r|\n|\Z)").match
_closing_quote = re.compile(r'"?').match
_MODE_OPS = tuple(kind.value for kind in Kind)


def ops(site: Site, word: Span, prefix: str, is_generic: bool) -> Iterator[Candidate]:
    catalog = site.chunk.engine.catalog
    is_alone = not is_generic and _rest_is_blank(site.text, word.end)

    def candidates(dialect: str, dropped: str) -> Iterator[Candidate]:
        for name in catalog.op_names(dialect):
            written = name.removeprefix(dropped)
            if (definition := catalog.op(name)) and not (dropped and "." in written):
                snippet = op_snippet(written, definition) if is_alone else None
                yield Candidate(written, "op", op_line(definition), snippet=snippet)

    dialect, dot, _ = prefix.partition(".")
    if dot:
        yield from candidates(dialect, "")
        return
    if site.region.dialect and not is_generic:
        yield from candidates(site.region.dialect, f"{site.region.dialect}.")
    yield from _dialects(site, word, "", list(catalog.dialect_names))


def _dialects(site: Site, word: Span, sigil: str, names: list[str]) -> Iterator[Candidate]:
    """In the middle of `arth.addi`, what follows the dot stays."""
    rest = site.text[site.offset : word.end].partition(".")[2]
    return (Candidate(f"{sigil}{name}", "dialect", text=f"{sigil}{name}.{rest}") for name in names)


def dialect_values(site: Site, prefix: str) -> Iterator[Candidate]:
    """After `!` or `#`."""
    engine, sigil = site.chunk.engine, prefix[0]
    catalog = engine.catalog
    dialect, dot, _ = prefix[1:].partition(".")
    if not dot:
        yield from _dialects(site, Span(site.offset, site.offset), sigil, list(catalog.dialect_names))
        return
    if dialect not in catalog.dialect_names:
        return
    hooks, is_type = engine.registry.hooks(dialect), sigil == "!"
    listed = (
        [*catalog.type_names(dialect), *hooks.type_parsers]
        if is_type
        else [*catalog.attribute_names(dialect), *hooks.attribute_parsers]
    )
    for name in listed:
        definition = catalog.type(name) if is_type else catalog.attribute(name)
        if definition is None or definition.has_mnemonic:
            yield Candidate(
                sigil + name,
                "type" if is_type else "attribute",
                parametric_line(sigil, definition) if definition else "",
            )


def _openers(written: list[str]) -> list[int]:
    """Where the brackets stand that are still open."""
    stack: list[int] = []
    for index, token in enumerate(written):
        if token in ("(", "[", "<", "{"):
            stack.append(index)
        elif token in (")", "]", ">", "}") and stack:
            stack.pop()
    return stack


def is_in_brackets(site: Site, node: Node | None, word: Span) -> bool:
    return node is not None and bool(_openers([token.text for token in site.tokens_of_op(node, word.start)]))


def inside_op(site: Site, node: Node, word: Span) -> Iterator[Candidate]:
    found = site.tokens_of_op(node, word.start)
    is_quoted = bool(found) and found[-1].text[0] == '"' and found[-1].span.start == word.start - 1
    written = [token.text for token in (found[:-1] if is_quoted else found)]
    definition, catalog = node.signature.definition, site.chunk.engine.catalog
    if written and written[-1][0] == "x" and found[-1].span.end > word.start:
        yield from (Candidate(name, "type") for name in _TYPES)
    if not written or (not is_quoted and found[-1].span.end > word.start):
        return
    opener = next(reversed(_openers(written)), None)
    bracket, previous = "" if opener is None else written[opener], written[-1]
    if opener and bracket == "<" and (inner := list(_in_angles(catalog, definition, written, opener))):
        yield from inner
    elif bracket == "{" and previous in ("{", ","):
        yield from _properties(site, node, definition, word) if definition else ()
    elif bracket == "{" and previous == "=":
        yield from _whole_cases(site, definition.attributes.get(written[-2]) if definition else None)
        yield from (Candidate(keyword, "keyword") for keyword in _ATTRIBUTES)
    elif definition and definition.name in _MODE_OPS and previous.startswith("@"):
        yield from _execution_modes(site, definition, word, is_quoted)
    elif not is_quoted and (previous in (":", "->", "to", "x") or bracket == "<" or ":" in written):
        yield from (Candidate(name, "type") for name in _TYPES)
    elif definition:
        enums = (
            each.constraint.enum
            for each in definition.attributes.values()
            if is_quoted or not each.constraint.definition
        )
        yield from (case for enum in enums if enum for case in _cases(enum))
        keywords = (each.text for each in words_of(definition) if each.kind == "literal" and each.text[0].isalpha())
        yield from (Candidate(keyword, "keyword") for keyword in keywords if not is_quoted and keyword not in written)


def _cases(enum: EnumDef) -> Iterator[Candidate]:
    return (Candidate(case, "case", enum.name) for case in enum.cases)


def _in_angles(catalog: Catalog, op: OpDef | None, written: list[str], opener: int) -> Iterator[Candidate]:
    """After `#arith.fastmath<`, `#gpu<dim `, `fastmath<` and the like."""
    head, inside = written[opener - 1], written[opener + 1 :]
    if head[0] in "#!":
        name = head[1:] if "." in head else f"{head[1:]}.{inside[0] if inside else ''}"
        definition = catalog.type(name) if head[0] == "!" else catalog.attribute(name)
        if definition:
            yield from _parameters(definition, inside)
        elif head[0] == "#" and not inside and "." not in head:
            yield from (Candidate(each.partition(".")[2], "attribute") for each in catalog.attribute_names(head[1:]))
    elif op and head not in TYPE_WORDS and head not in _ATTRIBUTES:
        words = [word for word in words_of(op) if word.kind != "bracket" and word.text != "<"]
        following = {slot.name for keyword, slot in zip(words, words[1:], strict=False) if keyword.text == head}
        enums = {name: each.constraint.enum for name, each in op.attributes.items() if each.constraint.enum}
        named = [enum for name, enum in enums.items() if name in following or name.lower().startswith(head.lower())]
        yield from (case for enum in named or enums.values() for case in _cases(enum))


def _parameters(definition: ParametricDef, inside: list[str]) -> Iterator[Candidate]:
    key = inside[-2] if len(inside) > 1 and inside[-1] == "=" else None
    if key is None and "struct(" in (definition.format or ""):
        missing = (param for param in definition.params if param.name not in inside)
        yield from (Candidate(param.name, "property", param.summary, f"{param.name} = ") for param in missing)
        return
    for param in definition.params:
        if param.enum and key in (None, param.name):
            yield from _cases(param.enum)


def _properties(site: Site, node: Node, definition: OpDef, word: Span) -> Iterator[Candidate]:
    """Those that the op lacks, the required ones first."""
    tokens = site.tokens_of_op(node, min(node.start + node.length, word.end + 5000))
    present = {token.text for token in tokens if token.span.start != word.start}
    has_value = site.text[word.end : word.end + 20].lstrip(" ").startswith("=")
    missing = [(name, definition.attributes.get(name)) for name in declared_names(definition) if name not in present]
    for name, declared in sorted(missing, key=lambda each: bool(each[1] and each[1].optional)):
        if "_segment_" not in name or declared:
            is_bare = has_value or (declared is not None and declared.constraint.storage == "UnitAttr")
            detail = declared.constraint.summary if declared else "the size of each group"
            yield Candidate(name, "property", detail, name if is_bare else f"{name} = ")


def _whole_cases(site: Site, declared: AttributeDef | None) -> Iterator[Candidate]:
    """An enum's cases as the generic form writes them."""
    if declared and (enum := declared.constraint.enum):
        values = site.chunk.engine.language.values
        for case in enum.cases:
            yield Candidate(case, "case", enum.name, str(values.enum_attribute(declared.constraint, case)))


def _execution_modes(site: Site, definition: OpDef, word: Span, is_quoted: bool) -> Iterator[Candidate]:
    quote = _closing_quote(site.text, word.end)
    assert quote
    is_last = _rest_is_blank(site.text, quote.end())
    for mode, schema in SCHEMAS.items():
        if schema.op_name != definition.name:
            continue
        sigil, opening = "@" * (schema.kind is Kind.ID), '"' * (not is_quoted)
        slots = ", ".join(f"{sigil}${{{stop}:{escaped(name)}}}" for stop, name in enumerate(schema.operands, 1))
        snippet = f'{opening}{mode}"{" " if sigil else ", "}{slots}' if slots and is_last else None
        text = opening + mode + '"' * (not quote[0])
        yield Candidate(mode, "case", ", ".join(schema.operands) or "no operands", text, snippet, len(quote[0]))
