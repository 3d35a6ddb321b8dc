"""Completion from the catalogue: dialects, ops, types, attributes, enum cases and properties."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from mlirls.analysis.engine import Engine
from mlirls.dialects.sketching import Modes
from mlirls.ide.completion.names import Candidate
from mlirls.ide.completion.probing import Wanted, expected_at
from mlirls.ide.completion.snippets import escaped, generic_snippet, op_snippet
from mlirls.ide.notation import demand, enum_in
from mlirls.ide.semantic_tokens import TYPE_WORDS
from mlirls.ide.site import Site, line_start, open_brackets
from mlirls.ide.syntax_lines import is_only_generic, op_line, parametric_line, words_of
from mlirls.ir.definitions import AttributeDef, EnumDef, OpDef, ParametricDef
from mlirls.ir.problems import Span
from mlirls.ir.tree import Node
from mlirls.syntax.values.builtin_types import FIRST_VERSIONS
from mlirls.verify.declared.properties import declared_names

_TYPES = ("i1", "i8", "i16", "i32", "i64", "f32", "f16", "bf16", "f64", *TYPE_WORDS)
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
_LOCATIONS = ("unknown", "callsite", "fused")
ends_its_line = re.compile(r"[ \t]*+(?://|\r|\n|\Z)").match
_closing_quote = re.compile(r'"?').match


def ops(site: Site, word: Span, is_wanted: Callable[[str], object], is_generic: bool) -> Iterator[Candidate]:
    catalog, prefix = site.chunk.engine.catalog, site.text[word.start : site.offset]
    engine = site.chunk.engine
    quote = int(is_generic and site.text.startswith('"', word.end))
    is_alone = ends_its_line(site.text, word.end + quote)
    has_results = "=" in site.text[line_start(site.text, word.start) : word.start]

    def snippet(written: str, definition: OpDef) -> str | None:
        if is_generic:
            return generic_snippet(engine, definition, has_results).removeprefix('"')
        text = op_snippet(engine, written, definition, has_results)
        return None if text == written else text  # an editor would spend an Enter on a snippet that adds nothing

    def candidates(dialect: str, dropped: str) -> Iterator[Candidate]:
        for name in catalog.op_names(dialect):
            written = name.removeprefix(dropped)
            if is_wanted(written) and (definition := catalog.op(name)) and not (dropped and "." in written):
                filled = snippet(written, definition) if is_alone else None
                plain = f'"{name}"' if is_only_generic(definition) and not is_generic else None
                yield Candidate(written, "op", op_line(engine, definition), plain, filled, quote)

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
    is_type, parsers = sigil == "!", engine.registry.hooks(dialect).attribute_parsers
    listed = _type_names(site, dialect) if is_type else [*catalog.attribute_names(dialect), *parsers]
    for name in listed:
        definition = catalog.type(name) if is_type else catalog.attribute(name)
        if definition is None or definition.has_mnemonic:
            yield Candidate(
                sigil + name,
                "type" if is_type else "attribute",
                parametric_line(engine, sigil, definition) if definition else "",
            )


def is_in_brackets(site: Site, node: Node | None, word: Span) -> bool:
    return node is not None and bool(open_brackets([token.text for token in site.tokens_of_op(node, word.start)]))


def inside_op(site: Site, node: Node, word: Span) -> Iterator[Candidate]:
    found = site.tokens_of_op(node, word.start)
    if not found:
        return
    is_quoted = found[-1].text[0] == '"' and found[-1].span.start == word.start - 1
    if not is_quoted and found[-1].span.end > word.start:
        # The word is the tail of a token, as an element type is of `x4xf32`.
        yield from _types(site) if found[-1].text[0] == "x" else ()
        return
    if not is_quoted and found[-1].text[0] == '"' and found[-1].span.end == word.start:
        return  # the quote that set off the request closes a string
    found = found[:-1] if is_quoted else found
    definition = node.signature.definition
    modes = site.chunk.engine.registry.hooks(definition.dialect).modes.get(definition.name) if definition else None
    if modes and found and found[-1].text.startswith("@"):
        yield from _modes(site, modes, word, is_quoted)
    elif found:
        yield from _expected(site, expected_at(site, node, found, word.start - is_quoted), is_quoted)
        yield from _likely(site, node, [token.text for token in found], word, is_quoted)


def _expected(site: Site, expected: Wanted, is_quoted: bool) -> Iterator[Candidate]:
    yield from (case for enum in expected.enums for case in _cases(enum))
    if not is_quoted:
        yield from _keywords(expected.keywords)
        yield from _types(site) if expected.takes_type else ()
        yield from _attributes(site) if expected.takes_attribute else ()


def _likely(site: Site, node: Node, written: list[str], word: Span, is_quoted: bool) -> Iterator[Candidate]:
    """By the tokens before the word alone, so that it works after a mistake and in an op that we cannot read."""
    definition, engine = node.signature.definition, site.chunk.engine
    openers = open_brackets(written)
    bracket, previous = written[openers[-1]] if openers else "", written[-1]
    heads = [written[at - 1] for at in openers if at]
    if heads and bracket == "<" and (inner := list(_in_angles(engine, definition, written, openers[-1]))):
        yield from inner
    elif bracket == "{" and previous in ("{", ","):
        yield from _properties(site, node, definition, word) if definition else ()
    elif bracket == "{" and previous == "=":
        yield from _whole_cases(site, definition.attributes.get(written[-2]) if definition else None)
        yield from () if is_quoted else _attributes(site)
    elif bracket == "[" and (cases := list(_listed_cases(site, definition, written[: openers[-1]], is_quoted))):
        yield from cases
    elif is_quoted:
        yield from _op_cases(definition, is_quoted) if definition else ()
    elif "loc" in heads:
        yield from _keywords(_LOCATIONS)
    elif heads[-1:] == ["strided"]:
        yield from _keywords(["offset"])
    elif previous == "=" or (bracket == "[" and previous in "[,") or (bracket == "<" and previous == ","):
        yield from _attributes(site)
    elif previous in (":", "->", "to", "x") or bracket == "<" or ":" in written:
        yield from _bare_inner_types(site, heads)
        yield from _types(site)
    if definition and not openers and not is_quoted and previous not in (":", "->"):
        yield from _op_cases(definition, is_quoted) if ":" not in written else ()
        words = words_of(engine, definition)
        literals = (each.text for each in words if each.kind == "literal" and each.text[0].isalpha())
        yield from _keywords(keyword for keyword in literals if keyword not in written)


def _bare_inner_types(site: Site, heads: list[str]) -> Iterator[Candidate]:
    for dialect in dict.fromkeys(head[1:].partition(".")[0] for head in heads if head[0] == "!" and "." in head):
        if site.chunk.engine.registry.hooks(dialect).has_bare_inner_types:
            yield from (Candidate(name.partition(".")[2], "type") for name in _type_names(site, dialect))


def _type_names(site: Site, dialect: str) -> list[str]:
    engine = site.chunk.engine
    return [*engine.catalog.type_names(dialect), *engine.registry.hooks(dialect).type_parsers]


def _keywords(keywords: Iterable[str]) -> Iterator[Candidate]:
    return (Candidate(keyword, "keyword") for keyword in keywords)


def _types(site: Site) -> Iterator[Candidate]:
    version = site.chunk.engine.target.first.version
    return (Candidate(name, "type") for name in _TYPES if FIRST_VERSIONS.get(name, version) <= version)


def _attributes(site: Site) -> Iterator[Candidate]:
    """A type is an attribute too."""
    yield from _keywords(_ATTRIBUTES)
    yield from _types(site)


def _op_cases(definition: OpDef, is_quoted: bool) -> Iterator[Candidate]:
    """Those of the enums that an op may write bare."""
    for attribute in definition.attributes.values():
        if attribute.constraint.enum and (is_quoted or not attribute.constraint.definition):
            yield from _cases(attribute.constraint.enum)


def _cases(enum: EnumDef) -> Iterator[Candidate]:
    return (Candidate(case, "case", enum.name) for case in enum.cases)


def _in_angles(engine: Engine, op: OpDef | None, written: list[str], opener: int) -> Iterator[Candidate]:
    """After `#arith.fastmath<`, `#gpu<dim `, `fastmath<` and the like."""
    catalog, head, inside = engine.catalog, written[opener - 1], written[opener + 1 :]
    if head[0] in "#!":
        name = head[1:] if "." in head else f"{head[1:]}.{inside[0] if inside else ''}"
        definition = catalog.type(name) if head[0] == "!" else catalog.attribute(name)
        if definition:
            yield from _parameters(definition, inside)
        elif head[0] == "#" and not inside and "." not in head:
            yield from (Candidate(each.partition(".")[2], "attribute") for each in catalog.attribute_names(head[1:]))
    elif op and head not in TYPE_WORDS and head not in _ATTRIBUTES:
        words = [word for word in words_of(engine, op) if word.kind != "bracket" and word.text != "<"]
        following = {slot.name for keyword, slot in zip(words, words[1:], strict=False) if keyword.text == head}
        enums = {name: each.constraint.enum for name, each in op.attributes.items() if each.constraint.enum}
        named = [enum for name, enum in enums.items() if name in following or name.lower().startswith(head.lower())]
        yield from (case for enum in named or enums.values() for case in _cases(enum))


def _parameters(definition: ParametricDef, inside: list[str]) -> Iterator[Candidate]:
    key = inside[-2] if len(inside) > 1 and inside[-1] == "=" else None
    is_keyed = "struct(" in (definition.format or "") or (definition.format is None and len(definition.params) > 3)
    if key is None and is_keyed:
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
            detail = demand(site.chunk.engine.catalog, declared.constraint) if declared else "the size of each group"
            yield Candidate(name, "property", detail, name if is_bare else f"{name} = ")


def _whole_cases(site: Site, declared: AttributeDef | None) -> Iterator[Candidate]:
    """An enum's cases as the generic form writes them."""
    if declared and (enum := declared.constraint.enum):
        values = site.chunk.engine.language.values
        for case in enum.cases:
            yield Candidate(case, "case", enum.name, str(values.enum_attribute(declared.constraint, case)))


def _listed_cases(site: Site, definition: OpDef | None, before: list[str], is_quoted: bool) -> Iterator[Candidate]:
    """In `iterator_types = [...]` and the like."""
    declared = definition.attributes.get(before[-2]) if definition and before[-1:] == ["="] and before[1:] else None
    enum = enum_in(site.chunk.engine.catalog, declared.constraint) if declared else None
    return _cases(enum) if enum and is_quoted else iter(())


def _modes(site: Site, modes: Modes, word: Span, is_quoted: bool) -> Iterator[Candidate]:
    quote = _closing_quote(site.text, word.end)
    assert quote
    is_last = ends_its_line(site.text, quote.end())
    for mode, operands in modes.operands.items():
        sigil, opening = "@" * modes.takes_symbols, '"' * (not is_quoted)
        slots = ", ".join(f"{sigil}${{{stop}:{escaped(name)}}}" for stop, name in enumerate(operands, 1))
        snippet = f'{opening}{mode}"{" " if sigil else ", "}{slots}' if slots and is_last else None
        text = opening + mode + '"' * (not quote[0])
        yield Candidate(mode, "case", ", ".join(operands) or "no operands", text, snippet, len(quote[0]))
