import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from estimation import Beta, Binomial, fit
from estimation.charts.frames import Frames, sample
from estimation.charts.overview import overview
from estimation.charts.panel import Canvas


def test_each_drawing_of_a_drag_has_its_own_curves():
    frames = Frames()
    for alpha, heads in ((2, 7), (5, 7), (5, 3), (2, 7)):
        frames = frames.next(steady=True)
        figure = overview([fit(Binomial(heads, 10), Beta(alpha, 2))], Canvas(frames=frames))
        curves = {trace["name"].split(",")[0]: trace for trace in figure["data"]}
        for name, shapes in (
            ("Prior", (alpha, 2)),
            ("Likelihood", (heads + 1, 11 - heads)),
            ("Posterior", (alpha + heads, 12 - heads)),
        ):
            assert_allclose(curves[name]["y"], stats.beta.pdf(curves[name]["x"], *shapes))


def test_a_result_is_kept_for_one_drawing_only():
    calls, frames = [], Frames()

    def work_out(number):
        calls.append(number)
        return [number]

    for number in (1, 1, 2, 1):
        frames = frames.next()
        assert frames.within("chart").kept(work_out, number) == [number]
    assert calls == [1, 2, 1]


def test_a_pole_is_as_tall_as_the_density_beside_it():
    assert np.max(sample(Beta(0.5, 0.5), (0, 1))[1]) > 100
    assert np.max(sample(Beta(0.999, 1), (0, 1))[1]) < 1.1
