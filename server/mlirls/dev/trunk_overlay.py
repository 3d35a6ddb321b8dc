"""Trunk's differences from the last release, from the TableGen files in `trunk/`, which amend that release's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import filter as matching
from pathlib import Path

from mlirls.catalog.importer.classes import dialect_name, full_name
from mlirls.catalog.importer.dialects import Locator, import_dialects
from mlirls.catalog.importer.ops import trait_name
from mlirls.catalog.importer.records import Dump, Json, Record, flat_traits
from mlirls.catalog.store import shipped_data
from mlirls.dev import differences
from mlirls.ir.versions import BASE
from mlirls.project.dialect_sources import Scanner
from mlirls.project.dialects import upstream_classes
from mlirls.project.tblgen import DialectError, Root, run_tblgen

FOLDER = Path(__file__).with_name("trunk")
_SIGILS = {"Op": "", "TypeDef": "!", "AttrDef": "#"}
_PARTS = {"setArguments": "arguments", "setResults": "results", "setParameters": "parameters"}
_NOT_COPIED = ("names", "dropParts", "addTraits", "dropTraits", *_PARTS)


def changes(program: str, include: Path, locate: Locator, only: Sequence[str] = ()) -> dict[str, Json | None]:
    """By dialect, from `DIALECT.td` and any `DIALECT.PART.td`. None stands for a dialect that is gone."""
    files: dict[str, list[Path]] = {}
    for file in sorted(FOLDER.glob("*.td")):
        files.setdefault(file.name.partition(".")[0], []).append(file)
    found: dict[str, Json | None] = {}
    for dialect in only or files:
        if dialect not in files:
            raise DialectError(f"there is no {dialect}.td in {FOLDER}")
        dumps = [run_tblgen(program, _root(file, include)) for file in files[dialect]]
        if any(next(dump.instances("DropDialect"), None) for dump in dumps):
            found[dialect] = None
        elif changed := _changes_of(dialect, dumps, locate):
            found[dialect] = changed
    return found


def _root(file: Path, include: Path) -> Root:
    """Some of upstream's files include their neighbours by their bare names."""
    included = Scanner().root(file, [include]).closure
    return Scanner().root(file, [include, FOLDER, *(each.parent for each in included)])


def _changes_of(dialect: str, dumps: list[Dump], locate: Locator) -> Json | None:
    """These files are not all that the shipped data came from, so they are compared with themselves, unamended."""

    def imported(of: list[Dump]) -> dict[str, Json]:
        return import_dialects(of, locate, with_prose=False, known=upstream_classes([BASE]))

    before = imported([_Amender(dump).upstream_alone() for dump in dumps]).get(dialect)
    after = imported([_Amender(dump).amended() for dump in dumps]).get(dialect)
    if after is None:
        raise DialectError(f"{dialect}.td neither includes nor defines that dialect")
    if before is None or dialect not in shipped_data(BASE):
        return after
    changed = differences.between(before, after)
    if changed:
        used = [*changed["constraints"], *(param for each in _parametrics(changed) for param in each.get("params", ()))]
        lacking = {part["enum"] for part in used if "enum" in part} - shipped_data(BASE)[dialect].data["enums"].keys()
        changed["enums"] |= {name: after["enums"][name] for name in sorted(lacking)}
    return changed


def _parametrics(data: Json) -> list[Json]:
    return [*data["types"].values(), *data["attributes"].values()]


