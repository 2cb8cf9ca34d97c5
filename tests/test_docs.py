"""The manual's examples run as they stand, and its links lead somewhere."""

import ast
import re
import shlex
import shutil
import sys
from decimal import Decimal

import pytest

from estimation import analyze
from estimation.cli import main
from estimation.scenario import Scenario
from estimation.scenario.options import VIEW_FIELDS
from support.server import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
STATED = re.compile(r"""[-−\d([{"']|[A-Za-z]+\(|(True|False|None)$""")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def run(code, namespace, capsys):
    """Run an example. A comment that starts with a value states what its line gives."""
    lines = code.splitlines()
    for statement in ast.parse(code).body:
        source = ast.unparse(statement)
        capsys.readouterr()
        if isinstance(statement, ast.Expr):
            value = eval(source, namespace)
        else:
            exec(source, namespace)
            targets = getattr(statement, "targets", None)
            value = targets and eval(ast.unparse(targets[0]), namespace)
        comment = lines[statement.end_lineno - 1].partition("  # ")[2]
        if STATED.match(comment):
            shown = capsys.readouterr().out or str(value)
            assert agrees(re.split(r"[,:;]? [a-z]{2,}(?![\w(=])", comment)[0], shown), (
                source,
                shown,
            )


def agrees(stated, shown):
    """Whether the numbers are the same, to the digits stated, and so are any names."""
    shown = shown.replace("np.float64", "")
    claims, found = (NUMBER.findall(text.replace("−", "-")) for text in (stated, shown))
    return (
        all(name in shown for name in re.findall(r"[A-Za-z_]{3,}", stated))
        and (len(claims) == len(found) or "..." in stated)
        and all(
            abs(float(number) - float(claim)) <= 0.5001 * 10.0 ** Decimal(claim).as_tuple().exponent
            for claim, number in zip(claims, found, strict=False)
        )
    )


def test_a_wrong_stated_output_is_caught(capsys):
    run("1 / 3, 2  # 0.333, 2, as stated", {}, capsys)
    for code in ("1 / 3  # 0.334", "print(1, 2)  # 1", "x = 'Beta(1, 2)'  # Gamma(1, 2)"):
        with pytest.raises(AssertionError):
            run(code, {}, capsys)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_give_what_they_state(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.csv").write_text("variant,bought,spent\nA,1,9.5\nA,0,0\nB,1,4\nB,1,7.25\n")
    shutil.copytree(ROOT / "docs", "docs", ignore=shutil.ignore_patterns("pictures"))
    namespace = {}
    for code in blocks(page, "python"):
        run(code, namespace, capsys)
    for text in blocks(page, "json"):
        analyze(Scenario.from_json(text))
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("priorlab fit"):
            monkeypatch.setattr(sys, "argv", shlex.split(line))
            main()


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), (file, anchor)


def test_the_readme_lists_every_page_and_the_formats_every_view_key():
    readme, formats = (ROOT / name for name in ("README.md", "docs/formats.md"))
    assert [page.name for page in PAGES[1:] if page.name not in readme.read_text("utf-8")] == []
    assert [key for key in VIEW_FIELDS if f"`{key}`" not in formats.read_text("utf-8")] == []
