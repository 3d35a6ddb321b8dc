"""The parsers and rules of debug information. A DWARF constant is held as its name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from mlirls.dialects.llvm import dialect, dwarf
from mlirls.dialects.llvm.attribute_classes import NODES
from mlirls.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlirls.ir.problems import Code
from mlirls.ir.versions import TRUNK
from mlirls.support.spelling import nearest
from mlirls.syntax.errors import ParseError
from mlirls.syntax.reader import Reader


@dataclass(frozen=True)
class NameReader:
    kind: str
    prefix: str
    suffixes: str

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.prefix + suffix for suffix in self.suffixes.split())

    def __call__(self, r: Reader) -> str:
        start, name = r.position, r.optional_keyword(self.names) or r.keyword()
        if name not in self.names:
            near = nearest(name, sorted(self.names))
            message = f"invalid debug info {self.kind}: {name}"
            raise ParseError(message, start, r.end, Code.INVALID_ATTRIBUTE, near, meant=near)
        return name


_TAGS = [
    f"llvm.di_{name}.tag" for name in ("basic_type", "composite_type", "derived_type", "imported_entity", "string_type")
]
_read_encoding = NameReader("debug info encoding name", "DW_ATE_", dwarf.ENCODINGS)

_LANGUAGES = f"{dwarf.LANGUAGES} {dwarf.TRUNK_LANGUAGES}"
_read_language = NameReader("source language", "DW_LANG_", _LANGUAGES)

dialect.parameter(*_TAGS)(NameReader("debug info tag name", "DW_TAG_", dwarf.TAGS))
dialect.parameter(*_TAGS, since=TRUNK)(NameReader("debug info tag name", "DW_TAG_", f"{dwarf.TAGS} {dwarf.TRUNK_TAGS}"))
dialect.parameter("llvm.di_basic_type.encoding", "llvm.di_string_type.encoding")(_read_encoding)
dialect.parameter("llvm.di_compile_unit.sourceLanguage")(
    NameReader("debug info language name", "DW_LANG_", dwarf.LANGUAGES)
)
dialect.parameter("llvm.di_subroutine_type.callingConvention")(
    NameReader("debug info calling convention name", "DW_CC_", dwarf.CALLING_CONVENTIONS)
)
dialect.parameter("llvm.di_expression_elem.opcode")(
    NameReader("debug info operation encoding name", "DW_OP_", dwarf.OPERATIONS)
)
for _name, _reader in {
    "language": NameReader("debug info language name", "DW_LANG_", _LANGUAGES),
    "name": NameReader("source language name", "DW_LNAME_", dwarf.LANGUAGE_NAMES),
    "dialect": NameReader("debug info language dialect name", "DW_LLVM_LANG_DIALECT_", dwarf.LANGUAGE_DIALECTS),
}.items():
    dialect.parameter(f"llvm.di_source_language_name.{_name}", since=TRUNK)(_reader)


@dialect.parameter("llvm.di_compile_unit.sourceLanguage", since=TRUNK)
def read_source_language(r: Reader) -> str | Attribute:
    """An attribute that has nothing but a language is the same as that language's name."""
    if not r.at("#"):
        return _read_language(r)
    found = r.short_attribute("llvm.di_source_language_name")
    if isinstance(found, DialectAttr) and found.get("language") and not found.get("dialect"):
        return str(found["language"])
    return found


@dialect.parameter("llvm.di_subprogram.retainedNodes", since=TRUNK)
def read_retained_nodes(r: Reader) -> list[Attribute]:
    r.expect("[")
    nodes = r.separated(r.attribute)
    r.expect("]")
    return nodes


@dialect.attribute_rule("llvm.di_source_language_name", since=TRUNK)
def language_is_named_in_one_way(language: DialectAttr) -> str | None:
    """There is either a `language`, or a `name` with a `version`."""
    has_name, has_version = bool(language.get("name")), language.get("version") is not None
    if has_name == bool(language.get("language")):
        return "expected exactly one of language or name"
    if has_name != has_version:
        return "DW_LNAME requires a version" if has_name else "DW_LANG cannot have a version"
    return None


@dialect.attribute_rule("llvm.di_compile_unit", since=TRUNK)
def unit_has_a_language(unit: DialectAttr) -> str | None:
    """A compile unit has a source language, unless it only refers to itself."""
    return None if unit.get("sourceLanguage") or unit.get("isRecSelf") else "sourceLanguage must be set"


@dialect.attribute_rule("llvm.di_derived_type", since=TRUNK)
def extra_data_is_a_node_or_a_number(type: DialectAttr) -> str | None:
    """`extraData` is a node of debug information or an integer."""
    data = type.get("extraData")
    is_node = isinstance(data, DialectAttr) and data.name in NODES
    fits = data is None or is_node or isinstance(data, IntegerAttr)
    return None if fits else "extraData must be a DINodeAttr or an IntegerAttr"


@dialect.directive("ExpressionArg")
def read_operation_arguments(r: Reader, operation: str) -> tuple[int | str, ...]:
    arguments: list[int | str] = [r.integer()]
    while r.accept(","):
        is_encoding = operation == "DW_OP_LLVM_convert" and r.peek()[:1].isalpha()
        arguments.append(_read_encoding(r) if is_encoding else r.integer())
    return tuple(arguments)
