"""When the posterior is out of reach: variational inference, and where it fails."""

import math
from functools import cache, lru_cache, partial
from typing import Any

from estimation.charts.panel import Canvas
from estimation.charts.parts import Figure
from estimation.charts.variational import approximation_chart
from estimation.dashboard import widgets
from estimation.dashboard.lessons.lesson import (
    Lesson,
    Question,
    ScenarioStep,
    Scene,
    Slider,
    order,
    scenario_of,
)
from estimation.dashboard.lessons.replay import Replayed
from estimation.dashboard.runtime.elements import Child
from estimation.distributions import (
    Continuous,
    InverseGamma,
    LogNormal,
    Mixture,
    Normal,
    NormalInverseGamma,
)
from estimation.formatting import counted, percent, plain, resolved
from estimation.inference.fit import Fit
from estimation.inference.variational import (
    Approximation,
    Factors,
    GaussianApproximation,
    MeanFieldApproximation,
)
from estimation.models import Binomial, NormalMean, NormalMeanVariance, Poisson
from estimation.numerics import Interval
from estimation.scenario import Scenario

_CENTRE = Slider("q.mean", "Centre of q (log odds)", 0.2, -3, 1, "yours")
_WIDTH = Slider("q.sd", "Width of q", 0.35, 0.1, 1.5, "yours")
_EVENTS = Slider("groups.0.events", "Events", 1, 0, 20, "likelihood", whole=True)
_START = Slider("start", "q starts at", -1, -4, 4, "yours", step=0.1)
_COUNT = Slider("groups.0.n", "Measurements", 3, 2, 30, "likelihood", whole=True)


def _shown(value: float) -> str:
    return resolved(value, 0.1)


@lru_cache(maxsize=512)
def _scores(approximation: Approximation[Any], q: Any) -> tuple[float, float]:
    return approximation.elbo(q), approximation.kl(q)


def _ledger(approximation: Approximation[Any], q: Any) -> Child:
    elbo, kl = _scores(approximation, q)
    evidence = _shown(approximation.log_evidence)
    return widgets.cards(
        widgets.card("ELBO", _shown(elbo), "needs no posterior", "yours", "elbo"),
        widgets.card("KL", _shown(kl), "from q to the posterior", "prior", "kl"),
        widgets.card(
            "ELBO + KL", _shown(elbo + kl), f"log evidence {evidence}", "posterior", "sum"
        ),
    )


def _picture(
    approximation: GaussianApproximation,
    q: Normal,
    frame: Interval,
    *,
    laplace: bool = True,
    headroom: float = 1.5,
) -> Figure:
    posterior = approximation.result.posterior
    assert isinstance(posterior, Continuous)
    return approximation_chart(
        posterior,
        partial(approximation.pdf, q=q),
        approximation.laplace if laplace else None,
        frame,
        approximation.result.data.parameters[0],
        elbo=_scores(approximation, q)[0],
        log_evidence=approximation.log_evidence,
        headroom=headroom,
    )


@cache
def _coin() -> GaussianApproximation:
    return GaussianApproximation(ByHand().analysis.groups[0])


class ByHand(ScenarioStep):
    title = "Fit a simple curve instead"
    sliders = (_CENTRE, _WIDTH)

    def scenario(self) -> Scenario:
        return scenario_of(Normal(0.5, 0.25), Binomial(3, 15))

    def scene(self, canvas: Canvas) -> Scene:
        approximation, q = _coin(), Normal(self[_CENTRE], self[_WIDTH])
        best, highest = approximation.iterations[-1]
        return Scene(
            "A coin shows 3 heads in 15 flips. Your prior is a bell at 0.5 with an SD of 0.25. As "
            "in most real models, the posterior has no neat formula. So fit a simple curve q, a "
            "Gaussian in the log odds. Its score, the ELBO, needs only prior and likelihood.",
            _picture(approximation, q, (0, 1), laplace=False),
            f"It falls: ELBO + KL is always the log evidence. Your ELBO is "
            f"{_shown(_scores(approximation, q)[0])}. The best, {_shown(highest)}, is at centre "
            f"{resolved(best.mean, 1)} and width {resolved(best.sd, 1)}.",
            Question(
                "KL says how far q is from the posterior. As the ELBO rises, KL…",
                ("Falls", "Rises", "Stays"),
                0,
            ),
            working=_ledger(approximation, q),
        )


