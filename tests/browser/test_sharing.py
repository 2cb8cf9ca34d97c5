import pytest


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
