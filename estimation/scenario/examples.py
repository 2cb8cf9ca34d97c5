"""Worked examples. The published ones give their source."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from estimation.distributions import Discrete
from estimation.scenario import Scenario

_HOFF = "Hoff, A First Course in Bayesian Statistical Methods (2009)"
_BDA = "Gelman et al., Bayesian Data Analysis, 3rd edition (2013)"
_THINK_BAYES = "Downey, Think Bayes, 2nd edition (2021)"
_MIDGE_WINGS = [1.64, 1.70, 1.72, 1.74, 1.82, 1.82, 1.82, 1.90, 2.08]


@dataclass(frozen=True)
class Example:
    title: str
    question: str
    story: str
    content: dict[str, Any]

    @cached_property
    def scenario(self) -> Scenario:
        return Scenario.from_dict(self.content)

    def has_data_of(self, scenario: Scenario) -> bool:
        own = self.scenario
        if Discrete in (type(own.prior), type(scenario.prior)):  # such a story tells of its prior
            return own.groups == scenario.groups and own.prior == scenario.prior
        return own.groups == scenario.groups


def _example(
    title: str, question: str, story: str, model: str, prior: Any, *groups: Any, **rest: Any
) -> Example:
    return Example(
        title, question, story, {"model": model, "prior": prior, "groups": groups, **rest}
    )


def _beta(alpha: float, beta: float) -> dict[str, Any]:
    return {"family": "beta", "alpha": alpha, "beta": beta}


def _gamma(shape: float, rate: float) -> dict[str, Any]:
    return {"family": "gamma", "shape": shape, "rate": rate}


def _normal_inverse_gamma(mean: float, kappa: float, shape: float, scale: float) -> dict[str, Any]:
    fields = {"mean": mean, "kappa": kappa, "shape": shape, "scale": scale}
    return {"family": "normal_inverse_gamma", **fields}


def _trials(name: str, successes: int, trials: int) -> dict[str, Any]:
    return {"name": name, "successes": successes, "trials": trials}


# The first example of each model is the one that the model opens on.
EXAMPLES = {
    "coin": _example(
        "7 heads in 10",
        "How biased is this coin?",
        "It lands heads 7 times in 10 flips.",
        "binomial",
        _beta(2, 2),
        {"successes": 7, "trials": 10},
    ),
    "die": _example(
        "A die rolls 1, 3, 6, 5, 2, 1",
        "Is a four impossible?",
        "Six rolls of a die, and not one four.",
        "categorical",
        {"family": "dirichlet", "alpha": [2] * 6},
        {"values": [0, 2, 5, 4, 1, 0]},
        labels=list("123456"),
    ),
    "loaded": _example(
        "A fair coin or a loaded one",
        "Is this coin fair, or loaded?",
        "One coin in five lands heads 60% of the time; the rest are fair. This one shows 7 in 10.",
        "binomial",
        {"family": "discrete", "values": [0.5, 0.6], "weights": [0.8, 0.2]},
        {"successes": 7, "trials": 10},
    ),
    "slots": _example(
        "Two slot machines",
        "Which slot machine pays more often?",
        "One won 3 of 4 plays, the other 81 of 121. The same MAP, but not the same knowledge.",
        "binomial",
        _beta(2, 2),
        _trials("A", 3, 4),
        _trials("B", 81, 121),
    ),
    "gaussian": _example(
        "Six Gaussian measurements",
        "What are the mean and the variance behind these six measurements?",
        "Neither is known, so each adds to the doubt about the other.",
        "normal",
        _normal_inverse_gamma(5, 1, 2, 1),
        {"values": [4.1, 5.3, 4.8, 5.9, 5.2, 4.4]},
    ),
    "asthma": _example(
        "Asthma deaths in a city",
        "How high is this city's death rate from asthma?",
        f"3 deaths in a year among 200,000 people, as a rate per 100,000. {_BDA}, section 2.6.",
        "poisson",
        _gamma(3, 5),
        {"events": 3, "exposure": 2},
    ),
    "goal": _example(
        "A goal after 11 minutes",
        "How many goals a game does this team score?",
        f"Its first goal comes after 11 of 90 minutes. {_THINK_BAYES}, chapter 18.",
        "exponential",
        _gamma(1.4, 1),
        {"events": 1, "exposure": 11 / 90},
    ),
    "midge": _example(
        "Midge wings, σ known",
        "How long is a midge's wing, on average?",
        f"The wing lengths of nine midges, in millimetres. {_HOFF}, section 5.2.",
        "normal_mean",
        {"family": "normal", "mean": 1.9, "sd": 0.95},
        {"values": _MIDGE_WINGS},
        sigma=0.017**0.5,
    ),
    "midge_variance": _example(
        "Midge wings, σ unknown",
        "How long is a midge's wing, and how much do wings vary?",
        f"The wing lengths of nine midges, in millimetres. {_HOFF}, section 5.3.",
        "normal",
        _normal_inverse_gamma(1.9, 1, 0.5, 0.005),
        {"values": _MIDGE_WINGS},
    ),
    "preserve": _example(
        "Lions, tigers and bears",
        "How common is each kind of animal?",
        f"Six animals seen in a preserve. {_THINK_BAYES}, chapter 18.",
        "categorical",
        {"family": "dirichlet", "alpha": [1, 1, 1]},
        {"counts": [3, 2, 1]},
        labels=["lions", "tigers", "bears"],
    ),
    "placenta": _example(
        "Girls among placenta previa births",
        "Are girls rarer among placenta previa births?",
        f"437 of 980, against 48.5% of all births. {_BDA}, section 2.4.",
        "binomial",
        _beta(1, 1),
        {"successes": 437, "trials": 980},
    ),
    "vaccine": _example(
        "A vaccine trial",
        "How well does the vaccine work?",
        "8 of 170 cases were in the vaccine arm. Polack et al., NEJM 383:2603 (2020).",
        "binomial",
        _beta(0.700102, 1),
        {"successes": 8, "trials": 170},
        view={"scale": "efficacy"},
    ),
    "poll": _example(
        "An election poll",
        "How far ahead is the leading candidate?",
        f"1,447 adults, asked in October 1988. {_BDA}, section 3.4.",
        "categorical",
        {"family": "dirichlet", "alpha": [1, 1, 1]},
        {"counts": [727, 583, 137]},
        labels=["Bush", "Dukakis", "other"],
        view={"scale": "difference"},
    ),
    "births": _example(
        "Children, by the mother's education",
        "Do women with a degree have fewer children?",
        f"111 women without a degree and 44 with one. {_HOFF}, section 3.2.2.",
        "poisson",
        _gamma(2, 1),
        {"name": "No degree", "events": 217, "exposure": 111},
        {"name": "Degree", "events": 66, "exposure": 44},
    ),
}


_PLANT_WEIGHTS = {
    "Control": [4.17, 5.58, 5.18, 6.11, 4.50, 4.61, 5.17, 4.53, 5.33, 5.14],
    "Treatment 1": [4.81, 4.17, 4.41, 3.59, 5.87, 3.83, 6.03, 4.89, 4.32, 4.69],
    "Treatment 2": [6.31, 5.12, 5.54, 5.50, 5.37, 5.29, 4.92, 6.15, 5.80, 5.26],
}
_PLANTS = [{"name": name, "values": values} for name, values in _PLANT_WEIGHTS.items()]
_PLANT_STORY = "Dried weights of plants. Dobson (1983), as R's PlantGrowth data."
_PUMP_FAILURES = [5, 1, 5, 14, 3, 19, 1, 1, 4, 22]
_PUMP_TIMES = [94.32, 15.72, 62.88, 125.76, 5.24, 31.44, 1.048, 1.048, 2.096, 10.48]

COMPARISONS = {
    "shop": _example(
        "An A/B test",
        "Does the new page sell more than the old one?",
        "Purchases among the visitors to two versions of a page. The figures are made up.",
        "binomial",
        _beta(1, 1),
        _trials("Old page", 84, 1000),
        _trials("New page", 103, 1000),
    ),
    "slots": _example(
        "Two slot machines",
        "Which slot machine pays more often?",
        "Machines pay 50% of the time, but one pays 67%. Is “best” the same as “that one”?",
        "binomial",
        _beta(2, 2),
        _trials("A", 3, 4),
        _trials("B", 81, 121),
        view={"ordinary": 0.5, "special": 0.67, "tab": "odd_one_out"},
    ),
    "births": EXAMPLES["births"],
    "pumps": _example(
        "Ten pumps",
        "Which pump fails least often?",
        "Failures per 1,000 hours at a power plant. Gaver and O'Muircheartaigh (1987).",
        "poisson",
        _gamma(1, 1),
        *(
            {"name": f"Pump {number}", "events": events, "exposure": time}
            for number, (events, time) in enumerate(
                zip(_PUMP_FAILURES, _PUMP_TIMES, strict=True), 1
            )
        ),
        goal="min",
    ),
    "remission": _example(
        "Relapses in a leukaemia trial",
        "Does the drug put off relapse?",
        "Relapses per week in remission. Freireich et al., Blood 21:699 (1963).",
        "exponential",
        _gamma(1, 10),
        {"name": "Placebo", "events": 21, "exposure": 182},
        {"name": "6-MP", "events": 9, "exposure": 359},
        goal="min",
    ),
    "plants": _example(
        "Plant growth",
        "Which treatment grows the heaviest plants?",
        _PLANT_STORY,
        "normal",
        _normal_inverse_gamma(5, 0.5, 1, 0.4),
        *_PLANTS,
    ),
    "plants_sigma": _example(
        "Plant growth, σ known",
        "Which treatment grows the heaviest plants?",
        _PLANT_STORY,
        "normal_mean",
        {"family": "normal", "mean": 5, "sd": 2},
        *_PLANTS,
        sigma=0.6,
    ),
    "survey": _example(
        "A survey in two towns",
        "Do the two towns answer alike?",
        "Answers to one question. The figures are made up.",
        "categorical",
        {"family": "dirichlet", "alpha": [1, 1, 1]},
        {"name": "North", "counts": [46, 31, 13]},
        {"name": "South", "counts": [22, 29, 9]},
        labels=["Yes", "No", "Unsure"],
    ),
}

_SCHOOLS = zip(
    "ABCDEFGH", (28, 8, -3, 7, -1, 1, 18, 12), (15, 10, 16, 11, 9, 11, 10, 18), strict=True
)
_RATS = """
0/20 0/20 0/20 0/20 0/20 0/20 0/20 0/19 0/19 0/19 0/19 0/18 0/18 0/17 1/20 1/20 1/20 1/20
1/19 1/19 1/18 1/18 3/27 2/25 2/24 2/23 2/20 2/20 2/20 2/20 2/20 2/20 1/10 5/49 2/19 5/46
2/17 7/49 7/47 3/20 3/20 2/13 9/48 10/50 4/20 4/20 4/20 4/20 4/20 4/20 4/20 10/48 4/19 4/19
4/19 5/22 11/46 12/49 5/20 5/20 6/23 5/19 6/22 6/20 6/20 6/20 16/52 15/46 15/47 9/24 4/14
"""

POOLED = {
    "schools": _example(
        "Eight schools",
        "How much does coaching help at each school?",
        "What coaching added to test scores, with each school's standard error. Rubin (1981).",
        "normal_mean",
        None,
        *(
            {"name": f"School {letter}", "n": 1, "mean": effect, "sigma": error}
            for letter, effect, error in _SCHOOLS
        ),
        pooling="partial",
        view={"tab": "pooling"},
    ),
    "rats": _example(
        "Rat tumours",
        "How common are tumours in untreated rats?",
        "Rats with tumours in the control groups of 71 experiments. Tarone (1982).",
        "binomial",
        None,
        *(
            _trials(f"Experiment {number}", *map(int, counts.split("/")))
            for number, counts in enumerate(_RATS.split(), 1)
        ),
        goal="min",
        pooling="partial",
        view={"tab": "pooling"},
    ),
}
COMPARISONS |= POOLED


def example_behind(scenario: Scenario) -> Example | None:
    """The example whose data these are."""
    stock = (*EXAMPLES.values(), *COMPARISONS.values())
    alike = (each for each in stock if each.content["model"] == scenario.model.name)
    return next((each for each in alike if each.has_data_of(scenario)), None)
