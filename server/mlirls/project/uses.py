"""What a `def` in a `.td` file defines, and where MLIR text uses that. The text is scanned, so any thread may."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from mlirls.catalog.store import Json
from mlirls.project.td_mending import code_of, statements_of
from mlirls.syntax.tokens import STRING

_SIGILS = {"ops": "", "types": "!", "attributes": "#"}
_tokens = re.compile(
    rf"""//[^\r\n]*|(?P<brace>[{{}}])|"(?P<generic>[\w.$]++)"(?=\s*\()|{STRING}
    |(?P<op_start>(?:^|(?<=\{{))[ \t]*+(?:%[^=(){{}}"/\n]*+=\s*+)?)?(?P<name>[!\#]?[A-Za-z_][\w.$]*+)(?P<key>[ \t]*=)?
    |[%@^][\w.$-]*""",
    re.VERBOSE | re.MULTILINE,
).finditer


def defined_at(dialects: Mapping[str, Json], file: Path, text: str, offset: int) -> list[str]:
    """With their sigils, if the offset is on the first line of a `def`. A `defm` or a `foreach` may make several."""
    heads = (each for each in statements_of(code_of(text)) if each.keyword in ("def", "defm"))
    line_start = text.rfind("\n", 0, offset) + 1
    if not (head := next((each for each in heads if line_start <= each.start <= offset <= each.end), None)):
        return []
    real, line = os.path.realpath(file), text.count("\n", 0, offset) + 1
    own = [
        (sigil + name, each["source"])
        for data in dialects.values()
        for section, sigil in _SIGILS.items()
        for name, each in data[section].items()
        if os.path.basename(each["source"][1]) == file.name and os.path.realpath(each["source"][1]) == real
    ]
    # Lines move with each edit, and are only for a record whose name TableGen puts together.
    by_name = [name for name, (record, _, _) in own if record == head.name]
    return by_name or [name for name, (record, _, at) in own if at == line and record.startswith(head.name)]


class UseFinder:
    def __init__(self, names: Collection[str], dialects: Mapping[str, Json]) -> None:
        self._names = frozenset(names)
        self._endings = {name.partition(".")[2] for name in names}
        ops = (each for data in dialects.values() for each in data["ops"].items())
        self._default_dialects: dict[str, str] = {name: op.get("default_dialect", "") for name, op in ops}

    def uses_in(self, text: str) -> Iterator[tuple[int, int]]:
        """An op may lack its dialect's prefix directly inside one that makes that dialect the default."""
        if not any(ending in text for ending in self._endings):
            return
        defaults = ["", ""]  # of each open brace, and last that of the next
        for token in _tokens(text):
            group = "generic" if token["generic"] else "name"
            if token["brace"] == "{":
                defaults.append(defaults[-1])
            elif token["brace"] and len(defaults) > 2:
                defaults.pop()
            elif (name := token[group]) and not token["key"]:
                if token["op_start"] is not None and name[0] not in "!#":
                    name = name if "." in name else f"{defaults[-2]}.{name}"
                    if name in self._default_dialects or name == token[group]:
                        defaults[-1] = self._default_dialects.get(name, "")
                if name in self._names:
                    yield token.span(group)
