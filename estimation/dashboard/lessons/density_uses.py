"""What a density is for: once p(x) is known, four problems solve themselves."""

import math
from functools import cache
from typing import ClassVar

import numpy as np

from estimation import tables
from estimation.charts import density as charts
from estimation.charts.density import Plane
from estimation.charts.parts import Figure
from estimation.dashboard import widgets
from estimation.dashboard.density.examples import EXAMPLES
from estimation.dashboard.density.methods import KERNEL
from estimation.dashboard.lessons.lesson import Lesson, Question, Scene, Slider, Step, scenario_of
from estimation.dashboard.runtime.elements import Child
from estimation.dashboard.runtime.page import Visit
from estimation.dashboard.runtime.routes import DENSITY
from estimation.density import fit_classifier, fit_density
from estimation.distributions import Jeffreys
from estimation.formatting import percent, plain, resolved
from estimation.models import NormalMeanVariance
from estimation.scenario import Scenario

_COLUMNS = {"petal_length": "petal length (cm)", "petal_width": "petal width (cm)"}


@cache
def _irises() -> tables.Table:
    return tables.read_table(EXAMPLES["iris"].content, EXAMPLES["iris"].file)


class _Petals(Step):
    """A step on a kernel estimate of the irises' petals."""

    tab: ClassVar[str]  # of the Density page
    width: ClassVar[int] = 1
    bandwidth: ClassVar[float] = 0.25

    def __init__(self) -> None:
        super().__init__()
        self.columns = list(_COLUMNS)[: self.width]
        self.points = np.column_stack([_irises().numbers(name) for name in self.columns])
        self.plane = Plane(self.points, list(_COLUMNS.values()), range(self.width))
        self.density = fit_density(self.points, bandwidth=self.bandwidth)
        self.shape = self.plane.shape_of(self.density)

    def scenario(self) -> Scenario:
        return scenario_of(Jeffreys(), NormalMeanVariance.from_values(self.points[:, 0]))

    def picture(self, description: str, *, fitted: bool = True) -> Figure:
        fits = [("Density", KERNEL.style._replace(dash="solid"), self.shape)] * fitted
        return charts.fits_chart(self.plane, fits, "Density", description)

    def controls(self, slider: Slider, **settings: float) -> Child:
        address = {"columns": " ".join(self.columns), "tab": self.tab, "method": "kde"}
        settings = {"bandwidth": self.bandwidth, **settings}
        address |= {"example": "iris"} | {name: str(value) for name, value in settings.items()}
        leave = widgets.button(
            "lesson:density", "Open this in Density", lambda: Visit(DENSITY, address), "quiet"
        )
        return [slider.render(), leave]


def _length(value: float) -> Slider:
    return Slider("length", "Petal length", value, 1, 7)


class Smoothing(_Petals):
    title = "From points to a density"
    tab = "fits"

    def __init__(self) -> None:
        super().__init__()
        self.slider = Slider("bandwidth", "Bandwidth", 1, 0.03, 3, logarithmic=True)
        self.tried = {each: self._score(each) for each in (0.03, 0.25, 3)}

    def _score(self, bandwidth: float) -> float:
        score = self.density.tuned(bandwidth=bandwidth).held_out()
        assert score is not None
        return score

    def scene(self) -> Scene:
        bandwidth = self.slider.value
        self.shape = self.plane.shape_of(self.density.tuned(bandwidth=bandwidth))
        best = max(self.tried, key=self.tried.__getitem__)
        return Scene(
            f"Here are the petal lengths of {len(self.points)} irises. Put a small bump on each "
            "and add them up: that is a density, p(x). The bandwidth is the width of a bump.",
            self.picture(f"A density of bandwidth {bandwidth:g} over the petal lengths."),
            self.controls(self.slider, bandwidth=bandwidth),
            f"On flowers left out of the fit, your curve has a log-likelihood of "
            f"{resolved(self._score(bandwidth), 1)} a flower. A bandwidth of {best:g} has "
            f"{resolved(self.tried[best], 1)}. Narrow bumps learn the accidents of this sample, "
            "and wide ones blur its shape.",
            Question(
                "Which bandwidth predicts new flowers best?",
                tuple(f"{each:g}" for each in self.tried),
                list(self.tried).index(best),
            ),
        )


class Strange(_Petals):
    title = "Outliers: where the density is low"
    tab = "outliers"

    def __init__(self) -> None:
        super().__init__()
        self.slider = _length(2.5)

    def scene(self) -> Scene:
        length, rivals = self.slider.value, (2.5, 6.0)
        here, *others = self.density.logpdf([length, *rivals])
        rarer = int((self.density.logpdf(self.points) < here).sum())
        figure = self.picture(f"Petal lengths, with {length:g} cm marked.", fitted=self.revealed)
        return Scene(
            f"The average petal is {self.points.mean():.1f} cm long. A new flower comes in. Should "
            "its length surprise you?",
            charts.probed(figure, length, "New flower"),
            self.controls(self.slider),
            f"At {length:g} cm the density is {plain(math.exp(here), 2)}, and {rarer} of the "
            f"{len(self.points)} flowers lie where it is lower. Strange means improbable, not far "
            "from the average: a gap in the middle is as strange as a far tail.",
            Question(
                "Which length is the stranger?",
                tuple(f"{each:g} cm" for each in rivals),
                int(np.argmin(others)),
            ),
        )


