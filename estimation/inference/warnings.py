"""What a reader of several fits must not miss."""

from collections.abc import Sequence

from estimation.inference.conflict import conflict
from estimation.inference.fit import Fit
from estimation.inference.pooling.groups import PooledFit
from estimation.wording import checks
from estimation.wording.sheet import shared_notes


def conflicts(fits: Sequence[Fit]) -> list[str]:
    """Of prior and data. A pooled group's prior was made from its data, so it has none."""
    notices = [None if isinstance(fit, PooledFit) else conflict(fit) for fit in fits]
    return shared_notes(fits, [[notice] if notice else [] for notice in notices])


def failed_check(fits: Sequence[Fit]) -> str | None:
    """One line, if the model does not fit the rows or the intervals were widened."""
    found = [fit.check for fit in fits if fit.check]
    dispersions = [fit.data.dispersion for fit in fits if fit.data.dispersion > 1]
    if not dispersions and all(check.passed for check in found):
        return None
    return checks.alert(dispersions, [row for check in found for row in check.deciding])
