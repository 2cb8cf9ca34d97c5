"""The lessons, in the order in which they are taught."""

from estimation.dashboard.lessons import (
    borrowing,
    coin,
    density_uses,
    die,
    flat,
    gaussian,
    out_of_reach,
    penalty,
    repetition,
    single_number,
    slots,
)

LESSONS = (
    die.LESSON,
    coin.LESSON,
    flat.LESSON,
    gaussian.LESSON,
    slots.LESSON,
    repetition.LESSON,
    density_uses.LESSON,
    out_of_reach.LESSON,
    single_number.LESSON,
    borrowing.LESSON,
    penalty.LESSON,
)
