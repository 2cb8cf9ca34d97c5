import numpy as np

from estimation.charts.regression.curve import in_sight


def test_a_curve_keeps_every_step_that_enters_or_crosses_the_frame():
    x = np.linspace(0, 1, 9)
    y = np.array([9, 8, 0.5, 7, 6, 5, -5, -6, -7])
    _, kept = in_sight(x, y, (0, 1), (0, 1))
    np.testing.assert_array_equal(kept, [np.nan, 8, 0.5, 7, np.nan, 5, -5, np.nan, np.nan])
