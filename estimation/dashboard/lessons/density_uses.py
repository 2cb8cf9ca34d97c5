"""What a density is for: once p(x) is known, four problems solve themselves."""

import math
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
import plotly.data

from estimation.charts import density as charts
from estimation.charts.density import Outline, Plane
from estimation.charts.lessons.styles import MARGIN
from estimation.charts.panel import Canvas
from estimation.charts.parts import POSTERIOR, Figure
from estimation.dashboard.lessons.lesson import Lesson, Question, Scene, Slider, Step
from estimation.dashboard.runtime.effects import Visit
from estimation.dashboard.runtime.routes import DENSITY
from estimation.density import Classifier, Density, Regions, fit_classifier, fit_density
from estimation.formatting import percent, plain, resolved
from estimation.numerics import Array

_COLUMNS = {"petal_length": "petal length (cm)", "petal_width": "petal width (cm)"}
_TRIED = (0.02, 0.15, 2)  # bandwidths in centimetres
_BANDWIDTH = Slider("bandwidth", "Bandwidth (cm)", 0.6, 0.02, 2, logarithmic=True)
_NEW = Slider("length", "Petal length (cm)", 2.5, 1, 7)
_KNOWN = Slider("length", "Petal length (cm)", 1.5, 1, 7)
_UNNAMED = Slider("length", "Petal length (cm)", 5.2, 1, 7)
_VALUES = Slider("k", "Values k", 2, 1, 20, "likelihood", whole=True)


class _Fitted(NamedTuple):
    points: Array
    plane: Plane
    density: Density
    shape: Outline


@cache
def _irises() -> Any:
    return plotly.data.iris()


@cache
def _fitted(width: int, bandwidth: float) -> _Fitted:
    points = _irises()[list(_COLUMNS)[:width]].to_numpy()
    plane = Plane(points, list(_COLUMNS.values()), range(width))
    density = fit_density(points, bandwidth=bandwidth)
    return _Fitted(points, plane, density, plane.shape_of(density))


class _Petals(Step):
    """A step on a kernel estimate of the irises' petals."""

    opens_in = DENSITY
    tab: ClassVar[str]  # of the Density page
    width: ClassVar[int] = 1
    bandwidth: ClassVar[float] = 0.25  # as a multiple of Scott's rule

    @property
    def fitted(self) -> _Fitted:
        return _fitted(self.width, self.bandwidth)

    def picture(self, description: str, shape: Outline | None) -> Figure:
        fits = [] if shape is None else [("Density", POSTERIOR, shape)]
        figure = charts.fits_chart(self.fitted.plane, fits, "Density", description)
        # The findings quote densities, so the axis needs its numbers.
        figure["layout"]["yaxis"]["showticklabels"] = True
        figure["layout"]["margin"] = MARGIN
        return figure

    def settings(self) -> dict[str, float]:
        return {}

    def visit(self) -> Visit:
        columns = " ".join(list(_COLUMNS)[: self.width])
        address = {"example": "iris", "columns": columns, "tab": self.tab, "method": "kde"}
        settings = {"bandwidth": self.bandwidth} | self.settings()
        return Visit(DENSITY, address | {name: str(value) for name, value in settings.items()})


def _with_bumps(sd: float) -> Density:
    density = Smoothing().fitted.density
    return density.tuned(bandwidth=density.bandwidth_for(sd))


def _score(sd: float) -> float:
    score = _with_bumps(sd).held_out(units="data")
    assert score is not None
    return score


@cache
def _best_tried() -> tuple[float, float]:
    return max((_score(sd), sd) for sd in _TRIED)


class Smoothing(_Petals):
    title = "From points to a density"
    sliders = (_BANDWIDTH,)
    tab = "fits"

    def settings(self) -> dict[str, float]:
        return {"bandwidth": self.fitted.density.bandwidth_for(self[_BANDWIDTH])}

    def scene(self, canvas: Canvas) -> Scene:
        sd, (score, best) = self[_BANDWIDTH], _best_tried()
        shape = self.fitted.plane.shape_of(_with_bumps(sd))
        return Scene(
            f"Here are the petal lengths of {len(self.fitted.points)} irises. Put a small "
            "bell-shaped bump on each and average them: that is a density, p(x). The bandwidth is "
            "the standard deviation of one bump.",
            self.picture(f"A density of bandwidth {sd:g} cm over the petal lengths.", shape),
            f"Of the three, {best:g} cm does best: on flowers left out of the fit, its average "
            f"log-likelihood is {resolved(score, 1)}. Yours has {resolved(_score(sd), 1)}. Narrow "
            "bumps learn the accidents of this sample, and wide ones blur its shape.",
            Question(
                "Which of these bandwidths predicts new flowers best?",
                tuple(f"{each:g} cm" for each in _TRIED),
                _TRIED.index(best),
            ),
        )