class _Amender:
    def __init__(self, dump: Dump) -> None:
        self.dump = Dump({name: dict(each) for name, each in dump.records.items() if type(each) is dict}, dump.files)
        self.records = self.dump.records
        self._own_files = {Path(file).name for file in dump.files if Path(file).is_relative_to(FOLDER)}

    def upstream_alone(self) -> Dump:
        self._unlist({name for name in self.records if self._is_own(name)})
        return self.dump

    def amended(self) -> Dump:
        own = {_key(record) for record in self._definitions() if self._is_own(record.name)}
        self._unlist({each.name for each in self._definitions() if _key(each) in own and not self._is_own(each.name)})
        for amendment in sorted(self.dump.instances("Amendment"), key=_place):
            targets = list(self._targets(amendment))
            if amendment.is_a("Drop"):
                self._unlist({target.name for target in targets})
            elif amendment.is_a("Replace"):
                self._replace(targets[0], Record(self.dump, amendment.text("with")))
            elif amendment.is_a("Reword"):
                if not sum(_substitute(target, "summary", amendment) for target in targets):
                    raise _fault(amendment, "no summary has that text")
            else:
                for target in targets:
                    if amendment.is_a("Amend"):
                        _amend(target, amendment)
                    elif not _substitute(target, "assemblyFormat", amendment):
                        raise _fault(amendment, f"the format of {target.name} lacks that text")
        return self.dump

    def _is_own(self, name: str) -> bool:
        return any(
            Path(place.rpartition(":")[0]).name in self._own_files for place in self.records[name].get("!locs", ())
        )

    def _definitions(self) -> Iterator[Record]:
        return (record for base in _SIGILS for record in self.dump.instances(base))

    def _unlist(self, names: set[str]) -> None:
        listed = self.records["!instanceof"]
        listed.update({base: [name for name in members if name not in names] for base, members in listed.items()})

    def _targets(self, amendment: Record) -> Iterator[Record]:
        named = {name: name for name in self.records if name[0] != "!"}
        named |= {_key(record): record.name for record in self._definitions()}
        for pattern in amendment.texts("names"):
            if not (found := dict.fromkeys(named[name] for name in matching(named, pattern))):
                raise _fault(amendment, f"nothing is called {pattern}")
            yield from (record for name in found if not (record := Record(self.dump, name)).is_a("Amendment"))

    def _replace(self, old: Record, new: Record) -> None:
        """TableGen has already copied a constraint's predicate and summary into those that are built on it."""
        before, after = old.fields.get("predicate"), new.fields.get("predicate")
        inside_new = {record.name for record in _predicates_in(new.record("predicate"))}
        is_enum = old.is_a("EnumInfo")  # enums with the same numbers share a predicate
        for record in (Record(self.dump, name) for name in self.records if name[0] != "!"):
            wraps = any(each.name == old.name for key in ("baseAttr", "baseType") for each in record.wrapped(key)[1:])
            if wraps and old.text("summary"):
                record.fields["summary"] = record.text("summary").replace(old.text("summary"), new.text("summary"))
            if record.name == old.name or record.name in inside_new:
                continue
            if (wraps or not is_enum) and before and record.fields.get("predicate") == before:
                record.fields["predicate"] = after
            if not is_enum and before in (children := record.fields.get("children") or ()):
                record.fields["children"] = [after if child == before else child for child in children]
        old.fields.update({key: value for key, value in new.fields.items() if key not in ("!name", "!locs")})


def _key(record: Record) -> str:
    sigil = next(sigil for base, sigil in _SIGILS.items() if record.is_a(base))
    return sigil + full_name(record) if dialect_name(record) else record.name


def _place(record: Record) -> tuple[bool, str, int]:
    """What all dialects share comes first."""
    file, _, line = record.texts("!locs")[0].rpartition(":")
    return Path(file).name != "amendments.inc", file, int(line)


def _fault(amendment: Record, message: str) -> DialectError:
    return DialectError(f"{amendment.texts('!locs')[0]}: {message}")


def _predicates_in(predicate: Record | None) -> Iterator[Record]:
    if predicate:
        yield predicate
        for child in predicate.records("children"):
            yield from _predicates_in(child)


def _substitute(target: Record, field: str, amendment: Record) -> bool:
    text, old = (" ".join(each.split()) for each in (target.text(field), amendment.text("old")))
    if old in text:
        target.fields[field] = text.replace(old, amendment.text("new"))
    return old in text


def _amend(target: Record, amendment: Record) -> None:
    fields = target.fields
    given = {key: value for key, value in amendment.fields.items() if value is not None and key[0] != "!"}
    if "assemblyFormat" in given:
        fields["hasCustomAssemblyFormat"] = 0
    elif given.get("hasCustomAssemblyFormat"):
        fields["assemblyFormat"] = None
    fields.update({key: value for key, value in given.items() if key not in _NOT_COPIED})
    for source, key in _PARTS.items():
        if fields.get(key):
            entries = {name or at: [value, name] for at, (value, name) in enumerate(fields[key]["args"])}
            entries |= {name: [value, name] for value, name in given.get(source, {}).get("args", ())}
            kept = [entry for entry in entries.values() if entry[1] not in amendment.texts("dropParts")]
            fields[key] = {**fields[key], "args": kept}
    if "addTraits" in given or "dropTraits" in given:
        traits = list(flat_traits(target.records("traits")))
        for word in amendment.texts("dropTraits"):
            left = [each for each in traits if word not in (each.name, trait_name(each))]
            left = left if left != traits else [each for each in traits if word not in each.text("summary")]
            if left == traits:
                raise _fault(amendment, f"{target.name} has no trait {word}")
            traits = left
        fields["traits"] = [{"def": trait.name} for trait in (*traits, *amendment.records("addTraits"))]
