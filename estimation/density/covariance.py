"""Two ways to keep a covariance from collapsing. Neither changes a healthy one."""

import numpy as np

from estimation.numerics import Array

THINNEST = 1e-10  # the variance left across collinear columns


def floored(covariances: Array, floor: Array) -> Array:
    """Widened to the covariance `floor`, in just the directions where they are thinner."""
    root = np.linalg.cholesky(floor)
    whitening = np.linalg.inv(root)
    variances, directions = np.linalg.eigh(whitening @ covariances @ whitening.T)
    lift = root @ directions * np.sqrt(np.maximum(1 - variances, 0))[..., None, :]
    return np.asarray(covariances + lift @ lift.mT)


def shortfall(counts: Array, width: int) -> Array:
    """How many more rows it would take to trust a covariance of `width` columns."""
    return np.maximum(2 * (width + 1) - counts, 0)


def blended(covariances: Array, counts: Array, lender: Array, borrowed: Array) -> Array:
    """Covariances of `counts` rows, topped up with `borrowed` rows' worth of `lender`."""
    share = (borrowed / (counts + borrowed))[:, None, None]
    return np.asarray((1 - share) * covariances + share * lender)


def pooled(covariances: Array, counts: Array) -> Array:
    return np.asarray(np.average(covariances, axis=0, weights=counts))
