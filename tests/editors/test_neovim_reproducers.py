"""What happens in Neovim is in nvim/reproducers.lua."""

import shutil

import pytest
from test_neovim import play, pytestmark  # noqa: F401


def test_a_reproducer_is_made_from_a_dump(play):  # noqa: F811
    play("make", file="reproducers.lua")


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_a_crash_reproducer_is_run_and_reduced(play):  # noqa: F811
    play("run_and_reduce", file="reproducers.lua")
