"""Runs the plain pipelines of a test. It may take long, and touches no document."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import NamedTuple

from mlirls.ir.problems import Span
from mlirls.lit.calls import FileCheckCall, call_of
from mlirls.lit.model import LitTest
from mlirls.lit.script import Run, Script
from mlirls.lit.shell import Command
from mlirls.opt.process import Outcome
from mlirls.opt.runs import logs, plan
from mlirls.opt.runs.results import CannotRun, Failure, Report, Verdict
from mlirls.opt.runs.toolbox import Toolbox
from mlirls.opt.runs.workbench import Workbench
from mlirls.opt.tool import Tool
from mlirls.support.files import FileError, read_bytes
from mlirls.text.buffer import TextBuffer

DEFAULT_SECONDS = 60
_is_input_flag = re.compile(r"--?input-file(?:=(.*))?").fullmatch


class Reading(NamedTuple):
    """What a FileCheck call that takes its directives from the test is given."""

    run: Run
    call: FileCheckCall
    data: bytes

    @property
    def output(self) -> str:
        return self.data.decode(errors="replace")


class _Step(NamedTuple):
    """A command that has ended."""

    run: Run
    command: Command
    words: list[str]
    outcome: Outcome

    @property
    def has_failed(self) -> bool:
        """As LLVM's `not` has it: a crash is a failure, unless it is asked for."""
        has_crashed = not 0 <= (self.outcome.status or 0) < 256
        if has_crashed or any(each.text == "--crash" for each in self.command.wrappers):
            return has_crashed != any(each.text == "--crash" for each in self.command.wrappers)
        return bool(self.outcome.status) != self.command.is_negated


@dataclass(frozen=True)
class Runner:
    """Its methods raise `CannotRun` and `process.Cancelled`. A `chunk` is run alone, with the lines that it has."""

    path: Path
    """Absolute. The file need not have the text, nor exist."""
    toolbox: Toolbox = Toolbox()
    switches: frozenset[str] = frozenset()
    """The flags that the project gives every FileCheck."""
    seconds: float = DEFAULT_SECONDS
    cancel: Event | None = None

    def readings(self, text: str, chunk: Span | None = None) -> list[Reading]:
        """No FileCheck is run on them. Raises `CannotRun` if another command fails."""
        found = []
        with self.bench(text, chunk) as bench:
            for each in self._steps(LitTest(text).script, bench):
                if isinstance(each, Reading):
                    found.append(each)
                elif each.has_failed:
                    first = self._failures(each, bench, TextBuffer(text))[0]
                    raise CannotRun(f"{each.command.tool} failed, on line {first.line + 1}: {first.message}")
        return found

    def check(self, reading: Reading, text: str, chunk: Span | None = None) -> Report:
        """Runs that FileCheck call with the directives of `text`."""
        report = Report()
        with self.bench(text, chunk) as bench:
            self._check(reading, bench, TextBuffer(text), chunk, report)
        report.output = reading.output
        return report

    def run(self, text: str, chunk: Span | None = None) -> Report:
        """Unlike lit, it goes on after a FileCheck has failed."""
        test, buffer, report = LitTest(text), TextBuffer(text), Report()
        stated = _conditions(test.script, report)
        if stated is Verdict.UNSUPPORTED:
            return Report(stated)
        outputs: list[tuple[Run, str]] = []
        with self.bench(text, chunk) as bench:
            for each in self._steps(test.script, bench):
                had_failed = bool(report.failures)
                if isinstance(each, Reading):
                    output = each.output
                    self._check(each, bench, buffer, chunk, report)
                else:
                    output = (each.outcome.output.decode(errors="replace") + each.outcome.log) * each.has_failed
                    output = output.replace(str(bench.source), str(self.path))
                    self._record(each, bench, buffer, report)
                if report.failures and not had_failed:
                    report.output = output
                elif output:
                    outputs.append((each.run, output))
                if isinstance(each, _Step) and each.has_failed:
                    break
        if chunk:
            _refuse_if_not_alone(report, text, chunk)
        if not report.failures:
            report.output = "\n".join(f"// {run.text}\n" * (len(outputs) > 1) + output for run, output in outputs)
        if stated is Verdict.XFAIL:
            _expect_failure(report, chunk is None, test.script, buffer)
        return report

    @contextmanager
    def bench(self, text: str, chunk: Span | None = None) -> Iterator[Workbench]:
        if chunk:
            text = "\n" * TextBuffer(text).line_of(chunk.start) + text[chunk.start : chunk.end]
        with TemporaryDirectory(prefix="mlirls-", ignore_cleanup_errors=True) as scratch:
            yield Workbench(Path(scratch), self.path, text, self.seconds, self.cancel)

    def _steps(self, script: Script, bench: Workbench) -> Iterator[_Step | Reading]:
        runs = plan.runs_to_make(script)
        for name in {command.program.text for run in runs for command in run.commands}:
            self.toolbox.find(name)
        for run in runs:
            for pipeline in run.pipelines:
                data = b""
                for command in pipeline.commands:
                    if command is pipeline.commands[-1] and _checks_the_test(command):
                        yield Reading(run, call_of(command), _input_of(command, data, bench))
                        continue
                    words = self._words(command, [each.text for each in command.arguments], bench)
                    outcome = bench.run(words, data, command.redirections, self._environment())
                    yield _Step(run, command, words, outcome)
                    data = outcome.output

    def _words(self, command: Command, arguments: Sequence[str], bench: Workbench) -> list[str]:
        return [self.toolbox.find(command.program.text), *map(bench.substituted, arguments)]

    def _environment(self, *flags: str) -> dict[str, str]:
        return {"FILECHECK_OPTS": " ".join([*(f"--{each}" for each in sorted(self.switches)), *flags])}

    def _check(self, reading: Reading, bench: Workbench, buffer: TextBuffer, chunk: Span | None, to: Report) -> None:
        command = reading.call.command
        words = self._words(command, _without_input_file(command)[0], bench)
        words += ["--allow-unused-prefixes"] * bool(chunk)
        outcome = bench.run(words, reading.data, (), self._environment("-v", "--dump-input=never"))
        if chunk and "no check strings found" in outcome.log.partition("\n")[0]:
            return
        to.values += logs.values(outcome.log, str(bench.source))
        to.matches += logs.matches(outcome.log, str(bench.source))
        quiet = outcome._replace(log=logs.without_remarks(outcome.log))
        self._record(_Step(reading.run, command, words, quiet), bench, buffer, to)

    def _record(self, step: _Step, bench: Workbench, buffer: TextBuffer, to: Report) -> None:
        said = step.outcome.log if step.has_failed else ""
        to.log += f"$ {shlex.join(step.words)}\n{said}".replace(str(bench.source), str(self.path))
        if step.has_failed:
            is_shown = not to.failures and _checks_the_test(step.command)
            found = self._failures(step, bench, buffer)
            to.failures += found if is_shown else [each._replace(output_line=None) for each in found]
            to.verdict = Verdict.FAIL

    def _failures(self, step: _Step, bench: Workbench, buffer: TextBuffer) -> list[Failure]:
        """At least one."""
        line, name, outcome = buffer.line_of(step.command.program.span.start), step.command.tool, step.outcome
        if not outcome.status:
            return [Failure(line, f"{name} succeeded, but 'not' expects it to fail")]
        if outcome.status not in range(256):
            return [Failure(line, Tool(name).failure(outcome, self.seconds) or "")]
        log = outcome.log or outcome.output.decode(errors="replace")
        source = str(bench.source)
        if step.command.is_opt and ("<", "%s") in step.command.redirections:
            log = log.replace("<stdin>:", f"{source}:")
        reason = logs.reason(log.replace(source, self.path.name))
        return logs.failures(log, source, line) or [Failure(line, reason or f"{name} failed ({outcome.status})")]


