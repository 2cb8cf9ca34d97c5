"""All that is asked of scikit-learn, which is imported on first use because it takes a second."""

import warnings
from functools import cache
from typing import Any

import numpy as np

from estimation.density.gaussians import Gaussians
from estimation.density.shape import Indices
from estimation.numerics import Array


def gaussian_mixture(rows: Array, size: int, restarts: int, ridge: float) -> Gaussians:
    from sklearn.mixture import GaussianMixture  # type: ignore[import-untyped]

    fit = _fit(GaussianMixture(size, n_init=restarts, reg_covar=ridge, random_state=0), rows)
    return Gaussians(len(rows) * fit.weights_, fit.means_, fit.covariances_, np.zeros(size))


def k_means(rows: Array, size: int, restarts: int) -> Indices:
    """Each row's cluster."""
    from sklearn.cluster import KMeans  # type: ignore[import-untyped]

    fit = _fit(KMeans(size, n_init=restarts, tol=1e-5, max_iter=100, random_state=0), rows)
    return np.asarray(fit.labels_, dtype=np.intp)


def _fit(model: Any, rows: Array) -> Any:
    from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]

    # Threads add in no fixed order, and on a busy machine they slow small fits tenfold.
    with (
        _thread_pools().limit(limits=1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        # A change of units moves the last bits, which must not decide a tie.
        return model.fit(rows.round(10))


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return ThreadpoolController()
