"""`mlirls explain`."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Iterator

from mlirls.cli.outcome import CLEAN, Misuse
from mlirls.facade import reference
from mlirls.support.spelling import did_you_mean

_WIDTH = 100
_MOST_SUBJECTS = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", help="a rule's id or a diagnostic code; or an op, to list its rules")


def run(options: argparse.Namespace) -> int:
    name = options.rule
    if entry := reference.find(name):
        print("\n\n".join(_explained(entry)))
    elif entries := reference.rules_of(name):
        print("\n".join(f"{each.id}\n{_wrapped(each.plain_text, '  ')}" for each in entries))
    else:
        advice = did_you_mean(reference.nearest_id(name))
        raise Misuse(f"'{name}' is no rule, no diagnostic code and no op with rules of its own{advice}")
    return CLEAN


def _explained(entry: reference.Entry) -> Iterator[str]:
    yield entry.id
    yield _wrapped(entry.plain_text)
    if entry.subjects:
        more = len(entry.subjects) - _MOST_SUBJECTS
        subjects = ", ".join(entry.subjects[:_MOST_SUBJECTS]) + f" and {more} more" * (more > 0)
        yield _wrapped(f"For {subjects}{entry.in_versions}.")
    if example := reference.example_of(entry.id):
        yield f"This breaks it:\n\n{textwrap.indent(example.failing, '    ')}".rstrip()
        yield f"Mended:\n\n{textwrap.indent(example.mended, '    ')}".rstrip()


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        " ".join(text.split()), _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
