from pathlib import Path

from marks import ENGINE
from mlirls.dev.dialect_table import page, unread


def test_everything_in_the_catalogue_has_its_syntax():
    assert [name for dialect in ENGINE.catalog.dialect_names for name in unread(ENGINE, dialect)] == []


def test_the_page_is_current():
    assert (Path(__file__).parents[1] / "docs" / "dialects.md").read_text(encoding="utf-8") == page(ENGINE)