class Filling(_Petals):
    title = "Missing values: a slice of the density"
    tab = "missing"
    width, bandwidth = 2, 0.6

    def __init__(self) -> None:
        super().__init__()
        self.slider = _length(1.5)

    def scene(self) -> Scene:
        length, average = self.slider.value, self.points[:, 1].mean()
        result = self.density.imputation([[length, math.nan]])
        value, low, high = (each[0, 1] for each in (result.values, result.low, result.high))
        finding = (
            f"Along the line at {length:g} cm, the density averages a width of {value:.2f} cm, "
            f"with {result.level:.0%} of it from {resolved(low, 1)} to {resolved(high, 1)}. The "
            f"column's average would say {average:.2f} for every flower."
        )
        figure = self.picture(f"Petal width against length, with {length:g} cm marked.")
        if self.revealed:
            figure = charts.missing_chart(self.plane, self.shape, KERNEL.style, result, finding)
        guesses = np.array([0.3, round(average, 1), 2.0])
        return Scene(
            f"Now the density covers length and width together. One petal is {length:g} cm long, "
            "but its width was never written down.",
            figure if self.revealed else charts.probed(figure, length, "Known length"),
            self.controls(self.slider),
            finding,
            Question(
                "Which is the best guess at its width?",
                tuple(f"{each:g} cm" for each in guesses),
                int(np.abs(guesses - value).argmin()),
            ),
        )


class Quantising(_Petals):
    title = "Quantisation: a few values for many"
    tab = "quantisation"

    def __init__(self) -> None:
        super().__init__()
        self.slider = Slider("k", "Values k", 2, 1, 8, whole=True, hue="likelihood")

    def scene(self) -> Scene:
        result = self.density.quantize(self.slider.value)
        centers = ", ".join(f"{center:.1f}" for center in result.centers[:, 0])
        finding = (
            f"The best are {centers} cm. They keep {1 - result.error:z.0%} of the variance, "
            f"and the typical error is {result.column_errors[0]:.2f} cm. "
            "They go where the density is high."
            if self.slider.value > 1
            else f"One value must be the mean, {centers} cm, and it keeps none of the variance."
        )
        shares = np.array([0.15, 0.5, 0.85])
        return Scene(
            "You may store only k different lengths, and must round each petal to the nearest. "
            "Where should they go, and what does the rounding cost?",
            charts.quantisation_chart(self.plane, self.shape, result, finding)
            if self.revealed
            else self.picture("The density of the petal lengths."),
            self.controls(self.slider, k=self.slider.value),
            finding,
            Question(
                f"With k = {self.slider.value}, about how much of the variance is kept?",
                tuple(f"{share:.0%}" for share in shares),
                int(np.abs(shares - (1 - result.error)).argmin()),
            ),
        )


class Classifying(_Petals):
    title = "Classification: one density a class"
    tab = "classification"
    bandwidth = 1

    def __init__(self) -> None:
        super().__init__()
        self.slider = _length(5.2)
        species = np.array(_irises().text("species"))
        self.classifier = fit_classifier(self.points, species, "kde")
        self.classes = self.classifier.classes.tolist()
        self.codes = np.array([self.classes.index(name) for name in species])
        self.regions = self.classifier.regions([0], size=300, spans=self.plane.spans)
        self.accuracy = self.classifier.cross_validate().accuracy

    def scene(self) -> Scene:
        length = self.slider.value
        (chances,) = self.classifier.probabilities([length])
        winner = int(chances.argmax())
        finding = (
            f"At {length:g} cm it is {self.classes[winner]}, with probability "
            f"{percent(chances[winner])}. On flowers left out of the fit, this rule is right "
            f"{self.accuracy:.0%} of the time."
        )
        averages = ", ".join(
            f"{name} {self.points[self.codes == code].mean():.1f} cm"
            for code, name in enumerate(self.classes)
        )
        figure = (
            charts.classes_chart(self.plane, self.regions, self.classes, self.codes, finding)
            if self.revealed
            else self.picture(f"Petal lengths, with {length:g} cm marked.", fitted=False)
        )
        return Scene(
            f"The flowers are of three species, whose petals average: {averages}. Fit a density to "
            "each. It is the likelihood of a length, the species' share is the prior, and Bayes' "
            "rule gives the posterior.",
            charts.probed(figure, length, "New flower"),
            self.controls(self.slider),
            finding,
            Question(f"Which species has a petal of {length:g} cm?", tuple(self.classes), winner),
        )


LESSON = Lesson(
    "density", "What a density is for", (Smoothing, Strange, Filling, Quantising, Classifying)
)
