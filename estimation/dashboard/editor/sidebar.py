"""The controls of a scenario: prior, data and interval."""

from collections.abc import Callable
from dataclasses import replace

from estimation.charts.parts import group_style, told_apart
from estimation.dashboard import widgets
from estimation.dashboard.editor.bench import Bench
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.importer.preview import origin_line
from estimation.dashboard.runtime.effects import AskForFile
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.distributions.base import LEVEL
from estimation.fields import Percentage
from estimation.scenario import MAX_GROUPS
from estimation.wording.notes import about_impossible_values
from estimation.wording.sentences import INTERVAL_NAMES

_MOST_OPEN = 3  # with more groups, one is edited at a time
_LEVEL = replace(Percentage(**vars(LEVEL)), span=(0.5, 0.999))


def prior_section(bench: Bench, *extras: Child) -> Element:
    work = bench.work
    controls = _prior(
        bench,
        "prior",
        element("h2", widgets.explained("Prior")),
        work.draft.prior,
        lambda prior: work.edited(replace(work.draft, prior=prior)),
    )
    pairs = zip(bench.analysis.groups, bench.scenario.groups, strict=True)
    shared = next((fit for fit, group in pairs if not group.prior), None)
    impossible = about_impossible_values(shared) if shared and not work.problem else None
    return element("section.prior", controls, widgets.problem(impossible or ""), extras)


def _prior(
    bench: Bench,
    path: str,
    heading: Element | str,
    prior: PriorDraft,
    put: Callable[[PriorDraft], object],
) -> Child:
    data, labels = bench.scenario.groups[0].data, bench.work.draft.categories.labels
    return [
        widgets.labelled(heading, prior.picker(path, put, data)),
        element(".part", prior.controls(path, put, bench.context, data, labels)),
        widgets.problem(bench.context.claim(path)),
    ]


def data_section(bench: Bench, *extras: Child) -> Element:
    work, draft = bench.work, bench.work.draft
    add = widgets.button(
        "groups:add",
        "Add a group",
        lambda: work.edited(draft.with_new_group()),
        "quiet",
        disabled=len(draft.groups) >= MAX_GROUPS,
    )
    opener = widgets.button("table:open", "Open a table…", AskForFile, "quiet")
    shown, picker = list(range(len(draft.groups))), None
    if len(shown) > _MOST_OPEN:
        shown = [next((place for place in shown if draft.groups[place].id == draft.opened), 0)]
        labels = told_apart([group.name for group in draft.groups])
        # No list is open in a drag, and 200 choices would slow every frame.
        listed = shown if bench.screen.dragging else range(len(labels))
        picker = widgets.select(
            "groups:open",
            "Group to edit",
            {str(draft.groups[place].id): labels[place] for place in listed},
            str(draft.groups[shown[0]].id),
            lambda id: replace(work, draft=replace(draft, opened=int(id))),
        )
    settings = draft.settings.controls(
        "", lambda form: work.edited(draft.with_settings(form)), bench.context
    )
    apart = widgets.button(
        "settings:apart",
        "One σ for all groups" if draft.settings_are_apart else "A σ or standard error for each",
        lambda: work.edited(draft.with_settings_apart(not draft.settings_are_apart)),
        "quiet",
    )
    offered = settings and (len(draft.groups) > 1 or draft.settings_are_apart)
    return element(
        "section.likelihood",
        element(".spread", element("h2", "Data"), element(".row", opener, add)),
        origin_line(work, bench.screen),
        element(".part", None if draft.settings_are_apart else settings),
        element(".row", apart) if offered else None,
        _labels(bench) if draft.categories.members else None,
        widgets.labelled("Group", picker) if picker else None,
        element(".part", [_group(bench, place) for place in shown]),
        extras,
    )


def _labels(bench: Bench) -> Element:
    work, categories = bench.work, bench.work.draft.categories
    message = bench.context.claim("labels") or categories.problem
    box = widgets.text_box(
        "labels",
        "Categories",
        categories.text,
        lambda text: work.edited(work.draft.with_labels(text)),
        wrong=bool(message),
        tag="input",
        patient=True,
    )
    return widgets.labelled("Categories", box, message)


def _group(bench: Bench, place: int) -> Element:
    work, draft, path = bench.work, bench.work.draft, f"groups.{place}"
    group, several = draft.groups[place], len(draft.groups) > 1
    data = group.data.controls(
        path,
        lambda data: work.edited(draft.with_group(place, data=data)),
        lambda text: work.pasted(place, text),
        bench.context,
        draft.categories.labels,
    )

    def put_prior(prior: PriorDraft | None) -> object:
        return work.edited(draft.with_group(place, prior=prior))

    settings: Child = (
        None
        if group.settings is None
        else [
            group.settings.controls(
                path,
                lambda form: work.edited(draft.with_group(place, settings=form)),
                bench.context,
            ),
            widgets.hint("For an estimate with a standard error, set n to 1 and σ to that error."),
        ]
    )
    own = group.prior and _prior(bench, f"{path}.prior", "Own prior", group.prior, put_prior)
    heading = (
        element(
            ".spread",
            widgets.text_box(
                f"{path}.name",
                "Name of the group",
                group.name if group.typed is None else group.typed,
                lambda name: work.edited(draft.renamed(place, name)),
                wrong=bool(group.problem),
                tag="input",
                patient=True,
            ),
            widgets.button(
                f"groups.{group.id}:prior",
                "Share prior" if own else "Own prior",
                lambda: put_prior(None if own else PriorDraft.of(bench.scenario.prior)),
                "quiet",
            )
            if own or draft.others["pooling"] == "none"
            else None,
            widgets.button(
                f"groups.{group.id}:remove",
                "Remove",
                lambda: work.edited(draft.without_group(place)),
                "quiet",
                disabled=not several,
                data_once=True,
            ),
        )
        if several or own
        else None
    )
    return element(
        ".part.apart" if several else ".part",
        heading,
        widgets.problem(group.problem),
        data,
        settings,
        element(".part.prior", own) if own else None,
        widgets.problem(bench.context.claim(path)),
        style=f"--edge: {group_style(place).colour}",
        role="group",
        aria_label=f"Group {group.name}",
    )


def interval_section(bench: Bench, *extras: Child) -> Element:
    work = bench.work
    kinds = {kind: name[0].upper() + name[1:] for kind, name in INTERVAL_NAMES.items()}
    return element(
        "section.posterior",
        widgets.labelled(
            element("h2", "Interval"), bench.choice("interval", "Kind of credible interval", kinds)
        ),
        work.draft.level.control(
            "level",
            _LEVEL,
            lambda level: work.edited(replace(work.draft, level=level)),
            bench.context,
        ),
        extras,
    )
