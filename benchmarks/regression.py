"""Regression, beside statsmodels. Every fit starts from the rows, so nothing comes from a cache."""

import asyncio
import itertools
import time
from dataclasses import replace

import numpy as np
from statsmodels.api import OLS, add_constant

from benchmarks.drag_latency import chromium
from benchmarks.library import side_by_side
from benchmarks.page import probe
from estimation import Laplace, Normal, links, regress
from estimation.regression.data import Rows
from estimation.regression.examples import EXAMPLES
from estimation.regression.scenario import RegressionScenario
from tests.support.server import Server


def table(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 10))
    return x, x @ np.linspace(0, 1, 10) + random.normal(size=rows)


def all_intervals(line):
    return [line.estimate(index) for index in range(len(line.names))]


def link(example, tab="", **changes):
    scenario = replace(EXAMPLES[example].scenario, **changes)
    return f"regression?{links.PARAMETER}={links.encode_regression(scenario)}&tab={tab}"


DRAGS = {
    "a normal prior": (link("wave"), "prior.sd"),
    "a normal prior, noise unknown": (link("wave", sigma=None), "prior.sd"),
    "the amount of data": (link("more"), "rows"),
    "a Laplace prior": (link("wave", prior=Laplace(0, 1)), "prior.scale"),
    "a Laplace prior, integrated": (link("tips"), "prior.scale"),
    "a Laplace prior, with Contours": (link("tips", "contours"), "prior.scale"),
}


async def drags():
    async with chromium() as browser:
        with Server() as server:
            rates = []
            for label, (path, name) in DRAGS.items():
                slider = f'input[name="{name}"]'
                _, rate = await probe(browser, server.url + path, slider)
                rates.append((f"Dragging {label}", rate))
            return rates


def measure():
    yield from fits()
    yield from asyncio.run(drags())


def fits():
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
