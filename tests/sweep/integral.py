"""A slow, general integrator in mpmath that shares nothing with the package.

The line is cut at every end, corner and peak. Each side of each cut is integrated over the
logarithm of the distance from it, and beyond the range covered the density is taken as a power law.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from mpmath import mp, mpf
from numpy.polynomial import legendre

NODES, WEIGHTS = legendre.leggauss(20)
TO_SERIES = np.linalg.inv(legendre.legvander(NODES, 19))


class Panel(NamedTuple):
    """The points `anchor + side * exp(u)`, for u from `start` to `stop`."""

    anchor: mpf
    side: int
    start: float
    stop: float

    def at(self, u):
        return self.anchor + self.side * mpf(math.exp(u))

    @property
    def nodes(self):
        return self.start + (self.stop - self.start) * (NODES + 1) / 2

    def log_distance(self, x):
        distance = self.side * (x - self.anchor)
        return float(mp.log(distance)) if distance > 0 else -math.inf


class Integral:
    """`exp(log_density)` from `low` to `high`, with `marks` as (place, scale) of its features.

    Nothing in it may be finer than 10^-`depth`, or larger than 10^`depth`.
    """

    def __init__(self, log_density, low, high, marks, depth):
        self.low, self.high, self.reach = mpf(low), mpf(high), depth * math.log(10)
        self._log_density, self.seen = log_density, {}
        places = {mpf(x) for x in (low, high, *(x for x, _ in marks)) if mp.isfinite(x)}
        places = sorted(x for x in places if low <= x <= high)
        self.peaks = self._peaks(places, marks)
        self._integrate(sorted({*places, *self.peaks}))

    def height(self, x):
        if not self.low < x < self.high:
            return mp.ninf
        if x not in self.seen:
            self.seen[x] = self._log_density(x)
        return self.seen[x]

    def _sides(self, anchors):
        bounds = [self.low, *anchors, self.high]
        for before, anchor, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
            for side, gap in ((-1, anchor - before), (1, after - anchor)):
                if gap > 4 * math.exp(-self.reach):
                    stop = min(float(mp.log(gap / 2)), self.reach)
                    yield Panel(anchor, side, -self.reach, stop)

    def _peaks(self, places, marks):
        sides = self._sides(places)
        probes = {s.at(u) for s in sides for u in [*np.arange(s.start, s.stop, 12), s.stop]}
        for (place, scale), side, step in itertools.product(marks, (-1, 1), range(-2, 12)):
            probes.add(place + side * scale * mpf(2) ** step)
        peaks = []
        for low, high in itertools.pairwise([self.low, *places, self.high]):
            x = sorted(x for x in probes if low < x < high)
            for left, middle, right in zip(x, x[1:], x[2:], strict=False):
                rises = [self.height(middle) - self.height(other) for other in (left, right)]
                if min(rises) >= 0 and max(rises) > 1e-18:
                    peaks.append(climb(self.height, left, middle, right))
        return peaks

    def _integrate(self, anchors):
        sides = list(self._sides(anchors))
        pending = [
            side._replace(start=start, stop=stop)
            for side in sides
            for start, stop in itertools.pairwise(
                [*np.arange(side.start, side.stop, 12), side.stop]
            )
        ]
        self.scale, self.origin = max(
            (self.height(p.at(p.start)) + p.start, p.anchor) for p in pending
        )
        self.panels, self.tails, self.poles = [], [], []
        least = np.max([self._sizes(panel).min(axis=1) for panel in pending], axis=0)
        while pending:
            panel = pending.pop()
            sizes = self._sizes(panel)
            slack = np.max(sizes.max(axis=1) + 3 * (panel.stop - panel.start) - least)
            if slack < -50:
                continue
            if np.ptp(sizes[0]) < 40:
                heights = [float(self.height(panel.at(u)) - self.scale) for u in panel.nodes]
                values = (
                    np.exp(np.longdouble(heights) + panel.nodes) * (panel.stop - panel.start) / 2
                )
                series = TO_SERIES @ values
                if abs(series[-2:]).max() <= series[0] * max(1e-11, math.exp(-45 - min(slack, 9))):
                    self.panels.append((panel, values * WEIGHTS, legendre.legint(series, lbnd=-1)))
                    continue
            middle = (panel.start + panel.stop) / 2
            pending += [panel._replace(stop=middle), panel._replace(start=middle)]
        for side in sides:
            for u in {-self.reach, self.reach} & {side.start, side.stop}:
                x = side.at(u)
                power = 1 + (self.height(2 * x - side.anchor) - self.height(x)) / mp.ln2
                if u < 0 and 0 < power < 1 - 1e-14:
                    self.poles.append(side.anchor)
                if (height := self.height(x) - self.scale + u) > -2000:
                    self.tails.append((side._replace(start=u), mp.exp(height), power))
        self.total = self._moment(0, self.origin)
        self.log_area = self.scale + mp.log(self.total)

    def _sizes(self, panel):
        """The logarithm of the mass at each end of a panel, and of its second moment."""
        ends = np.array([panel.start, panel.stop])
        masses = ends + [float(self.height(panel.at(u)) - self.scale) for u in ends]
        distances = np.maximum(abs(float(panel.anchor - self.origin)), np.exp(ends))
        return np.array([masses, masses + 2 * np.log(distances)])

    def _moment(self, order, origin):
        total = np.longdouble(0)
        for panel, masses, _ in self.panels:
            offsets = float(panel.anchor - origin) + panel.side * np.exp(np.longdouble(panel.nodes))
            total += masses @ offsets**order
        total = mpf(np.format_float_scientific(total))
        for tail, height, power in self.tails:
            if tail.start < 0:
                total += height / power * (tail.anchor - origin) ** order
            elif power + order > -1e-14:
                return mp.inf
            else:
                total -= height / (power + order) * (tail.at(tail.start) - origin) ** order
        return total

    def mean(self):
        return self.origin + self._moment(1, self.origin) / self.total

    def variance(self):
        mean = self.mean()
        return self._moment(2, mean) / self.total if mp.isfinite(mean) else mp.inf

    def beyond(self, x, side):
        """The probability above `x` if `side` is 1, or below it if −1."""
        total = mpf(0)
        for panel, masses, integral in self.panels:
            u, whole = panel.log_distance(x), masses.sum()
            place = 2 * (u - panel.start) / (panel.stop - panel.start) - 1
            inner = 0 if place <= -1 else whole if place >= 1 else legendre.legval(place, integral)
            total += mpf(np.format_float_scientific(whole - inner if panel.side == side else inner))
        for tail, height, power in self.tails:
            share = mp.exp(min(0, power * (tail.log_distance(x) - tail.start)))
            outward = (tail.side == side) == (tail.start > 0)
            total += height / abs(power) * (share if outward else 1 - share)
        return total / self.total


def climb(height, left, middle, right):
    """The peak that three points bracket, by cutting the wider side."""
    enough = 1e-18 * min(1, height(middle) - min(height(left), height(right)))
    while height(middle) - min(height(left), height(right)) > enough:
        if right - left < abs(middle) * mp.eps * 1e6:
            break
        wide, narrow = (left, right) if middle - left > right - middle else (right, left)
        trial = middle + (wide - middle) * 0.382
        if height(trial) > height(middle):
            left, middle, right = sorted([middle, trial, wide])
        else:
            left, middle, right = sorted([narrow, middle, trial])
    return middle
