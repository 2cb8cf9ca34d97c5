"""A posterior, and the single numbers that could stand for it."""

from collections.abc import Sequence

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import Frames, padded, peak, sample
from estimation.charts.lessons.styles import MARGIN, YOURS
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, Figure, Style, Trace
from estimation.distributions import Continuous
from estimation.formatting import plain
from estimation.inference.questions.decision import Decision
from estimation.numerics import Interval

Flag = tuple[str, float, Style]

MAP, MEDIAN, MEAN = POSTERIOR, PRIOR, parts.group_style(2)
_AXIS = "chance of a return θ"
_GUESSES = np.linspace(0, 0.7, 141)


def _flagged(
    posterior: Continuous, flags: Sequence[Flag], frame: Interval, top: float, panel: int = 1
) -> list[Trace]:
    """Flags fall from left to right, so that no stem crosses a text."""
    x, y = sample(posterior, frame)
    traces = [
        parts.shade(
            np.pad(x, 1, "edge"), np.pad(y, 1), POSTERIOR.colour, "the posterior", panel, 0.12
        ),
        parts.line(x, y, POSTERIOR, "Posterior", panel),
    ]
    texts = []
    for place, (name, value, style) in enumerate(sorted(flags, key=lambda flag: flag[1])):
        height = top * (0.95 - (0.14 if len(flags) > 2 else 0.22) * place)
        traces.append(parts.line([value] * 2, [0, height], Style(style.colour, width=1), "", panel))
        traces.append(parts.dots([value], [height], style, "", panel))
        texts.append((value, height, f"\u2003{name} <b>{value:.3f}</b>", "middle right"))
    return [*traces, parts.labels(texts, panel)]


def _top(posterior: Continuous, frame: Interval, frames: Frames, name: str) -> float:
    return frames.top(name, 1.5 * peak(posterior, *sample(posterior, frame)), 1.1)


def _in_words(flags: Sequence[Flag]) -> str:
    return "".join(f" {name}: {value:.3f}." for name, value, _ in flags)


def summaries(posterior: Continuous, flags: Sequence[Flag], frames: Frames) -> Figure:
    frame = (0, min(frames.top("x", posterior.quantile(0.999), 1.1), 1))
    top = _top(posterior, frame, frames, "y")
    return parts.figure(
        _flagged(posterior, flags, frame, top),
        f"The posterior, {posterior}.{_in_words(flags)}",
        xaxis=parts.axis(frame, _AXIS),
        yaxis=parts.bare_axis((0, top), "density"),
    )


def losses(
    posterior: Continuous,
    flags: Sequence[Flag],
    decision: Decision,
    guess: float,
    frames: Frames,
    *,
    whole: bool,
) -> Figure:
    """Under the posterior, the expected loss of one guess and, if `whole`, of every other."""
    frame, curve = (0, _GUESSES[-1]), np.asarray(decision.expected_loss(_GUESSES))
    top, loss = _top(posterior, frame, frames, "y"), float(decision.expected_loss(guess))
    low, high = curve.min(), max(min(curve.max(), 5 * curve.min()), loss)
    span = frames.hold("loss", padded((low, high), 0.2, (0, np.inf)), padded((low, high), 0.05))
    stroke = LIKELIHOOD._replace(dash="solid")
    return parts.figure(
        [
            *_flagged(posterior, flags, frame, top),
            *[parts.line(_GUESSES, curve, stroke, "Expected loss", 2)] * whole,
            parts.line([guess] * 2, span, YOURS._replace(width=1), "", 2),
            parts.dots([guess], [loss], YOURS, "Your guess", 2, 13),
        ],
        f"The posterior, {posterior}.{_in_words(flags)} A guess of {plain(guess, 3)} has an "
        f"expected loss of {plain(loss, 3)}.",
        xaxis=parts.axis(frame, showticklabels=False),
        yaxis=parts.bare_axis((0, top), "density", domain=[0.45, 1]),
        xaxis2=parts.axis(frame, _AXIS, anchor="y2"),
        yaxis2=parts.axis(span, "loss", domain=[0, 0.4], anchor="x2", nticks=4),
        margin=MARGIN,
    )


def two_scales(
    chance: tuple[Continuous, Sequence[Flag]],
    odds: tuple[Continuous, Sequence[Flag]],
    frames: Frames,
    *,
    whole: bool,
) -> Figure:
    """One belief, drawn over the chance and, if `whole`, over the odds."""
    frame = (0, min(frames.top("x", 2.5 * odds[0].median, 1.1), 1))
    top = _top(chance[0], frame, frames, "y")
    return parts.figure(
        [*_flagged(*chance, frame, top), *_flagged(*odds, frame, top, 2)[0 if whole else 2 :]],
        f"The posterior of the chance.{_in_words(chance[1])} That of the odds.{_in_words(odds[1])}",
        xaxis=parts.axis(frame, _AXIS),
        yaxis=parts.bare_axis((0, top), "density", domain=[0.62, 1]),
        xaxis2=parts.axis(frame, "odds of a return, θ / (1 − θ)", anchor="y2"),
        yaxis2=parts.bare_axis((0, top), "density", domain=[0, 0.38], anchor="x2"),
    )
