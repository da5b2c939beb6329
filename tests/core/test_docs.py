import contextlib
import re
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def list_anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_source_path_exists(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (path or page.name)
        assert target.exists()
        assert not anchor or anchor in list_anchors(target), target
    paths = re.findall(r"`((?:agents|arena|learning|scripts|tests)/[a-z0-9_/.-]*)`", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_program_of_the_api_page(tmp_path):
    (program,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    variables = {}
    with contextlib.chdir(tmp_path):
        exec(program, variables)
    assert pd.read_parquet(tmp_path / "positions.parquet")["x"].abs().max() < 60
    assert all(len(repr(variables[name])) < 500 for name in ("result", "log", "miner"))
