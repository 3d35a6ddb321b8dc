"""A project with no `mlirls.toml` in a real, headless Neovim. What happens there is in nvim/dialects.lua."""

import os

import pytest
from test_neovim import SCRIPTS
from test_neovim import play as play
from test_neovim import pytestmark as needs_neovim

from tally import TBLGEN, built, copy_example, needs_tblgen, rewrite

pytestmark = [needs_neovim, needs_tblgen, pytest.mark.skipif(os.name == "nt", reason="needs scripts")]


@pytest.mark.parametrize("scenario", ["found", "declined", "td_file"])
def test_scenario(play, scenario, tmp_path, monkeypatch):
    top = copy_example(tmp_path / "a project", monkeypatch)
    (top / "mlirls.toml").unlink()
    rewrite(top / "count.mlir", "tally.read", "tally.raed")
    built(top, "llvm-tblgen", TBLGEN)
    path = SCRIPTS if scenario == "declined" else os.pathsep.join((SCRIPTS, os.path.dirname(TBLGEN)))
    play(scenario, path=path, file="dialects.lua", folder=top)
    assert (top / "build/bin/llvm-tblgen.ran").exists() == (scenario == "declined")
