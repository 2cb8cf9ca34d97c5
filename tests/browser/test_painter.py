"""During a drag the painter draws what Plotly draws at rest, so that nothing jumps on release."""

import numpy as np
import pytest
from scipy import ndimage

from estimation.charts import parts
from estimation.charts.parts import GHOST, LIKELIHOOD, OTHER, POSTERIOR, PRIOR
from support.stage import Stage

X = np.linspace(0, 10, 60)
SYMBOLS = [parts.group_style(index).symbol for index in range(6)] + ["square", "diamond", "x"]


def lines_and_areas(shift):
    wave = np.sin(X + shift)
    gapped = np.where((X > 4) & (X < 5), np.nan, wave + 3)
    ring = 2 + np.cos(X / 10 * 2 * np.pi), np.sin(X / 10 * 2 * np.pi)
    traces = [
        parts.area(*parts.joined([ring, (ring[0] + 0.5, ring[1] * 0.5)]), POSTERIOR.colour),
        parts.line(X, gapped, POSTERIOR),
        parts.line(X, 9 * wave, POSTERIOR._replace(width=1)),
        parts.line(*parts.segments([(6, 9, 0, 1), (6, 9, 1, 0)]), GHOST._replace(width=12)),
        *(
            parts.line([0, 10], [shift - row, -row], style)
            for row, style in enumerate((PRIOR, LIKELIHOOD, OTHER), 1)
        ),
    ]
    across = parts.axis((0, 10), f"a title that is moved by {shift}")
    return parts.figure(traces, "", xaxis=across, yaxis=parts.axis((-4, 5)))


def markers_and_labels(shift):
    traces = [
        parts.dots([place, 12], [shift, 0], OTHER._replace(symbol=symbol), size=30)
        for place, symbol in enumerate(SYMBOLS)
    ]
    mixed = parts.dots([1, 2, None, 10], [1, 1, 1, 1], PRIOR, size=20) | {"cliponaxis": True}
    mixed["marker"] |= {"color": ["red", "blue", "red", "teal"], "symbol": SYMBOLS[:4]}
    text = f"{parts.literal('<i>&$%{')} <b>{shift}</b>"
    entries = [
        (2 + 3 * column, 2 + row, text + "<br>more" * (row == column), f"{vertical} {horizontal}")
        for row, vertical in enumerate(("top", "middle", "bottom"))
        for column, horizontal in enumerate(("left", "center", "right"))
    ]
    entries.append((9, 0.5, "<b><0.1%</b>", "top left"))
    small = parts.labels([(0, 4.5, "\u2002small", "top right")]) | {"textfont": {"size": 11}}
    traces += [mixed, parts.labels(entries), small]
    return parts.figure(traces, "", xaxis=parts.axis((0, 10)), yaxis=parts.axis((-1, 5)))


def bars_in_panels(shift):
    traces = [parts.line([0, 5], [1, 1], POSTERIOR)] + [
        parts.bars([place, 9], [1.5 + shift, 0], style, "", 0.8)
        for place, style in enumerate((PRIOR, LIKELIHOOD, OTHER, POSTERIOR, GHOST))
    ]
    traces += [
        parts.bars([1, 2], [shift, -1], POSTERIOR, "", 0.5) | {"opacity": 0.5, "yaxis": "y3"},
        parts.line([1, 10, 1000], [0, 1 + shift, 1], POSTERIOR, panel=2),
    ]
    return parts.figure(
        traces,
        "",
        xaxis=parts.axis((-1, 5), domain=[0, 0.6]),
        yaxis=parts.axis((0, 3), domain=[0, 0.6]),
        xaxis2=parts.axis((0, 3), type="log", domain=[0.7, 1], anchor="y2"),
        yaxis2=parts.axis((2, -1), anchor="x2"),
        yaxis3=parts.axis((-1, 1), domain=[0.7, 1]),
    )


def moving_ticks(shift):
    names = {"tickvals": [0, 1], "ticktext": ["a", "b"] if shift else ["b", "a"]}
    return parts.figure(
        [parts.dots([2, 4], [0, 1], POSTERIOR)],
        "",
        xaxis=parts.axis((0.5 + shift, 9 + 20 * shift)),
        yaxis=parts.axis((-1, 2), **names),
    )


def strays(one, other):
    """How many pixels of each picture have nothing like them within a pixel in the other."""
    count = 0
    for picture, against in ((one, other), (other, one)):
        low, high = (
            extreme(against, size=(3, 3, 1))
            for extreme in (ndimage.minimum_filter, ndimage.maximum_filter)
        )
        count += int(((picture < low - 60) | (picture > high + 60)).any(axis=2).sum())
    return count


