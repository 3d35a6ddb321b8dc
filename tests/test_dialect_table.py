from pathlib import Path

import pytest

from marks import engine_for
from mlirls.dev.dialect_table import page
from mlirls.dev.gaps import unread
from mlirls.ir.versions import BASE, KNOWN


@pytest.mark.parametrize("version", KNOWN)
def test_everything_in_the_catalogue_has_its_syntax(version):
    engine = engine_for(version)
    assert [name for dialect in engine.target.first.catalog.dialect_names for name in unread(engine, dialect)] == []


def test_the_page_is_current():
    assert (Path(__file__).parents[1] / "docs" / "dialects.md").read_text(encoding="utf-8") == page(engine_for(BASE))
