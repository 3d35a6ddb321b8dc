"""The version of MLIR in an editor, and the last word of the user's `*-opt`."""

import sys

import pytest

from platforms import needs_posix

OLD = "%v = arith.constant dense<0> : vector<i32>\n%e = vector.extractelement %v[] : vector<i32>\n"
MISTYPED = '%0 = arith.constant 1.0 : f32\n%1 = "arith.addi"(%0, %0) : (f32, f32) -> f32\n'


def levels(*wanted):
    return lambda found: [each.severity.name for each in found] == list(wanted)


def accepting_opt(folder):
    path = folder / "my-opt"
    answers = {"--version": "LLVM version 21.1.8", "--show-dialects": "Available Dialects: arith,func,llvm,spirv"}
    path.write_text(f"#!{sys.executable}\nimport sys\nprint({answers}.get(sys.argv[-1], ''))\n")
    path.chmod(0o755)
    return str(path)


async def test_the_version_follows_the_settings(editor, tmp_path):
    uri = editor.open(OLD)
    await editor.diagnostics(uri, levels("Hint"))
    assert (await editor.execute("mlirls.version", uri))["version"] is None
    (tmp_path / "mlirls.toml").write_text("mlirVersion = 22")
    await editor.diagnostics(uri, levels("Error"))
    editor.configure({"mlirVersion": "21"})
    await editor.diagnostics(uri, levels())
    assert await editor.execute("mlirls.version", uri) == {
        "version": "21",
        "reason": "set by mlirVersion in the editor's settings",
        "summary": "MLIR 21: set by mlirVersion in the editor's settings",
    }


@needs_posix
async def test_the_version_of_the_named_opt(start_editor, tmp_path):
    editor = await start_editor(options={"opt": {"path": accepting_opt(tmp_path)}})
    await editor.diagnostics(uri := editor.open(OLD), levels())
    assert (await editor.execute("mlirls.version", uri))["reason"].endswith("my-opt is LLVM 21.1.8")


@needs_posix
@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("", "Hint"),
        ('%v = "vector.broadcast"() : () -> i8\n', "Error"),
        ("%c = llvm.mlir.constant(1.0 : f32) : i8\n", "Error"),
        ("func.func private @f(!spirv.array<6 x f80>)\n", "Error"),
        ("%c = arith.constant 1 : i8 loc(#nowhere)\n", "Error"),
    ],
    ids=["its dialect", "another dialect", "a family", "a listed difference", "a location"],
)
async def test_what_the_user_s_opt_accepts_is_a_hint(start_editor, tmp_path, text, level):
    options = {"mlirVersion": 22, "opt": {"enable": True, "path": accepting_opt(tmp_path)}}
    editor = await start_editor(options=options)
    found = await editor.diagnostics(editor.open(MISTYPED + text), lambda found: found[0].severity.name == "Hint")
    assert found[0].message.endswith("(but your *-opt accepts it)")
    assert found[-1].severity.name == level
