"""The Laplace approximation: a Gaussian with the posterior's curvature at the MAP."""

import math

import numpy as np

from estimation.distributions import Continuous, Normal, NormalInverseGamma
from estimation.numerics.peaks import peak_width


def laplace(posterior: Continuous) -> Normal | None:
    """None unless the MAP is one smooth peak inside the support."""
    mode = posterior.mode
    if mode is None or mode in (*posterior.support, *posterior.bends):
        return None
    room = [abs(mode - corner) for corner in (*posterior.support, *posterior.bends)]
    step = 1e-4 * min(peak_width(posterior.slope, complex(mode), posterior.support), *room)
    before, after = posterior.slope(np.array([-step, step]), mode)
    if not before > after:
        return None
    return Normal.unchecked(mean=mode, sd=math.sqrt(2 * step / (before - after)))


def joint_laplace(posterior: NormalInverseGamma) -> tuple[Normal, Normal]:
    """Of the mean and of the variance, which are uncorrelated at the joint MAP."""
    mean, variance = posterior.mode
    return (
        Normal.unchecked(mean=mean, sd=math.sqrt(variance / posterior.kappa)),
        Normal.unchecked(mean=variance, sd=variance / math.sqrt(posterior.shape + 1.5)),
    )
