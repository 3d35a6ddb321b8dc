"""What a file holds beside its ops: aliases, and the resources between `{-#` and `#-}`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mlirls.syntax.tokens import BARE_ID, STRING, SUFFIX_ID, token, unquote

_ELIDED = "__elided__"
_section = re.compile(rf'(?m)^[ \t]*+\{{-#(?:{STRING}|[^"#{{]++|\{{(?!-#)|#(?!-\}}))*+#-\}}')
_tokens = re.compile(rf"{STRING}|//[^\n]*+|{BARE_ID}|[{{}}:]").findall
_alias_defined = re.compile(rf"([#!]{SUFFIX_ID})\s*+=").match
_aliases = re.compile(rf"{STRING}|(?<![\w$.-])([#!]{SUFFIX_ID})(?!<)").findall
_handles = re.compile(rf"(?:resource|blob)\w*+<\s*+({STRING}|{BARE_ID})").findall
Resources = dict[tuple[str, str, str], str]
"""By section, owner and key. All is spelled as in the file."""


class CrashReproducer(NamedTuple):
    pipeline: str
    switches: tuple[str, ...]

    @property
    def flags(self) -> tuple[str, ...]:
        return f"--pass-pipeline={self.pipeline}", *self.switches


def split_resources(text: str) -> tuple[str, Resources]:
    """The text without its resources, and those."""
    if "{-#" not in text:
        return text, {}
    resources: Resources = {}
    for section in _section.findall(text):
        path, key, previous = list[str](), "", ""
        for word in (each for each in _tokens(section.partition("#")[2]) if not each.startswith("//")):
            if word == "{":
                path.append(key)
            elif word == "}":
                del path[-1:]
            elif word == ":":
                key = previous
            elif previous == ":" and len(path) == 2:
                resources[path[0], path[1], key] = word
            previous = word
    return _section.sub("", text), resources


def crash_reproducer(resources: Resources) -> CrashReproducer | None:
    entries = {key: value for (_, owner, key), value in resources.items() if owner == "mlir_reproducer"}
    switches = ["--mlir-disable-threading"] * (entries.get("disable_threading") == "true")
    switches += ["--verify-each=false"] * (entries.get("verify_each") == "false")
    with suppress(KeyError, ValueError):
        return CrashReproducer(unquote(entries["pipeline"]), tuple(switches))
    return None


def resources_for(text: str, resources: Resources) -> str:
    """A section with the dialects' resources that the text names; empty if there are none."""
    owners: dict[str, list[str]] = {}
    for (section, owner, key), value in resources.items():
        if section == "dialect_resources" and _is_named(key, text):
            owners.setdefault(owner, []).append(f"      {key}: {value}")
    groups = ",\n".join(f"    {owner}: {{\n" + ",\n".join(entries) + "\n    }" for owner, entries in owners.items())
    return groups and f"\n{{-#\n  dialect_resources: {{\n{groups}\n  }}\n#-}}\n"


def _is_named(key: str, text: str) -> bool:
    at = -1
    while (at := text.find(key, at + 1)) >= 0:
        if (word := token(text, at)) and word[0] == key:
            return True
    return False


def lacks_data(text: str, resources: Resources) -> bool:
    return _ELIDED in text or bool(set(_handles(text)) - {key for *_, key in resources})


def alias_defined_by(row: str) -> str | None:
    return found[1] if (found := _alias_defined(row)) else None


def aliases_in(rows: Iterable[str]) -> set[str]:
    """A name with a dot is a dialect's."""
    return {name for row in rows if "#" in row or "!" in row for name in _aliases(row) if name and "." not in name}


def unused_aliases(rows: Sequence[str]) -> list[int]:
    """The rows that define an alias which no op needs, not even through other aliases."""
    places = {name: at for at, row in enumerate(rows) if (name := alias_defined_by(row))}
    wanted = aliases_in(row for row in rows if not alias_defined_by(row)) if places else set()
    while wanted := wanted & places.keys():
        wanted = aliases_in([rows[places.pop(name)] for name in wanted])
    return sorted(places.values())
