"""EM steps that allow for rows with holes, and keep covariances from collapsing."""

from collections.abc import Callable, Sequence

import numpy as np

from estimation.density.gaussians import Gaussians
from estimation.density.holes import Block
from estimation.density.progress import Progress, silent


def refine(
    fit: Gaussians,
    blocks: Sequence[Block],
    guard: Callable[[Gaussians], Gaussians],
    *,
    tolerance: float,
    steps: int,
    progress: Progress = silent,
) -> Gaussians:
    """Step until the log-likelihood per row moves by less than `tolerance`."""
    before = -np.inf
    for index in range(steps):
        fit, likelihood = _step(fit, blocks)
        fit = guard(fit)
        if abs(likelihood - before) < tolerance:
            break
        before = likelihood
        progress(index / steps)
    return fit


def _step(fit: Gaussians, blocks: Sequence[Block]) -> tuple[Gaussians, float]:
    counts, shifts = np.zeros_like(fit.counts), np.zeros_like(fit.means)
    scatter, likelihood = np.zeros_like(fit.covariances), 0.0
    for block in blocks:
        offsets, uncertainty, _, shares, logpdf = fit.complete(block)
        weighted = offsets * shares[:, None, :]
        counts += shares.sum(axis=1)
        shifts += weighted.sum(axis=2)
        scatter += weighted @ offsets.mT
        likelihood += logpdf.sum()
        if block.holes:
            totals = np.array([np.bincount(block.pattern, share) for share in shares])
            components = np.arange(len(counts))[:, None, None, None]
            among = components, block.patterns[:, :, None], block.patterns[:, None, :]
            np.add.at(scatter, among, uncertainty * totals[:, :, None, None])
    shifts /= counts[:, None]
    covariances = scatter / counts[:, None, None] - shifts[:, :, None] * shifts[:, None, :]
    stepped = Gaussians(counts, fit.means + shifts, covariances, np.zeros_like(counts))
    return stepped, likelihood / counts.sum()
