from pathlib import Path
from xml.etree import ElementTree

import pytest

from estimation.scenario.examples import COMPARISONS
from support.visitor import link_to


def test_the_link_is_copied(visit):
    visitor = visit(permissions=["clipboard-read", "clipboard-write"])
    visitor.type("prior.alpha", "5")
    visitor.click("share")
    visitor.click("share:link")
    assert (
        visit(visitor.page.evaluate("navigator.clipboard.readText()")).typed("prior.alpha") == "5"
    )


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<svg"), ("numbers", b"\xef\xbb\xbfgroup,")]
)
def test_files(visit, kind, start):
    visitor = visit("compare")
    visitor.click("share")
    assert visitor.download(f"share:{kind}").startswith(start)


def test_the_report_opens_offline(visit, new_page, tmp_path):
    visitor = visit("compare")
    visitor.click("share")
    (file := tmp_path / "report.html").write_bytes(visitor.download("share:report"))
    page = new_page(offline=True)
    page.goto(file.as_uri())
    page.wait_for_selector(".scatterlayer path.js-line", state="attached")
    assert visitor.shown("verdict") in page.inner_text("main")
    assert page.get_by_role("link").get_attribute("href") == visitor.page.url


def words_in_picture(visitor, figure):
    figure.hover()
    with visitor.page.expect_download() as waiting:
        figure.get_by_label("Save as SVG").click()
    picture = ElementTree.fromstring(Path(waiting.value.path()).read_bytes())
    return ["".join(each.itertext()) for each in picture.findall(".//{*}text")]


def test_a_picture_has_its_title_and_says_once_what_is_shaded(visit):
    visitor = visit("compare")
    words = words_in_picture(visitor, visitor.page.locator("figure").first)
    assert words[0] == COMPARISONS["shop"].question
    assert words.count("Shaded: 95% HDI credible interval") == 1
    visitor.click("tab:pair")
    words = words_in_picture(visitor, visitor.page.locator(".tab figure"))
    assert words[0].endswith("Two groups")
    assert {"Worse", "Better"} <= set(words)


@pytest.mark.parametrize("size", [10, 30])
def test_a_picture_names_every_group_of_a_crowd(visit, size):
    groups = [{"name": f"<b>Pump & {n}", "events": n, "exposure": 9} for n in range(1, size + 1)]
    visitor = visit("compare" + link_to({"model": "poisson", "groups": groups}))
    words = words_in_picture(visitor, visitor.page.locator("figure").first)
    assert {group["name"] for group in groups} <= set(words)


def test_the_model_check_is_brought_into_view(visit):
    groups = [{"values": [0, 0, 1, 30, 0, 25, 2, 0, 40, 1] * 3}]
    visitor = visit(link_to({"model": "poisson", "groups": groups}))
    visitor.click("check:open")
    box = visitor.page.locator(".tab figure").bounding_box()
    assert 0 <= box["y"] <= box["y"] + box["height"] <= 769
