"""From pooled groups to the scenario of a group that is yet to be seen."""

from statistics import median

from estimation.distributions import Mixture
from estimation.models import Model, NormalMean
from estimation.scenario import Group, Scenario
from estimation.wording.pooling import NEW_GROUP


def new_group_scenario(pooled: Scenario, prior: Mixture) -> Scenario:
    """One group with no data under `prior`. For measurements, σ starts as the groups' median."""
    model = pooled.model
    if model.has_real_zero:
        empty: Model = model.from_values([])
    else:
        # A mixture is a prior for the mean alone, so σ has to count as known.
        name = "sd" if model.has_unknown_variance else "sigma"
        sigma = median(getattr(group.data, name) for group in pooled.groups if group.data.size)
        empty = NormalMean(0, prior.components[0].mean, sigma=float(f"{sigma:.3g}"))
    return Scenario((Group(NEW_GROUP, empty),), prior, pooled.level)
