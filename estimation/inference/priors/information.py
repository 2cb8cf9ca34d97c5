"""The expected local information ratio of a prior (Neuenschwander and others, 2020).

It is the curvature of the log prior over one observation's Fisher information, averaged under the
prior. On the log-odds or log scale, as here, it gives every conjugate prior its usual worth.
"""

import math

import numpy as np

from estimation.distributions import Continuous, Mixture
from estimation.models import OneParameter
from estimation.numerics import Array, Numbers
from estimation.numerics.mesh import Mesh


def information_ratio(data: OneParameter, prior: Continuous) -> float | None:
    """None where it does not exist: the density jumps, or the average has no finite value."""
    if _jumps(data, prior):
        return None

    def score(offset: Numbers, origin: Numbers) -> Array:
        stretch, growth, _ = data.natural_scale(origin + offset)
        return np.asarray(stretch * prior.slope(offset, origin) + growth)

    mesh, width = Mesh(prior.edges), prior.bulk[1]
    x, origin, step = mesh.offsets, mesh.origins, 1e-3 * mesh.weights
    masses = prior.masses(mesh)
    with np.errstate(all="ignore"):
        curvature = (score(x - step, origin) - score(x + step, origin)) / (2 * step)
        terms = masses * curvature * data.natural_scale(origin + x)[2]
    # Right beside an end of the range, the difference of two scores is all rounding.
    from_end = np.minimum((origin - data.support[0]) + x, (data.support[1] - origin) - x) / width
    usable = (from_end > 1e-10) & (masses > 0)
    total = float(terms[usable].sum())
    for bend in prior.bends:
        drop = score(-1e-9 * width, bend) - score(1e-9 * width, bend)
        total += float(drop * prior.pdf(bend) * data.natural_scale(bend)[2])
    unsettled = abs(terms[usable & (from_end < 1e-8)].sum())
    exists = masses[usable].sum() > 0.98 and unsettled < 0.01 * total < math.inf
    return total * data.dispersion if exists else None


def _jumps(data: OneParameter, prior: Continuous) -> bool:
    if isinstance(prior, Mixture):
        pairs = zip(prior.components, prior.weights, strict=True)
        return any(_jumps(data, part) for part, weight in pairs if weight)
    low, high = data.support
    beside = 1e-9 * prior.bulk[1]
    return any(
        low < end < high and prior.pdf(side * beside, end) * prior.bulk[1] > 1e-6
        for end, side in zip(prior.support, (1, -1), strict=True)
    )
