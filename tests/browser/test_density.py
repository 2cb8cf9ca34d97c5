import numpy as np


def test_the_page_fits_a_projector_and_follows_a_drag(visit):
    visitor = visit("density")
    assert visitor.page.locator(".priorlab").bounding_box()["height"] <= 768
    curves, score = visitor.curves, visitor.shown("kde")
    visitor.grab("bandwidth", 0.6)
    visitor.slide("bandwidth", 0.2)
    visitor.settle()
    assert visitor.curves != curves
    assert visitor.shown("kde") != score
    visitor.release()
    visitor.page.wait_for_url("**bandwidth=0.*")
    assert visit(visitor.page.url).shown("kde") == visitor.shown("kde")


def test_a_file_goes_in_and_comes_back_with_its_outliers(visit, tmp_path):
    values = [*np.random.default_rng(0).normal(size=49).round(3), 25]
    file = tmp_path / "readings.csv"
    file.write_text("\n".join(["reading", *map(str, values)]))
    visitor = visit("density")
    visitor.upload(file)
    visitor.click("tab:outliers")
    assert "The strangest is row 51" in visitor.text
    last = visitor.download("download").decode().splitlines()[-1]
    assert last.startswith("25,")
    assert last.endswith(",1,yes")
    visitor.page.reload()
    visitor.control("table:again").wait_for()
    assert "readings.csv" in visitor.text
    visitor.page.locator('[name="scenario:open"]').set_input_files(file)
    assert "The strangest is row 51" in visitor.arrive().text


def test_it_works_by_keyboard_on_a_phone(visit):
    visitor = visit("density?example=iris", viewport={"width": 390, "height": 800})
    visitor.control("tab:quantisation").press("Enter")
    visitor.settle().control("k").press("ArrowRight")
    assert "with 3 points" in visitor.settle().text
    assert visitor.page.evaluate("document.querySelector('.priorlab').scrollWidth") <= 390
