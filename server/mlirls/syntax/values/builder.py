"""What the builders of types, attributes and affine maps share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, NoReturn

from mlirls.ir.attributes import Attribute
from mlirls.ir.types import Type
from mlirls.syntax.cursor import Cursor
from mlirls.syntax.grammars import Builder, wrong_token
from mlirls.syntax.reader import Reader

_TERMINALS = {
    "NAME": "bare identifier",
    "INTEGER": "integer value",
    "NUMBER": "constant integer or floating point value",
    "STRING": "string",
    "VALUE": "SSA identifier",
}


class ValueBuilder(Builder):
    messages: ClassVar[Mapping[str | tuple[str, str], str]] = {}
    """MLIR's words for a missing terminal: by the value's first token and the terminal, or by the terminal alone."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.start = reader.position

    def TYPE(self) -> Type:
        return self.reader.values.read_type(self.reader)

    def ATTRIBUTE(self) -> Attribute:
        return self.reader.values.read_attribute(self.reader)

    def reject(self, cursor: Cursor, expected: list[str]) -> NoReturn:
        first = Cursor(cursor.text, self.start).peek()
        keys: list[str | tuple[str, str]] = [(first, terminal) for terminal in expected]
        for key in keys + [*expected]:
            if key in self.messages:
                wrong_token(cursor, self.messages[key])
        wanted = sorted((_TERMINALS.get(terminal, terminal) for terminal in expected), key=lambda word: word != "','")
        wrong_token(cursor, f"expected {' or '.join(wanted)}")
