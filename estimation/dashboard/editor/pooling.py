"""The controls of pooling, which under partial pooling take the place of the prior's."""

from dataclasses import replace

from estimation.analysis import PooledAnalysis
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.sidebar import prior_section
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.widgets.entries import Entry
from estimation.distributions import Family, Normal
from estimation.errors import InputError
from estimation.fields import positive
from estimation.inference.pooling.population import telling_spreads
from estimation.numerics import Interval
from estimation.scenario import SPREAD
from estimation.wording import pooling

_FIXED = replace(SPREAD, label="Fix it at", scale="logarithmic")
_SCALE = positive("Scale", "The spread is probably below this, and rarely twice as large.")
_WAYS = {"flat": "Learn it from the groups", "half_normal": "Half-normal prior", "fixed": "Fixed"}


def prior_or_pooling(bench: Bench) -> Child:
    work = bench.work
    if not work.draft.model.can_be_ranked:
        return prior_section(bench)
    choices, chosen = {"none": "None", "partial": "Partial"}, work.draft.others["pooling"]
    switch = widgets.segments("pooling", "Pooling", choices, chosen, lambda to: pooled(work, to))
    if chosen == "none":
        return prior_section(bench, widgets.labelled("Pooling", switch))
    return element(
        "section.prior",
        widgets.labelled(element("h2", "Pooling"), switch, bench.context.claim("pooling")),
        _spread_controls(bench),
        widgets.hint(pooling.meaning_of_spread(bench.scenario.groups[0].data.limits())),
    )


def pooled(work: Work, pooling: str = "partial") -> Work:
    return work.edited(work.draft.with_others(pooling=pooling))


def span_of(bench: Bench) -> Interval:
    data = [fit.data for fit in bench.settled.groups]
    try:
        return bench.screen.memo("spreads", data, lambda: telling_spreads(data))
    except InputError:
        return 0.01, 10


def _spread_controls(bench: Bench) -> Child:
    work, spread, span = bench.work, bench.work.draft.others["spread"], span_of(bench)
    typical = (span[0] * span[1]) ** 0.5
    if isinstance(bench.settled, PooledAnalysis):
        typical = max(bench.settled.population.spread.median, span[0])
    typical = float(f"{typical:.2g}")
    values = {"flat": None, "half_normal": Normal(0, 2 * typical), "fixed": typical}
    ways, way = _WAYS, "flat" if spread is None else "fixed"
    if isinstance(spread, Family):
        way = "half_normal" if isinstance(spread, Normal) and not spread.mean else "stated"
        ways = ways if way in ways else {**ways, way: str(spread)}

    def choose(key: str) -> Work | None:
        return None if key == way else _stating(work, values[key])

    def slider(path: str, value: float | None) -> Element:
        fixed, held = path == "spread", work.draft.entries.get(path)
        entry = held if held and held.value == value else Entry(value)

        def put(entry: Entry) -> Work:
            stated = entry.value if fixed else Normal(0, entry.value)
            return _stating(work, spread if entry.problem else stated, {path: entry})

        field = _FIXED if fixed else _SCALE
        return entry.control(path, field, put, bench.context, span=span, optional=fixed)

    picker = widgets.select("spread:way", "How the spread is set", ways, way, choose)
    return [
        widgets.labelled("Spread", picker, bench.context.claim("spread")),
        slider("spread.sd", spread.sd) if way == "half_normal" else None,
        slider("spread", spread if way == "fixed" else None),
    ]


def _stating(work: Work, spread: object, entries: dict[str, Entry] | None = None) -> Work:
    draft = work.draft.with_others(spread=spread)
    return work.edited(replace(draft, entries={**draft.entries, **(entries or {})}))
