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
from mlirls.cli.outcome import version
from mlirls.ir.problems import Code

DESCRIPTIONS: dict[str, str] = {
    Code.SYNTAX: "The text is not what the op's format, or MLIR's grammar, allows.",
    Code.UNBALANCED_BRACE: "A region is not closed, or a brace closes nothing.",
    Code.INVALID_TYPE: "The type is well spelt, but cannot exist.",
    Code.INVALID_ATTRIBUTE: "The attribute is well spelt, but cannot exist.",
    Code.UNKNOWN_OP: "The dialect has no such op.",
    Code.UNKNOWN_DIALECT: "The name is one keystroke from a known dialect's.",
    Code.UNKNOWN_PROPERTY: "The op declares no such property.",
    Code.UNDEFINED_VALUE: "No value of that name is in scope.",
    Code.UNDEFINED_BLOCK: "The region has no block with that label.",
    Code.UNDEFINED_ALIAS: "The alias is not defined above its use.",
    Code.UNDEFINED_SYMBOL: "The nearest symbol table has no such symbol.",
    Code.REDEFINITION: "A name is defined twice.",
    Code.TYPE_MISMATCH: "The op states another type for a value than the value has.",
    Code.DOMINANCE: "The value is not defined on every path to this use.",
    Code.ISOLATION: "The op uses a value from outside an op that is isolated from above.",
    Code.STRUCTURE: "The op is in the wrong place, or a region has the wrong blocks or lacks its terminator.",
    Code.CONSTRAINT: "An operand, result or attribute is not what the op's definition allows.",
    Code.MISSING_ATTRIBUTE: "The op lacks an attribute that it requires.",
    Code.SEGMENT_SIZES: "The segment sizes do not fit the op's groups of operands or results.",
    Code.VERIFIER: "The op breaks a rule of its dialect.",
    Code.EXECUTION_MODE: "A SPIR-V execution mode has the wrong op or the wrong operands.",
    Code.LLVM_CONSTANT: "The attribute of llvm.mlir.constant does not suit its result type.",
    Code.ACC_CLAUSE: "The device types or segments of an OpenACC clause do not fit its operands.",
    Code.VERSION: "Only an older version of MLIR reads this.",
    Code.LIMIT: "The text is past a limit of mlirls, so a part of it is not checked.",
    Code.EXPECTATION: "Nothing will meet an expected-error of a lit test.",
    Code.OPT: "The project's own opt tool found a mistake.",
    Code.OPT_FAILURE: "The project's own opt tool crashed or hung.",
}


def as_sarif(reports: Sequence[FileReport]) -> str:
    results: list[dict[str, Any]] = [
        {
            "ruleId": each.code,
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
        "tool": {"driver": {"name": "mlirls", "version": version(), "rules": rules}},
        "invocations": [{"executionSuccessful": not troubles, "toolExecutionNotifications": troubles}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(code: str) -> dict[str, Any]:
    """GitHub requires all three texts."""
    what = DESCRIPTIONS.get(code, code)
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
