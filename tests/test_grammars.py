"""The cache of compiled grammars."""

import pytest

from mlirls.syntax import grammars, lark_adapter


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    calls, original = [], lark_adapter.compile_grammar
    monkeypatch.setattr(
        lark_adapter, "compile_grammar", lambda *arguments: calls.append(arguments) or original(*arguments)
    )
    return calls


def tables():
    """Only the words: Lark numbers its states differently each time."""
    return {word for literals, *_ in grammars._tables("format", ("format",))["states"] for word in literals}


def test_a_grammar_is_compiled_once(compilations):
    assert tables() == tables()
    assert len(compilations) == 1


def test_a_damaged_cache_is_replaced(compilations, tmp_path):
    intact = tables()
    [path] = (tmp_path / "mlirls").iterdir()
    path.write_text(path.read_text().replace("oilist", "oilust"))
    assert tables() == tables() == intact
    assert len(compilations) == 2


def test_a_cache_that_cannot_be_written_is_no_error(compilations, tmp_path):
    (tmp_path / "mlirls").write_text("a file where the folder should be")
    assert tables() == tables()
    assert len(compilations) == 2
