"""The update as formulas, with the current numbers in them."""

from collections.abc import Sequence

from estimation.dashboard import widgets
from estimation.dashboard.editor.readout import bayes_table
from estimation.dashboard.runtime.elements import Child, element
from estimation.formatting import plain
from estimation.inference.fit import Fit
from estimation.scenario.tabs import MOST_DERIVED
from estimation.wording.derivation import steps


def step_by_step(fits: Sequence[Fit]) -> Child:
    return [
        element(
            ".stack",
            element("h3", f"{fit.name}: {fit.data}" if len(fits) > 1 else str(fit.data)),
            widgets.steps(steps(fit)),
            None if fit.log_evidence is None else _evidence(fit.log_evidence),
            bayes_table(fit) if len(fits) > 1 else None,
        )
        for fit in fits[:MOST_DERIVED]
    ]


def _evidence(log_evidence: float) -> Child:
    figure = element("b", plain(log_evidence), data_number="evidence")
    return element("p", widgets.explained("The log evidence of this prior is "), figure, ".")
