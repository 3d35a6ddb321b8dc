"""Lists what a newer `*-opt` reads that we do not: new and dropped names, then ops and values whose syntax changed.

No `*-opt` lists its ops. So every `dialect.name` among the strings of its binary is put to it, to see what it is.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from mlirls.analysis.engine import Engine
from mlirls.dev.compare import ask, mlir_files
from mlirls.dev.instances import RoundTrip
from mlirls.ir.versions import TRUNK, Choice
from mlirls.opt import facts
from mlirls.opt.tool import Tool, ToolError

_UNKNOWN = re.compile(r"unregistered operation|unknown .*(type|attribute)|unknown `|provides no|expected valid keyword")
_PROBES = {"": '"{}"() : () -> ()', "!": '"a.b"() {{a = !{}}} : () -> ()', "#": '"a.b"() {{a = #{}}} : () -> ()'}


def binaries(program: str) -> list[Path]:
    """The program, and the libraries that it is linked with."""
    linked = subprocess.run(["ldd", Path(program).resolve()], capture_output=True, text=True, check=False).stdout
    return [Path(program), *map(Path, re.findall(r"=> (/.*) \(", linked))]


def names_in(files: Sequence[Path], dialects: Collection[str]) -> set[str]:
    name = re.compile(rf"(?<![\w.])(?:{'|'.join(dialects)})\.[\w.]*\w(?=\0)".encode())
    return {found.decode() for file in files for found in name.findall(file.read_bytes())}


def known_to(tool: Tool, sigil: str, names: Collection[str]) -> set[str]:
    """A dialect that takes any name says nothing by taking one, so a made-up name is tried too."""
    made_up = [f"{dialect}.made_up_name" for dialect in sorted({name.partition(".")[0] for name in names})]
    asked = [*made_up, *sorted(names)]
    answers = dict(zip(asked, ask(tool, [_PROBES[sigil].format(name) for name in asked]), strict=True))

    def words(name: str) -> tuple[bool, str]:
        return bool(answers[name].printed), answers[name].complaint.replace(name.partition(".")[2], "")

    return {
        name
        for name in names
        if words(name) != words(f"{name.partition('.')[0]}.made_up_name") and not _UNKNOWN.search(words(name)[1])
    }


def news_of_names(engine: Engine, tool: Tool, dialects: Collection[str]) -> Iterator[str]:
    catalog, parametrics = engine.target.first.catalog, engine.language.values.parametrics
    candidates = names_in(binaries(tool.program), dialects)
    ours = {name for dialect in dialects for name in catalog.op_names(dialect)}
    theirs = known_to(tool, "", candidates | ours)
    yield from (f"new: {name}" for name in sorted(theirs - ours))
    yield from (f"not in the judge: {name}" for name in sorted(ours - theirs - candidates))
    for sigil in ("!", "#"):
        unread = {
            name
            for name in candidates - theirs - ours
            if not parametrics.spelling(sigil, name, engine.target.first).exists
        }
        yield from (f"new: {sigil}{name}" for name in sorted(known_to(tool, sigil, unread)))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "opt", metavar="PROGRAM", help="the newer *-opt: the binary itself, not a script that starts it"
    )
    parser.add_argument("dialects", nargs="*", metavar="DIALECT", help="default: all that both have")
    parser.add_argument("--samples", type=Path, action="append", default=[], help="files to take dialects' types from")
    options = parser.parse_args(arguments)
    engine, count = Engine(Choice(TRUNK, is_release=True)), 0
    try:
        tool = Tool.find(options.opt)
        theirs, ours = facts.dialects(tool) - {"builtin"}, engine.target.first.catalog.dialect_names
        dialects = sorted(theirs & ours & set(options.dialects or ours))
        if not dialects:
            raise ToolError(f"{tool.name} has none of these dialects")
        print(f"dialects that only it has: {', '.join(sorted(theirs - ours)) or 'none'}", file=sys.stderr)
        trip = RoundTrip(engine, tool)
        trip.learn_from(mlir_files(options.samples))
        changes = (
            f"changed: {each}" for run in (trip.of_values, trip.of_ops) for name in dialects for each in run(name)
        )
        for reports in (news_of_names(engine, tool, dialects), changes):
            for report in reports:
                print(report, flush=True)
                count += 1
    except (ToolError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    print(f"{count} differences in {len(dialects)} dialects", file=sys.stderr)
    return int(count > 0)


if __name__ == "__main__":
    sys.exit(main())
