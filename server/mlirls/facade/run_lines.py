"""What the user's `*-opt` knows of a place on a RUN line. These may wait for the program, and touch no document."""

from __future__ import annotations

from collections.abc import Mapping

from mlirls.ide import markup
from mlirls.ide.checks import passes
from mlirls.ide.checks.passes import FlagPlace
from mlirls.ide.completion.names import Candidate
from mlirls.lit.flags import Flag, read_help
from mlirls.opt import facts
from mlirls.opt.tool import Tool, ToolError
from mlirls.project.settings import Settings

__all__ = ["FlagPlace", "about_flag", "flag_candidates"]


def flag_candidates(place: FlagPlace, settings: Settings) -> list[Candidate]:
    return passes.candidates(place, _flags(settings))


def about_flag(place: FlagPlace, settings: Settings, as_markdown: bool) -> str:
    """Empty if the program does not list it."""
    return markup.render(list(passes.about(place, _flags(settings))), as_markdown)


def _flags(settings: Settings) -> Mapping[str, Flag]:
    """Never of the program that the RUN line names: a file may not choose what is run."""
    try:
        return read_help(facts.help_text(Tool.find(settings.opt_path, settings.opt_args)))
    except ToolError:
        return {}
