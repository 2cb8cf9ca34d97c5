"""What the views of a scenario are given: the state to read, and controls for its options."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from estimation.analysis import Analysis
from estimation.charts.panel import Canvas
from estimation.dashboard import widgets
from estimation.dashboard.editor.work import Work
from estimation.dashboard.runtime.elements import Child, Element
from estimation.dashboard.runtime.page import Screen
from estimation.dashboard.widgets.entries import Context, Entry
from estimation.fields import Number
from estimation.inference.priors.starting import plausible_range
from estimation.numerics import Interval
from estimation.scenario import Scenario
from estimation.scenario.options import VIEW_FIELDS, Questions


@dataclass(frozen=True)
class Bench:
    work: Work
    screen: Screen[Work]
    suggested: dict[str, Any] = dataclasses.field(default_factory=dict)  # by the views drawn

    @property
    def scenario(self) -> Scenario:
        return self.work.scenario

    @property
    def analysis(self) -> Analysis:
        return self.work.analysis

    @property
    def settled(self) -> Analysis:
        """From before the drag under way. What is suggested from it keeps still in the drag."""
        return (self.screen.settled if self.screen.dragging else self.work).analysis

    @cached_property
    def canvas(self) -> Canvas:
        frames = self.screen.frames.within(self.scenario.model.name)
        return Canvas(self.scenario.display.interval, frames, self.work.pinned)

    @cached_property
    def context(self) -> Context:
        span = plausible_range(self.settled.groups[0].data)
        names = self.scenario.exercise.names_for(self.scenario.model)
        return Context(span, self.work.problem, self.screen.dragged, names)

    def option(self, key: str, default: Any = None) -> Any:
        scenario = self.scenario
        stored = getattr(
            scenario.display if hasattr(scenario.display, key) else scenario.questions, key
        )
        value = self.work.draft.options.get(key, stored)
        return default if value is None else value

    def suggesting(self, **suggested: Any) -> tuple["Bench", Questions]:
        """A bench whose controls also store what is suggested, and the questions with that in.

        Once one part of a question is set, a link or a report must ask all of it.
        """
        missing = {key: value for key, value in suggested.items() if self.option(key) is None}
        self.suggested.update(missing)
        draft = replace(self.work.draft, options={**self.work.draft.options, **missing})
        controls = replace(self, work=replace(self.work, draft=draft))
        vars(controls)["context"] = self.context
        # While a field is invalid, the scenario can lack what the draft has.
        asked = self.scenario.questions
        unset = {key: value for key, value in suggested.items() if getattr(asked, key) is None}
        return controls, replace(asked, **unset)

    def number(
        self,
        key: str,
        field: Number | None = None,
        *,
        label: str = "",
        span: Interval | None = None,
        suggested: float | None = None,
        open_at: float | None = None,
    ) -> Element:
        """A control for one option. A bad value is marked there, and holds up nothing else.

        One that is `open_at` an end of its slider can be left empty.
        """
        work, number = self.work, field or VIEW_FIELDS[key]
        assert isinstance(number, Number)
        if suggested and self.option(key) is None:
            self.suggested[key] = suggested
        before = work.draft.entries.get(key) or Entry(self.option(key))

        def put(entry: Entry) -> Work:
            asked = work.asking(**{key: entry.value})
            if (refusal := asked.problem) and refusal.path == f"view.{key}":
                asked, entry = (
                    work,
                    replace(entry, value=before.value, problem=refusal.message),
                )
            entries = {**asked.draft.entries, key: entry}
            return replace(asked, draft=replace(asked.draft, entries=entries))

        optional = suggested is not None or open_at is not None
        return before.control(
            f"view.{key}",
            number,
            put,
            self.context,
            label=label,
            span=span,
            suggested=suggested,
            optional=optional,
            open_at=open_at,
        )

    def choice(self, key: str, label: str, options: Mapping[str, str]) -> Element:
        return widgets.segments(
            f"view.{key}",
            label,
            options,
            self.option(key),
            lambda chosen: self.work.asking(**{key: chosen}),
        )

    def tabs(self, views: Mapping[str, widgets.Tab], default: str = "") -> Child:
        """Without a `default`, a second click closes the open one."""
        opened = self.option("tab") if self.option("tab") in views else default
        return widgets.tabs(
            views,
            opened,
            lambda key: self.opening("" if key == (default or opened) else key),
            self.work.local.get("arrivals", 0),
        )

    def opening(self, tab: str, **options: Any) -> Work:
        """With a tab opened and brought into view."""
        arrivals = self.work.local.get("arrivals", 0) + 1
        return self.work.asking(tab=tab, **options).keeping(arrivals=arrivals)