class Strange(_Petals):
    title = "Outliers: where the density is low"
    sliders = (_NEW,)
    tab = "outliers"

    def scene(self, canvas: Canvas) -> Scene:
        points, _, density, shape = self.fitted
        length, rivals = self[_NEW], (2.5, 6.0)
        here, *others = density.logpdf([length, *rivals])
        rarer, stranger = int((density.logpdf(points) < here).sum()), int(np.argmin(others))
        described = f"Petal lengths, with {length:g} cm marked."
        return Scene(
            f"The average petal is {points.mean():.1f} cm long. A new flower comes in. Should "
            "its length surprise you?",
            charts.probed(
                self.picture(described, shape if self.revealed else None), length, "New flower"
            ),
            f"{rivals[stranger]:g} cm is the stranger, though it is nearer the average: strange "
            f"means improbable. At {length:g} cm the density is {plain(math.exp(here), 2)}, and "
            f"{rarer} of the {len(points)} flowers lie where it is lower.",
            Question(
                "Which length is the stranger?", tuple(f"{each:g} cm" for each in rivals), stranger
            ),
        )


class Filling(_Petals):
    title = "Missing values: a slice of the density"
    sliders = (_KNOWN,)
    tab = "missing"
    width, bandwidth = 2, 0.6

    def scene(self, canvas: Canvas) -> Scene:
        points, plane, density, shape = self.fitted
        length = self[_KNOWN]
        result = density.imputation([[length, math.nan]])
        value, low, high = (each[0, 1] for each in (result.values, result.low, result.high))
        finding = (
            f"Sliced at a length of {length:g} cm, the density gives an average width of "
            f"{value:.2f} cm, with a {result.level:.0%} interval of {resolved(low, 1)} to "
            f"{resolved(high, 1)}. Ignoring the length, you would guess "
            f"{points[:, 1].mean():.2f} cm for every flower."
        )
        figure = (
            charts.missing_chart(plane, shape, POSTERIOR, result, finding)
            if self.revealed
            else self.picture(f"Petal width against length, with {length:g} cm marked.", shape)
        )
        return Scene(
            "Now the density covers length and width together, and the rings are its contours. "
            f"One petal is {length:g} cm long, but its width was never written down.",
            figure if self.revealed else charts.probed(figure, length, "Known length"),
            finding,
            Question.banded(
                "What is the best guess at its width?",
                round(value, 2),
                {"Under 0.8 cm": 0.8, "0.8 to 1.6 cm": 1.6, "1.6 cm or more": math.inf},
            ),
        )


@cache
def _quantised(k: int) -> Any:
    return Quantising().fitted.density.quantize(k)


class Quantising(_Petals):
    title = "Quantisation: a few values for many"
    sliders = (_VALUES,)
    tab = "quantisation"

    def settings(self) -> dict[str, float]:
        return {"k": self[_VALUES]}

    def scene(self, canvas: Canvas) -> Scene:
        _, plane, _, shape = self.fitted
        k = self[_VALUES]
        result = _quantised(k)
        finding = (
            f"The best {k} values go where the petals crowd. They keep "
            f"{percent(1 - result.error)} of the variance, and rounding moves a typical petal by "
            f"{result.column_errors[0]:.2f} cm."
            if k > 1
            else f"The best single value is the mean, {result.centers[0, 0]:.1f} cm. Every petal "
            "then looks the same, so it keeps 0% of the variance."
        )
        return Scene(
            "You may store only k different lengths, and must round each petal to the nearest. "
            "Where should they go, and how much of the variety among petals survives?",
            charts.quantisation_chart(plane, shape, result, finding)
            if self.revealed
            else self.picture("The density of the petal lengths.", shape),
            finding,
            Question.banded(
                f"With k = {k}, how much of the variance is kept?",
                1 - result.error,
                {"Under 50%": 0.5, "50% to 90%": 0.9, "Over 90%": math.inf},
            ),
        )


@cache
def _classified() -> tuple[Classifier, Regions, float]:
    points, plane, *_ = Classifying().fitted
    classifier = fit_classifier(points, _irises()["species"].tolist(), "kde")
    regions = classifier.regions([0], size=300, spans=plane.spans)
    return classifier, regions, classifier.cross_validate().accuracy


class Classifying(_Petals):
    title = "Classification: a density for each class"
    sliders = (_UNNAMED,)
    tab = "classification"
    bandwidth = 1

    def scene(self, canvas: Canvas) -> Scene:
        (points, plane, *_), (classifier, regions, accuracy) = self.fitted, _classified()
        length, classes = self[_UNNAMED], classifier.classes.tolist()
        codes = np.array([classes.index(name) for name in _irises()["species"]])
        (chances,) = classifier.probabilities([length])
        winner = int(chances.argmax())
        finding = (
            f"At {length:g} cm it is {classes[winner]}, with probability "
            f"{percent(chances[winner])}. Each curve is a species' posterior. On flowers left out "
            f"of the fit, the highest is right {accuracy:.0%} of the time."
        )
        averages = ", ".join(
            f"{name} {points[codes == code].mean():.1f} cm" for code, name in enumerate(classes)
        )
        figure = (
            charts.classes_chart(plane, regions, classes, codes, finding)
            if self.revealed
            else self.picture(f"Petal lengths, with {length:g} cm marked.", None)
        )
        return Scene(
            f"The flowers are of three species, and their average petals are: {averages}. "
            "Fit a density to each species: that is the likelihood. Its share of the flowers is "
            "the prior, and Bayes' rule gives the posterior.",
            charts.probed(figure, length, "New flower"),
            finding,
            Question(
                f"A petal is {length:g} cm long. Which species is most probable?",
                tuple(classes),
                winner,
            ),
        )


LESSON = Lesson(
    "density",
    "What a density is for",
    "Outliers, missing values, compression and classification.",
    (Smoothing, Strange, Filling, Quantising, Classifying),
)
