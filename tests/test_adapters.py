"""What we use of libraries beyond their public interfaces. If an upgrade fails here, mend the adapter first."""

import inspect
import json
import subprocess
import sys
from importlib.metadata import version

from lsprotocol import converters, types
from pygls.lsp.server import LanguageServer

from mlirls.cli.outcome import VERSION
from mlirls.lsp.protocol import Protocol
from mlirls.syntax.lark_adapter import compile_grammar


def test_pygls_has_what_the_protocol_module_relies_on():
    advice = f"pygls {version('pygls')} has changed: adapt mlirls/lsp/protocol.py"
    protocol = LanguageServer("a", "1").protocol
    sender = getattr(protocol, "_send_handler_result", None)
    assert sender and list(inspect.signature(sender).parameters) == ["future", "msg_id"], advice
    assert getattr(protocol, "_request_futures", None) == {}, advice
    assert callable(getattr(protocol, "_serialize_message", None)), advice
    assert hasattr(protocol.fm, "add_builtin_feature") and protocol.fm.commands is protocol.fm.commands, advice


def test_our_messages_are_written_as_lsprotocol_writes_them():
    edit = types.TextEdit(types.Range(types.Position(0, 0), types.Position(0, 1)), "")
    changes = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier("a:b"), [edit]),
        types.CreateFile("a:c"),
    ]
    action = types.CodeAction(
        "a", types.CodeActionKind.QuickFix, is_preferred=False, edit=types.WorkspaceEdit(None, changes)
    )
    protocol = LanguageServer("a", "1", protocol_cls=Protocol).protocol
    for message in (types.CodeActionResponse(1, [action]), types.HoverResponse(2), types.ShutdownResponse(3)):
        ours = json.loads(json.dumps(message, default=protocol._serialize_message))
        assert ours == converters.get_converter().unstructure(message)


LAZY_IMPORT = """
from mlirls.lsp.lazy_types import import_lsprotocol
import_lsprotocol()
from lsprotocol import converters, types
data = {"textDocument": {"uri": "a:b"}, "position": {"line": 1, "character": 2}}
found = converters.get_converter().structure(data, types.HoverParams)
assert found == types.HoverParams(types.TextDocumentIdentifier("a:b"), types.Position(1, 2))
print(sum(isinstance(vars(each).get("__attrs_attrs__"), tuple) for each in vars(types).values() if type(each) is type))
"""


def test_lsprotocol_builds_only_the_classes_that_are_used():
    advice = (
        f"lsprotocol {version('lsprotocol')} or attrs {version('attrs')} has changed: adapt mlirls/lsp/lazy_types.py"
    )
    done = subprocess.run([sys.executable, "-c", LAZY_IMPORT], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and 3 <= int(done.stdout) < 100, f"{advice}\n{done.stderr}"


def test_the_version_is_the_packages():
    assert version("mlirls") == VERSION


def test_lark_gives_the_table_that_the_adapter_relies_on(tmp_path):
    advice = f"Lark {version('lark')} has changed: adapt mlirls/syntax/lark_adapter.py"
    (grammar := tmp_path / "pair.lark").write_text('pair: "(" DIGIT ")"\nDIGIT: /[0-9]/\n')
    try:
        table = compile_grammar(str(grammar), ("pair",))
    except (AttributeError, KeyError, TypeError) as error:
        raise AssertionError(advice) from error
    states, (first, last) = table["states"], table["entries"]["pair"]
    after_the_closer = states[states[states[first][0]["("]][1]["DIGIT"]][0][")"]
    assert (states[after_the_closer][3], states[first][2]) == (("pair", 3, "pair"), {"pair": last}), advice
