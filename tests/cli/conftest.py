import subprocess
import sys

import pytest


@pytest.fixture
def mlirls(tmp_path):
    """Runs the real command in `tmp_path`, after writing `files` there."""

    def run(*arguments, files=None, **options):
        for name, content in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        command = [sys.executable, "-m", "mlirls", *arguments]
        options = {"stdout": subprocess.PIPE, "input": "", **options}
        done = subprocess.run(command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8", timeout=120, **options)
        assert "Traceback" not in done.stderr
        return done

    return run
