"""Has the `llvm-lit` of a project's build run a saved test."""

from __future__ import annotations

import json
import os
import re
import sys

from mlirls.lit.model import LitTest
from mlirls.opt.runs import logs
from mlirls.opt.runs.results import CannotRun, Failure, Report, Verdict
from mlirls.opt.runs.runner import Runner
from mlirls.support.files import FileError, read_text
from mlirls.text.buffer import TextBuffer

_VERDICTS = {each.value: each for each in Verdict} | {"FLAKYPASS": Verdict.PASS, "TIMEOUT": Verdict.FAIL}


class NotKnownToLit(Exception):
    """The file is in none of its suites, or its configuration is broken."""


def run_with_lit(lit: str, runner: Runner, text: str) -> Report:
    """`text` is what the file holds."""
    with runner.bench(text) as bench:
        results = bench.file("results.json")
        program = [sys.executable, lit] if lit.endswith(".py") else [lit]
        outcome = bench.run([*program, "--verbose", "--output", str(results), str(runner.path)])
        try:
            (result,) = json.loads(read_text(results))["tests"]
            code, log = result["code"], result["output"]
        except (FileError, ValueError, LookupError):
            raise NotKnownToLit(outcome.log.strip().partition("\n")[0] or "it gave no result") from None
    if code not in _VERDICTS:
        raise CannotRun(f"llvm-lit says {code}: {log.strip()[:300]}")
    report = Report(_VERDICTS[code], output=log, log=log)
    if report.verdict.is_failure:
        runs, buffer = LitTest(text).script.runs, TextBuffer(text)
        stated = logs.failing_run_line(log)
        line = stated if stated is not None else buffer.line_of(runs[0].span.start) if runs else 0
        # Lit may call the file by its real path. The input that it shows is not the whole of it.
        log = log.replace(os.path.realpath(runner.path), str(runner.path))
        found = [each._replace(output_line=None) for each in logs.failures(logs.last_run(log), str(runner.path), line)]
        said = "\n".join(re.findall(r"(?m)^# \| (.*)", logs.last_run(log).partition("command stderr")[2]))
        report.failures = found or [Failure(line, logs.reason(said) or f"llvm-lit says {code}")]
    return report
