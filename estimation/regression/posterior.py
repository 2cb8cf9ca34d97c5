"""The posterior of the coefficients, with the noise known or integrated out.

Given the noise's variance, and the prior's, the posterior is normal. A Laplace prior is a normal
one whose variance is exponential. So every posterior here is a mixture of normals over at most
three variances, which the trapezoid rule sums to six digits or more.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from estimation.numerics import Array, Numbers
from estimation.regression.lattice import Precision, cover
from estimation.regression.marginals import Mixtures, Students
from estimation.regression.penalties import Peak
from estimation.regression.summary import Axes, Summary

MOST_INTEGRATED = 2  # coefficients under a Laplace prior, besides the intercept


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The posterior under a flat prior, whose intervals are the confidence intervals too."""

    summary: Summary
    noise: float
    freedom: float

    @property
    def axes(self) -> Axes:
        return self.summary.least_squares

    def marginals(self, rows: Array, offset: Numbers, noisy: Numbers) -> Students:
        """Of `offset` + `rows` @ coordinates + a noise with `noisy` times the noise's variance."""
        scale = self.noise * np.sqrt(np.vecdot(rows, rows) + noisy)
        return Students(offset + rows @ self.summary.target, scale, self.freedom)


@dataclass(frozen=True, eq=False)
class Mixed:
    """Normal parts, a column each, whose covariances are sums over the same `directions`."""

    axes: Axes
    weights: Array
    noise_variances: Array
    means: Array
    directions: Array
    variances: Array
    noise_moments: float  # the order below which the noise has moments
    log_evidence: float
    precision: Precision

    def marginals(self, rows: Array, offset: Numbers, noisy: Numbers) -> Students | Mixtures:
        """As for `LeastSquares`."""
        noisy = np.broadcast_to(noisy, len(rows))
        variances = np.square(rows @ self.directions) @ self.variances
        sds = np.sqrt(variances + noisy[:, None] * self.noise_variances + 1e-300)
        means = np.reshape(offset, (-1, 1)) + rows @ self.means
        if len(self.weights) == 1:
            return Students(means[:, 0], sds[:, 0], math.inf)
        moments = np.where(noisy, self.noise_moments, np.inf)
        return Mixtures(self.weights, means, sds, moments, self.precision)


def least_squares(summary: Summary, sigma: float | None) -> LeastSquares | None:
    """None if the noise is unknown and no row is left over to show it."""
    if sigma is not None:
        return LeastSquares(summary, sigma, math.inf)
    if not summary.freedom:
        return None
    return LeastSquares(summary, math.sqrt(summary.residual / summary.freedom), summary.freedom)


def under_normal(
    summary: Summary, width: float, sigma: float | None, peaks: list[Peak], precision: Precision
) -> Mixed:
    values, target, directions = summary.spectrum
    signal = (values * width) ** 2

    def log_density(noise: Array) -> Numbers:
        total = noise[:, None] + signal
        return -(np.log(total) + target**2 / total).sum(axis=1) / 2

    starts: list[list[tuple[float, float]]] = [[] for _ in peaks]
    (noise,), weights, moments, evidence = _integrate(
        summary, sigma, log_density, len(values), peaks, starts, precision
    )
    shares = width**2 / (signal[:, None] + noise)
    axes = Axes(*(each @ directions for each in summary.standard))
    means = (values * target)[:, None] * shares
    covariances = np.eye(len(values)), shares * noise
    return Mixed(axes, weights, noise, means, *covariances, moments, evidence, precision)


