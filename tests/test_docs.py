"""The manual's examples run as they stand, and its links lead somewhere."""

import re
import shlex
import sys

import pytest

from estimation import analyze
from estimation.cli import main
from estimation.scenario import Scenario
from estimation.scenario.options import VIEW_FIELDS
from support.server import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.csv").write_text("variant,bought,spent\nA,1,9.5\nA,0,0\nB,1,4\nB,1,7.25\n")
    namespace = {}
    for code in blocks(page, "python"):
        exec(code, namespace)
    for text in blocks(page, "json"):
        analyze(Scenario.from_json(text))
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("priorlab fit"):
            monkeypatch.setattr(sys, "argv", shlex.split(line))
            main()
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page_and_the_formats_every_view_key():
    readme, formats = (ROOT / name for name in ("README.md", "docs/formats.md"))
    assert [page.name for page in PAGES[1:] if page.name not in readme.read_text("utf-8")] == []
    assert [key for key in VIEW_FIELDS if f"`{key}`" not in formats.read_text("utf-8")] == []
