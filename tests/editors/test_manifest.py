"""The VS Code extension's manifest describes the server that it carries."""

import json
import re
import tomllib
from dataclasses import fields
from pathlib import Path

from mlirls import reference
from mlirls.dialects.registry import folders
from mlirls.ir.problems import Code
from mlirls.ir.versions import KNOWN, stated
from mlirls.project.kinds import EXTENSIONS
from mlirls.project.settings import Settings, SettingsReader

ROOT = Path(__file__).parents[2]
MANIFEST = json.loads((ROOT / "editors/vscode/package.json").read_text(encoding="utf-8"))
PROPERTIES = MANIFEST["contributes"]["configuration"]["properties"]


def test_it_offers_every_setting_of_the_server_and_no_other():
    samples = {"string": "name", "array": ["name"], "boolean": True, "number": 5, "object": {"syntax": "hint"}}
    table = {key.removeprefix("mlirls."): samples.get(str(schema["type"])) for key, schema in PROPERTIES.items()}
    table |= {"extensions": [".air"], "mlirVersion": 22} if table.keys() >= {"extensions", "mlirVersion"} else {}
    reader = SettingsReader(table, ROOT, from_editor=True)
    settings = reader.settings()
    assert reader.complaints == []
    assert [field.name for field in fields(Settings) if not getattr(settings, field.name)] == []


def test_it_offers_every_version():
    assert [stated(value) for value in PROPERTIES["mlirls.mlirVersion"]["enum"]] == [None, *KNOWN]


def test_it_knows_the_servers_kinds_of_file():
    assert MANIFEST["contributes"]["languages"][0]["extensions"] == list(EXTENSIONS)


def test_it_lists_every_diagnostic_code_and_admits_every_rule():
    listed, shaped = PROPERTIES["mlirls.severity"]["propertyNames"]["anyOf"]
    own_codes = [code for folder in folders() for code in reference.own_codes(folder)]
    assert sorted(listed["enum"]) == sorted([*Code, *own_codes])
    rules = [rule for folder in folders() for rule in reference.rules(folder)]
    assert [rule for rule in rules if not re.search(shaped["pattern"], rule)] == []


def test_an_untrusted_workspace_can_name_no_program():
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert {key for key in PROPERTIES if key.endswith((".path", ".args", ".build"))} <= set(restricted)


def test_it_has_the_servers_version():
    assert MANIFEST["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
