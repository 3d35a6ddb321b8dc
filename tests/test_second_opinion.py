import sys

import pytest

from mlirls.ir.problems import Code, Severity
from mlirls.opt import opinion
from mlirls.opt.locations import without_locations
from mlirls.opt.tool import Tool, ToolError


@pytest.fixture
def stand_in(tmp_path):
    def make(body):
        path = tmp_path / "stand-in-opt"
        path.write_text(f"#!{sys.executable}\nimport sys, time\ntext = sys.stdin.read()\n{body}\n")
        path.chmod(0o755)
        return Tool(str(path))

    return make


def test_a_hang_is_one_warning_on_its_chunk(stand_in, monkeypatch):
    monkeypatch.setattr(opinion, "SECONDS", 2)
    text = "// why\n  hang.here\n"
    verdicts = opinion.ask(stand_in("time.sleep(600 * ('hang' in text))"), ["fine", text])
    [found] = verdicts[text].findings
    assert (found.code, found.severity, text[slice(*found.span)]) == (Code.OPT_FAILURE, Severity.WARNING, "hang.here")
    assert "did not finish in 2 s" in found.message
    assert verdicts["fine"].findings == []


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux")
def test_memory_is_capped(stand_in):
    tool = stand_in("import resource\nprint(resource.getrlimit(resource.RLIMIT_DATA)[0])")
    assert int(tool.generic_form("")) == 4 << 30


@pytest.mark.parametrize("place", ["<stdin>:4:6", "within split at <stdin>:2 offset :3:6"])
def test_old_and_new_ways_to_name_a_place(stand_in, place):
    text = '\n"é" %bad, %good'
    verdicts = opinion.ask(stand_in(f"sys.exit('{place}: error: no')"), ["first", text])
    assert verdicts["first"].findings == []
    assert [text[slice(*each.span)] for each in verdicts[text].findings] == ["%bad"]


def test_a_tool_that_refuses_its_arguments_says_why(stand_in):
    with pytest.raises(ToolError, match="Unknown command line argument"):
        opinion.ask(stand_in("sys.exit('Unknown command line argument')"), ["module {}"])


def test_a_program_is_not_taken_from_the_current_folder(stand_in, tmp_path, monkeypatch):
    stand_in("")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    with pytest.raises(ToolError):
        Tool.find("stand-in-opt")


def test_only_trailing_locations_are_blanked():
    kept = '#l = loc(callsite("f" at loc("g")))\nmemref.alloc() {a = loc("x"), s = " loc(y)"} // loc(z)\n'
    assert without_locations(kept) == kept
    assert without_locations('(%a: i8 loc(#l)) loc(fused[")",\n"b"])!') == "(%a: i8        )" + " " * 15 + "\n     !"


def test_an_error_that_blanking_caused_is_dropped(stand_in):
    text = 'their.op loc("needed")'
    assert (
        opinion.ask(stand_in("sys.exit(0 if 'loc' in text else '<stdin>:1:1: error: no')"), [text])[text].findings == []
    )
