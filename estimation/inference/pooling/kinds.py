"""The populations of proportions, rates and means."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions import Beta, Gamma, Normal
from estimation.inference.pooling.kind import Kind, Members, Pair
from estimation.numerics import Array, Numbers
from estimation.numerics.special import LARGE_SHAPE, stirling_error

_SHAPES = 1e-12, 1e13  # that a prior can be given
_FAR = 600.0  # e to this power still fits in a double
_MODEST = 3e7  # a sum of terms this large keeps seven decimals


class Proportions(Kind):
    """Beta(α, β) with mean expit(centre) and α + β = spread⁻²."""

    support = 0.0, 1.0
    pad = 0.5, 0.5

    def __init__(self, likelihoods: Sequence[Any]) -> None:
        self.a = np.array([each.alpha - 1 if each else 0.0 for each in likelihoods])
        self.b = np.array([each.beta - 1 if each else 0.0 for each in likelihoods])

    def member(self, centre: Numbers, spread: Numbers) -> Pair:
        return special.expit(centre) / spread**2, special.expit(-centre) / spread**2

    def together(self) -> Beta:
        return Beta.unchecked(alpha=float(self.a.sum()) + 1, beta=float(self.b.sum()) + 1)

    def family(self, centre: float, spread: float) -> Beta:
        shapes = np.clip(self.member(centre, spread), *_SHAPES)
        return Beta(*(_rounded(shape, shapes.min()) for shape in shapes))

    def peak(self, a: Numbers, b: Numbers) -> Numbers:
        return np.log(a / b)

    def width(self, a: Numbers, b: Numbers) -> Numbers:
        return np.sqrt(1 / a + 1 / b)

    def height(self, a: Numbers, b: Numbers) -> Numbers:
        return super().height(a, b) + stirling_error(a + b) - stirling_error(a) - stirling_error(b)

    def statistics(self, x: Numbers) -> Pair:
        return special.log_expit(x), special.log_expit(-x)

    def log_area(self, a: Numbers, b: Numbers) -> Numbers:
        return special.gammaln(a) + special.gammaln(b) - special.gammaln(_if_modest(a + b))

    def terms(self, start: Numbers, step: Numbers) -> Pair:
        # The change in the larger of θ and 1 − θ is worked out, and the other follows from it.
        low = start < 0
        toward = step * np.where(low, 1.0, -1.0)
        near = np.minimum(toward, _FAR)
        larger = near - toward - np.log1p(special.expit(-abs(start)) * np.expm1(near))
        return larger + toward * low, larger + toward * ~np.asarray(low)

    def slopes(self, value: Numbers) -> Pair:
        return 1 / value, -1 / (1 - value)

    def reach(self, a: Numbers, b: Numbers, depth: Numbers) -> Pair:
        (a_down, a_up), (b_down, b_up) = _log_gamma_reach(a, depth), _log_gamma_reach(b, depth)
        return np.hypot(a_down, b_up), np.hypot(a_up, b_down)

    def below(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        if min(np.min(a), np.min(b)) > LARGE_SHAPE:  # one term of skew is then exact to 10⁻⁶
            width = self.width(a, b)
            z = np.clip((x - self.peak(a, b) + (1 / a - 1 / b) / 2) / width, -40, 40)
            return special.ndtr(z - (b**-2.0 - a**-2.0) / width**3 * (z * z - 1) / 6)
        high = x > 0
        tail = special.betainc(np.where(high, b, a), np.where(high, a, b), special.expit(-abs(x)))
        return np.where(high, 1 - tail, tail)

    def moments(self, a: Numbers, b: Numbers) -> Pair:
        total = a + b
        return a / total, a * b / (total * total * (total + 1))

    def draw(self, random: np.random.Generator, a: Array, b: Array) -> Numbers:
        return random.beta(a, b)

    def value(self, x: Numbers) -> Numbers:
        return special.expit(x)

    def link(self, offset: Numbers, origin: Numbers = 0.0) -> Numbers:
        return _log(origin + offset) - _log((1 - origin) - offset)

    def log_stretch(self, x: Numbers) -> Numbers:
        return -abs(x) - 2 * np.log1p(np.exp(-abs(x)))

    def log_centre_prior(self, centre: Numbers) -> Numbers:
        return self.log_stretch(centre)  # flat in the mean

    def sizes(self) -> Array:
        return self.a + self.b

    def informative(self) -> tuple[bool, bool]:
        return bool(self.sizes().any()), bool((self.a * self.b).any())


class Rates(Kind):
    """Gamma(shape, rate) with mean exp(centre) and shape = spread⁻²."""

    support = 0.0, math.inf
    centres = Kind.span[0], math.inf  # with a wide spread, the data hardly bound the mean above
    pad = 0.5, 0.0

    def __init__(self, likelihoods: Sequence[Any]) -> None:
        self.a = np.array([each.shape - 1 if each else 0.0 for each in likelihoods])
        self.b = np.array([each.rate if each else 0.0 for each in likelihoods])

    def member(self, centre: Numbers, spread: Numbers) -> Pair:
        shape = spread**-2.0 + 0 * centre
        return shape, shape * np.exp(-np.clip(centre, -_FAR / 2, _FAR / 2))

    def together(self) -> Gamma:
        return Gamma.unchecked(shape=float(self.a.sum()), rate=float(self.b.sum()))

    def family(self, centre: float, spread: float) -> Gamma:
        shape = np.clip(spread**-2, *_SHAPES)
        return Gamma(_rounded(shape, shape), _rounded(shape * math.exp(-centre), shape))

    def peak(self, a: Numbers, b: Numbers) -> Numbers:
        return np.log(a / b)

    def width(self, a: Numbers, b: Numbers) -> Numbers:
        return 1 / np.sqrt(a)

    def height(self, a: Numbers, b: Numbers) -> Numbers:
        return super().height(a, b) - stirling_error(a)

    def statistics(self, x: Numbers) -> Pair:
        return x, -self.value(x)

    def log_area(self, a: Numbers, b: Numbers) -> Numbers:
        logs = np.log(b)
        logs = np.where(abs(logs) < _FAR / 3, logs, np.nan)  # further out, `member` holds b back
        return special.gammaln(_if_modest(a)) - a * logs

    def terms(self, start: Numbers, step: Numbers) -> Pair:
        start = np.minimum(start, _FAR / 2)
        return step, -np.exp(start) * np.expm1(np.minimum(step, _FAR / 2))

    def slopes(self, value: Numbers) -> Pair:
        return 1 / value, -np.ones_like(value)

    def reach(self, a: Numbers, b: Numbers, depth: Numbers) -> Pair:
        return _log_gamma_reach(a, depth)

    def below(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        return special.gammainc(a, b * self.value(x))

    def moments(self, a: Numbers, b: Numbers) -> Pair:
        return a / b, a / b / b

    def draw(self, random: np.random.Generator, a: Array, b: Array) -> Numbers:
        return random.gamma(a, 1 / b)

    def value(self, x: Numbers) -> Numbers:
        return np.exp(np.minimum(x, _FAR / 2))

    def link(self, offset: Numbers, origin: Numbers = 0.0) -> Numbers:
        return _log(origin + offset)

    def log_stretch(self, x: Numbers) -> Numbers:
        return x

    def sizes(self) -> Array:
        return np.asarray(self.b * self.a.sum() / self.b.sum())

    def informative(self) -> tuple[bool, bool]:
        return bool(self.a.any()), bool(np.count_nonzero(self.a) >= 2)


class Means(Kind):
    """Normal(centre, spread), measured from the most precise group so that no digits are lost."""

    support = span = centres = -math.inf, math.inf
    smooth = math.inf
    pad = 0.0, 0.0

    def __init__(self, likelihoods: Sequence[Any]) -> None:
        self.b = np.array([each.sd**-2 if each else 0.0 for each in likelihoods])
        self.origin = likelihoods[int(self.b.argmax())].mean if self.b.any() else 0.0
        self.a = self.b * [each.mean_from(self.origin) if each else 0.0 for each in likelihoods]

    def member(self, centre: Numbers, spread: Numbers) -> Pair:
        return centre / spread**2, spread**-2.0 + 0 * centre

    def together(self) -> Normal:
        a, b = float(self.a.sum()), float(self.b.sum())
        return Normal.unchecked(mean=self.origin + a / b, sd=b**-0.5)

    def family(self, centre: float, spread: float) -> Normal:
        digits = 3 - math.floor(math.log10(spread))
        return Normal(round(self.origin + centre, digits), _rounded(spread))

    def peak(self, a: Numbers, b: Numbers) -> Numbers:
        return a / b

    def width(self, a: Numbers, b: Numbers) -> Numbers:
        return 1 / np.sqrt(b)

    def statistics(self, x: Numbers) -> Pair:
        return x, -x * x / 2

    def log_area(self, a: Numbers, b: Numbers) -> Numbers:
        return _if_modest(a * (a / b)) / 2 - self.height(a, b)

    def terms(self, start: Numbers, step: Numbers) -> Pair:
        return step, -step * (start + step / 2)

    def slopes(self, value: Numbers) -> Pair:
        return np.ones_like(value), -value

    def reach(self, a: Numbers, b: Numbers, depth: Numbers) -> Pair:
        distance = np.sqrt(2 * depth / b)
        return distance, distance

    def below(self, a: Numbers, b: Numbers, x: Numbers) -> Numbers:
        return special.ndtr((x - a / b) * np.sqrt(b))

    def moments(self, a: Numbers, b: Numbers) -> Pair:
        return a / b, 1 / b

    def draw(self, random: np.random.Generator, a: Array, b: Array) -> Numbers:
        return self.origin + random.normal(a / b, b**-0.5)

    def value(self, x: Numbers) -> Numbers:
        return x

    def link(self, offset: Numbers, origin: Numbers = 0.0) -> Numbers:
        return (origin - self.origin) + offset

    def log_stretch(self, x: Numbers) -> Numbers:
        return np.zeros_like(x)

    def sizes(self) -> Array:
        return self.b

    def informative(self) -> tuple[bool, bool]:
        return bool(self.b.any()), bool(np.count_nonzero(self.b) >= 3)


KINDS: dict[type, Any] = {Beta: Proportions, Gamma: Rates, Normal: Means}


def as_members(distributions: Sequence[Any]) -> Members | None:
    """The same distributions in arrays, if all are Betas or all are Gammas."""
    families = set(map(type, distributions))
    if families == {Beta}:
        return Members(
            Proportions([]), *np.array([(x.alpha, x.beta) for x in distributions], float).T
        )
    if families == {Gamma}:
        return Members(Rates([]), *np.array([(x.shape, x.rate) for x in distributions], float).T)
    return None


def _if_modest(size: Numbers) -> Numbers:
    return np.where(size < _MODEST, size, np.nan)


def _log_gamma_reach(shape: Numbers, depth: Numbers) -> Pair:
    ratio = depth / shape
    down = ratio + np.sqrt(2 * ratio)
    return down, np.log1p(down)


def _log(value: Numbers) -> Numbers:
    return np.log(np.maximum(value, 1e-300))


def _rounded(value: Numbers, shape: Numbers = 1.0) -> float:
    """With the digits that matter in a member of this shape: the greater, the narrower."""
    return float(f"{value:.{4 + round(math.log10(max(shape, 1)) / 2)}g}")
