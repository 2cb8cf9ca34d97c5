"""Regression, beside statsmodels. Every fit starts from the rows, so nothing comes from a cache."""

import itertools
import time

import numpy as np
from statsmodels.api import OLS, add_constant

from benchmarks.library import side_by_side
from estimation import Laplace, Normal, regress
from estimation.regression.data import Rows
from estimation.regression.scenario import RegressionScenario


def table(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 10))
    return x, x @ np.linspace(0, 1, 10) + random.normal(size=rows)


def all_intervals(line):
    return [line.estimate(index) for index in range(len(line.names))]


def measure():
    inputs = [(x, y, add_constant(x)) for x, y in (table(1000, seed) for seed in range(200))]
    flat, ridge, theirs = side_by_side(
        [
            lambda x, y, _: all_intervals(regress(x, y)),
            lambda x, y, _: all_intervals(regress(x, y, prior=Normal(0, 1))),
            lambda _, y, design: OLS(y, design).fit().conf_int(),
        ],
        inputs,
    )
    yield "1,000 × 10 with all intervals", f"{flat * 1e6:.0f} µs"
    yield "The same in statsmodels", f"{theirs * 1e6:.0f} µs, {theirs / flat:.1f} times as long"
    yield "The same under a normal prior, with the noise integrated out", f"{ridge * 1e6:.0f} µs"

    x, y = table(10**6)
    start = time.perf_counter()
    all_intervals(regress(x, y, prior=Normal(0, 1)))
    yield "1,000,000 × 10 with all intervals", f"{time.perf_counter() - start:.2f} s"

    for family, size in itertools.product((Normal, Laplace), (20, 10**6)):
        data = Rows.read(x[:size], y[:size])
        scenarios = [
            (RegressionScenario(data, 1, family(0, w)),) for w in np.geomspace(0.1, 10, 50)
        ]
        [taken] = side_by_side([lambda scenario: all_intervals(scenario.run())], scenarios)
        yield f"Moving a {family.title} prior, {size:,} × 10", f"{taken * 1e3:.2f} ms"
