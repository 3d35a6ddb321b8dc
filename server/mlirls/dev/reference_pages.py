"""Writes docs/diagnostics.md and docs/rules/ from the rules' docstrings and the `.diff` files."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

from mlirls import reference
from mlirls.dialects import registry

DOCS = Path(__file__).parents[3] / "docs"
_MOST_SUBJECTS = 8
_TITLES = {registry.SHARED: "Rules that dialects share", registry.LIKELY: "Rules for a project's own dialects"}
_MADE_BY = "<!-- Written by `python -m mlirls.dev.reference_pages`. -->"
_CODES = f"""\
{_MADE_BY}
# Diagnostics

Each diagnostic has one of these codes. One that a dialect's rule found also has [that rule's id](rules/README.md).
Either can be [given another severity, or silenced on one line](settings.md#rules-and-codes), and `mlirls explain`
describes it.

A message contains MLIR's own words where MLIR has some, so `expected-error` lines match it. One mistake gets one
squiggle: further uses of the same undefined or mistyped value are listed as related locations, and nothing that
depends on an op with a syntax error is checked. In each example, `-` is the mistake and `+` its mend.
"""
_INDEX = f"""\
{_MADE_BY}
# Rules

What MLIR's dialects check in C++, beyond what ODS declares. A rule's id is stable. Hover shows it on a squiggle, and
`mlirls explain ID` prints its entry. In each example, `-` is the mistake and `+` its mend.

| dialect | rules |
| --- | --- |"""


def all_rules() -> dict[str, dict[str, reference.Entry]]:
    """By the folder that defines them, with the subjects that any dialect registers them for."""
    found: dict[str, dict[str, reference.Entry]] = {}
    for entry in (entry for folder in sorted(registry.folders()) for entry in reference.rules(folder).values()):
        found.setdefault(entry.folder.strip("_"), {})[entry.id] = reference.find(entry.id) or entry
    return {folder: dict(sorted(entries.items())) for folder, entries in sorted(found.items())}


def _section(entry: reference.Entry) -> Iterator[str]:
    yield f"## `{entry.id}`"
    yield entry.text
    if entry.subjects:
        more = len(entry.subjects) - _MOST_SUBJECTS
        named = ", ".join(f"`{name}`" for name in entry.subjects[:_MOST_SUBJECTS]) + f" and {more} more" * (more > 0)
        yield f"For {named}{entry.in_versions}."
    if example := reference.example_of(entry.id):
        yield f"```diff\n{example.diff}\n```"


def pages() -> dict[str, str]:
    own = [entry for folder in sorted(registry.folders()) for entry in reference.own_codes(folder).values()]
    parts = {"diagnostics.md": [_CODES.strip(), *(p for e in (*reference.codes().values(), *own) for p in _section(e))]}
    index = [_INDEX]
    for folder, entries in all_rules().items():
        title = _TITLES.get(folder, f"Rules of `{folder}`")
        parts[f"rules/{folder}.md"] = [f"{_MADE_BY}\n# {title}", *(p for e in entries.values() for p in _section(e))]
        index.append(f"| [{folder}]({folder}.md) | {len(entries)} |")
    parts["rules/README.md"] = ["\n".join(index)]
    return {name: "\n\n".join(paragraphs) + "\n" for name, paragraphs in parts.items()}


def main() -> int:
    (DOCS / "rules").mkdir(exist_ok=True)
    for page in (DOCS / "rules").glob("*.md"):
        page.unlink()
    for name, text in pages().items():
        (DOCS / name).write_bytes(text.encode())
    return 0


if __name__ == "__main__":
    sys.exit(main())
