"""The question, as the heading over the results."""

from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.effects import Visit
from estimation.dashboard.runtime.elements import Action, Element, element
from estimation.dashboard.runtime.routes import LESSONS
from estimation.distributions import Family
from estimation.scenario.examples import EXAMPLES
from estimation.scenario.heading import heading_of

_OPENING = next(iter(EXAMPLES.values()))


def heading(work: Work, *, secret: bool) -> Element:
    """While the posterior is `secret`, it is not named."""
    question, story = heading_of(work.scenario)
    start = None
    if story == _OPENING.story:
        visit = Action("start:lessons", lambda _: Visit(LESSONS))
        lessons = element("a", "take a lesson", href=LESSONS.address, name=visit)
        tip = element("b", "Try first:"), " drag α or Successes and watch the curves, or "
        start = element("span.backstage", " ", tip, lessons, ".")
    exercise = work.scenario.exercise
    return element(
        "header.topic.set" if exercise.title or exercise.question else "header.topic",
        element("h2", question),
        element("p.update", None if secret else _update(work)),
        element("p.story-line", story, start, title=story),
    )


def _update(work: Work) -> str | None:
    """As a textbook writes it."""
    fit, *others = work.analysis.groups
    if others or not isinstance(fit.posterior, Family) or not fit.closed_form:
        return None
    text = f"{fit.stated_prior} prior → {fit.posterior} posterior"
    return text if len(text) < 70 else None
