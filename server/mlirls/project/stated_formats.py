"""The `[formats]` of `mlirls.toml`: what a project's C++ parsers read, said in ODS's format language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mlirls.catalog.store import Json
from mlirls.project.config import StatedFormat
from mlirls.project.format_slips import slips_in, variables_of
from mlirls.project.td_faults import Fault
from mlirls.support.spelling import did_you_mean, nearest

_HEAD = re.compile(r"\s*(\w+)\s*\(\s*((?:\$\w+\s*,\s*)*\$\w+)?\s*\)\s*")
_CALL = re.compile(
    r'`[^`]*`|custom\s*<\s*(\w+)\s*>\s*\(((?:"(?:[^"\\]|\\.)*"|[^()"]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*)\)'
)
_ARGUMENT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^,"])+')
_LITERAL_OR_VARIABLE = re.compile(r"`[^`]*`|\$\w+")
_NOUNS = {"ops": "op", "types": "type", "attributes": "attribute"}
_Directives = Mapping[tuple[str, int], tuple[StatedFormat, list[str]]]
"""By name and number of arguments, with the names that the format has for those."""


class _Unfit(Exception):
    pass


def with_stated_formats(
    dialects: Mapping[str, Json], stated: Sequence[StatedFormat], file: Path, is_whole: bool
) -> tuple[dict[str, Json], list[Fault]]:
    """A format that does not fit is left out. Unless the dialects are whole, one may be for what they lack."""
    changed = {name: {**data, **{key: dict(data[key]) for key in _NOUNS}} for name, data in dialects.items()}
    faults: dict[StatedFormat, str] = {}
    directives: dict[tuple[str, int], tuple[StatedFormat, list[str]]] = {}
    for each in stated:
        try:
            if each.section == "directives":
                name, parameters = _head_of(each)
                directives[name, len(parameters)] = each, parameters
            else:
                _state(each, changed, is_whole)
        except _Unfit as unfit:
            faults[each] = str(unfit)
    unused = {each for each, _ in directives.values()}
    for section, name, table in _formatted(changed) if directives else ():
        text, used = _expanded(table[name]["format"], directives)
        unused.difference_update(used)
        try:
            if used:
                _check(text, section, table[name])
                table[name] = {**table[name], "format": text}
        except _Unfit as unfit:
            faults.setdefault(used[0], f"in '{name}', {unfit}")
    faults |= {each: "no format has this directive with so many arguments" for each in unused if is_whole}
    found = [Fault(str(file), each.line, 1, f"the format of '{each.name}': {why}") for each, why in faults.items()]
    return changed, sorted(found)


def _formatted(dialects: Mapping[str, Json]) -> Iterator[tuple[str, str, Json]]:
    for data in dialects.values():
        for section in _NOUNS:
            yield from ((section, name, data[section]) for name, each in data[section].items() if each.get("format"))


def _state(stated: StatedFormat, dialects: dict[str, Json], is_whole: bool) -> None:
    name = stated.name.lstrip("!#")
    table = dialects.get(name.partition(".")[0], {}).get(stated.section, {})
    if name not in table:
        if is_whole:
            noun = _NOUNS[stated.section]
            raise _Unfit(f"the project's dialects have no such {noun}{did_you_mean(nearest(name, table, 3))}")
        return
    _check(stated.text, stated.section, table[name])
    table[name] = {**table[name], "format": " ".join(stated.text.split()), "has_custom_syntax": False}


def _head_of(stated: StatedFormat) -> tuple[str, list[str]]:
    if not (head := _HEAD.fullmatch(stated.name)):
        raise _Unfit("a directive is named with its arguments, as in 'Sized($type, $size)'")
    parameters = re.findall(r"\$\w+", head[2] or "")
    for slip in slips_in(stated.text, {"params": [each[1:] for each in parameters]}, ()):
        raise _Unfit(slip.words)
    return head[1], parameters


def _expanded(text: str, directives: _Directives) -> tuple[str, list[StatedFormat]]:
    used = []

    def body(call: re.Match[str]) -> str:
        arguments = _ARGUMENT.findall((call[2] or "").strip())
        if (call[1], len(arguments)) not in directives:
            return call[0]
        stated, parameters = directives[call[1], len(arguments)]
        used.append(stated)
        given = dict(zip(parameters, map(str.strip, arguments), strict=True))
        return _LITERAL_OR_VARIABLE.sub(lambda found: given.get(found[0], found[0]), " ".join(stated.text.split()))

    return _CALL.sub(body, text), used


def _check(text: str, section: str, definition: Json) -> None:
    for slip in slips_in(text, variables_of(section, definition), ("operands", "regions", "successors")):
        raise _Unfit(slip.words)
