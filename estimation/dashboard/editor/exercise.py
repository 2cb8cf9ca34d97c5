"""Setting an exercise, and the student's guess."""

from dataclasses import replace
from functools import partial
from typing import Any

from estimation.charts.guess import guess_chart, guess_mark
from estimation.charts.parts import Figure
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Action, Child, Element, element
from estimation.errors import InputError
from estimation.fields import Number, fields_of
from estimation.formatting import percent, plain, rounded
from estimation.inference.fit import Fit
from estimation.scenario.asking import parameter_of
from estimation.scenario.exercise import Exercise
from estimation.tables.pasted import read_number

_UNSET = Exercise()


def exercise_section(work: Work) -> Element | None:
    """The teacher's form, behind one button. A student who has yet to guess does not get it."""
    exercise: Exercise = work.draft.others["exercise"]
    if not work.local.get("setting"):
        label = "Set as an exercise…" if exercise == _UNSET else "Edit the exercise…"
        opener = widgets.button("exercise:open", label, lambda: work.keeping(setting=True), "quiet")
        return None if awaits_guess(work) else element("section.pickers", element(".row", opener))
    model = work.draft.model
    outcomes = [*exercise.outcomes, "", ""][: len(model.counted)]

    def change(**fields: Any) -> Work:
        return work.edited(work.draft.with_others(exercise=replace(exercise, **fields)))

    def box(key: str, label: str, text: str, prompt: str, longest: int) -> Element:
        def write(typed: str) -> Work:
            typed = typed.strip()[:longest]
            if not key.isdecimal():
                return change(**{key: typed})
            return change(outcomes=[*outcomes[: int(key)], typed, *outcomes[int(key) + 1 :]])

        tag = "textarea" if key == "question" else "input"
        control = widgets.text_box(
            f"exercise.{key}", label, text, write, placeholder=prompt, tag=tag, longest=longest
        )
        return widgets.labelled(label, control)

    names = [
        box(str(place), fields_of(model)[field].label, outcomes[place], "your word for them", 60)
        for place, field in enumerate(model.counted)
    ]
    hide = widgets.switch(
        "exercise.posterior",
        "Hide the posterior until they guess",
        exercise.posterior == "after_guess",
        lambda on: change(posterior="after_guess" if on else "shown").keeping(guess=None),
    )
    done = widgets.button("exercise:close", "Done", lambda: work.keeping(setting=False), "quiet")
    return element(
        "section.pickers",
        element(".spread", element("h2", "Exercise"), done),
        box("title", "Title", exercise.title, "Week 3: a bent coin", 120),
        box("question", "Question", exercise.question, "What do you want them to find?", 1000),
        None
        if model.has_categories
        else box("parameter", "Parameter", exercise.parameter, "such as chance of heads", 60),
        names,
        hide,
        widgets.hint("All of this travels in the link and the saved file."),
    )


def awaits_guess(work: Work) -> bool:
    return work.scenario.exercise.posterior == "after_guess" and work.local.get("guess") is None


def _subject(work: Work) -> tuple[Fit, int]:
    """The group and the parameter that the guess is about."""
    fit = work.analysis.groups[work.scenario.looked_at]
    return fit, parameter_of(fit, work.scenario.display)


def _named(work: Work) -> str:
    fit, index = _subject(work)
    name = fit.terms.parameter_of(fit.data, index)
    name = f"probability of “{name}”" if fit.data.has_categories else name
    return f"{name} for {fit.name}" if len(work.scenario.groups) > 1 else name


def ask_for_guess(bench: Bench) -> Child:
    work = bench.work
    fit, index = _subject(work)
    figure = guess_chart(fit, index, work.local.get("guess"))
    (low, high), limits = figure["layout"]["xaxis"]["range"], fit.data.limits(index)
    field = Number("Your guess", low=max(limits[0], -1e50), high=min(limits[1], 1e50))

    def mark(pointer: str) -> Work | None:
        point = widgets.read_pointer(pointer)
        return point and work.keeping(guess=min(max(point.x, low), high))

    def write(text: str) -> Work:
        try:
            return work.keeping(guess=read_number(text, field), mistyped=None)
        except InputError as error:
            return work.keeping(mistyped=(text, error.message))

    text, problem = work.local.get("mistyped") or ("", "")
    box = partial(widgets.text_box, wrong=bool(problem), tag="input", patient=True)
    chart = widgets.chart(figure, name=Action("guess:chart", mark), data_drag=True)
    return [
        element(
            "p.verdict",
            f"After {fit.terms.describe(fit.data)}, what do you think the {_named(work)} is? "
            "Click on the chart to mark your guess. Then you will see the posterior.",
        ),
        element(".main", chart, style="--below: 290px"),
        element(
            ".own-guess",
            widgets.labelled("Or type it", box("guess", "Your guess", text, write), problem),
        ),
    ]


def with_guess(figure: Figure, work: Work) -> Figure:
    """The student's guess, marked on curves whose axis is the one that it was made on."""
    guess = work.local.get("guess")
    if guess is None or work.scenario.model.main_chart != "curves":
        return figure
    marks = guess_mark(guess, figure["layout"]["yaxis"]["range"][1])
    return figure | {"data": [*figure["data"], *marks]}


def about_guess(work: Work) -> Child:
    """Where the student's guess fell."""
    guess = work.local.get("guess")
    if guess is None or work.scenario.exercise.posterior == "shown":
        return None
    fit, index = _subject(work)
    again = widgets.button("guess:again", "Guess again", lambda: work.keeping(guess=None), "quiet")
    text = f"You guessed {plain(rounded(guess, fit.estimate(index).width), 15)}. "
    if posterior := fit.marginal(index):
        below = percent(float(posterior.cdf(guess)))
        text += f"With {below} probability, the {_named(work)} is no higher than that. "
    return widgets.notice(text, again)
