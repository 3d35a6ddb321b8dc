import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from mlirls.cli import main
from mlirls.ir.versions import Versions
from mlirls.verify.hooks import Rule
from mlirls.verify.rulebook import Rulebook, RuleSet
from platforms import needs_posix

GOOD = "%a = arith.constant 1 : i8\n"
BAD = GOOD + '\t"a.界"(%nowhere) : (i8) -> ()\n'


def test_a_clean_file(mlirls):
    done = mlirls("check", "a.mlir", files={"a.mlir": GOOD})
    assert (done.returncode, done.stdout, done.stderr) == (0, "no errors in 1 file\n", "")


@pytest.mark.parametrize("saved", [BAD, "\ufeff" + BAD, BAD.replace("\n", "\r\n"), BAD.replace("\n", "\r")])
def test_an_error_shows_its_line_with_a_caret(mlirls, saved):
    done = mlirls("check", "a.mlir", files={"a.mlir": saved})
    heading, *rest = done.stdout.splitlines()
    assert done.returncode == 1
    assert heading.startswith("a.mlir:2:8: error: use of undeclared SSA value name")
    assert heading.endswith("[undefined-value]")
    assert rest == ['    2 |     "a.界"(%nowhere) : (i8) -> ()', "      |            ^~~~~~~~", "1 error in 1 file"]


def test_colour_on_request_and_no_escape_from_the_file(mlirls):
    text = BAD.replace("-> ()", "-> () // \x1b]0;title\x07")
    assert "\x1b" not in mlirls("check", "-", input=text).stdout
    coloured = mlirls("check", "-", input=text, env={**os.environ, "FORCE_COLOR": "1", "NO_COLOR": ""}).stdout
    assert "<stdin>:2:8:" in coloured
    assert "\x1b[1;31merror:" in coloured


def test_a_long_line_is_cut_around_the_error(mlirls):
    done = mlirls("check", "-", input=f'"a.b"() {{s = "{"x" * 9000}"}} : () -> () "a.b"(%no) : (i8) -> ()')
    _, line, carets, _ = done.stdout.splitlines()
    assert len(line) < 200
    assert line[carets.index("^") :].startswith("%no")


def test_each_unreadable_file_gets_a_line_and_the_others_are_checked(mlirls):
    files = {"code.mlirbc": b"ML\xefR\x0d", "latin.mlir": b"\n// caf\xe9", "wide.mlir": GOOD.encode("utf-16"), "z": BAD}
    done = mlirls("check", "absent.mlir", *files, files=files)
    reasons = ["no such file", "bytecode", "not UTF-8: byte 0xE9 on line 2", "UTF-16"]
    assert all(reason in line for reason, line in zip(reasons, done.stderr.splitlines(), strict=True))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (2, "1 error in 1 file")


def test_folders_are_searched_under_their_own_settings(mlirls):
    files = dict.fromkeys(["p/b.mlir", "p/made/c.mlir", "p/.hidden/d.mlir", "p/e.txt", "made/a.mlir"], BAD)
    files["p/mlirls.toml"] = 'exclude = ["made"]\nseverity.undefined-value = "warning"'
    result = json.loads(mlirls("check", ".", "p/b.mlir", "p/made/c.mlir", "--format=json", files=files).stdout)
    assert [(d["path"].replace(os.sep, "/"), d["severity"]) for d in result["diagnostics"]] == [
        ("made/a.mlir", "error"),
        ("p/b.mlir", "warning"),
    ]


def test_a_mistake_in_the_settings_fails_the_run(mlirls):
    done = mlirls("check", "a.mlir", files={"a.mlir": GOOD, "mlirls.toml": 'exlude = ["a"]'})
    assert (done.returncode, "mlirls.toml:1: unknown setting 'exlude'" in done.stderr) == (2, True)


def test_an_expected_error_passes(mlirls):
    done = mlirls("check", "-", input=BAD.rstrip() + " // expected-error {{undeclared}}")
    assert (done.returncode, done.stdout) == (0, "no errors in 1 file\n")


def test_json_with_statistics(mlirls):
    result = json.loads(mlirls("check", "--format", "json", "--stats", "-", "absent", input=BAD + "their.op\n").stdout)
    [found] = result["diagnostics"]
    assert [found[key] for key in ("line", "column", "endLine", "endColumn", "code")] == [
        2,
        8,
        2,
        16,
        "undefined-value",
    ]
    assert (result["version"], result["files"], result["failures"][0]["path"]) == (1, 1, "absent")
    assert result["stats"]["dialects"]["arith"] == {"complete": 1, "recovered": 0, "opaque": 0, "undecided": 0}
    assert result["stats"]["dialects"]["their"]["opaque"] == 1


