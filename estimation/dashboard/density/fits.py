"""The four fits side by side, and how well each predicts rows that it has not seen."""

from contextlib import suppress
from typing import Any

import numpy as np

from estimation.charts.density import SHARES, bandwidth_chart, fits_chart
from estimation.dashboard import widgets
from estimation.dashboard.density.methods import BANDWIDTH, KERNEL, METHODS, Method
from estimation.dashboard.density.study import Study
from estimation.dashboard.density.view import Finding, View
from estimation.dashboard.runtime.elements import Child, element
from estimation.density.progress import Progress
from estimation.errors import InputError
from estimation.formatting import MISSING, counted, plain, resolved
from estimation.numerics import Array

_BANDWIDTHS = np.geomspace(*BANDWIDTH.span, 13)
_CLEAR_LOSS = 0.05  # in held-out log-likelihood a row
_SWAMPED = -2.5  # a column; in standard units, a Gaussian scores about −1.42 at worst
_TIE = 0.005


class Fits(View):
    title = "Fits"
    purpose = "Narrow the bandwidth: the kernel hugs these rows, and predicts unseen ones worse."

    def find(self, study: Study, method: Method) -> Finding:
        plane, fits, scores = study.plane(), [], {}
        notes: list[str] = []
        for key, each in METHODS.items():
            try:
                fits.append((each.title, each.style, study.shape(each, plane)))
                scores[key] = _held_out(study, each)
                notes += study.fitted(each).notes
            except InputError as error:
                notes.append(error.message)
        scored = {key: score for key, score in scores.items() if score is not None}
        best = max(scored, key=scored.__getitem__, default=None)
        sentence, chart = _verdict(study, scored, best), None
        if scored.get("mle", 0) < _SWAMPED * len(study.names):
            sentence += " A few far rows dominate these scores: look at them under Outliers."
        elif "kde" in scored:
            curve = study.keep("Trying bandwidths", None, lambda done: _by_bandwidth(study, done))
            current = study.tuning(KERNEL)["bandwidth"], scored["kde"]
            sentence += _bandwidth_advice(curve, *current)
            chart = widgets.chart(bandwidth_chart(_BANDWIDTHS, curve, current, KERNEL.style), 170)
        if not plane.flat:
            shares = ", ".join(f"{share:.0%}" for share in SHARES)
            notes.append(
                f"Contours hold {shares} of the chosen fit, and {SHARES[-1]:.0%} of the others."
            )
        figure = fits_chart(plane, fits, method.title, sentence)
        return Finding(sentence, plane, figure, [_scores(scored, best), chart], notes)

    def new_columns(self, study: Study, method: Method) -> dict[str, Any]:
        columns = {}
        for each in METHODS.values():
            with suppress(InputError):  # the page says why that fit is absent
                columns[f"log density ({each.title})"] = study.density(each).logpdf(study.points)
        return columns


def _held_out(study: Study, method: Method) -> float | None:
    density = study.density(method)
    return study.keep(
        f"Scoring the {method.title}",
        study.inputs(method),
        lambda progress: density.held_out(progress=progress),
    )


def _by_bandwidth(study: Study, progress: Progress) -> Array:
    scores: list[float | None] = []
    for bandwidth in _BANDWIDTHS:
        scores.append(study.fitted(KERNEL).tuned(bandwidth=bandwidth).held_out())
        progress(len(scores) / len(_BANDWIDTHS))
    return np.array(scores)


def _verdict(study: Study, scores: dict[str, float], best: str | None) -> str:
    if best is None:
        return "With fewer than five rows, none can be held out to compare the fits."
    size = counted(len(study.fitted(METHODS["mixture"]).components), "Gaussian")
    names = {
        "mle": "the Gaussian by MLE",
        "map": "the Gaussian by MAP",
        "mixture": "the mixture",
        "kde": "the kernel estimate",
    }
    close = [names[key] for key in scores if key != best and scores[best] - scores[key] < _TIE]
    rivals = f", about level with {' and '.join(close)}" if close else ""
    return f"On unseen rows, {names[best]} does best{rivals}. The mixture chose {size}."


def _bandwidth_advice(curve: Array, bandwidth: float, score: float) -> str:
    if score > curve.max() - _CLEAR_LOSS:
        return ""
    best = _BANDWIDTHS[curve.argmax()]
    fault = "too narrow, and over-fits" if bandwidth < best else "too wide, and blurs the shape"
    return f" The kernel is {fault}: try a bandwidth near {plain(best, 2)}."


def _scores(scores: dict[str, float], best: str | None) -> Child:
    rows = [
        [
            method.title,
            element(
                "span", resolved(scores[key], 0.1) if key in scores else MISSING, data_number=key
            ),
        ]
        for key, method in METHODS.items()
    ]
    chosen = list(METHODS).index(best) if best else None
    return [
        widgets.table("Scores", ["Fit", "Held-out score"], rows, chosen),
        widgets.hint("Mean log-likelihood of unseen rows, in standard units. Higher is better."),
    ]
