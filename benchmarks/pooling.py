"""Partial pooling, beside nutpie where it is installed."""

import importlib.util

import numpy as np

from benchmarks.library import milliseconds, side_by_side
from estimation import analyze
from estimation.scenario.examples import POOLED


def estimates(scenario):
    return [group.parameters for group in analyze(scenario).groups]


def everything(scenario):
    return analyze(scenario).to_dict()


def compiled_sampler(groups):
    """The same model, in the form that suits a sampler; compiling it is not timed."""
    import nutpie
    import pymc

    with pymc.Model() as model:
        mean, spread = pymc.Uniform("mean"), pymc.HalfFlat("spread")
        rates = pymc.Beta("rates", mean / spread**2, (1 - mean) / spread**2, shape=len(groups))
        trials, successes = ([group[key] for group in groups] for key in ("trials", "successes"))
        pymc.Binomial("successes", trials, rates, observed=successes)
    compiled = nutpie.compile_pymc_model(model)
    return lambda _: nutpie.sample(compiled, chains=4, draws=1000, progress_bar=False)


def many_groups(seed):
    random = np.random.default_rng(seed)
    trials = np.rint(10 ** random.uniform(1, 4, 200)).astype(int)
    successes = random.binomial(trials, random.beta(8, 60, 200))
    pairs = zip(successes.tolist(), trials.tolist(), strict=True)
    groups = [{"successes": hits, "trials": size} for hits, size in pairs]
    return {"model": "binomial", "pooling": "partial", "groups": groups}


def measure():
    rats, label = POOLED["rats"].content, "All estimates and intervals of 71 pooled groups"
    if importlib.util.find_spec("nutpie") and importlib.util.find_spec("pymc"):
        own, theirs = side_by_side([estimates, compiled_sampler(rats["groups"])], [(rats,)] * 10)
        figures = f"{milliseconds(own)} against {milliseconds(theirs)}: {theirs / own:.1f}× faster"
        yield f"{label}, beside nutpie's 4,000 draws", figures
    else:
        own = milliseconds(*side_by_side([estimates], [(rats,)] * 10))
        yield label, f"{own}; nutpie and PyMC are not installed"
    for label, scenarios in (
        ("8 pooled groups, ranking included", [(POOLED["schools"].content,)] * 10),
        ("71 pooled groups, ranking included", [(rats,)] * 10),
        ("200 pooled groups, ranking included", [(many_groups(seed),) for seed in range(5)]),
    ):
        yield label, milliseconds(*side_by_side([everything], scenarios))
