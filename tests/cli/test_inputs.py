"""Which files a command takes, and paths that lead to no proper file."""

import json
import os

import pytest

from platforms import needs_posix
from tally import COUNT, OPS, copy_example, needs_tblgen

BAD = '"a.b"(%nowhere) : (i8) -> ()\n'
UNTIDY = "   module {}\n"
FIRRTL = "; RUN: firtool %s\nFIRRTL version 4.0.0\ncircuit A :\n  public module A :\n    input a : UInt<1>\n"


def faulty(mlirls, *paths, files=None):
    done = mlirls("check", "--format=json", *paths, files=files)
    assert (done.returncode, done.stderr) == (1, "")
    return [each["path"].replace(os.sep, "/") for each in json.loads(done.stdout)["diagnostics"]]


def test_the_usual_extensions_and_those_of_a_project(mlirls):
    files = dict.fromkeys(["a.fir", "b.ttgir", "c.TTIR", "d.air", "p/e.air", "p/f.mlir", "p/g.txt", "p/q/h.AIR"], BAD)
    files["p/mlirls.toml"] = 'extensions = [".Air"]'
    assert faulty(mlirls, ".", files=files) == ["a.fir", "b.ttgir", "c.TTIR", "p/e.air", "p/f.mlir", "p/q/h.AIR"]
    assert faulty(mlirls, os.path.join("p", "q")) == ["p/q/h.AIR"]


def test_format_takes_the_same_files(mlirls):
    files = dict.fromkeys(["a.fir", "b.air", "c.txt"], UNTIDY) | {"mlirls.toml": 'extensions = [".air"]'}
    assert mlirls("format", "--check", ".", files=files).stdout.split() == ["a.fir", "b.air"]


@pytest.mark.parametrize("entry", ["air", "*.air", "", "."])
def test_an_extension_must_look_like_one(mlirls, entry):
    done = mlirls("check", ".", files={"a.mlir": "", "mlirls.toml": f'extensions = ["{entry}"]'})
    assert (done.returncode, done.stdout) == (2, "no errors in 1 file\n")
    assert f"mlirls.toml:1: an entry of 'extensions' must look like '.air', not '{entry}'" in done.stderr


@pytest.mark.parametrize("text", [FIRRTL, FIRRTL.split("\n", 1)[1], "\ufeff\r\n" + FIRRTL.split("\n", 2)[2]])
def test_firrtl_is_neither_checked_nor_formatted(mlirls, tmp_path, text):
    done = mlirls("check", ".", files={"a.fir": text, "b.mlir": ""})
    assert (done.returncode, done.stdout, done.stderr) == (0, "no errors in 1 file\n", "")
    done = mlirls("format", "a.fir")
    assert (done.returncode, done.stderr) == (0, "mlirls: a.fir: skipped, since it is FIRRTL and not MLIR\n")
    assert (tmp_path / "a.fir").read_bytes() == text.encode()


def test_a_pattern_that_no_shell_has_expanded(mlirls, tmp_path):
    files = dict.fromkeys(["sub/a.mlir", "sub/b.txt", "sub/deep/c.mlir", "sub/.d.mlir", "e.mlir", "[e].mlir"], BAD)
    assert faulty(mlirls, os.path.join("sub", "*.mlir"), files=files) == ["sub/a.mlir"]
    assert faulty(mlirls, os.path.join("sub", "?.txt")) == ["sub/b.txt"]
    assert faulty(mlirls, os.path.join("sub", "*")) == ["sub/a.mlir", "sub/deep/c.mlir"]
    assert faulty(mlirls, os.path.join("**", "c.mlir")) == ["sub/deep/c.mlir"]
    assert faulty(mlirls, str(tmp_path / "s*" / "a.*")) == [(tmp_path / "sub" / "a.mlir").as_posix()]
    assert faulty(mlirls, "[e].mlir") == ["[e].mlir"]
    done = mlirls("check", "*.ttir")
    assert (done.returncode, done.stderr) == (2, "mlirls: *.ttir: no file matches this pattern\n")


