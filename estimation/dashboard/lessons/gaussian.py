"""Fitting a Gaussian to six points."""

import math

import numpy as np

from estimation.charts.lessons import bells
from estimation.charts.lessons.styles import YOURS
from estimation.charts.panel import Canvas
from estimation.charts.parts import GHOST, LIKELIHOOD, POSTERIOR, PRIOR, group_style
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Put,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    order,
    scenario_of,
)
from estimation.dashboard.runtime.elements import Child, Element
from estimation.dashboard.widgets.entries import Entry
from estimation.distributions import Normal, NormalInverseGamma
from estimation.formatting import plain, resolved
from estimation.inference.candidates import peaks, running_scores, slopes
from estimation.inference.fit import Fit
from estimation.models import NormalMeanVariance
from estimation.scenario import Scenario

_POINTS = np.array([4.1, 5.3, 4.8, 5.9, 5.2, 4.4])
_DATA = NormalMeanVariance.from_values(_POINTS)
_MEAN, _VARIANCE = map(float, np.array(_DATA.estimates))
_MEANS, _VARIANCES = (4.0, 6.0), (0.1, 1.5)
_MOST_POINTS = 1500
_VARIANCE_OF_A = Slider("variance", "Variance of A", 0.1, 0.05, 1.5, "yours")
_YOUR_MEAN = Slider("mean", "Mean μ", 5.6, *_MEANS, "yours")
_YOUR_VARIANCE = Slider("variance", "Variance σ²", 1, *_VARIANCES, "yours")
_COUNT = Slider("groups.0.n", "Points", 600, 6, _MOST_POINTS, "likelihood", whole=True)
_KAPPA = Slider(
    "prior.kappa", "Points the prior is worth, κ", 2, 0.1, 100, "prior", logarithmic=True
)


def _bell(mean: float, variance: float) -> Normal:
    return Normal(mean, math.sqrt(variance))


def _score(title: str, log: float, hue: str, name: str) -> Element:
    return widgets.card(
        title, resolved(log, 0.1), f"likelihood {plain(math.exp(log), 3)}", hue, name
    )


class _SixPoints(ScenarioStep):
    def scenario(self) -> Scenario:
        return scenario_of(_DATA.default_prior, _DATA)


class Choose(_SixPoints):
    title = "Which curve explains the points?"
    sliders = (_VARIANCE_OF_A,)

    def scene(self, canvas: Canvas) -> Scene:
        first, second = (5.0, self[_VARIANCE_OF_A]), (5.4, 0.6)
        scores = _DATA.log_likelihood(*first), _DATA.log_likelihood(*second)
        better = int(scores[1] > scores[0])
        curves = [
            ("Curve A", YOURS._replace(width=3), _bell(*first)),
            ("Curve B", group_style(2)._replace(dash="dash"), _bell(*second)),
        ]
        return Scene(
            f"Here are {_DATA.n} measurements and two Gaussian curves that might have produced "
            "them. A curve's likelihood is the product of its heights over the points.",
            bells.bells(_POINTS, curves, canvas.frames, stems=self.revealed),
            f"Curve {'AB'[better]} does, by a factor of "
            f"{plain(math.exp(abs(scores[0] - scores[1])), 3)}. One tiny height spoils a whole "
            "product, so a curve must not be too narrow. Too wide, and every height is low.",
            Question("Which explains the points better?", ("Curve A", "Curve B"), better),
            working=widgets.cards(
                _score("Log-likelihood of A", scores[0], "yours", "first"),
                _score("Log-likelihood of B", scores[1], "below", "second"),
            ),
        )


class _Tuning(_SixPoints):
    sliders = (_YOUR_MEAN, _YOUR_VARIANCE)

    @property
    def point(self) -> tuple[float, float]:
        return self[_YOUR_MEAN], self[_YOUR_VARIANCE]


class Climb(_Tuning):
    title = "Find the best curve"

    def scene(self, canvas: Canvas) -> Scene:
        score, best = _DATA.log_likelihood(*self.point), _DATA.log_likelihood(_MEAN, _VARIANCE)
        curves = [("Your curve", YOURS._replace(width=3), _bell(*self.point))]
        curves += [("MLE", LIKELIHOOD, _bell(_MEAN, _VARIANCE))] * self.revealed
        standing = "You are there" if best - score < 5e-4 else f"You are {best - score:.3f} short"
        return Scene(
            "Move the mean and the variance, and push the log-likelihood as high as you can. "
            "It is negative here, so higher is closer to 0.",
            bells.bells(_POINTS, curves, canvas.frames, stems=True),
            f"The best mean is always {plain(_MEAN)}. With variance {plain(_VARIANCE, 3)}, the "
            f"log-likelihood reaches its top, {resolved(best, 0.1)}. That curve is the MLE. "
            f"{standing}.",
            Question(
                "Does the best mean depend on the variance that you choose?",
                ("Yes", "No"),
                1,
            ),
            widgets.cards(_score("Log-likelihood of your curve", score, "yours", "score")),
        )


