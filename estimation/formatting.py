"""Numbers as people read them."""

import math

MISSING = "–"


def plain(value: float, digits: int = 6) -> str:
    """A number with at most `digits` significant digits, but all of its whole part."""
    if 10**digits <= abs(value) < 1e15:
        return _signed(f"{value:,.0f}")
    return _signed(f"{value:,.{digits}g}")


def resolved(value: float | None, width: float) -> str:
    """A number with the digits needed to place it within a spread of `width`."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return _signed(str(value).replace("inf", "∞"))
    if not 0 < width < math.inf:
        return plain(value, 4)
    decimals = 2 - math.floor(math.log10(width) + 1e-9)
    size = math.floor(math.log10(abs(value))) if value else 0
    if -9 < decimals <= 9 and size < 15:
        return _signed(f"{value:z,.{min(max(decimals, 0), max(15 - size, 0))}f}")
    digits = min(max(size + decimals, 1), 15)
    return _signed(f"{value:.{digits}{'f' if -3 < size <= 0 else 'e'}}") if value else "0"


def rounded(value: float, width: float) -> float:
    """A round number near `value`, within a hundredth of `width` or so."""
    return round(value, 2 - math.floor(math.log10(width))) + 0.0 if 0 < width < math.inf else value


def exponential(log: float, digits: int = 4) -> str:
    """e to this power, which may be far beyond what a double holds."""
    if log == math.inf:
        return "∞"
    if abs(log) < 700 or log == -math.inf:
        return plain(math.exp(log), digits)
    exponent, fraction = divmod(log / math.log(10), 1)
    mantissa, _, carry = f"{10**fraction:.{digits - 1}e}".partition("e")
    return _signed(f"{mantissa}e{exponent + int(carry):.0f}")


def percent(probability: float) -> str:
    """A probability that never rounds to a certainty that it is not."""
    gap = min(probability, 1 - probability)
    if gap < 1e-6:
        return "<0.0001%" if probability < 0.5 else ">99.9999%"
    decimals = max(1, -1 - math.floor(math.log10(gap)))
    return f"{100 * probability:.{min(decimals, 4)}f}%"


def level_percent(level: float) -> str:
    return f"{100 * level:.10g}%"


def with_article(percentage: str) -> str:
    """As it is spoken: a 75%, but an 80% and an 11%."""
    whole = percentage.rstrip("%").partition(".")[0]
    return f"{'an' if whole.startswith('8') or whole in ('11', '18') else 'a'} {percentage}"


def counted(number: float, singular: str, plural: str = "") -> str:
    return f"{plain(number)} {singular if number == 1 else plural or singular + 's'}"


def _signed(text: str) -> str:
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
