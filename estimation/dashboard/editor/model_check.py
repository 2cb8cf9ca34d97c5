"""The model check on a page: a notice when it fails, and its tab."""

from collections.abc import Callable
from dataclasses import replace

from estimation.charts.checks import check_chart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, element
from estimation.errors import InputError
from estimation.inference.check import cap_for
from estimation.inference.warnings import failed_check
from estimation.wording import checks
from estimation.wording.checks import Cap

TAB = "check"


def tab(bench: Bench) -> widgets.Tab:
    return widgets.Tab(checks.TITLE, lambda: _view(bench))


def alert(bench: Bench) -> Child:
    """One line, so that a failed check is noticed while its tab is closed."""
    fits, work = bench.analysis.groups, bench.work
    failed = [place for place, fit in enumerate(fits) if fit.check and not fit.check.passed]
    if not (warning := failed_check(fits)):
        return None
    deciding = [place for place, fit in enumerate(fits) if fit.check and fit.check.deciding]
    buttons = []
    if failed:
        look = lambda: bench.opening(TAB, group=(deciding or failed)[0])  # noqa: E731
        buttons.append(widgets.button("check:open", "See the model check", look, "quiet"))
    if any(fit.data.dispersion > 1 for fit in fits):
        reset = lambda: _each_group(work, lambda data: data.with_dispersion(1))  # noqa: E731
        buttons.append(widgets.button("check:plain", "Set the factor to 1", reset, "quiet"))
    return widgets.notice(warning, " ", buttons)


def _view(bench: Bench) -> Child:
    analysis, work = bench.analysis, bench.work
    fits = analysis.groups
    if not any(fit.check for fit in fits):
        source = work.scenario.source
        is_gone = source and all(fit.data.rows is None for fit in fits) and not work.origin
        return element("p", checks.rows_gone(source.file) if source and is_gone else checks.NO_ROWS)
    place = bench.scenario.looked_at
    names = {str(index): fit.name for index, fit in enumerate(fits)}
    picker = widgets.select(
        "view.group", "Group", names, str(place), lambda chosen: work.asking(group=int(chosen))
    )
    shown: list[Child] = [element(".part", widgets.labelled("Group", picker))] * (len(fits) > 1)
    if not (check := fits[place].check):
        return [shown, widgets.hint(checks.NO_ROWS)]
    shown.append(element("h3", check.sentence, data_number="check"))
    figure = check.histogram and check_chart(check, check.histogram, bench.canvas)
    said = [checks.dispersion(check.data), checks.capped(check.data)]
    deciding = [check.about_deciding]
    if (rest := analysis.without_deciding_rows) and rest.comparison:
        deciding.append(checks.verdict_without(rest.comparison.verdict))
    shown += [element("p", text) for text in deciding if text]
    if cap := cap_for(fit.check for fit in fits):
        offer = widgets.button("check:cap", checks.action(cap), lambda: _capped(work, cap))
        shown.append(element(".row", offer))
    return [
        element(".columns", element(".stack", shown), figure and widgets.chart(figure, 220)),
        widgets.notes(filter(None, said)),
    ]


def _capped(work: Work, cap: Cap) -> Work:
    try:
        groups = iter(work.scenario.capped(*cap).groups)
    except InputError as error:
        return work.saying(error.message)
    return _each_group(work, lambda data: DataDraft.of(next(groups).data, private=data.private))


def _each_group(work: Work, change: Callable[[DataDraft], DataDraft]) -> Work:
    groups = tuple(replace(group, data=change(group.data)) for group in work.draft.groups)
    return work.edited(replace(work.draft, groups=groups))