class Vanish(_Tuning):
    title = "At the top, the slopes vanish"

    def controls(self, put: Put) -> Child:
        top = self.moved(_YOUR_MEAN, Entry(_MEAN)).moved(_YOUR_VARIANCE, Entry(_VARIANCE))
        climb = widgets.button("top", "Go to the top", lambda: put(top))
        return [super().controls(put), climb if self.revealed else None]

    def scene(self, canvas: Canvas) -> Scene:
        by_mean, by_variance = (resolved(each, 1) for each in slopes(_DATA, *self.point))
        return Scene(
            "These are two cuts through the log-likelihood ℓ, one along each slider. Follow the "
            "slopes uphill until both are level.",
            bells.hills(_DATA, *self.point, _MEANS, _VARIANCES),
            f"Both slopes are 0 at the sample mean, {plain(_MEAN)}, and at the variance "
            f"{plain(_DATA.squares)} / {_DATA.n} = {plain(_VARIANCE, 3)}. The MLE divides by n, "
            "not by the n − 1 of the usual sample variance.",
            Question(
                "The best variance is the sum of squared distances from the mean, divided by what?",
                ("n − 1", "n", "n + 1"),
                1,
            ),
            working=widgets.steps(
                [
                    ("Slope along μ", f"{{Σ (xᵢ − μ)}}/{{σ²}} = {by_mean}"),
                    ("Slope along σ²", f"{{Σ (xᵢ − μ)²}}/{{2σ⁴}} − {{n}}/{{2σ²}} = {by_variance}"),
                ]
            ),
        )


class Underflow(ScenarioStep):
    title = "Why logs?"
    sliders = (_COUNT,)

    def scenario(self) -> Scenario:
        data = NormalMeanVariance.from_values(np.resize(_POINTS, self[_COUNT]))
        return scenario_of(data.default_prior, data)

    def scene(self, canvas: Canvas) -> Scene:
        best = _bell(_MEAN, _VARIANCE)
        products, sums = running_scores(best, np.resize(_POINTS, _MOST_POINTS))
        count, first_zero = self[_COUNT], np.count_nonzero(products) + 1
        return Scene(
            "Keep the best curve and add points, the same six over and over. Each one multiplies "
            f"the likelihood by another height of up to {plain(best.pdf(_POINTS).max(), 2)}.",
            bells.underflow(products, sums, count),
            f"At point {first_zero:,} the product becomes exactly 0. That is underflow: even the "
            "best curve now scores nothing, so curves cannot be compared. The sum of logs peaks "
            "at the same curve, and carries on. Slide past that point and see.",
            Question(
                f"What does a computer get for the product of {_MOST_POINTS:,} heights?",
                ("A tiny number", "Exactly 0", "An error"),
                int(products[-1] == 0),
            ),
            widgets.cards(
                widgets.card(
                    "Product of heights",
                    plain(products[count - 1], 3),
                    None,
                    "likelihood",
                    "product",
                ),
                widgets.card("Sum of their logs", plain(sums[count - 1], 5), None, "yours", "sum"),
            ),
        )


def _peak(fit: Fit) -> tuple[float, float]:
    return peaks(fit, 0)[1], peaks(fit, 1)[1]


class Believe(ScenarioStep):
    title = "Add a prior"
    sliders = (_KAPPA,)
    pinnable = True

    @property
    def prior(self) -> NormalInverseGamma:
        return NormalInverseGamma(3.5, self[_KAPPA], 2, 1)

    def scenario(self) -> Scenario:
        return scenario_of(self.prior, _DATA)

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        (mean, variance), kappa = _peak(fit), plain(self[_KAPPA])
        expected, nearer = self.prior.mode, order(self[_KAPPA], _DATA.n)
        curves = [
            ("The prior's best guess", PRIOR, _bell(*expected)),
            ("MLE", LIKELIHOOD, _bell(_MEAN, _VARIANCE)),
            *[("MAP", POSTERIOR, _bell(mean, variance))] * self.revealed,
            *(("MAP, kept", GHOST, _bell(*_peak(each))) for each in canvas.pinned),
        ]
        total = f"{kappa} × {plain(expected[0])} + {_DATA.n} × {plain(_MEAN)}"
        where = ("nearer your guess", "nearer the MLE", "halfway")[nearer]
        return Scene(
            f"Before measuring, you expected a mean near {plain(expected[0])} and a variance near "
            f"{plain(expected[1], 2)}. Your prior counts that guess at the mean as κ = {kappa} "
            f"points, against {_DATA.n} real ones.",
            bells.bells(_POINTS, curves, canvas.frames, stems=False),
            f"The MAP's centre is {mean:.2f}, {where}: each side counts by its points. Its "
            f"variance is {variance:.2f}. The harder the prior pulls the curve away, the wider it "
            "must be to reach the points.",
            Question(
                "Which will the centre of the MAP's curve be nearer to?",
                ("Your guess", "The MLE", "Halfway"),
                nearer,
            ),
            working=widgets.steps(
                [("MAP of μ", f"{{{total}}}/{{{kappa} + {_DATA.n}}} = {mean:.2f}")]
            ),
        )


LESSON = Lesson(
    "gaussian",
    "Fitting a Gaussian",
    "Climb the log-likelihood by hand, then add a prior.",
    (Choose, Climb, Vanish, Underflow, Believe),
)
