"""The parameters of debug information that are written as DWARF names. Each is held as its name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from mlirls.dialects.llvm import dialect, dwarf
from mlirls.ir.problems import Code
from mlirls.ir.spelling import did_you_mean, nearest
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
            message = (
                f"invalid debug info debug info {self.kind} name: {name}{did_you_mean(near)}"  # Twice in MLIR too.
            )
            raise ParseError(message, start, r.end, Code.INVALID_ATTRIBUTE, near)
        return name


_TAGGED = ("basic_type", "composite_type", "derived_type", "imported_entity", "string_type")
_read_encoding = NameReader("encoding", "DW_ATE_", dwarf.ENCODINGS)

dialect.parameter(*(f"llvm.di_{name}.tag" for name in _TAGGED))(NameReader("tag", "DW_TAG_", dwarf.TAGS))
dialect.parameter("llvm.di_basic_type.encoding", "llvm.di_string_type.encoding")(_read_encoding)
dialect.parameter("llvm.di_compile_unit.sourceLanguage")(NameReader("language", "DW_LANG_", dwarf.LANGUAGES))
dialect.parameter("llvm.di_subroutine_type.callingConvention")(
    NameReader("calling convention", "DW_CC_", dwarf.CALLING_CONVENTIONS)
)
dialect.parameter("llvm.di_expression_elem.opcode")(NameReader("operation encoding", "DW_OP_", dwarf.OPERATIONS))


@dialect.directive("ExpressionArg")
def read_operation_arguments(r: Reader, operation: str) -> tuple[int | str, ...]:
    arguments: list[int | str] = [r.integer()]
    while r.accept(","):
        is_encoding = operation == "DW_OP_LLVM_convert" and r.peek()[:1].isalpha()
        arguments.append(_read_encoding(r) if is_encoding else r.integer())
    return tuple(arguments)
