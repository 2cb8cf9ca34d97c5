"""The fits that the page offers, and its sliders."""

from typing import NamedTuple

from estimation.charts.parts import LIKELIHOOD, OTHER, POSTERIOR, Style
from estimation.density.quantization import MOST_CENTERS
from estimation.fields import Number


class Method(NamedTuple):
    title: str
    phrase: str  # inside a sentence
    name: str  # in the library
    style: Style
    setting: str = ""


_MAP = POSTERIOR._replace(dash="dot")
KERNEL = Method(
    "Kernel estimate", "the kernel estimate", "kde", Style("#c85aa5", "dashdot"), "bandwidth"
)
METHODS = {
    "mle": Method("Gaussian, MLE", "the Gaussian by MLE", "gaussian", LIKELIHOOD),
    "map": Method("Gaussian, MAP", "the Gaussian by MAP", "gaussian", _MAP, "prior_strength"),
    "mixture": Method("Gaussian mixture", "the mixture", "mixture", OTHER._replace(dash="solid")),
    "kde": KERNEL,
}

_WIDTH = "The width of the bump on each row."
_WORTH = "How many rows the MAP's prior is worth. It pulls toward the medians and quartiles."
_SHARE = "The share of the rows to flag."
_SIZE = "How many points stand in for the rows."

# Kept as a multiple of Scott's rule, which suits any columns, and shown in the chart's units.
BANDWIDTH = Number("Bandwidth", _WIDTH, 0.001, 1000, scale="logarithmic", span=(0.05, 5))
SLIDERS = {  # each with its opening value
    "bandwidth": (BANDWIDTH, 1),
    "prior_strength": (
        Number("Prior strength", _WORTH, 0, 1e12, False, "logarithmic", (1, 1e4)),
        50,
    ),
    "threshold": (Number("Rarest %", _SHARE, 1e-6, 100, False, "logarithmic", (0.1, 50)), 2),
    "k": (Number("Points k", _SIZE, 1, MOST_CENTERS, True, span=(1, 16)), 2),
}
