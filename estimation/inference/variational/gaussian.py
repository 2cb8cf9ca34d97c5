"""One parameter: q is a Gaussian on its unconstrained scale."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from estimation.distributions import Continuous, Improper, Normal
from estimation.errors import InputError
from estimation.inference.variational.base import Approximation, Iteration
from estimation.inference.variational.laplace import laplace
from estimation.inference.variational.scale import Scale
from estimation.numerics import Array, Numbers
from estimation.numerics.edges import LogDensity
from estimation.numerics.mesh import Mesh, resolve
from estimation.numerics.special import HALF_LOG_TAU

_REACH = 9  # standard deviations of q
_LARGEST_LOG = 340  # the square of e^340 still fits in a double
_TURN = np.arange(-40.0, 41, 4)  # where a logarithm or a logit bends
_MOST_STEPS = 200
_MOST_PEAKS = 8
_OUT_OF_RANGE = "The posterior is too wide or too narrow for a Gaussian q to be computed."


class _Nodes(NamedTuple):
    """Points in q's standard units, their weights under q, and the log density of z there."""

    places: Array
    weights: Array
    heights: Array


class GaussianApproximation(Approximation[Normal]):
    """A q is a `Normal` distribution of z, where z is the parameter on `scale`."""

    family = Normal

    @property
    def _posterior(self) -> Continuous:
        return cast(Continuous, self.result.posterior)

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self._posterior)

    @cached_property
    def laplace(self) -> Normal | None:
        """On the parameter's own scale, where the MAP is."""
        return laplace(self._posterior)

    def pdf(self, x: Numbers, q: Normal | None = None) -> Numbers:
        """The density of q on the parameter's own scale."""
        q, x = self.q if q is None else self._checked(q), np.asarray(x, dtype=float)
        inside = (x > self.scale.low) & (x < self.scale.high)
        z = self.scale.to_line(np.where(inside, x, self.scale.from_line(0.0)))
        return np.where(inside, np.exp(q.logpdf(z) - self.scale.log_stretch(z)), 0.0)[()]

    def _log_joint(self, x: Numbers, origin: Numbers) -> Numbers:
        data, prior = self.result.data.about(), cast(Continuous | Improper, self.result.prior)
        if isinstance(prior, Improper):
            total = prior.power * np.log(origin + x) if prior.power else 0.0
        else:
            total = prior.logpdf(x, origin)
        if not data.size:
            return total
        return total + data.likelihood.logpdf(x, origin) + (data.log_area or 0.0)

    def _log_area(self) -> float:
        peak = max(self._starts, key=lambda q: q.sd)
        joint, posterior = (
            self.scale.carried(each, np.zeros(1), peak.mean)[0]
            for each in (self._log_joint, self._posterior.logpdf)
        )
        return float(joint - posterior)

    @cached_property
    def _landmarks(self) -> Array:
        """The values of z between which the log density is smooth and of one scale."""
        posterior, scale = self._posterior, self.scale
        x = np.concatenate([posterior.edges.real, posterior.bends])
        z = scale.to_line(x[(x > scale.low) & (x < scale.high)])
        return np.unique(z) if scale.name == "identity" else np.union1d(z, _TURN)

    def _nodes(self, log_density: LogDensity, q: Normal) -> _Nodes:
        reach = float(_REACH)
        if self.scale.name == "log":
            # Terms that grow as θ or θ² have their weight one or two variances above q's mean.
            reach = min(reach + 2 * q.sd, (_LARGEST_LOG - q.mean) / q.sd)
            if reach < _REACH + q.sd:
                raise InputError(_OUT_OF_RANGE)
        marks = (self._landmarks - q.mean) / q.sd
        cuts = np.union1d(
            np.arange(-_REACH, reach, 1.5), marks[(marks > -_REACH) & (marks < reach)]
        )
        first = Mesh(np.append(cuts, reach).astype(complex))
        on_mesh = lru_cache(maxsize=1)(lambda mesh: self._on_mesh(mesh, log_density, q))
        weights, heights = on_mesh(first)
        # Between two peaks the log density turns sharply, where no landmark shows it.
        level = float((weights * heights).sum())
        spread = 1 + float((weights * abs(heights - level)).sum())
        rounding = abs(level) + spread * (self.scale.name != "identity") * (1 + abs(q.mean)) / q.sd

        def masses(mesh: Mesh) -> Array:
            weights, heights = on_mesh(mesh)
            return weights * (heights - level)

        mesh, _ = resolve(first, masses, 1e-8 * spread + 1e-14 * rounding)
        weights, heights = on_mesh(mesh)
        places = mesh.measured_from(0).ravel()
        return _Nodes(places, weights.ravel() / weights.sum(), heights.ravel())

    def _on_mesh(self, mesh: Mesh, log_density: LogDensity, q: Normal) -> tuple[Array, Array]:
        t = mesh.measured_from(0)
        with np.errstate(all="ignore"):
            heights = self.scale.carried(log_density, q.sd * t, q.mean)
        # A node can round onto a pole inside the support, where it has no weight to speak of.
        heights[heights == np.inf] = 0
        if not np.isfinite(heights).all():
            raise InputError(_OUT_OF_RANGE)
        return mesh.weights * np.exp(-t * t / 2 - HALF_LOG_TAU), heights

    def _elbo(self, q: Normal) -> float:
        return _bound(self._nodes(self._log_joint, q), q)

    def _kl(self, q: Normal) -> float:
        return -_bound(self._nodes(self._posterior.logpdf, q), q)

    def _search(self) -> list[Iteration[Normal]]:
        paths = []
        for start in [self.start] if self.start else self._starts:
            with suppress(InputError):  # a spike finer than the doubles must not hide the rest
                paths.append(list(self._climb(start)))
        if not paths:
            raise InputError(_OUT_OF_RANGE)
        return max(paths, key=lambda path: path[-1].elbo)

    @cached_property
    def _starts(self) -> list[Normal]:
        """A q across the whole posterior and one on each peak, since the ELBO can have several."""
        posterior, scale = self._posterior, self.scale
        x = posterior.grid[(posterior.grid > scale.low) & (posterior.grid < scale.high)]
        rising = np.diff(scale.carried(posterior.logpdf, scale.to_line(x))) > 0
        dips = x[1:-1][~rising[:-1] & rising[1:]]
        shares = posterior.cdf(np.array([scale.low, *dips, scale.high])).tolist()
        peaks = sorted(pairwise(shares), key=lambda ends: ends[0] - ends[1])[:_MOST_PEAKS]
        starts = []
        for low, high in dict.fromkeys([(shares[0], shares[-1]), *peaks]):
            if high - low > 1e-3:
                quantiles = [posterior.quantile(low + (high - low) * p) for p in (0.16, 0.5, 0.84)]
                z = scale.to_line(np.clip(quantiles, scale.low, scale.high))
                if scale.name == "identity":
                    sd = (z[2] - z[0]) / 2 or posterior.bulk[1]
                else:
                    z = z.clip(-200, 200)
                    sd = min((z[2] - z[0]) / 2, 2) or 1
                starts.append(Normal.unchecked(mean=float(z[1]), sd=float(sd)))
        return starts

    def _climb(self, q: Normal) -> Iterator[Iteration[Normal]]:
        """Newton's method on the mean and the log of the sd, with steps that never go down."""
        nodes = self._nodes(self._log_joint, q)
        elbo, radius = _bound(nodes, q), 0.5
        for _ in range(_MOST_STEPS):
            yield Iteration(q, elbo)
            step, promise = _newton(nodes)
            if promise < 1e-15:
                return
            step /= max(1, abs(step[0]) / radius, abs(step[1]) / min(radius, 1))
            for shrink in 0.5 ** np.arange(30):
                shift, growth = (shrink * step).tolist()
                tried = Normal.unchecked(mean=q.mean + shift * q.sd, sd=q.sd * math.exp(growth))
                try:
                    nodes = self._nodes(self._log_joint, tried)
                except InputError:
                    continue
                if (higher := _bound(nodes, tried)) > elbo:
                    break
            else:
                # No step helps. That is the top, unless the doubles ran out on the way to it.
                if promise < 1e-6 + 1e-12 * abs(elbo):
                    return
                break
            q, elbo, radius = tried, higher, radius * 2 if shrink == 1 else max(radius / 2, 0.5)
        raise InputError(_OUT_OF_RANGE)


def _newton(nodes: _Nodes) -> tuple[Array, float]:
    """The step, in units of q's sd and of its logarithm, and the gain that it promises.

    The derivatives fall on q and not on the density, so kinks and jumps do no harm.
    """
    t, weights, heights = nodes
    moments = (weights * (heights - weights @ heights)) @ np.vander(t, 5, increasing=True)
    _, first, second, third, fourth = moments
    gradient, across = np.array([first, second + 1]), third - 3 * first
    curvatures, axes = np.linalg.eigh([[second, across], [across, fourth - 4 * second]])
    step = axes @ (gradient @ axes / np.maximum(np.abs(curvatures), 1e-12))
    return step, float(gradient @ step) / 2


def _bound(nodes: _Nodes, q: Normal) -> float:
    """The mean of the log density under q, plus q's entropy."""
    return float(nodes.weights @ nodes.heights) + (math.log(q.sd) + HALF_LOG_TAU + 0.5)
