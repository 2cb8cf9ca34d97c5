"""Worked examples: a made-up wave, and real data that Plotly ships."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np

from estimation.distributions import Laplace, Normal
from estimation.numerics import Array
from estimation.regression.data import Rows
from estimation.regression.scenario import RegressionScenario

WAVE_NOISE = 0.25
_FIRST_X = [-0.95, -0.72, -0.55, -0.31, -0.12, 0.1, 0.36, 0.52, 0.78, 0.95]
_FIRST_NOISE = [0.12, -0.29, 0.24, -0.21, 0.3, -0.18, 0.31, -0.22, 0.26, -0.14]
_TIPS = "One waiter's 244 tables (Bryant and Smith, Practical Data Analysis, 1995)."


@dataclass(frozen=True)
class Example:
    title: str
    question: str
    story: str
    make: Callable[[], RegressionScenario]
    truth: Callable[[Array], Array] | None = None

    @cached_property
    def scenario(self) -> RegressionScenario:
        return self.make()


def wave(x: Array) -> Array:
    return np.sin(np.pi * x)


def _on_the_wave(size: int, rows: int | None = None) -> RegressionScenario:
    random, more = np.random.default_rng(1), size - len(_FIRST_X)
    x = np.append(_FIRST_X, random.uniform(-1, 1, more).round(2))
    y = wave(x) + np.append(_FIRST_NOISE, random.normal(0, WAVE_NOISE, more))
    return RegressionScenario(Rows.read(x, y.round(2)), 9, Normal(0, 1), WAVE_NOISE, rows=rows)


def _shipped(name: str) -> list[dict[str, str]]:
    """Read without `plotly.data`, which would load pandas."""
    packed = (files("plotly") / "package_data" / "datasets" / f"{name}.csv.gz").read_bytes()
    return list(csv.DictReader(gzip.decompress(packed).decode().splitlines()))


def _tips(scale: float, rows: int | None = None, **marks: tuple[str, str]) -> RegressionScenario:
    tables = _shipped("tips")
    x: dict[str, list[object]] = {
        "bill": [each["total_bill"] for each in tables],
        "diners": [each["size"] for each in tables],
    }
    x |= {name: [each[key] == label for each in tables] for name, (key, label) in marks.items()}
    numbers = {name: np.array(column, float) for name, column in x.items()}
    data = Rows.read(numbers, {"tip": [each["tip"] for each in tables]})
    return RegressionScenario(data, 1, Laplace(0, scale), rows=rows)


def _countries() -> RegressionScenario:
    countries = [each for each in _shipped("gapminder") if each["year"] == "2007"]
    income = [round(float(each["gdpPercap"]) / 1000, 2) for each in countries]
    life = [round(float(each["lifeExp"]), 1) for each in countries]
    data = Rows.read({"income": income}, {"life expectancy": life})
    return RegressionScenario(data, 1, Normal(0, 30))


EXAMPLES = {
    "wave": Example(
        "Ten points on a sine wave",
        "Which curve lies behind these ten points?",
        "At degree 9, least squares hits every point and misses the wave. A prior calms it.",
        lambda: _on_the_wave(10),
        wave,
    ),
    "more": Example(
        "More points on the wave",
        "How much data does it take to outweigh the prior?",
        "The same ten points come first. Slide “Rows used” up to 300.",
        lambda: _on_the_wave(300, 15),
        wave,
    ),
    "tips": Example(
        "Tips: two columns",
        "Given the bill, does the number of diners change the tip?",
        f"{_TIPS} The first 20 are used. Open Contours, and tighten the prior.",
        lambda: _tips(0.3, 20),
    ),
    "lasso": Example(
        "Tips: the lasso picks columns",
        "Which of eight columns help to predict a tip?",
        f"{_TIPS} Open Paths to see the columns drop out one by one.",
        lambda: _tips(
            0.1,
            male=("sex", "Male"),
            smoker=("smoker", "Yes"),
            dinner=("time", "Dinner"),
            Friday=("day", "Fri"),
            Saturday=("day", "Sat"),
            Sunday=("day", "Sun"),
        ),
    ),
    "countries": Example(
        "Income and life expectancy",
        "Is a straight line good enough?",
        "142 countries in 2007, with GDP per head in thousands of dollars (Gapminder).",
        _countries,
    ),
}
