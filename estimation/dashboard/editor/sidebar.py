"""The controls of a scenario: model, prior, data and interval."""

from collections.abc import Callable
from functools import partial

from estimation.charts.parts import group_style
from estimation.dashboard import widgets
from estimation.dashboard.editor.draft import Draft, GroupDraft
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.runtime.elements import Child, Element, element
from estimation.dashboard.widgets.entries import Context, text_box
from estimation.models import Model
from estimation.scenario import MAX_GROUPS
from estimation.wording.sentences import INTERVAL_NAMES

_MOST_OPEN = 3  # with more groups, one is edited at a time


class Sidebar:
    def __init__(self, draft: Draft, context: Context, data: Model, dragging: bool) -> None:
        self.draft, self.context, self.data, self.dragging = draft, context, data, dragging

    def prior(self, *extras: Child) -> Element:
        prior = self.draft.prior
        heading = element("h2", widgets.explained("Prior"))
        return element(
            "section.prior",
            widgets.labelled(heading, prior.picker("prior", self.data)),
            self._prior_fields(prior, "prior"),
            extras,
        )

    def _prior_fields(self, prior: PriorDraft, path: str) -> Child:
        fields = prior.controls(path, self.context, self.data, self.draft.categories.labels)
        return [element(".part", fields), widgets.problem(self.context.claim(path))]

    def groups(self, opener: Child, account: Child) -> Element:
        draft = self.draft
        full = len(draft.groups) >= MAX_GROUPS
        add = widgets.button("groups:add", "Add a group", draft.add_group, "quiet", disabled=full)
        shown: range | list[int] = range(len(draft.groups))
        picker = None
        if len(draft.groups) > _MOST_OPEN:
            shown = [self._opened()]
            names = {str(index): group.name for index, group in enumerate(draft.groups)}
            choose: Callable[[str], None] = lambda index: setattr(draft, "opened", int(index))  # noqa: E731
            picker = widgets.labelled(
                "Group",
                widgets.select("groups:open", "Group to edit", names, str(shown[0]), choose),
            )
        return element(
            "section.likelihood",
            element(".spread", element("h2", "Data"), element(".row", opener, add)),
            account,
            element(".part", draft.settings.controls("", self.context)),
            self._labels() if draft.categories.labels else None,
            picker,
            element(".part", [self._group(index, draft.groups[index]) for index in shown]),
        )

    def _opened(self) -> int:
        """The group being edited, unless another has a problem to show."""
        parts = self.context.error.path.split(".") if self.context.error else []
        if len(parts) > 1 and parts[0] == "groups":
            self.draft.opened = int(parts[1])
        return min(self.draft.opened, len(self.draft.groups) - 1)

    def _labels(self) -> Element:
        draft = self.draft
        message = self.context.claim("labels") or draft.categories.problem
        box = text_box(
            "labels",
            "Categories",
            draft.categories.text,
            draft.categories.type,
            wrong=bool(message),
            tag="input",
            patient=True,
        )
        return widgets.labelled("Categories", box, message)

    def _group(self, index: int, group: GroupDraft) -> Element:
        draft, path = self.draft, f"groups.{index}"
        paste = partial(draft.paste, group.data)
        data = group.data.controls(
            path, self.context, draft.categories.labels, paste, self.dragging
        )
        own_prior = None
        if group.prior:
            picker = widgets.labelled("Own prior", group.prior.picker(f"{path}.prior", self.data))
            own_prior = element(
                ".part.prior", picker, self._prior_fields(group.prior, f"{path}.prior")
            )
        several = len(draft.groups) > 1
        return element(
            ".part.apart" if several else ".part",
            self._group_heading(index, group) if several or group.prior else None,
            data,
            own_prior,
            widgets.problem(self.context.claim(path)),
            style=f"--edge: {group_style(index).colour}",
            role="group",
            aria_label=f"Group {group.name}",
        )

    def _group_heading(self, index: int, group: GroupDraft) -> Element:
        path = f"groups.{index}"

        def toggle_prior() -> None:
            stated = self.draft.prior.readable() or self.data.suggested_prior()
            group.prior = None if group.prior else PriorDraft(stated)

        remove = partial(self.draft.remove_group, index)
        rename = partial(setattr, group, "name")
        return element(
            ".spread",
            text_box(f"{path}.name", "Name of the group", group.name, rename, tag="input"),
            widgets.button(
                f"{path}:prior",
                "Share prior" if group.prior else "Own prior",
                toggle_prior,
                "quiet",
            ),
            widgets.button(
                f"{path}:remove", "Remove", remove, "quiet", disabled=len(self.draft.groups) == 1
            ),
        )

    def interval(self, *extras: Child) -> Element:
        choices = self.draft.choices
        kinds = {kind: name[0].upper() + name[1:] for kind, name in INTERVAL_NAMES.items()}
        choose = partial(choices.__setitem__, "interval")
        picker = widgets.segments(
            "view.interval", "Kind of interval", kinds, choices["interval"], choose
        )
        return element(
            "section.posterior",
            widgets.labelled(element("h2", "Interval"), picker),
            self.draft.level.control("level", self.context),
            extras,
        )
