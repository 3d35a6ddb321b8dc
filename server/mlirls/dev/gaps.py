"""Lists what a version's catalogue has, and our hand-written parsers and rules have not."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence

from mlirls.analysis.engine import Engine
from mlirls.catalog.predicates import undecided
from mlirls.ir.definitions import OpDef
from mlirls.ir.versions import BASE, Choice, stated
from mlirls.syntax.values.parametrics import Sigil

_SIGILS: tuple[Sigil, ...] = ("!", "#")


def _ops(engine: Engine, dialect: str) -> Iterator[OpDef]:
    catalog = engine.target.first.catalog
    return filter(None, map(catalog.op, catalog.op_names(dialect)))


def unread(engine: Engine, dialect: str) -> Iterator[str]:
    """The ops, types and attributes whose syntax we lack."""
    edition = engine.target.first
    for op in _ops(engine, dialect):
        way = engine.language.syntaxes.of(op.name, edition)
        if (op.has_custom_syntax or op.format is not None) and not (way and way.syntax):
            yield op.name
    catalog, parametrics = edition.catalog, engine.language.values.parametrics
    for sigil in _SIGILS:
        for name in catalog.type_names(dialect) if sigil == "!" else catalog.attribute_names(dialect):
            definition, hook, read = parametrics.spelling(sigil, name, edition)
            if definition and definition.has_mnemonic and not (hook or read):
                yield sigil + name


def unverified(engine: Engine, dialect: str) -> Iterator[str]:
    """The ops that have a verifier that we lack, or a rule that stands down."""
    version = engine.target.first.version
    return (op.name for op in _ops(engine, dialect) if not engine.rulebook.of(op, version).is_whole)


def unjudged(engine: Engine, dialect: str) -> Iterator[str]:
    """The ops with an ODS constraint that we cannot decide."""
    return (op.name for op in _ops(engine, dialect) if undecided(op))


def add_version_option(parser: argparse.ArgumentParser) -> None:
    def choice(text: str) -> Choice:
        if (version := stated(text)) is None:
            raise argparse.ArgumentTypeError(f"we know no version '{text}'")
        return Choice.of(version)

    parser.add_argument("--version", type=choice, default=Choice.of(BASE), help=f"of MLIR (default: {BASE})")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help="default: all")
    add_version_option(parser)
    options = parser.parse_args(arguments)
    engine = Engine(options.version)
    for dialect in options.dialects or engine.target.first.catalog.dialect_names:
        for gap in (unread, unverified, unjudged):
            if names := list(gap(engine, dialect)):
                print(f"{gap.__name__}: {' '.join(names)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