def test_a_failing_hook_fails_a_run_with_statistics(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.mlir").write_text(GOOD)
    monkeypatch.setattr(Rulebook, "of", lambda *_: RuleSet([Rule(lambda _: 1 / 0)], True, Versions(), {}))
    for flags, status in (([], 0), (["--stats"], 1)):
        with pytest.raises(SystemExit) as ending:
            main(["check", str(tmp_path), *flags])
        assert ending.value.code == status
    assert "arith.constant: ZeroDivisionError" in capsys.readouterr().out


def test_github_annotations_are_escaped(mlirls):
    done = mlirls("check", "--format=github", "a,b.mlir", files={"a,b.mlir": GOOD + '"a.b"(%b) : (i8) -> ()'})
    [line] = done.stdout.splitlines()
    assert line.startswith("::error file=a%2Cb.mlir,line=2,endLine=2,col=7,endColumn=9,title=undefined-value::use of")
    assert "%25b" in line


def test_sarif(mlirls):
    [run] = json.loads(mlirls("check", "--format=sarif", "a b.mlir", files={"a b.mlir": BAD}).stdout)["runs"]
    [result] = run["results"]
    assert (result["ruleId"], result["level"]) == (run["tool"]["driver"]["rules"][0]["id"], "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.mlir"},
        "region": {"startLine": 2, "startColumn": 8, "endLine": 2, "endColumn": 16},
    }


MANY = {f"{number:02}.mlir": BAD + "// padding\n" * 3000 for number in range(20)}


def test_many_files_are_reported_in_order(mlirls):
    lines = mlirls("check", ".", files=MANY).stdout.splitlines()
    assert [line.partition(":")[0] for line in lines[:-1:3]] == list(MANY)


def test_a_closed_pipe_ends_it_quietly(mlirls):
    reading, writing = os.pipe()
    os.close(reading)
    done = mlirls("check", ".", files=MANY, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


@needs_posix
def test_an_interrupt_ends_it_quietly(tmp_path):
    (tmp_path / "a.mlir").write_text(BAD)
    command = [sys.executable, "-m", "mlirls", "check", str(tmp_path), "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes) as process:
        process.stdin.write(b" " * (1 << 20))  # more than a pipe holds, so it is now reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_an_interrupt_inside_a_finalizer_is_not_lost():
    script = """
import signal, time, weakref
from mlirls import cli

signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it

def interrupted():
    raise KeyboardInterrupt

def run(_):
    weakref.finalize(set(), interrupted)
    time.sleep(30)
    return 0

cli._run = run
cli.main([])
"""
    done = subprocess.run([sys.executable, "-c", script], input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_checking_does_not_import_the_protocol(mlirls):
    imports = mlirls("check", "-", input=BAD, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "mlirls.analysis.engine" in imports
    assert "pygls" not in imports
    assert "lsprotocol" not in imports


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chekc"], "did you mean 'check'?"),
        (["a.mlir"], "did you mean 'mlirls check a.mlir'?"),
        (["check"], "required: PATH"),
        (["check", "empty"], "no .mlir files"),
        (["check", "--opt-path=no-such-opt", "a.mlir"], "cannot find the program 'no-such-opt'"),
        (["--no-such-flag"], "unrecognized arguments"),
    ],
)
def test_misuse(mlirls, arguments, words):
    done = mlirls(*arguments, files={"a.mlir": GOOD, "empty/readme": ""})
    assert (done.returncode, words in done.stderr) == (2, True)


def test_version_and_help(mlirls):
    assert mlirls("--version").stdout.startswith("mlirls 0.")
    assert "check" in mlirls("--help").stdout


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_a_second_opinion(mlirls):
    files = {
        "a.mlir": "\ufeff" + GOOD + "%b = arith.addf %a, %a : i8\r\n",
        "mlirls.toml": 'ignoredDialects = ["arith"]',
    }
    assert mlirls("check", "a.mlir", files=files).returncode == 0
    done = mlirls("check", "a.mlir", "--opt-path", "mlir-opt-22")
    assert (done.returncode, done.stdout.startswith("a.mlir:2:6: error: 'arith.addf' op operand #0")) == (1, True)
    assert "Unknown command line" in mlirls("check", "a.mlir", "--opt-path=mlir-opt-22", "--opt-arg=--no-such").stderr
