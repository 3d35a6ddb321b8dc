"""Whether a format in ODS's language fits the variables of its definition."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from mlirls.catalog.store import Json
from mlirls.support.spelling import did_you_mean, nearest
from mlirls.syntax.errors import ParseError
from mlirls.syntax.formats.elements import Directive, Variable, parse_format, walk

_KINDS_OF_OPS = ("operands", "regions", "successors", "results", "attributes")
_ONLY_MENTIONING = ("type", "functional-type", "ref")


class Slip(NamedTuple):
    words: str
    variable: str = ""
    """With its `$`, if the format has it and should not."""
    is_malformed: bool = False


def variables_of(section: str, definition: Json) -> dict[str, list[str]]:
    """By kind. Each kind of an op but its attributes has a directive of the same name, which stands for all."""
    kinds = _KINDS_OF_OPS if section == "ops" else ("params",)
    return {kind: [part["name"] for part in definition.get(kind, ())] for kind in kinds}


def slips_in(text: str, variables: Mapping[str, Sequence[str]], required: Collection[str]) -> Iterator[Slip]:
    """`required` are the kinds of which it must read every variable."""
    try:
        elements = list(walk(parse_format(text)))
    except ParseError as error:
        yield Slip(f"{error.message}, at '{text[error.start : error.start + 20]}'", is_malformed=True)
        return
    names = [name for listed in variables.values() for name in listed]
    unknown = dict.fromkeys(each.name for each in elements if isinstance(each, Variable) and each.name not in names)
    meant = {name: nearest(name, names, 2) for name in unknown}
    yield from (Slip(f"it has no variable '${name}'{did_you_mean(meant[name])}", f"${name}") for name in unknown)
    mentions = (each for each in elements if isinstance(each, Directive) and each.name in _ONLY_MENTIONING)
    mentioned = {id(inner) for each in mentions for inner in walk(each.arguments)}
    read = [each for each in elements if id(each) not in mentioned]
    directives = {each.name for each in read if isinstance(each, Directive)}
    present = {each.name for each in read if isinstance(each, Variable)} | set(meant.values())
    for kind in (kind for kind in required if kind not in directives):
        yield from (Slip(f"it leaves out '${name}'") for name in variables.get(kind, ()) if name not in present)
