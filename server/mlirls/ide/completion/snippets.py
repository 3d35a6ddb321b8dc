"""An op as an LSP snippet, with a tab stop for each part that must be there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import count

from mlirls.analysis.engine import Engine
from mlirls.ide.completion.snippet_bodies import region_bodies
from mlirls.ide.syntax_lines import (
    Word,
    between_commas,
    function_type_words,
    has_syntax_line,
    is_only_generic,
    laid_out,
    needed_words,
    parametric_words,
    value_words,
)
from mlirls.ir.attributes import DialectAttr
from mlirls.ir.base import comma
from mlirls.ir.definitions import AttrConstraint, AttributeDef, EnumDef, OpDef, ParametricDef, ValueDef
from mlirls.syntax.formats.elements import Variable, parse_format, walk
from mlirls.syntax.formats.printing import body_of, spelled
from mlirls.syntax.formats.storage import DENSE_ARRAYS

_MOST_CHOICES = 32
_SHAPES = {
    "StringAttr": '"‹›"',
    "ArrayAttr": "[‹›]",
    "DictionaryAttr": "{‹›}",
    "AffineMapAttr": "affine_map<(‹d0›) -> (‹d0›)>",
    "IntegerSetAttr": "affine_set<(‹d0›) : (‹d0 >= 0›)>",
    "TypedAttr": "‹› : ‹type›",
    **dict.fromkeys(("ElementsAttr", "DenseElementsAttr"), "dense<‹›> : ‹type›"),
    **dict.fromkeys(("DenseIntElementsAttr", "DenseFPElementsAttr"), "dense<‹›> : ‹type›"),
}
"""By an attribute's class. An empty `‹›` takes the attribute's name."""
_BLANK = re.compile("‹([^›]*)›")


def op_snippet(engine: Engine, written: str, definition: OpDef, has_results: bool = True) -> str:
    """Only its name, for an op whose hand-written syntax we do not know."""
    if is_only_generic(definition):
        return generic_snippet(engine, definition, has_results)
    if not has_syntax_line(engine, definition):
        return escaped(written)
    if whole := engine.registry.hooks(definition.dialect).snippets.get(definition.name):
        return f"{escaped(written)} {whole.text}{whole.result_types * has_results}"
    words = needed_words(engine, definition, has_results)
    placed = {word.name for word in words}
    if definition.format is not None:
        placed.update(each.name for each in walk(parse_format(definition.format)) if isinstance(each, Variable))
    return _Writer(engine, definition, placed, has_results).line(written, words)


def generic_snippet(engine: Engine, definition: OpDef, has_results: bool = True) -> str:
    def needed(groups: tuple[ValueDef, ...]) -> list[Word]:
        return value_words((group for group in groups if group.arity != "optional"), "operand")

    operands = needed(definition.operands)
    results = tuple(group for group in definition.results if has_results or group.arity == "one")
    successors = between_commas(Word(f"^{each.name}", "slot") for each in definition.successors)
    regions = between_commas(Word("{…}", "slot") for _ in definition.regions)
    words = [Word("("), *operands, Word(")")]
    words += [Word("["), *successors, Word("]")] * bool(successors)
    words += [Word("", "slot", form="prop-dict")]
    words += [Word("("), *regions, Word(")")] * bool(regions)
    words += [Word(":"), *function_type_words(operands, needed(results))]
    return _Writer(engine, definition, set(), has_results, is_generic=True).line(f'"{definition.name}"', words)


def escaped(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)


class _Writer:
    def __init__(
        self, engine: Engine, definition: OpDef, placed: set[str], has_results: bool, is_generic: bool = False
    ) -> None:
        """`placed` names the attributes that need no dictionary."""
        self.engine, self.definition, self.is_generic = engine, definition, is_generic
        self.stops = count(1)
        self.has_results = has_results
        self.bodies = region_bodies(engine, definition, has_results, is_generic)
        placed = placed | {group.segments for group in definition.operands if group.segments}
        self.unplaced = [each for each in definition.attributes.values() if not (each.optional or each.name in placed)]

    def line(self, name: str, words: Sequence[Word]) -> str:
        if any(word.form == "prop-dict" for word in words):
            words = [word for word in words if not word.form.startswith("attr-dict")]
        filled = (Word(self.word(word)) for word in words)
        return (
            laid_out(escaped(name), (word for word in filled if word.text))[0]
            .replace("}>(", "}> (")
            .replace(")({", ") ({")
        )

    def word(self, word: Word) -> str:
        if word.kind != "slot":
            return word.text if word.text == "}" else escaped(word.text)
        if "-dict" in word.form:
            entries = comma([*map(self.entry, self.take_unplaced()), *(self.segments() if self.is_generic else ())])
            shape = {"attr-dict": "{%s}", "prop-dict": "<{%s}>"}.get(word.form, "attributes {%s}")
            return entries and shape % entries
        if word.text == "{…}":
            return "{\n" + self.blanks(next(self.bodies), "") + "\n}"
        if word.text in ("type", "types") and word.name in self.definition.groups:
            return self.stop(self.only_type(word.name) or word.text)
        attribute = self.definition.attributes.get(word.name)
        if attribute is None or word.text.strip('"') != word.name:
            return self.blanks('"‹›"' if word.form == "quoted" else "‹›", word.text.strip('"').removesuffix("…"))
        if word.form in ("short", "qualified") or attribute.constraint.storage in ("AffineMapAttr", "IntegerSetAttr"):
            return self.value(attribute, is_short=word.form == "short")
        enum = attribute.constraint.enum
        blank = self.case(enum, word.name, word.form == "quoted") if enum else self.stop(word.name)
        return f'"{blank}"' if word.form == "quoted" else blank

    def only_type(self, name: str) -> str | None:
        kind, at = self.definition.groups[name]
        groups = self.definition.operands if kind == "operand" else self.definition.results
        only = groups[at].constraint.buildable if name else None
        named = self.engine.catalog.type(only[1:]) if only else None
        return None if named and not all(param.optional for param in named.params) else only

    def take_unplaced(self) -> list[AttributeDef]:
        taken, self.unplaced = self.unplaced, []
        return taken

    def stop(self, label: str) -> str:
        return f"${{{next(self.stops)}:{escaped(label)}}}" if label else f"${next(self.stops)}"

    def choice(self, options: Iterable[str]) -> str:
        listed = ",".join(re.sub(r"[\\,|]", r"\\\g<0>", option) for option in options)
        return f"${{{next(self.stops)}|{listed}|}}"

    def blanks(self, shape: str, name: str) -> str:
        return _BLANK.sub(lambda blank: self.stop(blank[1] or name), shape)

    def case(self, enum: EnumDef, name: str, is_in_quotes: bool = False) -> str:
        if not 0 < len(enum.cases) <= _MOST_CHOICES:
            return self.stop(name)
        return self.choice(case if is_in_quotes or case.isidentifier() else f'"{case}"' for case in enum.cases)

    def entry(self, attribute: AttributeDef) -> str:
        constraint, name = attribute.constraint, escaped(attribute.name)
        if constraint.storage == "UnitAttr":
            return name
        if attribute.property_wrapper:
            value = self.blanks("[‹›]", attribute.name)
        elif constraint.storage in ("IntegerAttr", "FloatAttr"):
            is_float, first = constraint.storage == "FloatAttr", constraint.enum and constraint.enum.cases.values()
            number = self.stop("0.0" if is_float else str(next(iter(first or (0,)))))
            value = f"{number} : {constraint.value_type or self.stop('type')}"
        elif constraint.storage.endswith("SymbolRefAttr"):
            value = self.stop(f"@{attribute.name}")
        else:
            value = self.value(attribute, is_short=False, is_entry=True)
        return f"{name} = {value}"

    def segments(self) -> Iterable[str]:
        """With one value in each group that the snippet shows."""
        definition = self.definition
        for kind, groups in (("Operand", definition.operands), ("Result", definition.results)):
            if f"AttrSized{kind}Segments" in definition.traits:
                shown = ("one", "variadic", "nested") if self.has_results or kind == "Operand" else ("one",)
                sizes = comma(int(group.arity in shown) for group in groups)
                yield f"{kind.lower()}SegmentSizes = array<i32: {self.stop(sizes)}>"
        yield from (
            f"{group.segments} = array<i32: {self.stop('1')}>" for group in definition.operands if group.segments
        )

    def value(self, attribute: AttributeDef, is_short: bool, is_entry: bool = False) -> str:
        constraint, name = attribute.constraint, attribute.name
        if constraint.enum and constraint.enum.cases:
            return self.enum(constraint, constraint.enum, name, is_short)
        if definition := constraint.definition and self.engine.catalog.attribute(constraint.definition):
            return self.parametric(definition, name, is_short)
        if constraint.storage == "BoolAttr":
            return self.choice(("false", "true"))
        if attribute.property_wrapper and not is_entry:
            return self.blanks("[‹›]" if attribute.property_wrapper == "array" else "‹›", name)
        if element := DENSE_ARRAYS.get(constraint.storage):
            return self.blanks("[‹›]" if is_short else f"array<{element}: ‹›>", name)
        return self.blanks(_SHAPES.get(constraint.storage, "‹›"), name)

    def enum(self, constraint: AttrConstraint, enum: EnumDef, name: str, is_short: bool) -> str:
        """A case as MLIR prints it, with the choice of all in its place."""
        first = next(iter(enum.cases))
        value = self.engine.language.values.enum_attribute(constraint, first)
        if not isinstance(value, DialectAttr):
            return self.case(enum, name)
        before, _, after = (body_of(value).lstrip() if is_short else str(value)).rpartition(first)
        return escaped(before) + self.case(enum, name, before.endswith('"')) + escaped(after)

    def parametric(self, definition: ParametricDef, name: str, is_short: bool) -> str:
        words = parametric_words(self.engine, definition, with_optional=False)
        if words is None:
            return self.stop(name)
        params = {param.name: param for param in definition.params}

        def filled(word: Word) -> Word:
            if word.kind != "slot":
                return word
            param = params.get(word.name)
            return Word(self.case(param.enum, word.name) if param and param.enum else self.stop(word.name or word.text))

        body = laid_out("", [filled(word) for word in words])[0]
        return body.lstrip() if is_short and body else spelled("#", definition.name, body)
