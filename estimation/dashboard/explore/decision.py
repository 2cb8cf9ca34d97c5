"""Which single number to report."""

import math

from estimation.charts.questions import loss_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.explore.focus import focus
from estimation.dashboard.runtime.elements import Child, element
from estimation.scenario import asking
from estimation.wording.questions import LOSSES


def decision(bench: Bench) -> Child:
    fit, _, index, pickers = focus(bench)
    controls, asked = bench.suggesting(loss="squared")
    loss = asked.loss or ""
    choice = widgets.select(
        "view.loss", "Loss", LOSSES, loss, lambda chosen: bench.work.asking(loss=chosen)
    )

    def answer() -> Child:
        found = asking.decided(fit, asked, index)
        sentence = element("p", found.sentence, data_number="decision")
        middle = found.quantity.estimate().median
        if middle is None or not math.isfinite(found.expected_loss(middle)):
            return sentence
        return [widgets.chart(loss_chart(found, bench.canvas), 190), sentence]

    return element(
        ".aside",
        element(
            ".part.posterior",
            element("h3", "What does an error cost?"),
            pickers,
            widgets.labelled("Loss", choice),
            controls.number("cost", label="Cost") if loss == "lopsided" else None,
            widgets.hint("A guess that is too low costs this many times more.")
            if loss == "lopsided"
            else None,
        ),
        element(".stack", widgets.or_reason(answer)),
    )
