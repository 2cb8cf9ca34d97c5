"""The choice of an example, and of a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Element, element
from estimation.models import MODELS

if TYPE_CHECKING:
    from estimation.dashboard.editor.workspace import Workspace


def pickers(page: Workspace) -> tuple[Element, Element | None]:
    """The two choices, and the example's story while it still describes the scenario."""
    scenario, examples = page.analysis.scenario, page.examples
    current = next((key for key, each in examples.items() if each.has_data_of(scenario)), "")
    titles = {key: example.title for key, example in examples.items()}
    # Once the prior has moved, the example must be there to choose again.
    chosen = current if current and examples[current].scenario.prior == scenario.prior else ""
    if not chosen:
        titles = {"": f"{titles[current]}, changed" if current else "Choose one…", **titles}
    models = {name: model.title for name, model in MODELS.items()}
    example = widgets.select("example", "Example", titles, chosen, page.choose_example)
    model = widgets.select("model", "Model", models, scenario.model.name, page.choose_model)
    choices = widgets.labelled("Example", example), widgets.labelled("Model", model)
    story = element("section.pickers", widgets.hint(examples[current].story)) if current else None
    return element("section.pickers", choices), story
