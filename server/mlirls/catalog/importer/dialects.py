"""Whole dialects, as the catalogue's data. Nothing here runs a program."""

from __future__ import annotations

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from mlirls.catalog.importer.classes import Class, Classes, cpp_class, dialect_name, enum_records, full_name, normal
from mlirls.catalog.importer.constraints import Tables
from mlirls.catalog.importer.ops import format_of, import_op, trait_name
from mlirls.catalog.importer.records import Dump, Json, Record, flat_traits, unqualified, without_empty
from mlirls.catalog.store import FOLDS_TO_OTHER_TYPES, FORMAT_VERSION, is_upstream_dialect

Locator = Callable[[Record], tuple[str, int]]
"""Finds the file and the line of a record."""

_OPEN_IN_CPP = ("llvm", "nvvm", "rocdl", "shape", "spirv")
"""These accept any op in generic form, which ODS does not say."""
_SECTIONS = {"ops": "Op", "types": "TypeDef", "attributes": "AttrDef"}


def import_dialects(
    dumps: Sequence[Dump], locate: Locator, *, with_prose: bool, known: Iterable[tuple[str, Class]] = ()
) -> dict[str, Json]:
    """Every dialect that the dumps define. Of a record that several hold, the first counts."""
    classes = Classes(dumps, known)
    dialects: dict[str, Record] = {}
    members: dict[tuple[str, str], dict[str, Record]] = defaultdict(dict)
    enums: dict[str, Record] = {}
    for dump in dumps:
        for record in dump.instances("Dialect"):
            dialects.setdefault(record.text("name"), record)
        for record in enum_records(dump):
            enums.setdefault(cpp_class(record), record)
        for section, base in _SECTIONS.items():
            for record in dump.instances(base):
                if section == "ops" or dialect_name(record) != "builtin":
                    members[dialect_name(record), section].setdefault(full_name(record), record)

    def about(record: Record) -> Json:
        summary, description = record.text("summary").strip(), inspect.cleandoc(record.text("description"))
        prose = without_empty(summary=summary, description=description) if with_prose else {}
        return {**prose, "source": [record.name, *locate(record)]}

    imported = {}
    for name, dialect in sorted(dialects.items()):
        is_own = with_prose and not is_upstream_dialect(name)
        tables = Tables(classes, dialect.text("cppNamespace"), is_own, not dialect.flag("useDefaultTypePrinterParser"))
        for cpp_name, enum in sorted(enums.items()):
            if cpp_name.startswith(f"{normal(tables.namespace)}::"):
                tables.enum(enum)
        sections = {
            section: {
                member: (import_op if section == "ops" else _import_parametric)(record, tables) | about(record)
                for member, record in sorted(members[name, section].items())
            }
            for section in _SECTIONS
        }
        imported[name] = {
            "version": FORMAT_VERSION,
            "info": _import_info(dialect) | about(dialect),
            "enums": dict(sorted(tables.enums.items())),
            "constraints": tables.constraints,
            **sections,
        }
    return imported


def _import_info(dialect: Record) -> Json:
    name, is_extensible = dialect.text("name"), dialect.flag("isExtensible")
    discardable = {f"{name}.{key}": unqualified(str(held)) for key, held in dialect.dag("discardableAttrs")}
    return without_empty(
        name=name,
        allows_unknown_ops=is_extensible or name in _OPEN_IN_CPP,
        allows_unknown_types=is_extensible,
        has_custom_type_parser=not dialect.flag("useDefaultTypePrinterParser"),
        has_custom_attribute_parser=not dialect.flag("useDefaultAttributePrinterParser"),
        verifies_attributes=dialect.flag("hasOperationAttrVerify"),
        discardable_attributes=discardable,
    )


def _import_parametric(record: Record, tables: Tables) -> Json:
    traits = {trait_name(trait) for trait in flat_traits(record.records("traits"))} - {""}
    built = {unqualified(builder.text("returnType")) for builder in record.records("builders")}
    if tables.is_own and record.is_a("TypeDef") and built - {"", record.text("cppClassName")}:
        traits.add(FOLDS_TO_OTHER_TYPES)
    imported = without_empty(
        params=[tables.parameter(name, declared) for name, declared in record.dag("parameters")],
        format=format_of(record),
        has_custom_syntax=record.flag("hasCustomAssemblyFormat"),
        has_verifier=record.flag("genVerifyDecl"),
        cpp_class=cpp_class(record),
        traits=sorted(traits),
    )
    return imported if record.text("mnemonic") else imported | {"has_mnemonic": False}
