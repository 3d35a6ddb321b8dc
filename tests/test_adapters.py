"""What we use of pygls and Lark beyond their public interfaces. If an upgrade fails here, mend the adapter first."""

import inspect
from importlib.metadata import version

from pygls.lsp.server import LanguageServer

from mlirls.syntax.lark_adapter import compile_grammar


def test_pygls_has_what_the_protocol_module_relies_on():
    advice = f"pygls {version('pygls')} has changed: adapt mlirls/lsp/protocol.py"
    protocol = LanguageServer("a", "1").protocol
    sender = getattr(protocol, "_send_handler_result", None)
    assert sender and list(inspect.signature(sender).parameters) == ["future", "msg_id"], advice
    assert getattr(protocol, "_request_futures", None) == {}, advice
    assert hasattr(protocol.fm, "add_builtin_feature") and protocol.fm.commands is protocol.fm.commands, advice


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
