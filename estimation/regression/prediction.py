"""The fitted curves and their bands, at any values of x."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.numerics import Array
from estimation.regression.data import column_names, numbered, read_columns
from estimation.regression.fit import LinearFit
from estimation.regression.marginals import Mixtures, Students
from estimation.regression.posterior import LeastSquares, Mixed

_MOST_AT_ONCE = 40_000  # places on the curve times the parts of each: what the cache holds


@dataclass(frozen=True, eq=False)
class Prediction:
    """Arrays with a value for each row of `x`. A band is a pair of them, the low and the high.

    What does not exist is None. As an array, a prediction is the MAP's curve.
    """

    fit: LinearFit
    x: Array

    @cached_property
    def _basis(self) -> Array:
        return np.asarray(self.fit.summary.basis(self.x) - self.fit.summary.basis_means)

    @property
    def some_mle(self) -> Array:
        return self.fit.summary.mean + self._basis @ self.fit.basis_mle

    @property
    def mle(self) -> Array | None:
        return None if self.fit.mle is None else self.some_mle

    @property
    def map(self) -> Array | None:
        if self.fit.map is None:
            return None
        return self.fit.summary.mean + self._basis @ self.fit.basis_map

    @cached_property
    def mean(self) -> Array | None:
        return self._measure(self.fit.posterior, 0, lambda each: each.mean)

    @cached_property
    def credible(self) -> Array | None:
        """Where the true curve lies, equal-tailed."""
        return self._band(self.fit.posterior, 0)

    @cached_property
    def predictive(self) -> Array | None:
        """Where a new observation falls, equal-tailed."""
        return self._band(self.fit.posterior, 1)

    @cached_property
    def confidence(self) -> Array | None:
        """For the true curve, from the data alone."""
        return None if self.fit.mle is None else self._band(self.fit.least_squares, 0)

    def _band(self, belief: LeastSquares | Mixed | None, noise: int) -> Array | None:
        return self._measure(belief, noise, lambda each: each.equal_tailed(self.fit.level))

    def _measure(
        self,
        belief: LeastSquares | Mixed | None,
        noise: int,
        measure: Callable[[Students | Mixtures], Array],
    ) -> Array | None:
        if belief is None:
            return None
        summary = self.fit.summary
        cost = len(self) * (len(belief.weights) if isinstance(belief, Mixed) else 1)
        count = max(min(cost // _MOST_AT_ONCE, len(self)), 1)
        blocks = np.array_split(self._basis @ belief.axes.basis, count)
        each = (belief.marginals(block, 0.0, noise + 1 / summary.size) for block in blocks)
        return summary.mean + np.concatenate([measure(block) for block in each], axis=-1)

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Any) -> Any:
        return np.asarray(self)[rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if self.map is None:
            raise InputError("Many curves fit equally well. Give a prior to choose among them.")
        return np.asarray(self.map, dtype)

    def to_dict(self) -> dict[str, list[float] | None]:
        """A column for each curve, and two for each band."""
        columns = {"mle": self.mle, "map": self.map, "mean": self.mean}
        for name in ("credible", "predictive", "confidence"):
            band = getattr(self, name)
            columns[f"{name}_low"], columns[f"{name}_high"] = (None, None) if band is None else band
        return {
            name: None if column is None or np.isnan(column).any() else column.tolist()
            for name, column in columns.items()
        }

    def to_frame(self) -> Any:
        """`to_dict` as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.to_dict(), range(len(self)), dtype=float)

    def __repr__(self) -> str:
        return str(self.to_frame().to_string(max_rows=20, line_width=100))


def predict(fit: LinearFit, x: Any) -> Prediction:
    columns, names = fit.rows.columns, column_names(x)
    if set(columns) <= set(names) and (isinstance(x, dict) or hasattr(x, "columns")):
        keys = dict(zip(names, getattr(x, "columns", x), strict=True))
        x = {name: x[keys[name]] for name in columns}
    elif len(names) > 1 and columns != numbered("x", len(columns)):
        raise InputError(f"x has no column {quoted(min(set(columns) - set(names)))}.")
    table, _ = read_columns([x] if np.isscalar(x) else x, "x")
    if table.shape == (len(columns), 1) and np.ndim(x) == 1:  # a single case
        table = table.T
    if table.shape[1] != len(columns):
        raise InputError(f"x must have {counted(len(columns), 'column')}, as the data had.")
    return Prediction(fit, table)
