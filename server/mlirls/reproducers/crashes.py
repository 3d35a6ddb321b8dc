"""Shows the pipeline of a crash reproducer, and runs it."""

from __future__ import annotations

from threading import Event

from mlirls.opt.refusals import STANDARD_INPUT
from mlirls.opt.tool import Tool, encoded
from mlirls.reproducers import Refusal
from mlirls.reproducers.definitions import CrashReproducer, crash_reproducer, resources_for, split_resources
from mlirls.reproducers.failure import failure_of
from mlirls.reproducers.flags import commented
from mlirls.reproducers.pipelines import listing

_SECONDS = 60
_LONGEST_LOG = 100_000


def is_crash_reproducer(text: str) -> bool:
    return "mlir_reproducer" in text and crash_reproducer(split_resources(text)[1]) is not None


def pipeline_of(text: str) -> str:
    return "".join(f"{line}\n" for line in listing(_settings(text).pipeline))


def run(text: str, tool: Tool, cancel: Event | None = None) -> tuple[str, bool]:
    """The pipeline and what the program said, as comments, and then its result. Also whether it failed."""
    outcome = tool.run(encoded(text), *_settings(text).flags, seconds=_SECONDS, cancel=cancel)
    failure = failure_of(tool, outcome, _SECONDS)
    verdict = failure.words if failure else f"{tool.name} ran the pipeline without failing."
    said = outcome.log[:_LONGEST_LOG].replace(STANDARD_INPUT, tool.input_name).rstrip()
    report = commented([verdict, "", pipeline_of(text), *[said] * bool(said)])
    result = "" if failure else split_resources(outcome.output.decode(errors="replace"))
    return report + (f"\n{result[0].rstrip()}\n{resources_for(*result)}" if result else ""), bool(failure)


def _settings(text: str) -> CrashReproducer:
    if (settings := crash_reproducer(split_resources(text)[1])) is None:
        raise Refusal("this is no crash reproducer: it has no 'mlir_reproducer' with a pipeline between {-# and #-}")
    return settings
