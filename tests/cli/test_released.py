"""What users stored with a release gives the report that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in (Path(__file__).parents[1] / "released").glob("*/report.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_the_report_is_the_same_but_for_added_keys(mlirls, tmp_path, release):
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    report = json.loads(mlirls("check", "--format", "json", "--stats", ".").stdout)
    for diagnostic in report["diagnostics"]:
        del diagnostic["rule"]
    assert report == json.loads((release / "report.json").read_text())