class Climb(Replayed):
    title = "Let the computer climb"
    sliders = (_EVENTS,)

    def scenario(self) -> Scenario:
        return scenario_of(LogNormal(1, 1), Poisson(self[_EVENTS], 1))

    def search(self) -> GaussianApproximation:
        return GaussianApproximation(self.analysis.groups[0], Normal(2.3, 0.12))

    def scene(self, canvas: Canvas) -> Scene:
        approximation = self.approximation
        exact, laplace = approximation.result.posterior.median, approximation.laplace
        median = approximation.scale.from_line(approximation.q.mean)
        nearer = order(abs(laplace.mean - exact), abs(median - exact))
        frame = (-2, canvas.frames.top("rate", max(12, exact + 4.5 * math.sqrt(exact)), 1.15))
        return Scene(
            f"You saw {counted(self[_EVENTS], 'event')} in a day, under a log-normal prior for the "
            "rate. Variational inference starts q anywhere and climbs the ELBO. Its rival, the "
            "Laplace approximation, is a Gaussian fitted to the posterior's peak.",
            _picture(approximation, self.q, frame, laplace=self.revealed),
            f"The exact median is {exact:.2f}. The final q says {median:.2f}, and Laplace "
            f"{laplace.mean:.2f}. Laplace sees only the peak, and gives {percent(laplace.cdf(0))} "
            "to negative rates. The ELBO weighs the whole curve.",
            Question(
                "Which will come nearer to the posterior's median?",
                ("q", "Laplace", "A tie"),
                nearer,
            ),
            working=_ledger(approximation, self.q),
        )


@cache
def _theories() -> Fit:
    return TwoPeaks().analysis.groups[0]


class TwoPeaks(Replayed):
    title = "Where it fails: two peaks"
    sliders = (_START,)

    def scenario(self) -> Scenario:
        prior = Mixture((Normal(-2, 0.5), Normal(2, 0.5)), (0.4, 0.6))
        return scenario_of(prior, NormalMean.from_values([0.0], sigma=3))

    def search(self) -> GaussianApproximation:
        return GaussianApproximation(_theories(), Normal(self[_START], 0.25))

    def scene(self, canvas: Canvas) -> Scene:
        approximation = self.approximation
        exact, left = approximation.result.posterior.cdf(0), approximation.q.cdf(0)
        sprawls = 0.05 < left < 0.95
        outcome = (
            "covers both peaks, and is highest where the posterior is low"
            if sprawls
            else f"picks the {'left' if left > 0.5 else 'right'} peak and ignores the other"
        )
        return Scene(
            "Two theories put a quantity near −2 or near 2, and one noisy measurement cannot "
            "decide between them. The posterior has two peaks, but q has one.",
            _picture(approximation, self.q, (-4.5, 4.5), laplace=self.revealed, headroom=1.9),
            f"It {outcome}. It gives {percent(left)} to "
            f"values below 0, where the posterior gives {percent(exact)}. KL punishes q for being "
            "where the posterior is not, far more than for missing a part. Try another start.",
            Question(
                f"Starting from {plain(self[_START])}, what will q do?",
                ("Cover both peaks", "Pick one peak"),
                int(not sprawls),
            ),
            working=_ledger(approximation, self.q),
        )


class TooSure(Replayed):
    title = "Where it fails: too sure"
    sliders = (_COUNT,)

    def scenario(self) -> Scenario:
        return scenario_of(
            NormalInverseGamma(10, 0.1, 0.5, 2),
            NormalMeanVariance(n=self[_COUNT], mean=10, sd=2),
        )

    def search(self) -> MeanFieldApproximation:
        start = Factors(Normal(7, 0.8), InverseGamma(3, 3))
        return MeanFieldApproximation(self.analysis.groups[0], start)

    def scene(self, canvas: Canvas) -> Scene:
        approximation = self.approximation
        exact, final = approximation.result.marginal(0), approximation.q.mean
        return Scene(
            f"{self[_COUNT]} measurements average 10, with an SD of 2. The true mean and variance "
            "are unknown, and the prior is weak. Mean-field inference pretends that the two are "
            "independent, and improves q for each in turn.",
            approximation_chart(
                exact,
                self.q.mean.pdf,
                approximation.laplace[0] if self.revealed else None,
                (5, 15),
                "mean",
                elbo=approximation.elbo(self.q),
                log_evidence=approximation.log_evidence,
                headroom=1.7,
            ),
            f"The final q gives the mean an SD of {final.sd:.2f}; the exact one is {exact.sd:.2f}. "
            f"So q's 95% interval holds only {percent(exact.probability(*final.equal_tailed()))} "
            "of the posterior. It misses that a large variance lets the mean stray far. More data "
            "shrink the fault.",
            Question(
                "Beside the exact posterior of the mean, the final q will be…",
                ("Wider", "Narrower", "As wide"),
                order(final.sd, exact.sd),
            ),
            working=_ledger(approximation, self.q),
        )


LESSON = Lesson(
    "variational",
    "When the posterior is out of reach",
    "Variational inference, and where it fails.",
    (ByHand, Climb, TwoPeaks, TooSure),
)