@needs_posix
def test_a_pipe_is_read_only_if_it_is_named(mlirls, tmp_path):
    os.mkfifo(tmp_path / "pipe.mlir")
    for path in (".", "*.mlir"):
        assert faulty(mlirls, path, files={"a.mlir": BAD}) == ["a.mlir"]
    assert mlirls("check", "/dev/stdin", input=BAD).stdout.startswith("/dev/stdin:1:7: error")


@needs_posix
def test_links_that_go_round(mlirls, tmp_path):
    (tmp_path / "sub").mkdir()
    for name, target in (("up", ".."), ("again", ".."), ("here", "."), ("loop", "loop")):
        (tmp_path / "sub" / name).symlink_to(target)
    for path in (".", "**/*.mlir"):
        assert faulty(mlirls, path, files={"sub/a.mlir": BAD}) == ["sub/a.mlir"]
    (tmp_path / "loop.mlir").symlink_to("loop.mlir")
    for command in ("check", "format"):
        done = mlirls(command, "loop.mlir")
        assert (done.returncode, done.stderr) == (2, "mlirls: loop.mlir: too many levels of symbolic links\n")


@pytest.fixture
def project(tmp_path, monkeypatch):
    return copy_example(tmp_path, monkeypatch)


def with_dialects(mlirls, keys, **files):
    return mlirls("check", "count.mlir", files={"mlirls.toml": f"[dialects]\n{keys}", **files})


@needs_posix
@needs_tblgen
@pytest.mark.parametrize(
    ("pipe", "keys"),
    [
        ("pipe", 'catalog = "pipe"'),
        ("tablegen_compile_commands.yml", 'build = "."'),
        ("include/tally/TallyBase.td", f'files = ["{OPS}"]\nincludes = ["include"]'),
    ],
)
def test_a_pipe_among_a_project_s_files_is_refused(mlirls, project, pipe, keys):
    (project / pipe).unlink(missing_ok=True)
    os.mkfifo(project / pipe)
    done = with_dialects(mlirls, keys)
    assert (done.returncode, pipe in done.stderr, "not a regular file" in done.stderr) == (2, True, True)


@needs_posix
@needs_tblgen
def test_a_catalogue_is_not_written_to_a_pipe(mlirls, project):
    os.mkfifo(project / "mlirls-catalog.json")
    done = mlirls("catalog")
    assert (done.returncode, "not a regular file" in done.stderr) == (2, True)


@needs_posix
@needs_tblgen
def test_a_files_pattern_over_links_to_a_parent(mlirls, project):
    for name in "abc":
        (project / "include/tally" / name).symlink_to("..")
    misspelt = {"count.mlir": COUNT.replace("tally.read", "tally.raed")}
    done = with_dialects(mlirls, 'files = ["include/**/*.td"]\nincludes = ["include"]', **misspelt)
    assert (done.returncode, done.stderr, "did you mean 'tally.read'?" in done.stdout) == (1, "", True)


@pytest.mark.parametrize(
    "key", ['files = ["~\\u0000"]', 'includes = ["\\u0000"]', 'build = "\\u0000"', 'catalog = "\\u0000"']
)
def test_a_nul_in_a_setting(mlirls, project, key):
    done = with_dialects(mlirls, key)
    assert done.returncode == 2
    assert f"mlirls.toml:2: 'dialects.{key.split()[0]}' must not have a NUL character" in done.stderr


@needs_tblgen
def test_a_nul_in_a_build_list_or_an_include(mlirls, project):
    listing = {
        "tablegen_compile_commands.yml": f'filepath: "{OPS}"\nincludes: "include;a\0"\nfilepath: "b\0"\nincludes: ""'
    }
    done = with_dialects(mlirls, 'build = "."', **listing)
    assert (done.returncode, "NUL character" in done.stderr) == (2, True)
    done = with_dialects(mlirls, 'files = ["a.td"]', **{"a.td": 'include "b\0.td"\n'})
    assert (done.returncode, "a.td:1: " in done.stderr) == (2, True)


def test_a_file_past_the_limit_of_size_is_not_read(mlirls, tmp_path):
    with (tmp_path / "huge.mlir").open("wb") as file:
        file.truncate(400_000_001)
    done = mlirls("check", "huge.mlir")
    assert (done.returncode, "huge.mlir: not checked: it is larger than 400 MB" in done.stderr) == (2, True)
