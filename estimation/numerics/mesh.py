"""Adaptive Gauss–Legendre integration, with running integrals."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev, legendre

from estimation.numerics import Array, Numbers
from estimation.numerics.edges import SLIVER, Edges, distance, distinct, points

ORDER = 20
_ROOTS, _DOUBLE_WEIGHTS = legendre.leggauss(ORDER)
NODES, WEIGHTS = (_ROOTS + 1) / 2, _DOUBLE_WEIGHTS / 2

# Each of these maps a panel's node masses (integrand times weight) to something linear in them.
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_ROOTS, ORDER - 1)) / WEIGHTS
_TO_INTEGRAL_SERIES = chebyshev.chebint(_TO_SERIES, lbnd=-1, scl=0.5).T
_AT_NODES = chebyshev.chebvander(_ROOTS, ORDER).T
_TO_RUNNING = _TO_INTEGRAL_SERIES @ _AT_NODES
_TO_DERIVATIVE = chebyshev.chebder(np.eye(ORDER + 1), scl=2).T
_TO_LAST_TERMS = np.ascontiguousarray(_TO_SERIES[-2:].T)

_DEGREES = np.arange(ORDER + 1.0)
_MOST_PANELS = 20_000


class Mesh:
    """The panels between `edges`. Arrays over it have the shape (..., panel, node)."""

    def __init__(self, edges: Edges) -> None:
        self.edges = edges
        self.widths: Array = distance(edges[:-1], edges[1:])
        self.origins: Array = edges.real[:-1, None]
        self.offsets: Array = edges.imag[:-1, None] + self.widths[:, None] * NODES
        # The sliver beside a pole holds a lump of mass, which its owner accounts for.
        self.weights: Array = (self.widths * (self.widths > SLIVER))[:, None] * WEIGHTS

    def measured_from(self, origin: float) -> Array:
        """The nodes, less `origin`."""
        return (self.origins - origin) + self.offsets

    def halved(self, chosen: Numbers) -> "Mesh":
        starts = self.edges[:-1][chosen]
        middles = points(starts.real, starts.imag + self.widths[chosen] / 2)
        return Mesh(distinct([self.edges, middles]))


def resolve(
    start: Edges | Mesh,
    masses_on: Callable[[Mesh], Array],
    tolerance: float = 1e-9,
    *,
    tails: bool = False,
) -> tuple[Mesh, Array]:
    """Halve panels until a polynomial fits each integrand on each, and give the node masses.

    The integrands should have integrals near 1. Integrals come out far better than `tolerance`,
    which bounds the last terms of each panel's series. With `tails`, a panel with little mass
    beyond it is held to a smaller one, so that far quantiles come out right.
    """
    mesh = start if isinstance(start, Mesh) else Mesh(start)
    masses = masses_on(mesh)
    for _ in range(60):
        last_terms = np.abs(masses @ _TO_LAST_TERMS)
        if tails:
            totals = masses.sum(axis=-1, keepdims=True)
            before = totals.cumsum(axis=-2) - totals
            beyond = np.minimum(before, totals.sum(axis=-2, keepdims=True) - before - totals)
            last_terms /= np.minimum(1e3 * beyond + 1e-5, 1)
        if last_terms.max(initial=0) <= tolerance:
            break
        worst = last_terms.max(axis=tuple(range(masses.ndim - 2)), initial=0).max(axis=-1)
        rough = (worst > tolerance) & (mesh.widths > 2 * SLIVER)
        if not rough.any() or len(mesh.edges) > _MOST_PANELS:
            break
        mesh = mesh.halved(rough)
        masses = masses_on(mesh)
    return mesh, masses


def running(masses: Array) -> Array:
    """The integral from the first edge up to each node."""
    totals = masses.sum(axis=-1)
    integrals: Array = masses @ _TO_RUNNING
    integrals[..., 1:, :] += totals[..., :-1, None].cumsum(axis=-2)
    return integrals


class Antiderivative:
    """The running integral of one integrand, which climbs from `start` to `end` over the mesh."""

    def __init__(self, mesh: Mesh, masses: Array, start: float, end: float) -> None:
        self._mesh = mesh
        self._series: Array = masses @ _TO_INTEGRAL_SERIES
        # Counted from the nearer end, so that both tails keep their digits.
        totals = masses.sum(axis=1)
        before, after = np.append(0, totals[:-1]).cumsum(), totals[::-1].cumsum()[::-1]
        self._starts: Array = np.where(before < after, start + before, end - after)

    def __call__(self, offset: Numbers, origin: Numbers) -> Numbers:
        if isinstance(offset, float) and isinstance(origin, float) and not origin:
            return self._at(offset)
        panel, basis = self._locate(points(origin, offset))
        within = (basis * self._series[panel]).sum(axis=-1)
        return (self._starts[panel] + within).reshape(np.shape(origin + offset))

    def _at(self, x: float) -> float:
        edges, panel = self._mesh.edges, self._mesh.edges[1:-1].searchsorted(x)
        fraction = float(distance(edges[panel], x) / self._mesh.widths[panel])
        within = _sum_series(self._series[panel].tolist(), min(max(fraction, 0), 1))
        return float(self._starts[panel] + within)

    def slope(self, offset: Numbers, origin: Numbers) -> Numbers:
        """The integrand itself; 0 beyond the mesh."""
        mesh, where = self._mesh, points(origin, offset)
        panel, basis = self._locate(where)
        heights = (basis[..., :-1] * (self._series @ _TO_DERIVATIVE)[panel]).sum(axis=-1)
        heights *= (where >= mesh.edges[0]) & (where <= mesh.edges[-1])
        return (heights / mesh.widths[panel]).reshape(np.shape(origin + offset))

    def reach(self, target: float) -> tuple[float, float]:
        """Where the integral is `target`, and the integrand there; 0 if Newton's method fails."""
        panel = max(int(self._starts.searchsorted(target)) - 1, 0)
        series, rest = self._series[panel], target - float(self._starts[panel])
        start, width = complex(self._mesh.edges[panel]), float(self._mesh.widths[panel])
        terms, slopes = series.tolist(), (series @ _TO_DERIVATIVE).tolist()
        fraction = float(np.interp(rest, series @ _AT_NODES, NODES))
        for _ in range(8):
            if not (height := _sum_series(slopes, fraction)) > 0:
                break
            step = (rest - _sum_series(terms, fraction)) / height
            if not -1e-9 <= (fraction := fraction + step) <= 1 + 1e-9:
                break
            if abs(step) < 1e-8:  # the error left is about its square
                return start.real + (start.imag + width * min(max(fraction, 0), 1)), height / width
        return start.real, 0.0

    def _locate(self, where: Edges) -> tuple[Numbers, Array]:
        """The panel of each point, and the Chebyshev polynomials at its place there."""
        mesh = self._mesh
        panel = np.searchsorted(mesh.edges[1:-1], where)
        fraction = distance(mesh.edges[panel], where) / mesh.widths[panel]
        place = np.minimum(np.maximum(2 * fraction - 1, -1), 1)
        if place.size > 200:  # the recurrence is slower to start, but takes no cosines
            return panel, chebyshev.chebvander(place, ORDER)
        return panel, np.cos(np.arccos(place)[..., None] * _DEGREES)


def _sum_series(terms: list[float], fraction: float) -> float:
    """Clenshaw's recurrence at one place in a panel, where plain floats are quicker than NumPy."""
    twice, last, before = 4 * fraction - 2, 0.0, 0.0
    for term in reversed(terms):
        last, before = term + twice * last - before, last
    return last - twice / 2 * before
