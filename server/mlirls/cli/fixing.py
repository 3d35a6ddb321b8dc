"""`mlirls check --fix`: rewrites files for the version of MLIR in use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from mlirls.analysis import lit
from mlirls.analysis.document import Document
from mlirls.cli import terminal
from mlirls.cli.findings import Job, version_for
from mlirls.cli.inputs import Inputs
from mlirls.cli.outcome import complain
from mlirls.ide.fixes_versions import version_fix
from mlirls.ir.problems import Code
from mlirls.project.files import Unreadable, decode, read_bytes
from mlirls.project.review import MOST_DIAGNOSTICS, review
from mlirls.project.settings import Settings
from mlirls.project.writing import Unwritable, rewrite
from mlirls.text.buffer import TextBuffer

_ROUNDS_FOR_AN_OP = 16


def fix_files(names: Sequence[str], inputs: Inputs, job: Job, trouble: Callable[[str], None]) -> None:
    for name in names:
        project, path = inputs.project_of(name), Path(name)
        if not path.is_file() or not inputs.may_rewrite(name):
            continue
        try:
            old = read_bytes(path)
            decode(old)
        except Unreadable:
            continue  # the check that follows says why
        settings = project.config.settings
        document = Document(project.engine(settings.ignored_dialects, version_for(name, project, job).choice))
        text, total = old.decode(), 0
        for _ in range(_ROUNDS_FOR_AN_OP + text.count("\n") // MOST_DIAGNOSTICS * _ROUNDS_FOR_AN_OP):
            text, count = _fixed(document, text, settings)
            total += count
            if not count:
                break
        document.close()
        try:
            if total:
                rewrite(path, old, text.encode())
                complain(f"{name}: rewrote {terminal.counted(total, 'place')}")
        except Unwritable as error:
            trouble(f"{name}: {error}")


def _fixed(document: Document, text: str, settings: Settings) -> tuple[str, int]:
    """One fix for each op, since the next is found in the new text. Also how many were made."""
    document.update(text)
    diagnostics = review(document, TextBuffer(text), settings, is_lit_test=False)
    if lit.is_lit_test(text):  # an error that the test expects is there on purpose
        shown = set(review(document, TextBuffer(text), settings, is_lit_test=True))
        diagnostics = [each for each in diagnostics if each in shown or each.code is Code.VERSION]
    fixes = {}
    for each in diagnostics:
        if each.op_start not in fixes and (fix := version_fix(document, each)):
            fixes[each.op_start] = fix
    pieces, end = list[str](), 0
    for span, new in sorted(edit for fix in fixes.values() for edit in fix.edits):
        pieces += (text[end : span.start], new)
        end = span.end
    return "".join(pieces) + text[end:], len(fixes)
