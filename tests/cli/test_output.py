"""A user's text stays text in every output."""

import json
import os

import pytest

from platforms import needs_posix

BAD = '"a.b"(%nowhere) : (i8) -> ()\n'
ESCAPES = "\x1b]0;title\x07\x9b2J"


@needs_posix
@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["check", "--stats"],
        *(["check", f"--format={style}"] for style in ("github", "json", "sarif")),
        ["format"],
        ["format", "--check"],
        ["check", f"--a{ESCAPES}"],
        ["init", f"a{ESCAPES}"],
    ],
    ids=ascii,
)
def test_escape_codes_do_not_reach_the_terminal(mlirls, command):
    files = {
        f"a{ESCAPES}/b{ESCAPES}.mlir": f'  func.call @"{ESCAPES}"() : () -> ()\n"{ESCAPES}.b"() : () -> ()\n',
        f"c{ESCAPES}.mlir": b"\xff",
    }
    done = mlirls(*command, *(["."] if command[0] != "init" else []), files=files)
    output = done.stdout + done.stderr
    assert "title" in output
    assert not set(output) & set("\x1b\x07\x9b")


def test_github_gets_a_path_as_the_repository_spells_it(mlirls):
    name = "sub/界\u3000a.mlir"
    done = mlirls("check", "--format=github", os.path.join(".", *name.split("/")), files={name: BAD})
    assert done.stdout.startswith(f"::error file={name},line=1,")


def sarif(mlirls, text):
    [run] = json.loads(mlirls("check", "--format=sarif", "a.mlir", files={"a.mlir": text}).stdout)["runs"]
    return run


def test_a_sarif_message_has_no_placeholder_and_no_link(mlirls):
    [result] = sarif(mlirls, 'func.call @"{0} [a](b)"() : () -> ()')["results"]
    assert r"{{0}} \[a\](b)" in result["message"]["text"]


def test_a_sarif_rule_has_what_github_requires(mlirls):
    [rule] = sarif(mlirls, BAD)["tool"]["driver"]["rules"]
    assert (
        rule["shortDescription"]
        == rule["fullDescription"]
        == {"text": "No value of that name is in scope, or its result group has no such number."}
    )
    assert "set 'undefined-value' in" in rule["help"]["text"]


def test_an_error_after_a_thousand_expected_ones_fails_the_run(mlirls):
    expected = BAD.rstrip() + " // expected-error {{undeclared}}\n// -----\n"
    done = mlirls("check", "-", input=expected * 1100 + BAD)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 error in 1 file")
