"""What a page's open tab shows that no question of the scenario asks for."""

from collections.abc import Sequence

from estimation.errors import InputError
from estimation.inference.fit import Fit
from estimation.inference.prediction.sequence import Updating, simulate
from estimation.inference.priors.sensitivity import against_others
from estimation.scenario import Scenario
from estimation.scenario.asking import parameter_of
from estimation.wording import derivation, sentences
from estimation.wording.sheet import Sheet

MOST_DERIVED = 3  # groups whose update is written out


def tab_sheets(scenario: Scenario, fits: Sequence[Fit]) -> list[Sheet]:
    asked, display = scenario.questions, scenario.display
    fit = fits[scenario.looked_at]
    index = parameter_of(fit, display)
    try:
        if display.tab == "steps":
            return [derivation.sheet(each) for each in fits[:MOST_DERIVED]]
        if display.tab == "sensitivity":
            return against_others(fit, asked.priors, display.interval, index).sheets()
        if display.tab == "updating" and asked.drawn and asked.truth:
            further = simulate(fit.data, asked.truth, asked.drawn, asked.seed, batch=asked.batch)
            sequence = Updating(fit, further)
            last = sequence.after(len(sequence))
            said = sentences.after_steps(fit, last, len(sequence), index, display.interval)
            return [Sheet(f"{fit.name}: with {asked.drawn:,} simulated draws", [], [], [said])]
    except InputError as error:
        return [Sheet(fit.name, [], [], [error.message])]
    return []
