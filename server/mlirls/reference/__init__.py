"""What each diagnostic code and each rule means: the one source of hovers, `mlirls explain` and the docs' pages."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from pathlib import Path
from typing import NamedTuple

from mlirls import dialects
from mlirls.dialects import registry
from mlirls.dialects.dialect import Dialect
from mlirls.ir.problems import Code, folder_of_rule, rule_id
from mlirls.ir.versions import KNOWN, Versions, listed
from mlirls.reference.examples import Section, sections
from mlirls.support.spelling import nearest


class Entry(NamedTuple):
    id: str
    text: str
    """Markdown. Its first sentence says what must hold."""
    subjects: tuple[str, ...] = ()
    """The ops, types, attributes or traits that a rule is for."""
    versions: Versions = Versions()
    folder: str = ""
    """Under `dialects`, of a rule's function."""

    @property
    def in_versions(self) -> str:
        """To go on a sentence. Empty for a rule of all versions."""
        return "" if self.versions == Versions() else f", in {listed([*filter(self.versions.has, KNOWN)])}"

    @property
    def plain_text(self) -> str:
        return re.sub(r"\[([^]]*)\]\([\w./#-]*\)", r"\1", self.text)

    @property
    def plain_sentence(self) -> str:
        return re.split(r"(?<=\.)\s+(?=[A-Z\[`])", " ".join(self.plain_text.split()), maxsplit=1)[0]


def sentence_of(check: Callable[..., object]) -> str:
    """A rule's docstring."""
    return " ".join((inspect.getdoc(check.func if isinstance(check, partial) else check) or "").split())


@cache
def codes() -> dict[str, Entry]:
    """The engine's own, in the order of the docs."""
    return {name: Entry(name, section.text) for name, section in _sections_of("").items()}


@cache
def own_codes(folder: str) -> dict[str, Entry]:
    return {code: Entry(code, _sections_of(folder)[code].text) for code in registry.load(folder).codes}


@cache
def rules(folder: str) -> dict[str, Entry]:
    """Those that a dialect has, with the shared ones that it registers for its own ops."""
    found: dict[str, Entry] = {}
    for subject, check, versions in registered(registry.load(folder)):
        entry = Entry(rule_id(check), sentence_of(check), (subject,), versions, folder_of_rule(check))
        found[entry.id] = _merged(found.get(entry.id, entry), entry)
    return found


def registered(dialect: Dialect) -> Iterator[tuple[str, Callable[..., object], Versions]]:
    yield from ((op, rule.check, rule.versions) for op, own in dialect.op_rules.items() for rule in own)
    yield from ((trait, rule.check, rule.versions) for trait, _, rule in dialect.trait_rules)
    for sigil, table in (
        ("!", dialect.type_rules),
        ("#", dialect.attribute_rules),
        ("", dialect.discardable_rules),
        ("", dialect.parameter_rules),
    ):
        yield from ((sigil + name, hook.function, hook.versions) for name in table for hook in table.all(name))


def find(name: str) -> Entry | None:
    """Only the dialect that an id starts with is loaded, but for a shared rule, which any may register."""
    if name in codes():
        return codes()[name]
    found = [each for folder in _folders_for(name) if (each := own_codes(folder).get(name) or rules(folder).get(name))]
    return reduce(_merged, found) if found else None


def _merged(first: Entry, second: Entry) -> Entry:
    versions = Versions(
        min(first.versions.since, second.versions.since), max(first.versions.until, second.versions.until)
    )
    return first._replace(subjects=tuple(dict.fromkeys((*first.subjects, *second.subjects))), versions=versions)


def sentence(rule: str) -> str:
    """Of a rule that has run. Unlike `find`, it loads no dialect."""
    return next((rules(folder)[rule].text for folder in registry.loaded() if rule in rules(folder)), "")


def rules_of(subject: str) -> list[Entry]:
    """Those that name an op, or with its sigil a type or an attribute."""
    folder = registry.folder_of(subject.lstrip("!#").partition(".")[0])
    return [entry for entry in rules(folder).values() if subject in entry.subjects] if folder else []


def exists(name: str) -> bool:
    return name in list(Code) or find(name) is not None


def nearest_id(name: str) -> str | None:
    near = [each for folder in _folders_for(name) for each in (*own_codes(folder), *rules(folder))]
    return nearest(name, [*codes(), *near], 3)


def example_of(name: str) -> Section | None:
    found = (_sections_of(folder).get(name) for folder in ("", *_folders_for(name)))
    return next((section for section in found if section and section.diff), None)


def _folders_for(name: str) -> list[str]:
    own = [
        folder for folder in sorted(registry.folders()) if name.startswith(folder.strip("_").replace("_", "-") + "-")
    ]
    return [*own, *sorted(registry.folders())] if own == [registry.SHARED] else own


@cache
def _sections_of(folder: str) -> dict[str, Section]:
    file = Path(dialects.__path__[0], folder, "examples.diff") if folder else Path(__file__).with_name("codes.diff")
    return sections(file.read_text(encoding="utf-8")) if file.exists() else {}
