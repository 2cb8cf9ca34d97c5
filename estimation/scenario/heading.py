"""The question that a scenario answers, for the top of a page or a report."""

from typing import NamedTuple

from estimation.errors import quoted
from estimation.scenario import Scenario
from estimation.scenario.examples import example_behind


class Heading(NamedTuple):
    question: str
    story: str = ""


def heading_of(scenario: Scenario) -> Heading:
    """The teacher's, or else an example's while its data stand, or else one that fits any data."""
    exercise, source = scenario.exercise, scenario.source
    if exercise.title or exercise.question:
        return Heading(*filter(None, (exercise.title, exercise.question)))
    if example := example_behind(scenario):
        return Heading(example.question, example.story)
    data, groups = scenario.groups[0].data, len(scenario.groups)
    if data.has_categories:
        question = "How common is each category?"
    elif groups > 1:
        question = f"Which group has the {exercise.superlative(data, scenario.goal)}?"
    else:
        question = f"What is the {exercise.parameter_of(data)}?"
    if source is None:
        return Heading(
            question,
            f"From {exercise.describe(data)}." if groups == 1 else f"From {groups} groups.",
        )
    column = f"{quoted(source.metric)} in " if source.metric else ""
    by = f", by {quoted(source.group)}" if source.group else ""
    return Heading(question, f"From {column}{source.file}{by}.")
