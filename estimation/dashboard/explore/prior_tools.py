"""What the prior is worth, and two ways to revise it."""

import math
from dataclasses import replace

import numpy as np

from estimation.dashboard import widgets
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.exercise import awaits_guess
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Element, element
from estimation.distributions import Continuous, Discrete
from estimation.errors import InputError
from estimation.formatting import counted
from estimation.inference.priors.elicitation import worth
from estimation.inference.priors.revision import next_prior


def prior_tools(work: Work) -> Element:
    fits, prior = work.analysis.groups, work.draft.prior
    pairs = zip(fits, work.scenario.groups, strict=True)
    shared = next((fit for fit, group in pairs if not group.prior), None)
    amount = worth(shared.data, shared.prior) if shared and not prior.words else math.inf
    mixable = shared and isinstance(shared.prior, Continuous | Discrete) and not prior.is_robust
    robust = widgets.button(
        "prior:robust",
        "Make robust",
        lambda: _made_robust(work),
        "quiet",
        title="Mix in a vague prior, which takes over if the data disagree with yours",
        disabled=bool(work.problem),
        data_once=True,
    )
    ready = any(fit.data.size for fit in fits) and all(fit.posterior for fit in fits)
    onward = widgets.button(
        "prior:next",
        "Posterior → prior",
        lambda: _moved_on(work),
        "quiet",
        title="Make the posterior the next prior, and clear the data",
        disabled=bool(work.problem) or not ready or awaits_guess(work),
    )
    said = (
        f"Worth {counted(float(f'{amount:.3g}'), *fits[0].data.unit)}." if amount < math.inf else ""
    )
    return element(".row.tight", widgets.hint(said), robust if mixable else None, onward)


def _made_robust(work: Work) -> Work:
    try:
        prior = work.draft.prior.made_robust(work.scenario.groups[0].data)
    except InputError as error:
        return work.saying(error.message)
    return work.edited(replace(work.draft, prior=prior))


def _moved_on(work: Work) -> Work:
    fits, draft = work.analysis.groups, work.draft
    try:
        priors = [next_prior(fit) for fit in fits]
    except InputError as error:
        return work.saying(f"This posterior cannot be a prior. {error.message}")
    for place, (fit, prior) in enumerate(zip(fits, priors, strict=True)):
        cleared = DataDraft.of(fit.data.of_values(np.empty(0)))  # or they would count twice
        draft = draft.with_group(
            place, data=cleared, prior=PriorDraft.of(prior) if len(fits) > 1 else None
        )
    if len(fits) == 1:
        draft = replace(draft, prior=draft.prior.replaced(priors[0]))
    message = "The posterior is now the prior, and the data are cleared. Undo takes this back."
    return work.edited(draft).saying(message)