@pytest.fixture
def stage(new_page):
    return Stage(new_page())


@pytest.mark.parametrize("zoomed", [False, True])
def test_nothing_jumps_on_release(stage, zoomed):
    for figure in (lines_and_areas, markers_and_labels, bars_in_panels, moving_ticks):
        stage.chart(figure(0), zoomed=zoomed)
        before = stage.picture()
        stage.chart(figure(0.5), dragging=True, zoomed=zoomed)
        assert stage.page.locator(".painted + div svg path").count()
        painted = stage.picture()
        stage.chart(figure(0.5), zoomed=zoomed)
        assert not stage.page.locator(".painted, path.curve, path.marker").count()
        assert strays(painted, stage.picture()) < 10, figure.__name__
        assert strays(painted, before) > 100


def test_ticks_slide_with_their_values_until_plotly_chooses_new_ones(stage):
    def figure(high):
        dot = parts.dots([4], [0], POSTERIOR)
        return parts.figure([dot], "", xaxis=parts.axis((0, high)), yaxis=parts.bare_axis((-1, 1)))

    def ticks():
        return stage.page.locator(".xtick text:visible")

    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2

    stage.chart(figure(8))
    stage.page.evaluate("() => { window.setTimeout = (act) => { window.later = act; }; }")
    stage.chart(figure(6.5), dragging=True)
    assert ticks().all_text_contents() == list("0123456")
    assert centre(ticks().nth(4)) == pytest.approx(centre(stage.page.locator(".marker")), abs=1)
    stage.chart(figure(10.5), dragging=True)
    assert "10" not in ticks().all_text_contents()
    stage.page.evaluate("later()")
    assert ticks().all_text_contents() == ["0", "2", "4", "6", "8", "10"]
    assert centre(ticks().nth(2)) == pytest.approx(centre(stage.page.locator(".marker")), abs=1)


def test_a_title_that_returns_to_its_first_words_shows_them_at_rest(stage):
    for shift, dragging in ((0, False), (0.5, True), (0, False)):
        stage.chart(lines_and_areas(shift), dragging=dragging)
        assert stage.page.locator(".xtitle").text_content() == f"a title that is moved by {shift}"


def test_a_thinned_curve_keeps_its_spikes_and_its_turns_back(stage):
    x = np.r_[np.linspace(0, 9, 1000), 5, 5]
    y = np.zeros_like(x)
    y[[127, 128, 700, -1]] = 1, -1, 0.5, 0.7
    axes = {"xaxis": parts.axis((-1, 10)), "yaxis": parts.axis((-2, 2))}
    figure = parts.figure([parts.line(x, y, POSTERIOR)], "", **axes)
    stage.chart(figure)
    at_rest = stage.picture()
    stage.chart(figure | {"data": []}, dragging=True)
    stage.chart(figure, dragging=True)
    assert stage.page.locator("path.curve").get_attribute("d").count("L") < 30
    assert strays(stage.picture(), at_rest) < 10


def test_plotly_draws_what_the_painter_does_not_know(stage):
    figure = lines_and_areas(0)
    stage.chart(figure)
    figure["data"][1]["line"]["shape"] = "hv"
    stage.chart(figure, dragging=True)
    assert not stage.page.locator(".painted, path.curve").count()
    assert "H" in stage.page.locator("path.js-line").first.get_attribute("d")


def test_the_numbers_catch_up_with_the_curves_when_a_quick_drag_pauses(visit):
    visitor = visit()
    visitor.grab("prior.alpha", 0.3)
    visitor.page.evaluate(
        """async () => {
          const slider = document.querySelector('[name="prior.alpha"]');
          for (let step = 0; step < 40; step++) {
            slider.stepUp();
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise(requestAnimationFrame);
          }
        }"""
    )
    alpha = float(visitor.settle().typed("prior.alpha"))
    peak = f"{(alpha + 6) / (alpha + 10):.3f}"
    assert alpha > 2
    assert visitor.shown("map") == peak
    assert f"MAP {peak}" in visitor.page.locator(".painted + div").text_content()


def test_nothing_jumps_on_explore(visit):
    visitor = visit()
    visitor.grab("prior.alpha", 0.45)
    visitor.slide("prior.alpha", 0.5)
    painted = Stage.picture(visitor.settle())
    assert visitor.page.locator("path.curve").count()
    visitor.release()
    assert strays(painted, Stage.picture(visitor)) < 10
