"""Bracketed root finding."""

from collections.abc import Callable


def solve(
    function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-300
) -> float:
    """A root between `low` and `high`; with no change of sign, the end nearer to one."""
    # Imported here because it would double the time that `import estimation` takes.
    from scipy.optimize import brentq

    try:
        return float(brentq(function, low, high, xtol=tolerance, maxiter=1200, disp=False))
    except ValueError:
        return min(low, high, key=lambda end: abs(function(end)))
