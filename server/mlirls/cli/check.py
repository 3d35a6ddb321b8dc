"""`mlirls check`: the editor's diagnostics, for files and folders."""

from __future__ import annotations

import argparse
import logging
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from mlirls.cli import output, sarif, terminal
from mlirls.cli.findings import FileReport, Job
from mlirls.cli.fixing import fix_files
from mlirls.cli.import_findings import import_reports
from mlirls.cli.inputs import STANDARD_INPUT, Inputs
from mlirls.cli.outcome import CLEAN, FAULTY, MISUSE, Misuse, complain
from mlirls.cli.workers import check_all
from mlirls.facade import BASE, OLDEST, WHAT_TO_STATE, Severity, stated
from mlirls.opt import facts
from mlirls.opt.tool import Tool, ToolError
from mlirls.project.mlir_version import as_stated, of_llvm


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder of MLIR files, a pattern, or - for standard input")
    add("--format", choices=("text", "json", "github", "sarif"), default="text", help="(default: text)")
    add("--stats", action="store_true", help="count, by dialect, what was read in full and what went unchecked")
    add("--mlir-version", type=_version, metavar="VERSION", help=f"judge as this MLIR: {OLDEST} to {BASE}, or trunk")
    add("--fix", action="store_true", help="first rewrite, in the files, what that MLIR spells differently")
    add("--opt", action="store_true", help="add the findings of mlir-opt")
    add("--opt-path", metavar="PROGRAM", help="the *-opt to ask instead; implies --opt")
    add("--opt-arg", metavar="ARG", action="append", default=[], help="for that program, as --opt-arg=--flag")
    add("--tblgen", metavar="PROGRAM", default="", help="the llvm-tblgen that reads the project's dialects")


def run(options: argparse.Namespace) -> int:
    complaints: list[str] = []

    def note(message: str) -> None:
        complaints.append(message)
        complain(message)

    logging.basicConfig(format="mlirls: %(message)s", level=logging.ERROR if options.stats else logging.CRITICAL)
    inputs = Inputs(note, options.tblgen)
    names = inputs.files(options.paths)
    job = _job(options)
    if options.fix:
        if STANDARD_INPUT in names:
            raise Misuse("--fix rewrites files, so it cannot take standard input")
        fix_files(names, inputs, job, note)
    bar, reports = terminal.ProgressBar(len(names)), []
    try:
        with closing(check_all(names, inputs, job, bar.show)) as results:
            for report in results:
                reports.append(report)
                lines = list(_lines(report, options.format))
                if lines or report.trouble:
                    bar.clear()
                if lines:
                    print("\n".join(lines), flush=True)
                if report.trouble:
                    note(f"{report.name}: {report.trouble}")
    finally:
        bar.clear()
    counts = Counter(finding.severity for report in reports for finding in report.findings)
    if options.format != "text":  # which has them on standard error
        reports += (imports := list(import_reports(inputs.projects)))
        for line in (line for report in imports for line in _lines(report, options.format)):
            print(line)
    _conclude(reports, counts, options)
    if complaints:
        return MISUSE
    return FAULTY if counts[Severity.ERROR] or (options.stats and output.hook_failures(reports)) else CLEAN


def _version(text: str) -> int:
    if (version := stated(text)) is None:
        raise argparse.ArgumentTypeError(f"it must be {WHAT_TO_STATE}")
    return version


def _job(options: argparse.Namespace) -> Job:
    tool, version = _tool(options), as_stated(options.mlir_version, "--mlir-version")
    of_tool = of_llvm(facts.llvm_version(tool), tool.program) if tool and options.opt_path and not version else None
    return Job(tool, options.stats, options.tblgen, version, of_tool)


def _tool(options: argparse.Namespace) -> Tool | None:
    if not (options.opt or options.opt_path or options.opt_arg):
        return None
    try:
        return Tool.find(options.opt_path or "", tuple(options.opt_arg))
    except ToolError as error:
        raise Misuse(f"{error}; name one with --opt-path") from None


def _lines(report: FileReport, style: str) -> Iterator[str]:
    if style == "text":
        yield from output.as_text(report, terminal.wants_colour(sys.stdout))
    elif style == "github":
        yield from output.as_github(report)


def _conclude(reports: Sequence[FileReport], counts: Counter[Severity], options: argparse.Namespace) -> None:
    if options.format == "json":
        print(output.as_json(reports, options.stats))
        return
    if options.format == "sarif":
        print(sarif.as_sarif(reports))
    if options.stats:
        print("\n".join(output.statistics_table(reports)), file=sys.stderr if options.format == "sarif" else sys.stdout)
    if options.format == "text" and (checked := sum(report.is_checked for report in reports)):
        found = [terminal.counted(counts[Severity.ERROR], "error") if counts[Severity.ERROR] else "no errors"]
        found += [terminal.counted(counts[Severity.WARNING], "warning")] if counts[Severity.WARNING] else []
        print(f"{' and '.join(found)} in {terminal.counted(checked, 'file')}")
