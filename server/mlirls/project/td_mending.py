"""Takes out of `.td` files what TableGen rejects, so that the rest can be imported.

Text is only ever replaced by spaces, and in copies: every definition keeps its line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mlirls.support.spelling import nearest

_PROSE = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/|\[\{.*?\}\]', re.DOTALL)
_PREPROCESSOR_LINE = re.compile(r"^[ \t]*#(?:ifn?def|define|else|endif)\b.*", re.MULTILINE)
_TOKEN = re.compile(r'\w+|"[^"]*"|\S')
_NAME = re.compile(r"(?<![$.\w])\w+")
_STATEMENT = re.compile(r"(include|class|multiclass|def|defm|defvar|deftype|assert|dump)\b\s*(\w*)")
_FIELD = re.compile(r"\blet\s+(?:append\s+|prepend\s+)?(\w+)\s*=[^;]*;")
_UNDEFINED = re.compile(r"(?:Variable not defined: |Couldn't find (?:multi)?class )'(\w+)'")
_DEFINING_FIELDS = (
    *("name", "arguments", "results", "regions", "successors", "traits", "predicate", "parameters", "mnemonic"),
    *("assemblyFormat", "hasCustomAssemblyFormat", "extraClassDeclaration", "extraClassDefinition", "isExtensible"),
    *("defaultValue", "isOptional", "parser", "storageType", "cppType", "valueType", "builderCall", "enumerants"),
)
"""Without one of these, a definition would say something false rather than less."""


class Statement(NamedTuple):
    start: int
    end: int
    keyword: str
    name: str


def _spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def code_of(text: str) -> str:
    """Of the same length, with comments blank, and strings and code blocks empty."""
    code = _PROSE.sub(lambda found: _spaces(found[0]) if found[0][0] == "/" else f'"{_spaces(found[0][2:])}"', text)
    return _PREPROCESSOR_LINE.sub(lambda found: _spaces(found[0]), code)


def statements_of(code: str) -> Iterator[Statement]:
    """Also those inside `let`, `foreach` and the like."""
    position = 0
    while token := _TOKEN.search(code, position):
        position = token.end()
        if head := _STATEMENT.match(code, token.start()):
            position = _end_of(code, position, head[1])
            yield Statement(token.start(), position, head[1], head[2])


def _end_of(code: str, position: int, keyword: str) -> int:
    depth = 0
    for token in _TOKEN.finditer(code, position):
        if keyword == "include":
            return token.end()
        if token[0] in ("def", "class", "multiclass") and keyword != "multiclass":
            return token.start()  # a bracket or a semicolon is missing
        depth += (token[0] in ("(", "[", "{")) - (token[0] in (")", "]", "}"))
        if depth <= 0 and token[0] in (";", "}"):
            return token.end()
    return len(code)


def _end_of_arguments(code: str, position: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(code, position):
        depth += (token[0] in ("(", "[", "{", "<")) - (token[0] in (")", "]", "}", ">"))
        if depth < 0:
            return token.start()
    return position


class Mender:
    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        """Of the files that were changed."""
        self.losers: set[Path] = set()
        """The files that lost a whole definition."""

    def mend(self, file: Path, line: int, column: int, message: str, closure: Sequence[Path]) -> bool:
        """Takes out as little as may end an error, and says whether there was anything to take."""
        text = self._text(file)
        code = code_of(text)
        above, own = (lines := text.split("\n"))[: line - 1], "".join(lines[line - 1 : line])
        at = sum(len(each) + 1 for each in above) + len(own.encode()[: column - 1].decode(errors="ignore"))
        statement = next((each for each in reversed(list(statements_of(code))) if each.start <= at), None)
        if statement is None:
            return False
        field = next((each for each in _FIELD.finditer(code, *statement[:2]) if each.start() <= at < each.end()), None)
        if statement.keyword == "include":
            self._blank(file, statement.start, statement.end)
            if '"mlir/' not in text[statement.start : statement.end] or "/include/mlir/" in file.as_posix():
                self.losers.add(file)  # it may be one that a build generates, with any number of ops
        elif message.startswith("Too many template arguments") and code[:at].rstrip().endswith(","):
            self._blank(file, code.rindex(",", 0, at), _end_of_arguments(code, at))
        elif field and field[1] not in _DEFINING_FIELDS and not nearest(field[1], _DEFINING_FIELDS):
            self._blank(file, *field.span())
        else:
            self._drop(file, statement)
            self._drop_users({statement.name, *_UNDEFINED.findall(message)} - {""}, closure)
        return self._text(file) != text

    def _drop_users(self, names: set[str], closure: Sequence[Path]) -> None:
        """Each would otherwise cost a run of TableGen, and be blamed for a fault that is not its own."""
        codes = {file: code_of(self._text(file)) for file in closure}
        statements = [(file, each) for file, code in codes.items() for each in statements_of(code)]
        names -= {each.name for _, each in statements}  # defined, but too late for its user
        words = {(file, each): set(_NAME.findall(codes[file], *each[:2])) for file, each in statements}
        while users := [key for key, used in words.items() if not names.isdisjoint(used)]:
            for file, statement in users:
                self._drop(file, statement)
                del words[file, statement]
            names = {statement.name for _, statement in users} - {""}

    def _drop(self, file: Path, statement: Statement) -> None:
        self.losers.add(file)
        self._blank(file, statement.start, statement.end)

    def _blank(self, file: Path, start: int, end: int) -> None:
        text = self._text(file)
        lines = (each if _PREPROCESSOR_LINE.match(each) else _spaces(each) for each in text[start:end].split("\n"))
        self.texts[file] = text[:start] + "\n".join(lines) + text[end:]

    def _text(self, file: Path) -> str:
        return self.texts[file] if file in self.texts else file.read_text(encoding="utf-8", errors="replace")
