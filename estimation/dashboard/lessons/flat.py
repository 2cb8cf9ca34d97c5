"""MLE is MAP with a flat prior."""

from estimation.charts.lessons.logs import log_curves
from estimation.charts.panel import Canvas
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    scenario_of,
)
from estimation.dashboard.runtime.elements import Element
from estimation.distributions import Beta
from estimation.formatting import plain, resolved
from estimation.inference.candidates import log_terms, peaks
from estimation.inference.fit import Fit
from estimation.models import Binomial
from estimation.scenario import Scenario

_SHARE_OF_HEADS = 0.8
_AT = Slider("at", "Read the curves at θ", 0.4, 0.05, 0.95, "yours")
_ALPHA = Slider("prior.alpha", "Prior α = β", 6, 1, 50, "prior", logarithmic=True)
_FLIPS = Slider("groups.0.trials", "Flips", 10, 5, 2000, "likelihood", whole=True, logarithmic=True)


class _Flips(ScenarioStep):
    pinnable = True

    @property
    def heads(self) -> int:
        return round(_SHARE_OF_HEADS * int(self[_FLIPS]))

    @property
    def seen(self) -> str:
        return f"{plain(self.heads)} heads in {plain(self[_FLIPS])} flips"

    def scenario(self) -> Scenario:
        prior = Beta(self[_ALPHA], self[_ALPHA])
        return scenario_of(prior, Binomial(self.heads, self[_FLIPS]))


def _gap(fit: Fit) -> str:
    mle, peak = peaks(fit)
    return plain(abs(mle - peak), 2)


def _peaks(fit: Fit) -> Element:
    return widgets.cards(
        widgets.card("MLE", f"{fit.mle:.3f}", None, "likelihood", "mle"),
        widgets.card("MAP", f"{fit.map:.3f}", None, "posterior", "map"),
        widgets.card("Gap", _gap(fit), None, "", "gap"),
    )


class Add(_Flips):
    title = "Logs turn Bayes' rule into a sum"
    sliders = (_AT,)
    pinnable = False

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        prior, likelihood, total = (resolved(y, 1) for y in log_terms(fit, self[_AT]))
        return Scene(
            f"A coin shows {self.seen}, and your prior, {fit.prior}, leans toward fair. Take logs, "
            "and Bayes' rule is a sum: log posterior = log prior + log-likelihood + a constant.",
            log_curves(fit, canvas, summed=self.revealed, at=self[_AT]),
            f"The sum peaks between the two, at {fit.map:.3f}: that is the MAP. The likelihood "
            f"pulls it toward {_SHARE_OF_HEADS} and the prior toward 0.5. Slide along and watch "
            "the two heights add up.",
            Question(
                "Add the two curves. Where will the sum peak?",
                ("At the prior's peak", "Between the two", "At the MLE"),
                1,
            ),
            widgets.cards(
                widgets.card("Log prior", prior, None, "prior"),
                widgets.card("+ Log-likelihood", likelihood, None, "likelihood"),
                widgets.card("= Sum", total, "added before rounding", "posterior", "sum"),
            ),
        )


class Flatten(_Flips):
    title = "Flatten the prior"
    sliders = (_ALPHA,)

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        return Scene(
            f"Still {self.seen}. The smaller α and β, the less the prior prefers any value. "
            "At 1 it is flat.",
            log_curves(fit, canvas),
            "A flat prior adds the same amount everywhere, so the MAP lands on the MLE. "
            + (
                f"The sum now lies on the log-likelihood, and both peak at {plain(peaks(fit)[1])}."
                if self[_ALPHA] == 1
                else f"Slide down to 1, and watch the gap of {_gap(fit)} close."
            ),
            Question(
                "Where is the MAP when the prior is flat?",
                ("At 0.5", "On the MLE", "There is none"),
                1,
            ),
            _peaks(fit),
        )


class Outweigh(_Flips):
    title = "Or add data"
    sliders = (_FLIPS,)

    def scene(self, canvas: Canvas) -> Scene:
        [fit] = self.analysis.groups
        return Scene(
            f"Keep the prior, {fit.prior}, and flip more, with heads about as common as before. "
            f"You have {self.seen}.",
            log_curves(fit, canvas),
            "Every flip adds a term to the log-likelihood, while the log prior stays one term. "
            f"Beside a sharp peak it is as good as flat. The gap is now {_gap(fit)}, and it "
            "shrinks toward 0 as the flips pile up.",
            Question(
                "With many more flips, what happens to the gap between MLE and MAP?",
                ("It grows", "It stays", "It shrinks"),
                2,
            ),
            _peaks(fit),
        )


LESSON = Lesson(
    "flat",
    "MLE is MAP with a flat prior",
    "Two ways for a prior to stop mattering.",
    (Add, Flatten, Outweigh),
)
