"""The list of passes, and following an op, in a real Neovim. What happens there is in nvim/passes.lua."""

import pytest
from test_neovim import play as play
from test_neovim import pytestmark as pytestmark


@pytest.mark.parametrize("scenario", ["list", "follow", "folder", "no_log"])
def test_scenario(play, scenario):
    play(scenario, file="passes.lua")
