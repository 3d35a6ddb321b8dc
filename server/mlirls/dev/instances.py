"""Round-trips an instance of each op, type and attribute of the catalogue through mlir-opt's custom printer.

An instance meets what ODS declares, but seldom the C++ verifier too, so mlir-opt runs with verification off. Only its
parser and printer judge: we must read its print as it reads it itself.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

from mlirls.analysis.engine import Engine
from mlirls.dev.compare import GENERIC, analysed, ask, disagreements, mlir_files
from mlirls.dev.gaps import add_version_option
from mlirls.dev.instances_writer import NoInstance, Writer
from mlirls.ir.attributes import Attribute, DialectAttr
from mlirls.ir.interning import Interned
from mlirls.ir.types import DialectType, Type
from mlirls.opt.tool import Tool, ToolError
from mlirls.syntax.formats.printing import is_printable

_UNVERIFIED = ("--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false", "--mlir-print-assume-verified")
_AS_A_DUMP = ("--mlir-print-ir-before-all", "--strip-debuginfo")
"""Trunk's final print falls back to the generic form for an op that fails its verifier. A dump does not."""
_FULLNESS = (0.0, 1.0, 0.5)
_SAMPLES_OF_EACH = 4


def _holder(value: Type | Attribute) -> str:
    return f'"sample.op"() {{value = {value}}} : () -> ()'


class RoundTrip:
    def __init__(self, engine: Engine, tool: Tool, seed: int = 0) -> None:
        self.engine = engine
        self.catalog = engine.target.first.catalog
        self.tool = tool
        self.writer = Writer(engine.language.values, Random(seed))
        self.reached: set[str] = set()
        """The ops, and with their sigils the types and attributes, of which mlir-opt read an instance."""

    def learn_from(self, files: Sequence[Path]) -> None:
        """Types and attributes with hand-written syntax cannot be made up, so they come from sample files."""
        found: dict[str, dict[Type | Attribute, None]] = {}
        pending: list[Interned] = []
        for file in files:
            for chunk in analysed(self.engine, file.read_text("utf-8", errors="replace")).chunks:
                for signature in (node.signature for top in chunk.root.nodes() for node in top.walk()):
                    pending += (*signature.operand_types, *signature.result_types, *signature.attributes.values())
        for value in pending:
            pending += value.children()
            if isinstance(value, DialectType | DialectAttr):
                samples = found.setdefault(str(value)[0] + value.name, {})
                samples.update({value: None} if len(samples) < _SAMPLES_OF_EACH else {})
        values = [value for samples in found.values() for value in samples]
        answers = ask(self.tool, [*map(_holder, values)])
        self._learn([value for value, answer in zip(values, answers, strict=True) if answer.printed])

    def _learn(self, values: list[Type | Attribute]) -> None:
        self.writer.learn(values)
        self.reached.update(
            str(value)[0] + value.name for value in values if isinstance(value, DialectType | DialectAttr)
        )

    def of_values(self, dialect: str) -> Iterator[str]:
        """Once for each fullness, so that a later instance can be built of the earlier ones."""
        catalog = self.catalog
        definitions = [(catalog.type(name), True) for name in catalog.type_names(dialect)]
        definitions += [(catalog.attribute(name), False) for name in catalog.attribute_names(dialect)]
        for fullness in _FULLNESS:
            values = []
            for definition, is_type in definitions:
                if definition and definition.has_mnemonic and is_printable(definition):
                    with suppress(NoInstance):
                        values.append(self.writer.parametric(definition, is_type, fullness))
            answers = ask(self.tool, [*map(_holder, values)], "--mlir-print-local-scope")
            for value, answer in zip(values, answers, strict=True):
                yield from (f"{value}: {found.message}" for found in disagreements(self.engine, _holder(value), answer))
                if answer.printed:
                    read_back = disagreements(self.engine, answer.printed, answer)
                    yield from (f"{value}: as mlir-opt prints it: {found.message}" for found in read_back)
            self._learn([value for value, answer in zip(values, answers, strict=True) if answer.printed])

    def of_ops(self, dialect: str) -> Iterator[str]:
        instances = {}
        for definition in filter(None, map(self.catalog.op, self.catalog.op_names(dialect))):
            for fullness in _FULLNESS:
                with suppress(NoInstance):
                    instances[self.writer.op(definition, fullness)] = definition.name
        prints = ask(self.tool, list(instances), *_UNVERIFIED, *_AS_A_DUMP)
        custom = {
            answer.printed: name for answer, name in zip(prints, instances.values(), strict=True) if answer.printed
        }
        for (text, name), answer in zip(
            custom.items(), ask(self.tool, list(custom), *_UNVERIFIED, GENERIC), strict=True
        ):
            if answer.printed:
                self.reached.add(name)
                for found in disagreements(self.engine, text, answer, is_verified=False):
                    line = text.split("\n")[found.line - 1].strip()
                    yield f"{name}: {found.message}\n    {line}"

    def unreached(self, dialect: str) -> list[str]:
        catalog = self.catalog
        names = [*catalog.op_names(dialect), *(f"!{name}" for name in catalog.type_names(dialect))]
        return [
            name
            for name in (*names, *(f"#{name}" for name in catalog.attribute_names(dialect)))
            if name not in self.reached
        ]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help="default: all")
    parser.add_argument("--samples", type=Path, action="append", default=[], help="files to take dialects' types from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--opt", default="", help="the program to compare with (default: mlir-opt in PATH)")
    add_version_option(parser)
    options = parser.parse_args(arguments)
    engine, count = Engine(options.version), 0
    known = engine.target.first.catalog.dialect_names
    dialects = options.dialects or [name for name in known if name != "builtin"]
    if unknown := [name for name in dialects if name not in known]:
        parser.error(f"unknown dialect '{unknown[0]}'")
    try:
        trip = RoundTrip(engine, Tool.find(options.opt), options.seed)
        trip.learn_from(mlir_files(options.samples))
        for run in (trip.of_values, trip.of_ops):
            for report in (report for dialect in dialects for report in run(dialect)):
                print(report, flush=True)
                count += 1
    except (ToolError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    unreached = [name for dialect in dialects for name in trip.unreached(dialect)]
    print(f"no instance of: {', '.join(unreached) or 'none'}", file=sys.stderr)
    print(f"{count} disagreements; {len(trip.reached)} definitions reached, {len(unreached)} not", file=sys.stderr)
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main())
