"""A prior is a penalty."""

from abc import abstractmethod
from dataclasses import replace
from functools import cache, cached_property

from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.charts.regression.coefficients import contours_chart
from estimation.charts.regression.curve import curve_chart
from estimation.charts.regression.scores import scores_chart
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import Lesson, Question, Scene, Slider, Step, order
from estimation.dashboard.regression.results import loss_cards
from estimation.dashboard.regression.toolbar import visit
from estimation.dashboard.runtime.effects import Visit
from estimation.dashboard.runtime.routes import REGRESSION
from estimation.distributions import Flat, Laplace, Normal
from estimation.formatting import plain
from estimation.regression import selection
from estimation.regression.examples import EXAMPLES, wave
from estimation.regression.penalties import Ridge
from estimation.regression.result import Regression
from estimation.regression.scenario import RegressionScenario

_DEGREE = Slider("degree", "Degree", 3, 1, 9, "likelihood", whole=True)
_WIDTH = Slider("prior.sd", "Prior's width", 1, 0.02, 500, "prior", logarithmic=True)
_SCALE = Slider("prior.scale", "Prior's width", 0.5, 0.04, 2, "prior", logarithmic=True)
_ROWS = Slider("rows", "Points", 12, 12, 300, "likelihood", whole=True, logarithmic=True)


class _Fitting(Step):
    opens_in = REGRESSION
    tab = ""

    @abstractmethod
    def scenario(self) -> RegressionScenario: ...

    @cached_property
    def fit(self) -> Regression:
        return self.scenario().run(draft=True)

    def curves(self, canvas: Canvas) -> Figure:
        truth = wave if self.revealed else None
        return curve_chart(self.fit, canvas.frames, 0, self.scenario().data, truth)

    def visit(self) -> Visit:
        return visit(self.scenario(), self.tab)


def _ten_points(width: float) -> RegressionScenario:
    return replace(EXAMPLES["wave"].scenario, prior=Normal(0, width))


class Overfit(_Fitting):
    title = "Least squares is the MLE"
    sliders = (_DEGREE,)

    def scenario(self) -> RegressionScenario:
        return replace(EXAMPLES["wave"].scenario, degree=self[_DEGREE], prior=Flat())

    def scene(self, canvas: Canvas) -> Scene:
        error, size = plain(self.fit.losses[0].error, 2), plain(self.fit.sizes[0], 3)
        return Scene(
            "Ten points lie near a smooth curve. With normal noise, the log-likelihood is minus "
            "the squared error over 2σ², so the likeliest polynomial is the least-squares one.",
            self.curves(canvas),
            "At degree 9 the error is zero: ten coefficients hit ten points. Between them the "
            "curve swings wildly, on huge coefficients. It has learned the noise.",
            Question(
                "What will the squared error be at degree 9?",
                ("Zero", "Smaller, but not zero", "No smaller"),
                0,
            ),
            widgets.cards(
                widgets.card("Squared error", error, None, "likelihood", "error"),
                widgets.card("Size of the coefficients", size, None, "", "size"),
            ),
        )


class Penalise(_Fitting):
    title = "The log prior is a penalty"
    sliders = (_WIDTH,)

    def scenario(self) -> RegressionScenario:
        return _ten_points(self[_WIDTH])

    def scene(self, canvas: Canvas) -> Scene:
        mle, peak = self.fit.losses
        return Scene(
            "Keep degree 9, but believe that each coefficient w is small: a normal prior. Its log "
            "is −w² / (2 width²), so the MAP minimises the squared error plus λ Σw².",
            self.curves(canvas),
            f"The MLE has the smaller error, but would pay a penalty of {plain(mle.penalty, 3)}. "
            f"The MAP pays {plain(peak.penalty, 3)}. This is ridge regression, with "
            f"λ = σ² / width² = {plain(self.fit.alpha, 3)}.",
            Question(
                "Which has the smaller squared error on these points?",
                ("The MLE", "The MAP", "A tie"),
                order(peak.error, mle.error),
            ),
            working=widgets.cards(loss_cards(self.fit)),
        )


