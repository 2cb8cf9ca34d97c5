"""How fast densities are fitted and used."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import stats

from estimation.density import MOST_KERNEL_ROWS, Density, fit_classifier, fit_density
from estimation.density.shape import Indices
from estimation.numerics import Array

Figures = list[tuple[str, str]]


def measure() -> Figures:
    return [*_against_scipy(), *_sliders(), *_uses(), *_kernel_limit()]


def _seconds(job: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _clusters(count: int, width: int) -> tuple[Array, Indices]:
    """Five overlapping, correlated clusters in three classes."""
    random = np.random.default_rng(0)
    means, roots = random.normal(0, 3, (5, width)), random.normal(0, 0.7, (5, width, width))
    cluster = random.integers(5, size=count)
    noise = np.einsum("rab,rb->ra", roots[cluster], random.standard_normal((count, width)))
    return means[cluster] + noise, cluster % 3


def _with_holes(points: Array) -> Array:
    return np.where(np.random.default_rng(1).random(points.shape) < 0.05, np.nan, points)


def _against_scipy() -> Figures:
    values = _clusters(1_000_000, 1)[0][:, 0]
    curve = fit_density(values).curve()
    ours = _seconds(lambda: fit_density(values).curve(), repeats=5)
    start = time.perf_counter()
    exact = stats.gaussian_kde(values)(curve.x)
    theirs = time.perf_counter() - start
    error = np.abs(curve.density - exact).max() / exact.max()
    return [
        (
            f"Kernel estimate of a million values at {len(curve.x)} points, against gaussian_kde",
            f"{theirs / ours:.0f}× faster ({1000 * ours:.0f} ms against {theirs:.1f} s)",
        ),
        ("Its largest error, as a share of the peak", f"{error:.4%}"),
    ]


def _slide(density: Density, draw: Callable[[Density], object]) -> None:
    moved = density.tuned(bandwidth=0.5, prior_strength=20)
    draw(moved)
    moved.held_out()


def _sliders() -> Figures:
    figures = []
    for count, width in [(300, 1), (300, 4), (1_000_000, 1)]:
        points = _clusters(count, width)[0]
        drawing, draw = ("curve", Density.curve) if width == 1 else ("grid", Density.grid)
        for setting, method in [("bandwidth", "kde"), ("prior strength", "gaussian")]:
            slide = partial(_slide, fit_density(points, method), draw)
            slide()
            label = f"New {setting}, with {drawing} and held-out score, {count:,} × {width}"
            figures.append((label, f"{1000 * _seconds(slide, repeats=9):.1f} ms"))
    return figures


def _jobs(count: int, method: str) -> dict[str, Callable[[], object]]:
    """Each use, with its fit."""
    complete, labels = _clusters(count, 4)
    points = _with_holes(complete)

    def classify() -> object:
        classifier = fit_classifier(points, labels, method)
        return classifier.predict(points), classifier.cross_validate()

    return {
        "outlier scores": lambda: fit_density(points, method).outlier_scores(),
        "missing values with intervals": lambda: fit_density(points, method).imputation(points),
        "16 centers": lambda: fit_density(points, method).quantize(16),
        "classes with validation": classify,
    }


def _peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _uses() -> Figures:
    small, large = _jobs(25_000, "mixture"), _jobs(100_000, "mixture")
    figures = [
        (f"Mixture, 100,000 × 4: {use}", f"{_seconds(job):.1f} s") for use, job in large.items()
    ]
    less, more = (max(map(_peak_bytes, jobs.values())) / 1e6 for jobs in (small, large))
    memory = f"{more:.0f} MB, {more / less:.1f}× that for a quarter of the rows"
    return [*figures, ("Mixture, 100,000 × 4: peak memory of any use", memory)]


def _kernel_limit() -> Figures:
    return [
        (f"Kernel estimate, {MOST_KERNEL_ROWS:,} × 4: {use}", f"{_seconds(job):.1f} s")
        for use, job in _jobs(MOST_KERNEL_ROWS, "kde").items()
    ]