def under_laplace(
    summary: Summary, width: float, sigma: float | None, peaks: list[Peak], precision: Precision
) -> Mixed:
    """For one or two coefficients. The 2 × 2 algebra is in sums of squares, so nothing cancels."""
    size, rank = summary.basis.size, len(summary.target)
    design, target = np.zeros((2, 2)), np.zeros(2)
    design[:rank, :size], target[:rank] = summary.design, summary.target
    lengths, area = np.square(design).sum(axis=0), np.linalg.det(design)
    crossed = design[0] * target[1] - design[1] * target[0]
    # Below this variance only the prior's slow tail is left, which the nodes cross in strides.
    knee = math.log(min(width**2, *(peak.variance / summary.size for peak in peaks))) - 2

    def prior_variances(nodes: Any) -> list[Numbers]:
        logs = [knee + np.maximum(node - np.exp(-np.maximum(node, -5)), -150) for node in nodes]
        return [*(np.exp(np.minimum(each, 300)) for each in logs), 0.0][:2]

    def determinant(noise: Array, one: Numbers, two: Numbers) -> Numbers:
        return noise * (noise + one * lengths[0] + two * lengths[1]) + one * two * area**2

    def log_density(noise: Array, *nodes: Array) -> Numbers:
        one, two = prior_variances(nodes)
        whole = determinant(noise, one, two)
        misfit = noise * (target @ target) + one * crossed[0] ** 2 + two * crossed[1] ** 2
        logs = -(np.log(whole) + misfit / whole) / 2
        for node, variance in zip(nodes, (one, two), strict=False):
            ratio = variance / (2 * width**2)
            logs = logs + (np.log(ratio) - ratio + np.logaddexp(0, -node))
        return logs

    starts = [
        [(math.log(width**2 * ratio) - knee, ratio**-0.5) for ratio in 1 + abs(standard) / width]
        for standard, _ in peaks
    ]
    (noise, *nodes), weights, moments, evidence = _integrate(
        summary, sigma, log_density, 2, peaks, starts, precision
    )
    one, two = prior_variances(nodes)
    whole = determinant(noise, one, two)
    first, second, both = (each / whole for each in (noise * one, noise * two, one * two))
    pull = target @ design
    means = [
        first * pull[0] - both * area * crossed[1],
        second * pull[1] + both * area * crossed[0],
    ]
    directions = np.hstack([np.eye(2), [design[:, 1], -design[:, 0]]])[:size]
    variances = noise * np.array([first, second, both, both])
    parts = weights, noise, np.array(means[:size]), directions, variances
    return Mixed(summary.standard, *parts, moments, evidence, precision)


def _integrate(
    summary: Summary,
    sigma: float | None,
    log_density: Any,
    dimensions: int,
    peaks: list[Peak],
    starts: list[list[tuple[float, float]]],
    precision: Precision,
) -> tuple[list[Array], Array, float, float]:
    """The nodes, their weights, the order below which the noise has moments, and the log evidence.

    `log_density` takes the noise's variance and any further variables, for each of which `starts`
    has a place and a width at each peak. It covers `dimensions` of the data; the rest are noise.
    """
    size = summary.size
    residual = summary.unexplained if sigma is None else summary.residual
    constant = -((size - 1) * math.log(math.tau) + math.log(size)) / 2

    def log_joint(noise: Array, *others: Array) -> Numbers:
        rest = (size - 1 - dimensions) * np.log(noise) + residual / noise
        return log_density(noise, *others) - rest / 2 + constant

    def stress(log_noise: Array) -> Numbers:
        """Keeps the nodes that count for the noise's mean square, though not for its mass."""
        return np.logaddexp(0, log_noise - math.log(peaks[0].variance)) * (3 < size < 30)

    if sigma is None:
        spread = min(math.sqrt(2 / size), 0.6)
        places = [
            [(math.log(peak.variance), spread), *others]
            for peak, others in zip(peaks, starts, strict=True)
        ]
        nodes, logs = cover(
            lambda log, *others: log_joint(np.exp(log), *others) + stress(log),
            [tuple(np.transpose(each)) for each in places],
            precision,
        )
        logs, variables = logs - stress(nodes[:, 0]), [np.exp(nodes[:, 0]), *nodes.T[1:]]
    elif starts[0]:
        known = np.array([sigma**2])
        start = tuple(np.transpose(starts[0]))
        nodes, logs = cover(lambda *others: log_joint(known, *others), [start], precision)
        variables = [known.repeat(len(nodes)), *nodes.T]
    else:
        variables = [np.array([sigma**2])]
        logs = log_joint(*variables)
    moments = size - 1 if sigma is None else math.inf
    return variables, special.softmax(logs), moments, float(np.logaddexp.reduce(logs))
