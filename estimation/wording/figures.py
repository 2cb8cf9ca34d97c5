"""The estimates of one parameter, each shown with the digits that its uncertainty allows."""

from dataclasses import dataclass

from estimation.formatting import MISSING, plain, resolved
from estimation.numerics import Interval


@dataclass(frozen=True)
class Figures:
    name: str
    mle: float | None
    confidence: Interval | None
    map: float | None = None
    mean: float | None = None
    median: float | None = None
    sd: float | None = None
    equal_tailed: Interval | None = None
    hdi: list[Interval] | None = None
    hdi_mass: float | None = None  # only under a discrete prior, where it exceeds the level

    @property
    def width(self) -> float:
        """The spread that decides how many digits are worth showing."""
        low, high = self.equal_tailed or self.confidence or (0, 0)
        return high - low

    def show(self, value: float | None) -> str:
        # A heavy tail makes the interval far wider than the values at its near end.
        near = self.median and value and min(abs(value), abs(self.median)) * 10
        heavy = near and self.equal_tailed and self.equal_tailed[0] >= 0
        return resolved(value, min(self.width, near) if near and heavy else self.width)

    def show_mle(self) -> str:
        """The MLE, whose uncertainty is the data's own, whatever the prior does to the rest."""
        if self.confidence is None:
            return resolved(self.mle, min(self.width, abs(self.mle or self.width)))
        own = Figures("", None, None, median=self.mle, equal_tailed=self.confidence)
        if self.mle and 1e-12 < abs(self.mle) / (own.width or 1) < 0.005:
            return plain(self.mle, 4)  # it would read as zero
        return own.show(self.mle)

    def show_interval(self, interval: Interval | None) -> str:
        if interval is None:
            return MISSING
        low, high = interval
        if low == high:
            return self.show(low)
        own = self
        if interval == self.confidence:
            own = Figures("", None, None, median=self.mle, equal_tailed=interval)
        elif high - low < self.width / 20:
            own = Figures("", None, None, equal_tailed=interval)
        return f"{own.show(low)} to {own.show(high)}"

    def show_hdi(self) -> str:
        pieces = self.hdi or []
        if len(pieces) > 4:
            return f"{len(pieces):,} values, {self.show_interval((pieces[0][0], pieces[-1][1]))}"
        return " and ".join(map(self.show_interval, pieces)) or MISSING