@cache
def _scores() -> selection.Scores:
    return selection.by_width(_ten_points(1).run(), Ridge(1))


class Choose(_Fitting):
    title = "Let the data choose the penalty"
    sliders = (_WIDTH,)
    tab = "choose"

    def scenario(self) -> RegressionScenario:
        return _ten_points(self[_WIDTH])

    def scene(self, canvas: Canvas) -> Scene:
        scores, held_out = _scores(), selection.held_out_error(self.fit) or 0
        best, likeliest = (
            plain(each or 0) for each in (scores.best_held_out, scores.best_evidence)
        )
        chart = scores_chart(scores, self[_WIDTH], "the prior's width", logarithmic=True)
        return Scene(
            "A wider prior always fits these ten points better. A fair test is the held-out "
            "error: leave each point out, and predict it from the other nine.",
            chart if self.revealed else self.curves(canvas),
            f"One in between, near {best}. Too tight a prior flattens the wave, and too wide a "
            f"one fits the noise. The evidence, which holds nothing out, picks {likeliest}.",
            Question(
                "Which prior predicts held-out points best?",
                ("The tightest", "One in between", "The widest"),
                1,
            ),
            working=widgets.cards(
                widgets.card(
                    "Training error", plain(self.fit.training_errors[1], 3), None, "likelihood"
                ),
                widgets.card("Held-out error", plain(held_out, 3), None, "above", "held_out"),
            ),
        )


class Outweigh(_Fitting):
    title = "Data outweigh the penalty"
    sliders = (_ROWS,)

    def scenario(self) -> RegressionScenario:
        return replace(EXAMPLES["more"].scenario, rows=self[_ROWS])

    def scene(self, canvas: Canvas) -> Scene:
        return Scene(
            f"Keep the prior and the degree, and collect more points. You have {self[_ROWS]}.",
            self.curves(canvas),
            "They come together. Every point adds to the squared error while the penalty stays "
            "one term, and the MLE has no room left to swing. A penalty matters most when data "
            "are few.",
            Question(
                "With 300 points, what happens to the MLE's curve and the MAP's?",
                ("They come together", "They stay as far apart", "They part further"),
                0,
            ),
        )


class Corner(_Fitting):
    title = "A Laplace prior makes zeros"
    sliders = (_SCALE,)
    tab = "contours"

    def scenario(self) -> RegressionScenario:
        return replace(EXAMPLES["tips"].scenario, prior=Laplace(0, self[_SCALE]), sigma=0.7)

    def scene(self, canvas: Canvas) -> Scene:
        diners = self.fit.estimate(2)
        peak, mean = (plain(each or 0, 2) for each in (diners.map, diners.mean))
        return Scene(
            "Predict a tip from the bill and the number of diners. A Laplace prior's log is "
            "−|w| / width, so its contours are diamonds, and its MAP is the lasso.",
            contours_chart(self.fit, (0, 1), canvas.frames),
            "It reaches exactly zero, when the likelihood's ellipse first touches the diamond at "
            f"a corner. The posterior mean never does: now the MAP is {peak} and the mean {mean}. "
            "The zeros belong to the MAP alone.",
            Question(
                "As the prior tightens, what does the MAP for diners do?",
                ("It reaches exactly zero", "It never quite does"),
                0,
            ),
            widgets.cards(
                widgets.card(
                    "Tip per extra diner: MLE", plain(diners.mle or 0, 2), None, "likelihood"
                ),
                widgets.card("MAP", peak, None, "posterior", "map"),
                widgets.card("Mean", mean, None, "posterior", "mean"),
            ),
        )


LESSON = Lesson(
    "penalty",
    "A prior is a penalty",
    "Least squares is the MLE, and ridge and lasso are MAP.",
    (Overfit, Penalise, Choose, Outweigh, Corner),
)