def _checks_the_test(command: Command) -> bool:
    is_plain = not command.wrappers and all(each.operator == "<" for each in command.redirections)
    return command.is_filecheck and is_plain and call_of(command).reads_the_test


def _without_input_file(command: Command) -> tuple[list[str], str | None]:
    kept, file = [], next((each.target for each in command.redirections), None)
    words = (each.text for each in command.arguments)
    for word in words:
        if flag := _is_input_flag(word):
            file = flag[1] or next(words, "")
        else:
            kept.append(word)
    return kept, file


def _input_of(command: Command, piped: bytes, bench: Workbench) -> bytes:
    if (file := _without_input_file(command)[1]) in (None, "-"):
        return piped
    try:
        return read_bytes(bench.file(file or ""))
    except FileError as error:
        raise CannotRun(f"cannot read FileCheck's input '{file}': {error}") from None


def _refuse_if_not_alone(report: Report, text: str, chunk: Span) -> None:
    for failure in report.failures:
        if (undefined := re.match(r"undefined variable: (\S+)", failure.message)) and (
            re.search(rf"\[\[(?:#[^\]]*?)?{re.escape(undefined[1])}:", text[: chunk.start])
        ):
            raise CannotRun(f"this chunk uses '{undefined[1]}' of an earlier one; run the whole test")


def _conditions(script: Script, report: Report) -> Verdict | None:
    """What the test says of itself. A condition that we cannot judge is noted, and taken to let it run."""
    stated = None
    for keyword, expressions, _ in script.conditions:
        for expression in filter(None, expressions):
            if (holds := plan.holds(expression)) is None:
                report.notes.append(f"'{keyword}: {expression}' was not checked")
                report.is_sure = False
            elif keyword == "XFAIL":
                stated = Verdict.XFAIL if holds else stated
            elif holds == (keyword == "UNSUPPORTED"):
                return Verdict.UNSUPPORTED
    return stated


def _expect_failure(report: Report, is_whole: bool, script: Script, buffer: TextBuffer) -> None:
    if report.failures:
        report.verdict, report.failures = Verdict.XFAIL, []
    elif is_whole:
        line = next(buffer.line_of(each.span.start) for each in script.conditions if each.keyword == "XFAIL")
        report.verdict, report.failures = Verdict.XPASS, [Failure(line, "the test passed, but is expected to fail")]
