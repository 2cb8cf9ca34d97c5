"""Many curves in one colour, worked out together and drawn with few points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from estimation.charts import parts
from estimation.charts.frames import extent, hull
from estimation.charts.panel import CROWD, Canvas, Panel
from estimation.distributions import Continuous
from estimation.distributions.student_t import as_bells
from estimation.inference.pooling.blend import Blend
from estimation.inference.pooling.kinds import as_members
from estimation.numerics import Array, Interval

POINTS = 33  # of a curve, before it is thinned
_PIXELS = 640, 240  # of a chart, roughly
_UNSEEN = 0.8  # pixels
_WIDTHS = 1.5 * np.sinh(np.linspace(-1.85, 1.85, POINTS))
_SHARES = special.ndtr(np.sinh(np.linspace(-1.9, 1.9, POINTS)))
_KEPT = CROWD._replace(colour=parts.faded(parts.POSTERIOR.colour, 0.35))


class _Outlines(NamedTuple):
    """A row for each curve, and the `span` and the `height` that the axes should make room for."""

    x: Array
    y: Array
    span: Interval
    height: float


def crowd_panel(
    posteriors: Sequence[Continuous], kept: Sequence[Continuous], canvas: Canvas, limits: Interval
) -> Panel:
    """The `posteriors`, over the ghosts of those that were `kept`."""
    layers = [
        (_outlines(curves), style, name)
        for curves, style, name in ((kept, _KEPT, "Kept"), (posteriors, CROWD, "Posterior"))
        if curves
    ]
    frame = canvas.frame("x0", [each.span for each, _, _ in layers], [], limits)
    top = canvas.frames.top("y0", max(each.height for each, _, _ in layers), 1.1)
    traces = [
        parts.line(*thinned(x, np.minimum(y, 3 * top), frame, (0, top)), style, name)
        for (x, y, _, _), style, name in layers
    ]
    return Panel(traces, frame, top)


def _outlines(curves: Sequence[Any]) -> _Outlines:
    if all(isinstance(each, Blend) for each in curves):
        x, y = np.swapaxes([each.outline(_SHARES) for each in dict.fromkeys(curves)], 0, 1)
        # The middle of each curve sets the height, as one can rise without end at an edge.
        return _Outlines(x, y, (float(x[:, 2].min()), float(x[:, -3].max())), y[:, 10:-10].max())
    centres, widths, lows, highs, *powers = np.array(
        [(*each.bulk, *each.support, *each.end_powers) for each in curves]
    ).T[..., None]
    x = np.clip(centres + widths * _WIDTHS, lows, highs)
    y = _densities(curves, x)
    # A pole has no height, so its shoulder counts.
    room = 0.01 * (x[:, -1:] - x[:, :1])
    poles = (powers[0] < 1) & (x - lows < room) | (powers[1] < 1) & (highs - x < room)
    outermost = {*x[:, 3].argsort()[:3].tolist(), *x[:, -4].argsort()[-3:].tolist()}
    span = hull(extent(curves[place]) for place in outermost)
    return _Outlines(x, y, span, float(y[np.isfinite(y) & ~poles].max(initial=0)))


def _densities(curves: Sequence[Continuous], x: Array) -> Array:
    if bells := as_bells(curves):
        return np.asarray(bells.pdf(x))
    if not (members := as_members(curves)):
        return np.array([each.pdf(row) for each, row in zip(curves, x, strict=True)])
    kind, a, b = members
    points = kind.link(x)
    logs = kind.quick_log_density(a[:, None], b[:, None], points) - kind.log_stretch(points)
    return np.asarray(np.exp(np.clip(logs, -600, 600)))


def thinned(x: Array, y: Array, across: Interval, upward: Interval) -> tuple[Array, Array]:
    """One trace of the rows, each of `POINTS`, less the points that would not show in the frame."""
    pixels = x * (_PIXELS[0] / (across[1] - across[0]))
    pixels = pixels + 1j * (y * (_PIXELS[1] / (upward[1] - upward[0])))
    shown = np.ones((len(y), POINTS + 1), bool)  # the last column parts the curves
    needed = np.zeros((len(y), POINTS // 2), bool)
    for step in (1, 2, 4):
        starts, middles, ends = pixels[:, :-1:2], pixels[:, 1::2], pixels[:, 2::2]
        chords = ends - starts
        needed |= abs(((middles - starts) * chords.conj()).imag) > _UNSEEN * abs(chords)
        shown[:, step : POINTS : 2 * step] = needed
        # A point stays if one between it and its neighbours has.
        pixels, needed = pixels[:, ::2], needed[:, ::2] | needed[:, 1::2]
    shown[np.arange(len(y)), y.argmax(axis=1)] = True  # a needle's tip is in line with its sides
    gaps = np.full((len(y), 1), np.nan)
    return np.hstack([x, gaps])[shown], np.hstack([y, gaps])[shown]
