"""A project with no `mlirls.toml` in a real, headless Neovim. What happens there is in nvim/dialects.lua."""

import os
import subprocess

import pytest
from test_neovim import HERE, NVIM, ROOT, SCRIPTS
from test_neovim import pytestmark as needs_neovim

from tally import TBLGEN, built, copy_example, needs_tblgen, rewrite

pytestmark = [needs_neovim, needs_tblgen, pytest.mark.skipif(os.name == "nt", reason="needs scripts")]


@pytest.mark.parametrize("scenario", ["found", "declined", "td_file"])
def test_scenario(scenario, tmp_path, monkeypatch):
    top = copy_example(tmp_path / "a project", monkeypatch)
    (top / "mlirls.toml").unlink()
    rewrite(top / "count.mlir", "tally.read", "tally.raed")
    built(top, "llvm-tblgen", TBLGEN)
    init = tmp_path / "init.lua"
    init.write_text(f'vim.opt.runtimepath:append([[{ROOT}/editors/nvim]])\nvim.lsp.enable("mlirls")\n')
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = SCRIPTS if scenario == "declined" else os.pathsep.join((SCRIPTS, os.path.dirname(TBLGEN)))
    done = subprocess.run(
        [NVIM, "--headless", "-n", "-u", init, "-l", HERE / "nvim" / "dialects.lua", scenario],
        cwd=top,
        env=os.environ | homes | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0 and "stack traceback" not in done.stderr, done.stderr
    assert (top / "build/bin/llvm-tblgen.ran").exists() == (scenario == "declined")
