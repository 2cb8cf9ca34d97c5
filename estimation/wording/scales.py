"""What the other scales are called, and what happens to an estimate on the way there."""

from collections.abc import Sequence
from dataclasses import replace

from estimation.formatting import MISSING, level_percent, plain, resolved
from estimation.wording.figures import Figures
from estimation.wording.sheet import Sheet

# Each has a title for a menu, a name for the middle of a sentence, and a formula.
_SCALES = {
    "odds": ("Odds", "odds", "θ / (1 − θ)"),
    "log_odds": ("Log-odds", "log-odds", "log(θ / (1 − θ))"),
    "efficacy": ("Efficacy", "efficacy", "1 − θ / (1 − θ)"),
    "mean_time": ("Mean time", "mean time", "1 / λ"),
    "log": ("Logarithm", "log {parameter}", ""),
    "survival": ("Survival to a time", "chance of surviving to {time}", "exp(−{time} λ)"),
    "sd": ("σ", "standard deviation", "σ"),
    "difference": ("One minus another", "lead of “{parameter}” over “{other}”", ""),
}
IN_PERCENT = ("efficacy",)
_ASSUMPTIONS = {
    "efficacy": "Efficacy takes θ as the treated arm's share of the cases, with equal exposure.",
    "difference": "The confidence interval is that of the profile likelihood, so approximate.",
}


def title(scale: str) -> str:
    return _SCALES[scale][0]


def name(scale: str, parameter: str, *, is_category: bool, time: float, other: str) -> str:
    text = _SCALES[scale][1].format(parameter=parameter, time=plain(time), other=other)
    return f"{text} of “{parameter}”" if is_category and not other else text


def formula(scale: str, time: float) -> str:
    return _SCALES[scale][2].format(time=plain(time))


def notes(scale: str, found: Figures, carried: float | None) -> list[str]:
    """`carried` is the peak on the parameter's own scale, converted."""
    if scale == "difference":
        lesson = (
            "The MLE and the mean are the differences of the two categories' own. The MAP and the "
            "intervals need not be: the shares depend on each other."
        )
    elif found.hdi_mass:
        lesson = "A list of values has no density to stretch, so here even the MAP carries over."
    elif found.map is None or carried is None:
        lesson = (
            "The MLE, the median and the equal-tailed interval carry over to this scale. "
            "The MAP and the HDI do not, because the change of scale stretches the density."
        )
    else:
        width = min(found.width, 10 * abs(found.map - carried)) or found.width
        close = replace(found, median=None, equal_tailed=(-width / 2, width / 2))
        lesson = (
            "The MLE, the median and the equal-tailed interval carry over to this scale. The MAP "
            "and the HDI move, because the change of scale stretches the density: the old peak "
            f"converts to {close.show(carried)}, but the peak here is at {close.show(found.map)}."
        )
    return [lesson, *([_ASSUMPTIONS[scale]] if scale in _ASSUMPTIONS else [])]


def sentence(found: Figures, level: float, kind: str) -> str:
    hdi = kind == "hdi" and found.hdi
    where = found.show_hdi() if hdi else found.show_interval(found.equal_tailed)
    sure = level_percent(level)
    if found.map is None:
        text = f"No one value of the {found.name} is the likeliest."
    else:
        text = f"The best guess at the {found.name} is {found.show(found.map)}."
    if hdi or found.equal_tailed:
        text += f" Its {sure} credible interval is {where}."
    return text + (f" The data alone say {found.show_mle()}." if found.mle is not None else "")


def sheet(group: str, found: Figures, level: float, said: Sequence[str]) -> Sheet:
    percent = level_percent(level)
    points = {"MAP": found.map, "Mean": found.mean, "Median": found.median, "SD": found.sd}
    rows = [
        ["MLE", found.show_mle()],
        *([label, found.show(value)] for label, value in points.items()),
        [f"{percent} HDI", found.show_hdi()],
        [f"{percent} equal-tailed", found.show_interval(found.equal_tailed)],
        [f"{percent} confidence", found.show_interval(found.confidence)],
    ]
    return Sheet(f"{group}: on another scale", ["", found.name], rows, said)


def converted(found: Figures, level: float) -> str:
    return (
        f"Found first and then converted, the MAP would be {found.show(found.map)} and the "
        f"{level_percent(level)} HDI {found.show_hdi()}."
    )


def parameter(label: str, *, is_category: bool) -> str:
    return f"probability of “{label}”" if is_category else label


def axis_title(name: str, formula: str) -> str:
    return f"{name}, {formula}" if formula else name


def not_shown(reason: str) -> str:
    return f"The scale asked for cannot be shown. {reason} Choose again under “Another scale”."


def of_group(group: str, text: str, *, is_alone: bool) -> str:
    return text if is_alone else f"{group}: {text}"


def in_percent(value: float | None, width: float) -> str:
    return MISSING if value is None else f"{resolved(100 * value, 100 * width)}%"
