"""Whether a text has more `{` than `}`. If so, a function inside a function most likely follows a missing `}`."""

from __future__ import annotations

import re

from mlirls.ir.definitions import OpDef
from mlirls.ir.tree import Node
from mlirls.syntax import tokens
from mlirls.text.buffer import Change

_without_prose = re.compile(rf"//[^\r\n]*|{tokens.STRING}").sub


class Braces:
    """They are counted when first asked about, and from then on only in edited lines."""

    def __init__(self, text: str, surplus: int | None = None) -> None:
        self._text = text
        self._surplus = surplus

    @property
    def lack_closers(self) -> bool:
        if self._surplus is None:
            self._surplus = unclosed_braces(self._text)
        return self._surplus > 0

    def after(self, text: str, change: Change) -> Braces:
        if self._surplus is None:
            return Braces(text)
        first, last = text.rfind("\n", 0, change.start) + 1, text.find("\n", change.new_end)
        last = len(text) if last < 0 else last
        return Braces(
            text,
            self._surplus
            + unclosed_braces(text[first:last])
            - unclosed_braces(self._text[first : last - change.growth]),
        )


def unclosed_braces(text: str) -> int:
    code = _without_prose("", text) if '"' in text or "/" in text else text
    return code.count("{") - code.count("}")


def may_hold_functions(name: str, definition: OpDef | None) -> bool:
    return "SymbolTable" in definition.traits if definition else bool(name)


def is_function(node: Node) -> bool:
    definition = node.signature.definition
    return definition is not None and "FunctionOpInterface" in definition.traits
