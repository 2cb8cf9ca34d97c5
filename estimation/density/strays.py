"""Small groups of rows far from all the others, which would otherwise vouch for each other."""

from dataclasses import replace

import numpy as np
from scipy import special

from estimation.density.covariance import floored
from estimation.density.gaussians import Gaussians, one_gaussian
from estimation.density.sample import Sample
from estimation.density.shape import Mask

_SMALL = 0.1  # a larger share of the rows is a cluster in its own right
_BY_CHANCE = 1e-6  # how often an ordinary row may lie as far out as a stray
_GAP = 1.35  # the nearest stray's distance, over that of the farthest ordinary row
_JUDGED = 2000  # rows, from which the core is found
_TRIMS = 6


def strays(sample: Sample, core: Gaussians) -> Mask:
    """The rows beyond the first wide gap in the distances from `core`, if they are few."""
    squares = core.distances(sample.rows)
    if (most := int(np.ceil(_SMALL * len(squares))) - 1) < 1:
        return np.zeros(len(squares), dtype=bool)
    farthest = np.sort(squares)[-most - 1 :]
    inner, outer = farthest[:-1], farthest[1:]
    beyond = (outer > _GAP**2 * inner) & (outer > special.chdtri(sample.width, _BY_CHANCE))
    return np.asarray(squares >= outer[beyond].min(initial=np.inf))


def trimmed(sample: Sample) -> Gaussians:
    """The Gaussian of the central rows, by concentration (Rousseeuw and Van Driessen 1999)."""
    rows = np.random.default_rng(0).permutation(len(sample.rows))[:_JUDGED]
    judged, (medians, variances) = sample.rows[rows], sample.bulk
    core = one_gaussian(len(rows), medians, np.diag(variances))
    for trim in range(_TRIMS):
        squares = core.distances(judged).round(8)
        # Starting from half of the rows shakes off a clump that lies across a correlation.
        share = 0.5 if trim < _TRIMS / 2 else 1 - _SMALL
        core = Sample(judged[squares <= np.quantile(squares, share)]).gaussian
        # Trimming a Gaussian's tails leaves this share of its variance.
        left = special.chdtr(sample.width + 2, special.chdtri(sample.width, 1 - share)) / share
        core = replace(core, covariances=floored(core.covariances / left, sample.floor))
    return core


def heavy(fit: Gaussians) -> Gaussians:
    """A mixture without its lightest components, as many as are small together."""
    order = np.argsort(fit.weights)
    kept = order[fit.weights[order].cumsum().round(6) >= _SMALL]
    return Gaussians(fit.counts[kept], fit.means[kept], fit.covariances[kept], fit.borrowed[kept])
