"""The fits that the page offers, and the settings that tune them."""

from typing import NamedTuple

from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, Style
from estimation.fields import Number


class Method(NamedTuple):
    title: str
    name: str  # in the library
    style: Style
    setting: str = ""


METHODS = {
    "mle": Method("Gaussian, MLE", "gaussian", LIKELIHOOD),
    "map": Method("Gaussian, MAP", "gaussian", POSTERIOR._replace(dash="dot"), "prior_strength"),
    "mixture": Method("Gaussian mixture", "mixture", OTHER._replace(dash="solid")),
    "kde": Method("Kernel estimate", "kde", Style("#c85aa5", "dashdot"), "bandwidth"),
}

KERNEL = METHODS["kde"]

BANDWIDTH = Number(
    "Bandwidth",
    "The width of the kernel on each row, as a multiple of Scott's rule.",
    0.001,
    1000,
    scale="logarithmic",
    span=(0.05, 5),
)
PRIOR_STRENGTH = Number(
    "Prior strength",
    "How many rows the MAP's prior is worth. It pulls toward the medians and quartiles.",
    0,
    1e12,
    scale="logarithmic",
    span=(1, 10_000),
)
