"""TableGen's records, as `llvm-tblgen --dump-json` prints them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Dump:
    """All records of one `.td` file and of those it includes."""

    records: Json
    files: tuple[str, ...] = ()
    """The paths of those files: a record's own location has only a base name."""

    def instances(self, of: str) -> Iterator[Record]:
        for name in self.records.get("!instanceof", {}).get(of, ()):
            yield Record(self, name)


class Record:
    """A field that is unset, or that this version of MLIR lacks, reads as empty."""

    __slots__ = ("dump", "fields", "name")

    def __init__(self, dump: Dump, name: str) -> None:
        self.dump = dump
        self.name = name
        self.fields: Json = dump.records[name]

    def is_a(self, *classes: str) -> bool:
        return any(name in self.fields["!superclasses"] for name in classes)

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return value if isinstance(value, str) else ""

    def number(self, field: str) -> int:
        value = self.fields.get(field)
        return value if isinstance(value, int) else 0

    def flag(self, field: str) -> bool:
        return bool(self.number(field))

    def texts(self, field: str) -> list[str]:
        return [item for item in self.fields.get(field) or () if isinstance(item, str)]

    def record(self, field: str) -> Record | None:
        return self._referred(self.fields.get(field))

    def records(self, field: str) -> list[Record]:
        return [record for item in self.fields.get(field) or () if (record := self._referred(item))]

    def dag(self, field: str) -> list[tuple[str, Record | str]]:
        """The named arguments of a field such as `(ins I32:$a, "int":$b)`."""
        arguments = (self.fields.get(field) or {}).get("args", ())
        return [(name or "", self._referred(value) or str(value)) for value, name in arguments]

    def wrapped(self, field: str) -> list[Record]:
        """This record and all it wraps through `field`, outermost first."""
        inner = self.record(field)
        return [self, *inner.wrapped(field)] if inner else [self]

    def _referred(self, value: object) -> Record | None:
        return Record(self.dump, value["def"]) if isinstance(value, dict) and "def" in value else None


def condition_of(predicate: Record | None) -> str:
    """The C++ condition that a `Pred` stands for."""
    if predicate is None:
        return "true"
    if not predicate.is_a("CombinedPred"):
        return predicate.text("predExpr") or "true"
    parts = [condition_of(child) for child in predicate.records("children")]
    kind = predicate.record("kind")
    match kind.name if kind else "":
        case "PredCombinerAnd":
            return f"({' && '.join(parts) or 'true'})"
        case "PredCombinerOr":
            return f"({' || '.join(parts) or 'false'})"
        case "PredCombinerNot":
            return f"(!{parts[0]})"
        case "PredCombinerSubstLeaves":
            return parts[0].replace(predicate.text("pattern"), predicate.text("replacement"))
    return f"({predicate.text('prefix')}{parts[0]}{predicate.text('suffix')})"


def flat_traits(traits: list[Record]) -> Iterator[Record]:
    """Lists opened, and each interface after its bases."""
    for trait in traits:
        if trait.is_a("TraitList"):
            yield from flat_traits(trait.records("traits"))
        else:
            yield from flat_traits(trait.records("baseInterfaces"))
            yield trait


def unqualified(cpp_name: str) -> str:
    return cpp_name.strip().partition("<")[0].rpartition("::")[2]


def without_empty(**fields: Any) -> Json:
    """What the catalogue's files leave out, the model's defaults supply."""
    return {name: value for name, value in fields.items() if value}
