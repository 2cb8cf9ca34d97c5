"""The rows to be fitted, and what every method needs to know about them, worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from estimation.density.covariance import THINNEST, blended, floored, shortfall
from estimation.density.gaussians import Gaussians, one_gaussian
from estimation.density.holes import Block, blocks
from estimation.density.refine import refine
from estimation.numerics import Array


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows in standard units, none of them empty."""

    rows: Array

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])

    @property
    def table_rows(self) -> int:
        """The size of the whole job, by which effort is rationed."""
        return len(self.rows)

    def part(self, rows: Array) -> "Sample":
        return replace(self, rows=rows)

    @property
    def blocks(self) -> list[Block]:
        """Made afresh for each fit, as they are larger than the rows."""
        return list(blocks(self.rows))

    @cached_property
    def complete(self) -> Array:
        """The rows without holes."""
        missing = np.isnan(self.rows)
        return self.rows[~missing.any(axis=1)] if missing.any() else self.rows

    @property
    def observed(self) -> list[Array]:
        """Each column's values. One that has none here is given the whole table's mean and SD."""
        present = (column[~np.isnan(column)] for column in self.rows.T)
        return [values if len(values) else np.array([-1.0, 1.0]) for values in present]

    @property
    def fewest(self) -> int:
        """The number of values in the emptiest column."""
        return int(np.isfinite(self.rows).sum(axis=0).min())

    @property
    def _underdetermined(self) -> bool:
        """With so few whole rows the likelihood can grow without bound."""
        return int((~np.isnan(self.rows).any(axis=1)).sum()) <= self.width

    def _worth(self, power: float) -> Array:
        """A row that lacks a column tells nothing of it, and each other hole costs it a part."""
        present = ~np.isnan(self.rows)
        return np.asarray(present.mean(axis=1) ** power @ present / len(self.rows))

    @property
    def informed_rows(self) -> int:
        """Roughly how many whole rows these are worth to a fit by maximum likelihood."""
        return round(len(self.rows) * float(self._worth(1 + self.width / 2).min()))

    @cached_property
    def information(self) -> Array:
        """The share of the rows that tell how each column follows from the others.

        The powers are those at which simulated intervals held their level. Holes cost far less
        once an imagined row keeps the covariance from collapsing.
        """
        return self._worth(1.5 if self._underdetermined else 1 + self.width / 2)

    @cached_property
    def gaussian(self) -> Gaussians:
        """The maximum-likelihood Gaussian, by EM if there are holes."""
        count, thinnest = len(self.rows), THINNEST * np.eye(self.width)
        if not np.isnan(self.rows).any():
            mean = self.rows.mean(axis=0)
            offsets = self.rows - mean
            scatter = np.einsum("ra,rb->ab", offsets, offsets)
            return one_gaussian(count, mean, floored(scatter / count, thinnest))
        means, variances = np.array([(part.mean(), part.var()) for part in self.observed]).T
        independent = np.diag(variances) + thinnest
        borrowed = np.array([float(self._underdetermined)])  # one imagined row

        def guard(fit: Gaussians) -> Gaussians:
            covariances = blended(fit.covariances, fit.counts, independent, borrowed)
            return replace(fit, covariances=floored(covariances, thinnest), borrowed=borrowed)

        start = one_gaussian(count, means, independent)
        return refine(start, self.blocks, guard, tolerance=1e-9, steps=200)

    @cached_property
    def bulk(self) -> tuple[Array, Array]:
        """Each column's median, and its variance as judged from the quartiles."""
        low, median, high = np.array([np.quantile(c, [0.25, 0.5, 0.75]) for c in self.observed]).T
        variances = ((high - low) / (2 * special.ndtri(0.75))) ** 2
        return median, np.where(variances > 0, variances, self.gaussian.covariances[0].diagonal())

    @cached_property
    def rounding(self) -> Array:
        """The step to which each column seems to be rounded, or 0 if it has no ties."""
        steps = np.zeros(self.width)
        for index, values in enumerate(self.observed):
            distinct = np.unique(values)
            if 1 < len(distinct) < len(values):
                steps[index] = np.median(np.diff(distinct))
        return steps

    @cached_property
    def floor(self) -> Array:
        """The thinnest that a cluster may be: as thin as the rounding, or as the whole sample."""
        least = np.maximum(self.rounding**2 / 12, 1e-6 * self.bulk[1]) + THINNEST
        # The inverse of the sum of two inverses, without inverting what may be nearly singular.
        root = np.sqrt(least)
        ratios, directions = np.linalg.eigh(self.gaussian.covariances[0] / np.outer(root, root))
        factor = root[:, None] * directions * np.sqrt(ratios.clip(0) / (1 + ratios.clip(0)))
        return floored(factor @ factor.T, THINNEST * np.eye(self.width))

    @property
    def collinear(self) -> bool:
        return bool(np.linalg.eigvalsh(self.gaussian.covariances[0])[0] < 10 * THINNEST)


@dataclass(frozen=True, eq=False)
class Subsample(Sample):
    """Some rows, such as a class's, that may be too few or too alike to have a covariance."""

    whole: Sample
    lender: Array

    @property
    def table_rows(self) -> int:
        return len(self.whole.rows)

    @cached_property
    def floor(self) -> Array:
        return self.whole.floor

    @cached_property
    def gaussian(self) -> Gaussians:
        own = Sample(self.rows).gaussian
        fewest = np.array([float(self.fewest)])
        borrowed = shortfall(fewest, self.width)
        covariances = blended(own.covariances, fewest, self.lender, borrowed)
        return replace(own, covariances=floored(covariances, self.floor), borrowed=borrowed)
