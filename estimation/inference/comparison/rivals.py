"""The probabilities of independent rivals, a row each, taken together."""

import numpy as np

from estimation.numerics import Array, Numbers


def product_of_others(factors: Array) -> Array:
    """For each row, the product of all the other rows."""
    if len(factors) == 2:
        return factors[::-1]
    products = np.ones_like(factors)
    np.cumprod(factors[:-1], axis=0, out=products[1:])
    products[:-1] *= np.cumprod(factors[:0:-1], axis=0)[::-1]
    return products


def log_of_none(chances: Array) -> Numbers:
    """The log probability that no row's event happens, which keeps small chances' digits."""
    return np.log1p(-np.minimum(chances, 1 - 1e-16)).sum(axis=0)
