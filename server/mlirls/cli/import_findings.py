"""What stood in the way of importing a project's dialects, as findings on the lines at fault."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from mlirls.cli.findings import FileReport, Finding, Place
from mlirls.facade import Severity
from mlirls.project.mlir_version import InUse
from mlirls.project.projects import Project
from mlirls.project.td_faults import CODE


def import_reports(projects: Iterable[Project]) -> Iterator[FileReport]:
    """They are warnings: the file may be right for the project's own MLIR."""
    for project in projects:
        severity = project.config.settings.severity.get(CODE) or Severity.WARNING
        for fault in project.faults:
            is_below = fault.file.startswith(os.path.join(os.getcwd(), ""))
            line, column = fault.line or 1, fault.column or 1
            place = Place(line, column, line, column + 1, ("", "", ""))
            finding = Finding(place, severity, CODE, CODE, fault.message, ())
            yield FileReport(os.path.relpath(fault.file) if is_below else fault.file, InUse(), [finding])
