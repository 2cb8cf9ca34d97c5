"""What the plans for one group and for two have in common on the page."""

from collections.abc import Callable

from estimation.dashboard import widgets
from estimation.dashboard.runtime.elements import Child
from estimation.formatting import MISSING, level_percent, plain
from estimation.numerics import Interval


def sizes_around(amount: float) -> Interval:
    return amount / 20, amount * 100


def needed_card(
    power: float,
    find: Callable[[], tuple[float | None, list[str]]],
    unit: tuple[str, str],
    rough: float | None = None,
    *,
    is_rough: bool = False,
) -> Child:
    """If it `is_rough`, as in a drag, the card shows the `rough` figure or else waits."""
    if is_rough:
        value = f"≈ {plain(float(f'{rough:.2g}'))}" if rough else "…"
        detail = f"more {unit[1]}" if rough else "Let go to work it out."
    else:
        amount, notes = find()
        value = MISSING if amount is None else plain(amount, 3)
        detail = notes[0] if amount is None else f"more {unit[amount != 1]}"
    return widgets.card(f"For {level_percent(power)} power", value, detail, "prior", "for_power")
