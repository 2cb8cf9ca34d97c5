"""The ticked answer is the one that a reader of the finding would pick, at any setting."""

import re

import numpy as np
import pytest

from estimation.charts.panel import Canvas
from estimation.dashboard.lessons.registry import LESSONS

NUMBER = r"(−?\d+(?:\.\d+)?(?:e−\d+)?)"
STEPS = {
    f"{lesson.key} {number}": kind
    for lesson in LESSONS
    for number, kind in enumerate(lesson.steps, 1)
}


def numbers(pattern, finding):
    """What stands at each # of the pattern."""
    found = re.search(pattern.replace("#", NUMBER), finding)
    assert found, finding
    return [float(each.replace("−", "-")) for each in found.groups()]


def says(*phrases):
    """A phrase for each option in turn. None stands for one that is never right."""
    return lambda finding, options: [
        option
        for option, phrase in zip(options, phrases, strict=True)
        if phrase and re.search(phrase, finding)
    ]


def names(pattern):
    """The finding repeats the option, at the {} of the pattern."""
    return lambda finding, options: [
        option for option in options if pattern.format(option).lower() in finding.lower()
    ]


def greater(pattern, score=lambda first, second: (first, second)):
    """The option with the greater number. Where they print alike, any can be right."""

    def read(finding, options):
        first, second = score(*numbers(pattern, finding))
        return options if np.isclose(first, second, atol=0) else [options[int(first < second)]]

    return read


def within(pattern):
    """The options whose words, such as “Under 5%” or “5% to 25%”, hold the finding's number."""

    def holds(option, value):
        ends = [float(each) for each in re.findall(NUMBER, option)]
        low, high = [-np.inf, *ends] if option.startswith("Under") else [*ends, np.inf][:2]
        return low <= value <= high

    return lambda finding, options: [
        option for option in options if holds(option, *numbers(pattern, finding))
    ]


READERS = {
    "likelihood 1": names("peaks at {},"),
    "likelihood 2": says(None, "No die beats"),
    "likelihood 4": within("#% of the time"),
    "prior 1": greater("is # for a fair coin and # for"),
    "prior 2": says("0.5, the fair one", "0.6, the loaded one", "They tie"),
    "prior 3": names("It takes {} heads"),
    "flat 1": says(None, "between the two, at 0.650", None),
    "flat 2": says(None, "lands on the MLE", None),
    "flat 3": says(None, None, "it shrinks"),
    "gaussian 1": names("{} does"),
    "gaussian 2": says(None, "best mean is always"),
    "gaussian 3": names("divides by {},"),
    "gaussian 4": names("becomes {}"),
    "gaussian 5": greater("centre is #", lambda mean: (-abs(mean - 3.5), -abs(mean - 4.95))),
    "slots 1": lambda finding, options: (
        ["A tie"] if "Both MAPs" in finding else greater("is # for A and # for B")(finding, options)
    ),
    "slots 2": names("The lucky one is {},"),
    "slots 3": within("#% as wide"),
    "repeated 1": says("prior hurts", "prior helps", "they tie"),
    "repeated 2": says("prior hurts", "prior helps", "they tie"),
    "repeated 3": greater("held #% .* at least #%", lambda held, level: (level, held)),
    "repeated 4": within("hold it [<>]?#%"),
    "repeated 5": names("promises {} on average"),
    "density 1": names("{} does best"),
    "density 2": names("{} is the stranger"),
    "density 3": within("width of # cm"),
    "density 4": within("#% of the variance"),
    "density 5": names("it is {},"),
    "variational 1": names("It {}:"),
    "variational 2": greater(
        "median is #. The final q says #, and Laplace #",
        lambda exact, q, laplace: (-abs(q - exact), -abs(laplace - exact)),
    ),
    "variational 3": says("covers both peaks", "picks the (left|right) peak"),
    "variational 4": greater("an SD of #; the exact one is #"),
    "single 1": names("{} is the largest"),
    "single 2": names("{}, 0.250, has the least"),
    "single 3": names("{}, 0.228, has the least"),
    "single 4": names("{}, 0.167, has the least"),
    "single 5": greater("has #% of the posterior below", lambda share: (share, 50)),
    "single 6": names("It peaks {},"),
    "borrowing 1": greater("moves #% of the way", lambda share: (50, share)),
    "borrowing 2": greater("moves #% of the way", lambda share: (50, share)),
    "borrowing 3": greater("median of τ is #", lambda spread: (10, spread)),
    "penalty 1": says("the error is zero", None, None),
    "penalty 2": names("{} has the smaller error"),
    "penalty 3": names("{}, near"),
    "penalty 4": names("{}."),
    "penalty 5": names("{}, when"),
}


def along_the_sliders(step):
    """As it opens, and at up to 21 positions of each slider, ends included."""
    yield step
    for slider in step.sliders:
        [field] = slider.control(step.entry(slider), lambda entry: entry).children
        parts = (each.attributes for each in field.children if each)
        [track] = [each for each in parts if each.get("type") == "range"]
        count = round((track["max"] - track["min"]) / track["step"])
        for place in np.unique(np.linspace(0, count, 21).round()):
            position = round(track["min"] + place * track["step"], 9)
            yield step.moved(slider, track["name"].handle(str(position)))


@pytest.mark.parametrize("name", STEPS)
def test_the_ticked_answer_agrees_with_the_finding(name):
    for step in along_the_sliders(STEPS[name](revealed=True)):
        scene = step.scene(Canvas())
        assert not re.search(r"\b(nan|inf|None)\b", scene.text + scene.finding)
        assert (scene.question is not None) == (name in READERS), "Say how to read its finding."
        if question := scene.question:
            read = READERS[name](scene.finding, question.options)
            assert question.options[question.right] in read, scene.finding
