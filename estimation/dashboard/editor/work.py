"""The state of a page that edits a scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from estimation import links
from estimation.analysis import Analysis, analyze
from estimation.dashboard.editor.data_draft import DataDraft
from estimation.dashboard.editor.draft import Draft, GroupDraft
from estimation.dashboard.editor.prior_draft import PriorDraft
from estimation.dashboard.importer.intake import Intake, Origin
from estimation.distributions import Family
from estimation.errors import InputError
from estimation.inference.fit import Fit
from estimation.models import Model
from estimation.scenario import Scenario, default_prior
from estimation.scenario.examples import example_behind


@dataclass(frozen=True)
class Work:
    draft: Draft
    scenario: Scenario  # the last that was valid
    private: bool = False  # its single values are from a file, and stay out of links
    problem: InputError | None = None  # why the draft is not valid
    borrowed: Family | None = None  # a prior that came with an example, and not from the user
    message: str = ""
    pinned: tuple[Fit, ...] = ()
    aside: Mapping[str, "Work"] = field(default_factory=dict)  # under other models, as left
    local: Mapping[str, Any] = field(default_factory=dict)  # what tabs keep outside the scenario
    intake: Intake | None = None  # a table whose preview is on show
    origin: Origin | None = None  # the upload that the data are from

    @classmethod
    def of(cls, scenario: Scenario, *, private: bool = False) -> Self:
        """Raises InputError if the scenario cannot be analysed."""
        example = example_behind(scenario)
        stock = example and example.scenario.prior == scenario.prior
        draft = Draft.of(scenario, private=private)
        work = cls(draft, scenario, private, borrowed=scenario.prior if stock else None)
        try:
            work.analysis  # noqa: B018
        except InputError as error:
            if error.path != "spread":
                raise
            # The page asks for it, and shows the groups apart meanwhile.
            return replace(work, scenario=replace(scenario, pooling="none")).edited(draft)
        return work

    @cached_property
    def analysis(self) -> Analysis:
        return analyze(self.scenario)

    @cached_property
    def link(self) -> str | None:
        return links.encode(self.scenario, values=not self.private)

    @property
    def has_own_prior(self) -> bool:
        return self.scenario.prior != self.borrowed

    @property
    def has_own_data(self) -> bool:
        return self.example is None

    @property
    def example(self) -> Scenario | None:
        """The example whose data these are."""
        return example.scenario if (example := example_behind(self.scenario)) else None

    def edited(self, draft: Draft) -> Self:
        try:
            work = replace(
                self, draft=draft, scenario=draft.read(), private=draft.private, problem=None
            )
            work.analysis  # noqa: B018
        except InputError as error:
            return replace(self, draft=draft, problem=InputError(error.message, error.path))
        return work

    def pasted(self, place: int, text: str) -> Self:
        """An example's prior gives way if it would outweigh the many categories pasted under it."""
        work = self.edited(self.draft.pasted(place, text))
        if self.has_own_prior or work.problem:
            return work
        prior = default_prior(work.scenario.groups)
        if prior not in (work.scenario.model.default_prior, work.scenario.prior):
            work = work.edited(replace(work.draft, prior=PriorDraft.of(prior)))
        return replace(work, borrowed=work.scenario.prior)

    def asking(self, **options: Any) -> Self:
        """With other questions, or another part of the result on show."""
        return self.edited(self.draft.with_options(**options))

    def keeping(self, **local: Any) -> Self:
        return replace(self, local={**self.local, **local})

    def saying(self, message: str) -> Self:
        return replace(self, message=message)

    def giving_way_to(self, other: "Work") -> "Work":
        """`other`, with this one set aside for when its model is chosen again."""
        aside = {
            **self.aside,
            self.draft.model.name: replace(self, aside={}, message="", intake=None),
        }
        aside.pop(other.draft.model.name, None)
        return replace(other, aside=aside)

    def with_model(self, model: type[Model], opening: Scenario) -> "Work":
        """The user's own data come along if the model can take them; else it is as it was left."""
        if model is self.draft.model:
            return self
        other = self.aside.get(model.name) or Work.of(opening)
        if self.has_own_data and model.layouts[0] == self.draft.model.layouts[0]:
            try:
                other = self._carried_to(other)
            except InputError:
                back = f"Choose “{self.draft.model.title}” again to get them back."
                other = other.saying(f"This model needs more than your data give. {back}")
        return self.giving_way_to(other)

    def _carried_to(self, other: "Work") -> "Work":
        draft, model, message = other.draft, other.draft.model, ""
        settings = self.draft.settings.values
        datas = [group.data.read(settings) for group in self.draft.groups]
        if not other.has_own_data:  # an example's prior and settings are on another scale
            spread = float(f"{max(getattr(data, 'sd', 0) or 0 for data in datas) or 1:.2g}")
            start = model.from_values([], **dict.fromkeys(model.settings, spread))
            prior = (
                other.scenario.prior if other.has_own_prior else model.default_prior_for([start])
            )
            draft = Draft.of(
                replace(
                    other.scenario,
                    groups=(replace(other.scenario.groups[0], data=start),),
                    prior=prior,
                )
            )
            if model.settings:
                message = "σ starts at your measurements' spread. Set it to the value you know."
        given, earlier = draft.settings.read(), {group.id: group for group in draft.groups}
        groups = []
        for group, data in zip(self.draft.groups, datas, strict=True):
            summary = {key: value for key, value in data.to_dict().items() if key not in settings}
            moved = (
                model.from_dict(summary | given)
                if data.values is None
                else model.from_values(data.values, **given)
            )
            kept = DataDraft.of(moved, private=group.data.private)
            own = earlier.get(group.id, GroupDraft(group.id, group.name, kept))
            groups.append(replace(group, data=kept, prior=own.prior, settings=own.settings))
        carried = replace(
            draft,
            groups=tuple(groups),
            level=self.draft.level,
            others=self.draft.others,
            options=self.draft.options,
        )
        return replace(other.edited(carried), message=message, origin=self.origin)
