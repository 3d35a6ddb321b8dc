from lsprotocol import types

UNDEFINED = '"a.b"(%nowhere) : (i8) -> ()\n'
MISTYPED = "%0 = arith.constant 1.0 : f32\n%1 = arith.addi %0, %0 : f32\n"


def levels(*wanted):
    return lambda found: [each.severity.name for each in found] == list(wanted)


async def test_the_file_is_followed_without_a_restart(editor, tmp_path):
    config = tmp_path / "mlirls.toml"
    uri = editor.open(UNDEFINED, "below/a.mlir")
    await editor.diagnostics(uri, levels("Error"))
    config.write_text('version = 1\n[severity]\nundefined-value = "hint"\n')
    await editor.diagnostics(uri, levels("Hint"))
    config.write_text("version = 1\n[severity\n")
    assert "mlirls.toml:2: not valid TOML" in await editor.message("TOML")
    editor.replace(uri, "%nowhere", "%elsewhere")
    assert levels("Hint")(await editor.diagnostics(uri))
    config.unlink()
    await editor.diagnostics(uri, levels("Error"))


async def test_the_editor_s_settings_win_and_change(start_editor, tmp_path):
    (tmp_path / "mlirls.toml").write_text('severity.undefined-value = "hint"')
    editor = await start_editor(options={"severity": {"undefined-value": "warning"}})
    uri = editor.open(UNDEFINED)
    assert levels("Warning")(await editor.diagnostics(uri))
    editor.configure({"severity": {"undefined-value": "off"}})
    await editor.diagnostics(uri, levels())


async def test_a_client_that_cannot_be_asked_pushes_its_settings(start_editor):
    editor = await start_editor(capabilities=types.ClientCapabilities())
    uri = editor.open(MISTYPED)
    await editor.diagnostics(uri, levels("Error"))
    settings = {"mlirls": {"ignoredDialects": ["arith"]}}
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
    await editor.diagnostics(uri, levels())


async def test_each_folder_has_its_own_settings(start_editor, tmp_path):
    editor = await start_editor(folders=[tmp_path / "one", tmp_path / "two"])
    names = ("one/made/a.mlir", "one/a.mlir", "two/made/a.mlir")
    excluded, beside, other = (editor.open(UNDEFINED, name) for name in names)
    editor.configure({"exclude": ["made"]}, tmp_path / "one")
    editor.configure({"severity": {"undefined-value": "information"}}, tmp_path / "two")
    await editor.diagnostics(other, levels("Information"))
    await editor.diagnostics(excluded, levels())
    await editor.diagnostics(beside, levels("Error"))


async def test_an_unknown_key_is_reported_with_the_nearest(editor):
    editor.configure({"server": {"path": "x"}, "trace": {"server": "off"}, "exclude": [], "opt": {"enabled": True}})
    assert "did you mean 'opt.enable'?" in await editor.message("opt.enabled")
    assert len(editor.client.messages) == 1


async def test_a_repository_cannot_name_a_program(start_editor, tmp_path):
    (tmp_path / "mlirls.toml").write_text('[opt]\npath = "./tool"\n')
    (tmp_path / "tool").write_text("#!/bin/sh\n: > ran\n")
    (tmp_path / "tool").chmod(0o755)
    editor = await start_editor(options={"opt": {"enable": True}})
    editor.open("module {}")
    assert "mlirls.toml:2: 'opt.path' is read from your editor's settings" in await editor.message("opt.path")
    await editor.message("cannot find 'mlir-opt' in PATH")


async def test_an_expectation_typed_into_a_plain_file_counts(editor):
    uri = editor.open("// note\n" + UNDEFINED)
    assert levels("Error")(await editor.diagnostics(uri))
    editor.replace(uri, "note", "expecte-error @+1 {{undeclared SSA value}}")
    assert levels("Error")(await editor.diagnostics(uri))
    editor.replace(uri, "e-", "ed-")
    assert levels("Hint")(await editor.diagnostics(uri))
