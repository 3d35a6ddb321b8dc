"""The plugin and the server in a real, headless Neovim. What happens there is in nvim/scenarios.lua."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from lit_runs import needs_lit_tools
from platforms import needs_posix

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
SCRIPTS = sysconfig.get_path("scripts")
PATH = SCRIPTS + os.pathsep + os.environ["PATH"]
MISTAKES = json.loads((HERE / "mistakes.json").read_text(encoding="utf-8"))
NVIM = shutil.which("nvim")


def is_recent(nvim):
    probe = [nvim, "--clean", "--headless", "-c", "execute 'cquit' !has('nvim-0.11.2')"]
    return subprocess.run(probe, capture_output=True, timeout=60).returncode == 0


pytestmark = pytest.mark.skipif(not NVIM or not is_recent(NVIM), reason="needs Neovim 0.11.2 or later")


@pytest.fixture
def play(tmp_path):
    def play(scenario, argument=None, clone=ROOT, path=PATH, file="scenarios.lua", folder=None):
        folder = folder or shutil.copytree(HERE / "files", tmp_path / "a project")
        init = tmp_path / "init.lua"
        init.write_text(f'vim.opt.runtimepath:append([[{clone}/editors/nvim]])\nvim.lsp.enable("mlirls")\n')
        homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        script = [HERE / "nvim" / file, scenario, *([json.dumps(argument)] if argument else [])]
        done = subprocess.run(
            [NVIM, "--headless", "-n", "-u", init, "-l", *script],
            cwd=folder,
            env=os.environ | homes | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0 and "stack traceback" not in done.stderr, done.stderr

    return play


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: Path(mistake["file"]).stem)
def test_a_mistake_is_shown_explained_and_mended(play, mistake):
    play("mend", mistake | {"file": str(ROOT / mistake["file"])})


@pytest.mark.parametrize(
    "scenario",
    [
        "typing",
        "large_file",
        "signature_help",
        "completion",
        "kinds_of_file",
        "settings",
        "pass_changes",
        "unreadable_bytecode",
        "health",
        "health_names_the_version",
        "health_without_server",
        "help",
        "syntax",
    ],
)
def test_scenario(play, scenario):
    play(scenario)


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
@pytest.mark.parametrize("scenario", ["pipeline", "bytecode", "bytecode_as_first_file"])
def test_scenario_with_mlir_opt(play, scenario):
    play(scenario)


@needs_lit_tools
@pytest.mark.parametrize("scenario", ["life", "patterns", pytest.param("stop", marks=needs_posix)])
def test_a_lit_test(play, scenario):
    play(scenario, file="lit.lua")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_the_clones_own_server_is_used_when_path_has_none(play, tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / "editors" / "nvim", clone / "editors" / "nvim")
    (clone / ".venv").mkdir()
    (clone / ".venv" / "bin").symlink_to(SCRIPTS)
    play("typing", clone=clone, path=str(tmp_path / "empty"))
