"""The library and the command line, beside PreliZ and bayesian-testing where they are installed.

Every call gets data of its own, so nothing can be answered from a cache.
"""

import importlib.util
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from estimation import Beta, Binomial, Normal, analyze, fit
from estimation.dashboard.explore.page import Explore
from estimation.formatting import plain
from tests.support.tab import Tab


def side_by_side(functions, inputs):
    """The median seconds of each function, taking turns on the same inputs."""
    times = [[] for _ in functions]
    for block in np.array_split(np.arange(len(inputs)), 5):
        for function, taken in zip(functions, times, strict=True):
            for place in block:
                start = time.perf_counter()
                function(*inputs[place])
                taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def counts(trials, groups=1, repeats=300):
    """Successes and trials of each group, near one another as in a real test."""
    random = np.random.default_rng(trials)
    sizes = random.integers(trials, 2 * trials, (repeats, groups))
    successes = random.binomial(sizes, random.uniform(0.05, 0.6, (repeats, 1)))
    return [
        (list(zip(*pair, strict=True)),)
        for pair in zip(successes.tolist(), sizes.tolist(), strict=True)
    ]


def our_fit(groups, prior=None):
    result = fit(Binomial(*groups[0]), prior or Beta(2, 2))
    return result.map, result.posterior.hdi(0.95), result.posterior.equal_tailed(0.95)


def preliz_fit(groups):
    import preliz

    [(successes, trials)] = groups
    posterior = preliz.Beta(2 + successes, 2 + trials - successes)
    return posterior.mode(), posterior.hdi(0.95, fmt="none"), posterior.eti(0.95, fmt="none")


def as_scenario(groups):
    return {"model": "binomial", "groups": [{"successes": s, "trials": n} for s, n in groups]}


def our_analysis(groups):
    return analyze(as_scenario(groups)).to_dict()


def bayesian_testing_analysis(groups):
    from bayesian_testing.experiments import BinaryDataTest

    test = BinaryDataTest()
    for name, (successes, trials) in enumerate(groups):
        test.add_variant_data_agg(str(name), totals=trials, positives=successes)
    return test.evaluate()


def against(ours, peer, package, inputs):
    if not importlib.util.find_spec(package):
        return f"{milliseconds(*side_by_side([ours], inputs))}; {package} is not installed"
    own, theirs = side_by_side([ours, peer], inputs)
    return f"{milliseconds(own)} against {milliseconds(theirs)}: {theirs / own:.1f}× faster"


def milliseconds(seconds):
    return f"{plain(1000 * seconds, 3)} ms"


def command(*arguments):
    def run():
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)

    return milliseconds(*side_by_side([run], [()] * 5))


def long_sequence():
    tab = Tab(Explore)
    tab.send("groups.0.values", "".join(np.random.default_rng(0).choice(["H", "T"], 100_000)))
    start = time.perf_counter()
    tab.send("tab:updating")
    return milliseconds(time.perf_counter() - start)


def measure():
    for trials in (10, 10**4, 10**9):
        label = f"`fit`, MAP and both intervals, {trials:,} trials, beside PreliZ"
        yield label, against(our_fit, preliz_fit, "preliz", counts(trials))
    for trials in (10, 10**4, 10**9):
        label = f"`analyze` of two groups, {trials:,} trials, beside bayesian-testing"
        yield (
            label,
            against(our_analysis, bayesian_testing_analysis, "bayesian_testing", counts(trials, 2)),
        )
    yield (
        "`analyze` of 200 groups",
        milliseconds(*side_by_side([our_analysis], counts(1000, 200, 10))),
    )
    for trials in (10, 10**9):
        [seconds] = side_by_side(
            [lambda groups: our_fit(groups, Normal(0.3, 0.2))], counts(trials, repeats=60)
        )
        yield f"Non-conjugate `fit` with both intervals, {trials:,} trials", milliseconds(seconds)
    yield "The Updating view of 100,000 observations, on the server", long_sequence()
    yield "`import estimation`, interpreter start included", command("-c", "import estimation")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "scenario.json"
        file.write_text(json.dumps(as_scenario([(3, 4), (81, 121)])))
        yield "`priorlab fit` of a two-group scenario", command("-m", "estimation", "fit", file)
