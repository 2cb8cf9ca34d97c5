"""The four fits side by side, and how well each predicts rows that it has not seen."""

from contextlib import suppress

import numpy as np

from estimation.charts.density import SHARES, bandwidth_chart, fits_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import BANDWIDTH, KERNEL, METHODS, Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.topic import Added, Finding, Topic
from estimation.dashboard.runtime.elements import Child, element
from estimation.density.progress import Progress
from estimation.errors import InputError
from estimation.formatting import MISSING, counted, plain, resolved
from estimation.numerics import Array

_BANDWIDTHS = np.geomspace(*BANDWIDTH.span, 13)
_CLEAR_LOSS = 0.05  # in held-out log-likelihood a row
_SWAMPED = -2.5  # a column; in standard units, a Gaussian scores about −1.42 at worst
_ENOUGH_ROWS = 5  # to a column, below which a Gaussian scores badly with no far row
_TIE = 0.005


def _find(study: Study) -> Finding:
    plane, fits, scores = study.plane(), [], {}
    notes: list[str] = []
    for key, each in METHODS.items():
        try:
            fits.append((each.title, each.style, study.outline(each, plane)))
            if (score := _held_out(study, each)) is not None:
                scores[key] = score
            notes += study.density(each).notes
        except InputError as error:
            notes.append(error.message)
    best = max(scores, key=scores.__getitem__, default=None)
    sentence, chart = _verdict(study, scores, best), None
    standard = study.keep(
        "score", "standard", None, lambda _: study.density(METHODS["mle"]).held_out()
    )
    if (standard or 0) < _SWAMPED * len(study.names):
        sentence += (
            " With so few rows for these columns, the scores say little."
            if study.used.sum() < _ENOUGH_ROWS * len(study.names)
            else " A few far rows dominate these scores: look at them under Outliers."
        )
    elif "kde" in scores:
        curve = study.keep("score", "bandwidths", None, lambda done: _by_bandwidth(study, done))
        widths = _BANDWIDTHS * study.scotts_width
        current = study.tuning(KERNEL)["bandwidth"] * study.scotts_width, scores["kde"]
        sentence += _bandwidth_advice(widths, curve, *current)
        chart = widgets.chart(bandwidth_chart(widths, curve, current, KERNEL.style), 170)
    if not plane.flat:
        shares = ", ".join(f"{share:.0%}" for share in SHARES)
        notes.append(
            f"Contours hold {shares} of the chosen fit, and {SHARES[-1]:.0%} of the others."
        )
    figure = fits_chart(plane, fits, study.method.title, sentence)
    return Finding(sentence, plane, figure, [_scores(scores, best), chart], notes)


def _added(study: Study) -> Added:
    densities, points = {}, study.points
    for each in METHODS.values():
        with suppress(InputError):  # the page says why that fit is absent
            densities[f"log density ({each.title})"] = study.density(each)
    return lambda part: {name: each.logpdf(points[part]) for name, each in densities.items()}


def _held_out(study: Study, method: Method) -> float | None:
    return study.keep(
        "score",
        (method.name, method.setting),
        study.inputs(method),
        lambda progress: study.density(method).held_out(units="data", progress=progress),
    )


def _by_bandwidth(study: Study, progress: Progress) -> Array:
    scores: list[float | None] = []
    for bandwidth in _BANDWIDTHS:
        scores.append(study.density(KERNEL).tuned(bandwidth=bandwidth).held_out(units="data"))
        progress(len(scores) / len(_BANDWIDTHS))
    return np.array(scores)


def _verdict(study: Study, scores: dict[str, float], best: str | None) -> str:
    if best is None:
        return "With fewer than five rows, none can be held out to compare the fits."
    size = counted(len(study.density(METHODS["mixture"]).components), "Gaussian")
    close = [
        METHODS[key].phrase for key in scores if key != best and scores[best] - scores[key] < _TIE
    ]
    rivals = f", about level with {' and '.join(close)}" if close else ""
    return f"On unseen rows, {METHODS[best].phrase} does best{rivals}. The mixture chose {size}."


def _bandwidth_advice(widths: Array, curve: Array, width: float, score: float) -> str:
    if score > curve.max() - _CLEAR_LOSS:
        return ""
    best = widths[curve.argmax()]
    fault = "too narrow, and over-fits" if width < best else "too wide, and blurs the shape"
    return f" The kernel is {fault}: try a bandwidth near {plain(best, 2)}."


def _scores(scores: dict[str, float], best: str | None) -> Child:
    shown = {key: resolved(scores[key], 0.1) if key in scores else MISSING for key in METHODS}
    rows = [(METHODS[key].title, element("span", shown[key], data_number=key)) for key in METHODS]
    chosen = list(METHODS).index(best) if best else None
    return [
        widgets.table("Scores", ["Fit", "Held-out score"], rows, chosen),
        widgets.hint("Mean log-likelihood of unseen rows, in the data's units. Higher is better."),
    ]


FITS = Topic(
    "Fits",
    "Move the bandwidth. A wide kernel blurs the shape, and a narrow one hugs these rows.",
    lambda study: None,
    _find,
    _added,
)
