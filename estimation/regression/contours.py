"""Likelihood, prior and posterior over two standard coefficients, at the fit's own noise."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimation.numerics import Array, Numbers
from estimation.regression.fit import LinearFit
from estimation.regression.penalties import Penalty, Ridge

_TURN = np.linspace(0, math.tau, 145)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_RADII = (1.0, 2.0)  # in standard deviations, for a normal density
_ENDLESS = 1e3  # how much longer than wide a ridge is drawn


@dataclass(frozen=True, eq=False)
class Contours:
    """Closed curves, each a row of x and a row of y. What does not exist is empty, or None."""

    likelihood: list[Array]
    prior: list[Array]
    posterior: list[Array]
    touching: list[Array]  # the likelihood's and the prior's contours through the MAP
    mle: Array | None
    map: Array | None


def contours(fit: LinearFit, pair: tuple[int, int]) -> Contours:
    """`pair` counts the terms from 0. The other coefficients take their best value at each point.

    Under a Laplace prior, the posterior holds them at their MAP instead.
    """
    summary, chosen = fit.summary, list(pair)
    spreads = np.where(summary.varies, summary.spreads, 0)[:, None]
    root = (summary.least_squares.terms * spreads)[chosen]
    center, noise = root @ summary.target, fit.noise or 0.0
    mle = center if all(summary.determined[1 + index] for index in pair) else None
    shape = _shape(root * noise) if mle is not None else _ridge(fit, chosen, root * noise, center)
    likelihood = [] if shape is None or not noise else _ellipses(center, shape)
    if not fit.penalty:
        return Contours(likelihood, [], likelihood if fit.posterior else [], [], mle, mle)

    penalty, peak = fit.penalty, fit.peaks[0].standard[chosen]
    prior = [_prior_contour(penalty, radius**2 / 2) for radius in _RADII]
    touching = []
    if len(fit.names) == 3 and shape is not None and peak.any():
        radius = np.linalg.norm(np.linalg.lstsq(shape, peak - center)[0])
        touching = [
            center[:, None] + radius * shape @ _CIRCLE,
            _prior_contour(penalty, penalty.cost(peak)),
        ]
    if isinstance(penalty, Ridge):
        values, _, directions = summary.spectrum
        posterior = _ellipses(
            peak, _shape(directions[chosen] / np.hypot(values / noise, 1 / penalty.width))
        )
    else:
        posterior = _slice(fit, penalty, chosen, noise)
    return Contours(likelihood, prior, posterior, touching, mle, peak)


def _shape(root: Array) -> Array:
    """A 2 × 2 matrix that gives the same ellipse as a root of a covariance."""
    directions, lengths, _ = np.linalg.svd(np.hstack([root, np.zeros((2, 2))]), full_matrices=False)
    return np.asarray(directions * lengths)


def _ridge(fit: LinearFit, chosen: list[int], root: Array, center: Array) -> Array | None:
    """A very long ellipse where the likelihood is level along a line; None if level everywhere."""
    summary = fit.summary
    blind = summary.as_terms(summary.blind) * np.where(summary.varies, summary.spreads, 1)[:, None]
    directions, lengths, _ = np.linalg.svd(np.linalg.qr(blind)[0][chosen])
    if (lengths > 1e-8).sum() != 1:
        return None
    reach = _ENDLESS * (np.abs(root).max(initial=0) + np.abs(center).max())
    return _shape(np.hstack([root, reach * directions[:, :1]]))


def _ellipses(center: Array, shape: Array) -> list[Array]:
    return [center[:, None] + radius * shape @ _CIRCLE for radius in _RADII]


def _prior_contour(penalty: Penalty, cost: float) -> Array:
    unit = penalty.width * _CIRCLE
    return np.asarray(unit * (cost / penalty.cost(unit.T)) ** (1 / penalty.power))


def _slice(fit: LinearFit, penalty: Penalty, chosen: list[int], noise: float) -> list[Array]:
    summary, standard = fit.summary, fit.peaks[0].standard
    peak, design = standard[chosen], summary.design[:, chosen] / noise
    pull = (summary.target - summary.design @ standard) / noise @ design
    # Rays spread evenly over a normal of about the same shape.
    _, values, directions = np.linalg.svd(np.vstack([design, np.eye(2) / penalty.width]))
    rays = _CIRCLE.T / values @ directions
    bend, slope = np.square(rays @ design.T).sum(axis=1) / 2, rays @ pull

    def fall(length: Array) -> Numbers:
        cost = penalty.cost(peak + length[..., None] * rays) - penalty.cost(peak)
        return length * (length * bend - slope) + cost

    return [(peak + _reach(fall, radius**2 / 2)[:, None] * rays).T for radius in _RADII]


def _reach(fall: Callable[[Array], Numbers], depth: float) -> Array:
    """How far along each ray the log density has fallen by `depth`, by bisection of the log."""
    logs = np.zeros(len(_TURN))
    for step in 12 * 0.5 ** np.arange(15):
        logs += np.where(fall(np.exp(logs)) < depth, step, -step)
    return np.exp(logs)
