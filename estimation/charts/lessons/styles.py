"""What the lessons' pictures have in common."""

from estimation.charts.parts import OTHER, POSTERIOR, Trace, bars, faded
from estimation.numerics import Numbers

YOURS = OTHER._replace(dash="solid", symbol="circle")  # what the reader moves
GHOST = POSTERIOR._replace(colour=faded(POSTERIOR.colour, 0.35))
MARGIN = {"l": 62, "r": 16, "t": 10, "b": 44}  # with room for numbers on the y axis


def ghost_bars(x: Numbers, y: Numbers, name: str, width: float) -> Trace:
    return bars(x, y, POSTERIOR, name, width) | {"marker": {"color": GHOST.colour}}
