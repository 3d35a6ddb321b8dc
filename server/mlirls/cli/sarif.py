"""`mlirls check --format sarif`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mlirls.cli.findings import FileReport, Place
from mlirls.cli.outcome import VERSION
from mlirls.facade import reference


def as_sarif(reports: Sequence[FileReport]) -> str:
    results: list[dict[str, Any]] = [
        {
            "ruleId": each.code,
            "properties": {"rule": each.rule},
            "level": each.level(lowest="note"),
            "message": _message(each.message),
            "locations": [_location(report.name, each.place)],
            "relatedLocations": [
                {"id": index, **_location(report.name, place), "message": _message(note)}
                for index, (place, note) in enumerate(each.notes)
            ],
        }
        for report in reports
        for each in report.above_hints()
    ]
    troubles = [
        {"level": "error", "message": _message(report.trouble), "locations": [_location(report.name)]}
        for report in reports
        if report.trouble
    ]
    rules = [_rule(code) for code in sorted({result["ruleId"] for result in results})]
    run = {
        "tool": {"driver": {"name": "mlirls", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": not troubles, "toolExecutionNotifications": troubles}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(code: str) -> dict[str, Any]:
    """GitHub requires all three texts."""
    what = entry.plain_sentence if (entry := reference.find(code)) else code
    advice = f"To change its level or turn it off, set '{code}' in the severity table of mlirls.toml."
    return {
        "id": code,
        "shortDescription": _message(what),
        "fullDescription": _message(what),
        "help": _message(f"{what} {advice}"),
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF `{0}` is a placeholder and `[a](b)` a link."""
    text = re.sub(r"(\\*)([][])", r"\1\1\\\2", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(name: str, at: Place | None = None) -> dict[str, Any]:
    uri = Path(name).as_uri() if Path(name).is_absolute() else quote(os.fsencode(name.replace(os.sep, "/")))
    physical: dict[str, Any] = {"artifactLocation": {"uri": uri}}
    if at:
        physical["region"] = dict(zip(("startLine", "startColumn", "endLine", "endColumn"), at[:4], strict=True))
    return {"physicalLocation": physical}
