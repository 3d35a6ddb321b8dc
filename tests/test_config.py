from pathlib import Path

import pytest

from mlirls.ir.problems import Code, Severity
from mlirls.project import config
from mlirls.project.settings import Exclusion


@pytest.fixture
def load(tmp_path):
    def write_and_load(text):
        (tmp_path / "mlirls.toml").write_bytes(text.encode())
        return config.load(tmp_path / "mlirls.toml")

    return write_and_load


def test_all_keys_are_read_from_a_file_saved_on_windows(load):
    text = 'version = 1\nignoredDialects = ["tosa"]\n[severity]\nunknown-op = "error"\nlimit = "off"\n'
    loaded = load("\ufeff" + text.replace("\n", "\r\n"))
    assert loaded.complaints == ()
    assert loaded.settings.severity == {Code.UNKNOWN_OP: Severity.ERROR, Code.LIMIT: None}
    assert loaded.settings.ignored_dialects == {"tosa"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('ignoreDialects = ["a"]', ":2: unknown setting 'ignoreDialects'; did you mean 'ignoredDialects'?"),
        ('[severity]\nunknown_op = "off"', ":3: unknown diagnostic code 'unknown_op'; did you mean 'unknown-op'?"),
        ('[severity]\nsyntax = "fatal"', ":3: 'severity.syntax' must be one of error, warning, information, hint, off"),
        ('[severity]\nexclude = ["a"]', ":3: 'exclude' belongs at the top, before any table"),
        ('exclude = "build"', ":2: 'exclude' must be a list of strings"),
        ('severity = "off"', ":2: 'severity' must be a table"),
        ('dialects = ["a.td"]', ":2: 'dialects' must be a table"),
        ('tblgen.path = "x"', ":2: 'tblgen.path' is read from your editor's settings or the command line"),
    ],
)
def test_a_wrong_entry_is_named_with_its_line(load, text, complaint):
    [found] = load(f"version = 1\n{text}\n").complaints
    assert f"mlirls.toml{complaint}" in found


def test_a_newer_format_is_refused(load):
    with pytest.raises(config.ConfigError, match=r"mlirls\.toml:2: this mlirls reads format version 1, not 2"):
        load("# ours\nversion = 2")


@pytest.mark.parametrize(
    ("pattern", "covered", "spared"),
    [
        ("build", "a/build/b/c.mlir", "a/builder/c.mlir"),
        ("build/", "a/build/c.mlir", "a/c.mlir"),
        ("/build", "build/c.mlir", "a/build/c.mlir"),
        ("./test/*.mlir", "test/c.mlir", "test/deep/c.mlir"),
        ("*.gen.mlir", "a/c.gen.mlir", "a/c.mlir"),
        ("test/**/bad-*", "test/bad-a.mlir", "other/test/bad-a.mlir"),
    ],
)
def test_exclusions(pattern, covered, spared):
    root = Path("/home/build")
    assert Exclusion(root, pattern).covers(root / covered)
    assert not Exclusion(root, pattern).covers(root / spared)
