"""p(class | x), from a density for each class and the classes' shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation.density import checks, frames
from estimation.density.columns import Column, Columns, described
from estimation.density.covariance import pooled
from estimation.density.estimators import Estimator, Scorer, Settings, estimator_for, notes_on
from estimation.density.folds import drawn, folds
from estimation.density.frames import Points
from estimation.density.holes import nonempty
from estimation.density.imputation import fill
from estimation.density.kernels import on_lattice
from estimation.density.labels import UNLABELLED, codes_of, read_labels
from estimation.density.progress import Progress, silent, step
from estimation.density.results import Imputation, Regions, Validation
from estimation.density.sample import Sample, Subsample
from estimation.density.shape import Indices, Mask, Shape, batches
from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.numerics import Array, Interval

_MOST_TESTED = 20_000
_FEWEST_DRAWN = 30


class _Fold(NamedTuple):
    held: Mask
    present: Indices  # the classes that the other rows have
    priors: Array
    scorers: list[Scorer]  # of the held rows, under each class refitted without them


@dataclass(frozen=True, eq=False)
class Classifier:
    """A density for each of `classes`, whose shares of the rows are the `priors`.

    `fit_classifier` makes one. Its `method`, `settings` and `notes` are as for a `Density`.

    >>> classifier = fit_classifier([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> classifier.probabilities([5]).round(2).tolist()
    [[0.5, 0.5]]
    """

    method: str
    settings: Settings
    notes: tuple[str, ...]
    classes: NDArray[Any]
    priors: Array
    _columns: Columns = field(repr=False)
    _sample: Sample = field(repr=False)
    _codes: Indices = field(repr=False)
    _estimators: list[Estimator] = field(repr=False)
    _folds: list[_Fold] = field(repr=False, default_factory=list)  # shared by tuned copies

    @cached_property
    def _shapes(self) -> list[Shape]:
        return [estimator.shape(self.settings) for estimator in self._estimators]

    @cached_property
    def _classless(self) -> Estimator:
        return estimator_for(self.method)(self._sample, silent)

    def tuned(
        self, *, bandwidth: float | None = None, prior_strength: float | None = None
    ) -> "Classifier":
        """The classifier under other settings, sharing the work done on the data."""
        return replace(self, settings=self.settings.changed(bandwidth, prior_strength))

    def probabilities(self, points: Points, *, progress: Progress = silent) -> Points:
        """p(class | the values that a row has), one column for each of `classes`."""
        return frames.by_row(points, self._chances(points, progress), self.classes)

    def predict(self, points: Points, *, progress: Progress = silent) -> NDArray[Any]:
        """Each row's likeliest class."""
        winners: Indices = self._chances(points, progress).argmax(axis=1)
        return self.classes[winners]

    def imputation(
        self, points: Points, labels: ArrayLike, level: float = 0.95, *, progress: Progress = silent
    ) -> Imputation:
        """Holes filled from the class that `labels` gives each row, with intervals at `level`.

        A row with no label, or an unknown one, is filled from all the classes together.
        """
        level = checks.level(level)

        def fill_by_class(rows: Array) -> Array:
            codes = codes_of(labels, self.classes, len(rows))
            copies, wanted = np.tile(rows, (3, 1, 1)), np.isnan(rows).any(axis=1)
            present = np.unique(codes[wanted])
            for index, code in enumerate(present):
                fit = self._classless if code == UNLABELLED else self._estimators[code]
                chosen, part = wanted & (codes == code), step(progress, index, len(present))
                shape = fit.shape(self.settings)
                copies[:, chosen] = fill(shape, fit.sample, rows[chosen], level, part)
            progress(1)
            return copies

        return self._columns.imputation(points, level, fill_by_class)

    def regions(
        self,
        columns: Sequence[Column] = (0, 1),
        *,
        size: int = 100,
        spans: Sequence[Interval] | None = None,
    ) -> Regions:
        """The decisions along one column or over a pair, with the other columns unknown."""
        if len(columns) not in (1, 2):
            raise InputError("Decision regions are drawn over one column or two.")
        axes, crossings = self._columns.choose(columns).lattice(size, spans)
        marginals = [shape.marginal(self._columns.places(columns)) for shape in self._shapes]
        flat = _posterior([on_lattice(each, crossings) for each in marginals], self.priors)
        probabilities = flat.reshape(*map(len, axes), len(self.classes))
        return Regions(axes, probabilities, probabilities.argmax(axis=-1))

    def cross_validate(self, *, progress: Progress = silent) -> Validation:
        """Five-fold validation. A class's only row cannot be predicted, and counts as wrong."""
        self._folds[:] = self._folds or list(self._refits(progress))
        confusion = np.zeros((len(self.classes),) * 2, dtype=np.intp)
        for held, present, priors, scorers in self._folds:
            heights = [scorer(self.settings) for scorer in scorers]
            winners = _posterior(heights, priors).argmax(axis=1)
            np.add.at(confusion, (self._codes[held], present[winners]), 1)
        progress(1)
        tested = int(confusion.sum())
        return Validation(int(confusion.trace()) / tested, tested, confusion)

    def _refits(self, progress: Progress) -> Iterator[_Fold]:
        rows, codes = self._sample.rows, self._codes
        masks = folds(codes, _MOST_TESTED)
        for fold, held in enumerate(masks):
            present, counts = np.unique(codes[~held], return_counts=True)
            within_fold, refits = step(progress, fold, len(masks)), []
            for index, sample in enumerate(_by_class(Sample(rows[~held]), codes[~held])):
                within_class = step(within_fold, index, len(present))
                refits.append(self._estimators[present[index]].refit(sample, within_class))
            tested = rows[held]
            yield _Fold(
                held, present, counts / counts.sum(), [each.scorer(tested) for each in refits]
            )

    def _chances(self, points: Points, progress: Progress) -> Array:
        rows = self._columns.standardise(self._columns.rows(points))
        result = np.empty((len(rows), len(self.classes)))
        for batch in batches(len(rows), 1):
            heights = [shape.logpdf(rows[batch]) for shape in self._shapes]
            result[batch] = _posterior(heights, self.priors)
            progress(batch.stop / len(rows))
        return result


def fit_classifier(
    points: Points,
    labels: ArrayLike,
    method: str = "gaussian",
    *,
    bandwidth: float = 1.0,
    prior_strength: float = 0.0,
    names: Sequence[str] | None = None,
    most_rows: int | None = None,
    progress: Progress = silent,
) -> Classifier:
    """Fit a density to the `points` of each class, with the options of `fit_density`.

    `labels` names each row's class. A row whose label is None, NaN or "" is left out of the fit.

    >>> fit_classifier([1, 2, 8, 9], ["low", "low", "high", "high"]).predict([7]).tolist()
    ['high']
    """
    kind, settings = estimator_for(method), Settings(bandwidth, prior_strength)
    columns, rows = described(points, names)
    used = nonempty(rows)
    classes, codes = read_labels(labels, used)
    labelled = codes != UNLABELLED
    counts, fitted = np.bincount(codes[labelled]), drawn(labelled, most_rows).copy()
    for code in range(len(classes)):  # a rare class must not be lost to the draw
        fitted[np.flatnonzero(codes == code)[:_FEWEST_DRAWN]] = True
    sample, codes = Sample(columns.standardise(rows[fitted])), codes[fitted]
    notes = list(notes_on(sample, int(counts.sum()), int((~used).sum()), kind))
    if unlabelled := int(used.sum() - counts.sum()):
        notes.append(f"The fit leaves out {counted(unlabelled, 'row')} with no label.")
    estimators = []
    for code, part in enumerate(_by_class(sample, codes)):
        estimators.append(kind(part, step(progress, code, len(classes))))
        if part.gaussian.borrowed[0]:
            notes.append(
                f"Class {quoted(classes[code])} has too few values to judge its own spread, "
                "so it borrows the spread that the classes have in common."
            )
    progress(1)
    priors = counts / counts.sum()
    return Classifier(
        method, settings, tuple(notes), classes, priors, columns, sample, codes, estimators
    )


def _by_class(whole: Sample, codes: Indices) -> Iterator[Subsample]:
    groups = [whole.rows[codes == code] for code in np.unique(codes)]
    covariances = np.array([Sample(rows).gaussian.covariances[0] for rows in groups])
    lender = pooled(covariances, np.array([len(rows) for rows in groups]))
    return (Subsample(rows, whole, lender) for rows in groups)


def _posterior(heights: Sequence[Array], priors: Array) -> Array:
    """A column for each class, from its log density at the rows."""
    joint = np.array(heights) + np.log(priors)[:, None]
    joint = np.exp(joint - joint.max(axis=0))
    return np.asarray((joint / joint.sum(axis=0)).T)
