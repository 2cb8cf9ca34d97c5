"""Coins that land heads with one of a few probabilities."""

from collections.abc import Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.panel import Canvas, parameter_panel
from estimation.charts.parts import GHOST, LIKELIHOOD, POSTERIOR, PRIOR, Figure
from estimation.distributions import Discrete
from estimation.formatting import level_percent, percent, plain
from estimation.inference.fit import Fit
from estimation.models import Binomial
from estimation.numerics import Array
from estimation.wording.sentences import sentence

AXIS = "chance of heads θ"
_BAG = (0.42, 0.76)


def candidates(data: Binomial, coins: dict[str, float], *, scored: bool) -> Figure:
    """Where the coins stand against the share of heads; if `scored`, on the likelihood's curve."""
    x, values = np.linspace(0, 1, 151), np.array(list(coins.values()))
    mle = data.successes / data.trials
    curve, peak = np.exp(data.log_likelihood(x)), float(np.exp(data.log_likelihood(mle)))
    top = max(0.4, 1.3 * peak)
    heights = np.exp(data.log_likelihood(values)) * scored
    stems = parts.segments((at, at, 0, y) for at, y in zip(values, heights, strict=True))
    # The names stand on the axis and face away from each other, whatever the heights.
    texts = [
        (at, 0.0, f"\u2002{name}\u2002", side)
        for (name, at), side in zip(coins.items(), ("top left", "top right"), strict=True)
    ]
    texts.append((mle, peak + top / 30, f"MLE <b>{plain(mle)}</b>", _above(mle)))
    return parts.figure(
        [
            parts.line(x[: len(x) * scored], curve[: len(x) * scored], LIKELIHOOD, "Likelihood"),
            parts.line(*stems, YOURS),
            parts.dots(values, heights, YOURS, "The two coins", size=12),
            parts.dots([mle], [peak], LIKELIHOOD),
            parts.labels(texts),
        ],
        f"The likelihood of {data} peaks at {plain(mle)}. "
        f"The coins stand at {' and '.join(map(plain, values))}.",
        xaxis=parts.axis((0, 1), AXIS),
        yaxis=parts.axis((0, top), "likelihood"),
        margin=MARGIN,
    )


def _above(share: float) -> str:
    return "top right" if share < 0.1 else "top left" if share > 0.9 else "top center"


def bag(prior: Discrete, names: Sequence[str]) -> Figure:
    """The prior alone."""
    shares = list(zip(prior.values, prior.probabilities, names, strict=True))
    return parts.figure(
        [
            parts.bars(prior.values, prior.probabilities, PRIOR, "Prior", 0.03),
            parts.labels(
                [(x, y, f"{name} <b>{level_percent(y)}</b>", "top center") for x, y, name in shares]
            ),
        ],
        "Before any flip: "
        + ", ".join(f"{name} {level_percent(y)}" for _, y, name in shares)
        + ".",
        xaxis=parts.axis(_BAG, AXIS),
        yaxis=parts.bare_axis((0, 1.1), "probability"),
    )


def updated(fit: Fit, coins: dict[str, float], canvas: Canvas) -> Figure:
    """Prior, likelihood and posterior, without the rows of intervals."""
    panel = parameter_panel([fit], canvas, 0, (0, 1))
    return parts.figure(
        panel.traces,
        sentence([fit], canvas.interval),
        xaxis=parts.axis(
            _BAG,
            AXIS,
            tickvals=list(coins.values()),
            ticktext=[f"{name}, {at}" for name, at in coins.items()],
        ),
        yaxis=parts.bare_axis((0, panel.top), "probability"),
    )


def verdicts(chances: Array, heads: int, *, whole: bool) -> Figure:
    """The probability of the loaded coin after this many `heads`, or after every number."""
    last = len(chances) - 1
    others = [count for count in range(last + 1) if whole and count != heads]
    shown = sorted([*others, heads])
    texts = [(count, chances[count], f"{chances[count]:.0%}", "top center") for count in shown]
    return parts.figure(
        [
            parts.bars([heads], [chances[heads]], POSTERIOR, "Posterior of the loaded coin", 0.8),
            parts.line([-0.5, last + 0.5], [0.5, 0.5], PRIOR, "Above this, it is the MAP"),
            parts.bars(others, chances[others], GHOST, "", 0.8),
            parts.labels(texts),
        ],
        "The probability of the loaded coin, by heads: "
        + ", ".join(f"{count}, {percent(chances[count])}" for count in shown),
        xaxis=parts.axis((-0.5, last + 0.5), f"heads in {last} flips", dtick=1, showgrid=False),
        yaxis=parts.axis((0, 1), tickformat=".0%"),
        margin=MARGIN,
    )
