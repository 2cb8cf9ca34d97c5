"""The choice of an example, and of a model."""

from collections.abc import Mapping

from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Element, element
from estimation.models import MODELS
from estimation.scenario import Scenario
from estimation.scenario.examples import Example


def pickers(work: Work, examples: Mapping[str, Example]) -> Element:
    scenario = work.scenario
    current = next((key for key, each in examples.items() if each.has_data_of(scenario)), "")
    titles = {key: example.title for key, example in examples.items()}
    # Once the prior has moved, the example must be there to choose again.
    chosen = current if current and examples[current].scenario.prior == scenario.prior else ""
    if not chosen:
        titles = {"": f"{titles[current]}, changed" if current else "Choose one…", **titles}

    def choose_example(key: str) -> Work | None:
        return work.giving_way_to(Work.of(examples[key].scenario)) if key else None

    def choose_model(name: str) -> Work:
        own = (each.scenario for each in examples.values() if each.scenario.model.name == name)
        return work.with_model(MODELS[name], next(own, None) or Scenario.blank(MODELS[name]))

    models = {name: model.title for name, model in MODELS.items()}
    example = widgets.select("example", "Example", titles, chosen, choose_example)
    model = widgets.select("model", "Model", models, scenario.model.name, choose_model)
    choices = widgets.labelled("Example", example), widgets.labelled("Model", model)
    return element("section.pickers", choices)
