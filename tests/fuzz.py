"""Coverage-guided fuzzing of the parsers and rules. An exception, a hook failure or a hang is a finding.

uv run --with atheris python tests/fuzz.py SCRATCH_FOLDER -max_total_time=1800
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mlirls"]):
    from marks import ENGINE, FIXTURES, analysed, chunks_of, unmarked

    for dialect in ENGINE.catalog.dialect_names:
        ENGINE.registry.hooks(dialect)


def check(data):
    text = data.decode(errors="replace")
    document = analysed(text)
    for diagnostic in document.diagnostics():
        assert 0 <= diagnostic.span.start <= diagnostic.span.end <= len(text)
    document.close()
    failures = ENGINE.registry.failures.copy()
    ENGINE.registry.failures.clear()
    assert not failures, failures


def seed(corpus):
    corpus.mkdir(parents=True, exist_ok=True)
    for path in FIXTURES.rglob("*.mlir"):
        for line, chunk in chunks_of(path):
            (corpus / f"{path.parent.name}-{path.stem}-{line}").write_text(unmarked(chunk), encoding="utf-8")


if __name__ == "__main__":
    scratch = Path(sys.argv[1])
    seed(scratch / "corpus")
    options = ["-max_len=2000", "-timeout=20", f"-artifact_prefix={scratch}/", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], str(scratch / "corpus"), *options], check)
    atheris.Fuzz()
