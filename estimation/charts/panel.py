"""The curves or bars of one parameter, with flags at its MLE and MAP."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from estimation.charts import parts
from estimation.charts.frames import Frames, extent, hull, peak, sample, sketch
from estimation.charts.parts import LIKELIHOOD, POSTERIOR, PRIOR, Style, Trace
from estimation.distributions import Continuous, Discrete, Distribution, Improper
from estimation.distributions.share_difference import ShareDifference
from estimation.formatting import level_percent
from estimation.inference.estimate import Estimate
from estimation.inference.fit import Fit
from estimation.numerics import Array, Interval
from estimation.wording.result import peak_name
from estimation.wording.sentences import INTERVAL_NAMES, credible

MOST_IN_DETAIL = 3  # with more groups, only the posteriors are drawn
MOST_IN_COLOUR = 6  # with more, they all share one colour
_MOST_BARS = 40
_WIDEST = 25  # a likelihood this many times wider would leave the posterior a sliver
# Browsers draw a line of one pixel four times as fast as a wider one.
CROWD = POSTERIOR._replace(colour=parts.faded(POSTERIOR.colour, 0.8), width=1)


@dataclass
class Canvas:
    """How to draw: the kind of interval to shade, and the memory of the axes."""

    interval: str = "hdi"
    frames: Frames = field(default_factory=Frames)
    pinned: Sequence[Fit] = ()  # earlier results, kept as ghosts
    compact: bool = False  # short of room: leave out the rows of intervals
    marks: Sequence[float] = ()  # values to keep in view, unless they are far from all else

    def shades(self, level: float) -> str:
        return f"{level_percent(level)} {INTERVAL_NAMES[self.interval]} credible interval"

    def frame(
        self, name: str, needed: list[Interval], context: list[Interval], limits: Interval
    ) -> Interval:
        if needed:
            low, high = hull(needed)
            room = 8 * (high - low)
            needed = needed + [(x, x) for x in self.marks if low - room < x < high + room]
        return self.frames.around(name, needed, context, limits)


@dataclass
class Panel:
    traces: list[Trace]
    frame: Interval
    top: float


def parameter_panel(
    fits: Sequence[Fit],
    canvas: Canvas,
    index: int,
    limits: Interval,
    panel: int = 1,
    *,
    posteriors_only: bool = False,
) -> Panel:
    """The curves or bars of one parameter, with its MLE and MAP."""
    detailed = fits if len(fits) <= MOST_IN_DETAIL and not posteriors_only else ()
    crowded = len(fits) > MOST_IN_COLOUR
    posteriors = [fit.marginal(index) for fit in fits]
    priors = list({id(fit.prior): fit.prior_marginal(index) for fit in detailed}.values())
    likelihoods = [each for fit in detailed if (each := fit.data.scaled_likelihood)]
    ghosts = [fit.marginal(index) for fit in canvas.pinned]
    extent_of = partial(canvas.frames.kept, extent)
    needed = [extent_of(each) for each in (*posteriors, *ghosts) if each]
    needed += [(mle, mle) for fit in detailed if (mle := fit.data.estimates[index]) is not None]
    needed += [each.support for each in priors if isinstance(each, Discrete) and _few(each)]
    if needed:
        low, high = hull(needed)
        spans = map(extent_of, likelihoods)
        needed += [span for span in spans if span[1] - span[0] < _WIDEST * (high - low)]
    context = [extent_of(each) for each in (*priors, *likelihoods) if each]
    if not any(posteriors):
        needed += context
    frame = canvas.frame(f"x{index}", needed, context, limits)

    drawing = Drawing(frame, panel, canvas.frames)
    alone = len(fits) == 1
    places = {fit.name: place for place, fit in enumerate(fits)}
    for place, (kept, ghost) in enumerate(zip(canvas.pinned, ghosts, strict=True)):
        style = CROWD if crowded else parts.group_style(places.get(kept.name, place))
        colour = parts.faded(POSTERIOR.colour if crowded else style.colour, 0.35)
        name = "Kept" if alone or crowded else f"{parts.literal(kept.name)}, kept"
        drawing.add(ghost, style._replace(colour=colour), name, coarse=crowded)
    if any(isinstance(each, Discrete) for each in posteriors):
        drawing.add_discrete(fits, [prior for prior in priors if isinstance(prior, Discrete)])
        likelihoods = []
    for prior in priors:
        if isinstance(prior, Continuous):
            drawing.add(prior, PRIOR, "Prior", minor=True)
    for likelihood in likelihoods:
        style = LIKELIHOOD if alone else LIKELIHOOD._replace(width=1)
        drawing.add(likelihood, style, "Likelihood, scaled to area 1", minor=True)
    names = [] if crowded or alone else parts.told_apart([fit.name for fit in fits])
    for place, (fit, posterior) in enumerate(zip(fits, posteriors, strict=True)):
        if isinstance(posterior, Continuous):
            style = CROWD if crowded else parts.group_style(place)
            shaded = [] if crowded else credible(fit.estimate(index), canvas.interval)
            name = "Posterior" if alone or crowded else parts.literal(names[place])
            drawing.add(posterior, style, name, shaded=shaded, coarse=crowded)
    top = canvas.frames.top(
        f"y{index}", drawing.peak, 1.1 if not detailed else 1.3 if panel == 1 else 1.5
    )
    traces = drawing.traces(top, canvas.shades(fits[0].level))
    if detailed and isinstance(improper := fits[0].prior, Improper):
        traces.insert(
            0,
            _improper(
                improper.power if index == len(fits[0].data.parameters) - 1 else 0,
                frame,
                top,
                panel,
            ),
        )
    peaks = [(fit.name, peak_name(fit), fit.estimate(index)) for fit in detailed]
    return Panel(traces + markers(peaks, frame, top, panel), frame, top)


def reach(belief: Distribution | ShareDifference) -> Interval:
    """Where nearly all the mass is."""
    if isinstance(belief, Distribution):
        return extent(belief)
    return max(belief.mean - 3.5 * belief.sd, -1), min(belief.mean + 3.5 * belief.sd, 1)


class Drawing:
    """Curves and bars gathered first, because the tallest decides where the rest are cut off."""

    def __init__(self, frame: Interval, panel: int, frames: Frames) -> None:
        self._frame, self._panel, self._frames = frame, panel, frames
        self._curves: dict[tuple[Style, str], list[tuple[Array, Array]]] = {}
        self._shades: dict[str, list[tuple[Array, Array]]] = {}
        self._bars: list[Trace] = []
        self._peaks: dict[bool, list[float]] = {True: [0.0], False: [0.0]}

    @property
    def peak(self) -> float:
        main, minor = max(self._peaks[False]), max(self._peaks[True])
        return max(main, min(minor, 2 * main)) or minor

    def add(
        self,
        distribution: object,
        style: Style,
        name: str,
        *,
        minor: bool = False,
        shaded: Sequence[Interval] = (),
        coarse: bool = False,
    ) -> None:
        if isinstance(distribution, Discrete):
            values, heights = distribution.values, distribution.probabilities
            stems = parts.segments((x, x, 0, y) for x, y in zip(values, heights, strict=True))
            self._curves.setdefault((style, name), []).append(stems)
            self._peaks[True].append(float(heights.max()))
        if isinstance(distribution, ShareDifference):
            x = np.union1d(np.linspace(*self._frame, 41), np.linspace(*reach(distribution), 61))
            x = x[(x >= self._frame[0]) & (x <= self._frame[1]) & (abs(x) < 1) & (x != 0)]
            y = distribution.sketch(x)
            self.add_points(x, y, style, name, float(y.max()), minor=minor, shaded=shaded)
        if not isinstance(distribution, Continuous):
            return
        x, y, height = self._frames.kept(_curve, distribution, self._frame, coarse)
        self.add_points(x, y, style, name, height, minor=minor, shaded=shaded)

    def add_points(
        self,
        x: Array,
        y: Array,
        style: Style,
        name: str,
        height: float,
        *,
        minor: bool = False,
        shaded: Sequence[Interval] = (),
    ) -> None:
        """`height` is what the axis should make room for."""
        self._peaks[minor].append(height)
        self._curves.setdefault((style, name), []).append((x, y))
        for piece in shaded:
            low, high = (min(max(end, self._frame[0]), self._frame[1]) for end in piece)
            across = np.concatenate(((low, low), x[(x > low) & (x < high)], (high, high)))
            up = np.interp(across, x, np.minimum(y, 1e300))
            up[0] = up[-1] = 0
            self._shades.setdefault(style.colour, []).append((across, up))

    def add_discrete(self, fits: Sequence[Fit], priors: Sequence[Discrete]) -> None:
        series = [(prior.values, prior.probabilities, PRIOR, "Prior") for prior in priors[:1]]
        for place, fit in enumerate(fits):
            if not isinstance(posterior := fit.posterior, Discrete):
                continue
            if len(fits) == 1 and fit.data.scaled_likelihood:
                heights = fit.data.about().log_likelihood(np.array(posterior.values))
                heights = np.exp(heights - heights.max())
                name = "Likelihood, scaled to sum 1"
                series.append((posterior.values, heights / heights.sum(), LIKELIHOOD, name))
            crowded = len(fits) > MOST_IN_COLOUR
            name = "Posterior" if len(fits) == 1 or crowded else parts.literal(fit.name)
            series.append(
                (
                    posterior.values,
                    posterior.probabilities,
                    CROWD if crowded else parts.group_style(place),
                    name,
                )
            )
        span = self._frame[1] - self._frame[0]
        gap = np.diff(np.unique(np.concatenate([each[0] for each in series]))).min(initial=span)
        width = max(min(0.85 * gap / len(series), span / 30), span / 400)
        for place, (values, heights, style, name) in enumerate(series):
            self._peaks[False].append(float(heights.max()))
            if len(values) * len(series) <= 3 * _MOST_BARS and style is not CROWD:
                x = np.add(values, (place - (len(series) - 1) / 2) * width)
                self._bars.append(parts.bars(x, heights, style, name, width, self._panel))
            else:
                order = np.argsort(values)
                order = order[_tallest_of_each_run(heights[order], 400)]
                self._curves.setdefault((style, name), []).append(
                    (np.take(values, order), heights[order])
                )

    def traces(self, top: float, shaded: str) -> list[Trace]:
        """`shaded` says what the shades are."""

        def cut(pieces: list[tuple[Array, Array]]) -> tuple[Array, Array]:
            x, y = parts.joined(pieces) if len(pieces) > 1 else pieces[0]
            return x, np.minimum(y, 3 * top)

        shades = [
            parts.shade(*cut(each), colour, shaded, self._panel)
            for colour, each in self._shades.items()
        ]
        lines = [parts.line(*cut(each), *key, self._panel) for key, each in self._curves.items()]
        return shades + self._bars + lines


def _curve(distribution: Continuous, frame: Interval, coarse: bool) -> tuple[Array, Array, float]:
    x, y = (sketch if coarse else sample)(distribution, frame)
    return x, y, peak(distribution, x, y)


def _tallest_of_each_run(heights: Array, runs: int) -> list[int]:
    pieces = np.array_split(np.arange(len(heights)), min(runs, len(heights)))
    return [int(piece[heights[piece].argmax()]) for piece in pieces]


def _few(prior: Discrete) -> bool:
    return len(prior.values) <= _MOST_BARS


def _improper(power: float, frame: Interval, top: float, panel: int) -> Trace:
    x = np.linspace(*frame, 90)[1 if power else 0 :]
    shape = (x / x[len(x) // 2]) ** power if power else np.ones_like(x)
    return parts.line(x, 0.1 * top * shape, PRIOR, "Prior, improper: not to scale", panel)


def markers(
    groups: Sequence[tuple[str, str, Estimate]], frame: Interval, top: float, panel: int
) -> list[Trace]:
    """MLE and MAP as flags of different heights, so that both stay readable when they meet.

    Each group has its name, that of its peak, and its estimates.
    """
    flags: list[tuple[str, Any, Style, str, float]] = []
    first, spacing = (0.97, 0.09) if panel == 1 else (0.93, 0.13)
    for place, (group, name, estimate) in enumerate(groups):
        if len(groups) == 1:
            flags.append(("MLE", estimate.mle, LIKELIHOOD, estimate.show_mle(), first - spacing))
        else:
            name = f"{parts.literal(group, 12)}: {name}"
        flags.append(
            (
                name,
                estimate.map,
                parts.group_style(place),
                estimate.show(estimate.map),
                first - spacing * place,
            )
        )
    flags = [flag for flag in flags if flag[1] is not None and frame[0] <= flag[1] <= frame[1]]
    heads, texts = [], []
    for name, value, style, shown, height in flags:
        heads.append(parts.dots([value], [height * top], style, "", panel))
        text = f"\u2002{name} <b>{shown}</b>\u2002"
        taller = [other[1] for other in flags if other[4] > height]
        texts.append((value, height * top, text, _side(value, taller, frame)))
    stems = parts.segments((x, x, 0, y) for x, y, *_ in texts)
    return [parts.line(*stems, parts.RULE, "", panel), *heads, parts.labels(texts, panel)]


def _side(value: float, taller: Sequence[float], frame: Interval) -> str:
    """Where a flag's text goes: inside the frame, and if it can, clear of taller flags' stems."""
    place = (value - frame[0]) / (frame[1] - frame[0])
    left = value < sum(taller) / len(taller) if taller and 0.25 < place < 0.75 else place > 0.6
    return "middle left" if left else "middle right"
