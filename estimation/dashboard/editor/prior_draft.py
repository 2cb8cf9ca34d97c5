"""A prior while it is being edited."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from estimation.dashboard import widgets
from estimation.dashboard.editor.prior_in_words import PriorInWords, ways_for
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context, Entry, swapped
from estimation.dashboard.widgets.forms import Form
from estimation.distributions import FAMILIES, Continuous, Family, Mixture, Updated
from estimation.distributions.mixture import MAX_COMPONENTS
from estimation.errors import InputError, inside
from estimation.fields import fields_of
from estimation.inference.priors.revision import robust
from estimation.inference.priors.starting import starting_prior
from estimation.inference.update import families_for
from estimation.models import Model


@dataclass(frozen=True)
class PriorDraft:
    start: Family  # what the form was filled from
    form: Form
    components: tuple["PriorDraft", ...] = ()
    id: int = 0  # among the components of a mixture
    vague: bool = False  # a component that was added to make the prior robust
    words: PriorInWords | None = None
    earlier: Mapping[str, "PriorDraft"] = field(default_factory=dict)  # other families, as left

    @classmethod
    def of(cls, prior: Family, id: int = 0) -> "PriorDraft":
        form = Form.of(type(prior), prior.to_dict(), fields_of(type(prior)))
        parts = enumerate(getattr(prior, "components", ()))
        return cls(prior, form, tuple(cls.of(part, place) for place, part in parts), id)

    @property
    def family(self) -> type[Family]:
        return type(self.start)

    @property
    def is_robust(self) -> bool:
        return any(part.vague for part in self.components)

    def replaced(self, prior: Family) -> "PriorDraft":
        return self._turned_to(PriorDraft.of(prior))

    def made_robust(self, data: Model) -> "PriorDraft":
        mixed = self.replaced(robust(data, self.read()))
        if not mixed.components:
            return mixed
        vague = replace(mixed.components[-1], vague=True)
        return replace(mixed, components=(*mixed.components[:-1], vague))

    def _turned_to(self, other: "PriorDraft") -> "PriorDraft":
        left = {self.family.family: replace(self, earlier={}, words=None)}
        return replace(other, id=self.id, vague=self.vague, earlier={**self.earlier, **left})

    def with_family(self, name: str, data: Model) -> "PriorDraft":
        """The fields that the family last had here, or else a prior like this one."""
        if name == self.family.family:
            return self
        other = self.earlier.get(name) or PriorDraft.of(
            starting_prior(FAMILIES[name], data, self.readable())
        )
        return self._turned_to(other).stated_as(self.words.way if self.words else "fields", data)

    def stated_as(self, way: str, data: Model) -> "PriorDraft":
        """Change how the prior is entered, and keep the prior."""
        plain = replace(self, words=None)
        if way != "fields" and way in ways_for(self.family, data) and (prior := plain.readable()):
            with suppress(InputError):  # a prior that the model refuses has no description
                return replace(self, words=PriorInWords.of(way, prior, data))
        return plain

    def restated(self, data: Model) -> "PriorDraft":
        """What a prior is worth depends on the model's settings, such as a known σ."""
        average = self.words and self.words.way == "average"
        return self.stated_as("average", data) if average else self

    def rearranged(self, sources: Sequence[int | None]) -> "PriorDraft":
        """Follow a change of categories. `sources` gives each one's old place, if it had one."""
        earlier = {name: each.rearranged(sources) for name, each in self.earlier.items()}
        return replace(self, form=self.form.rearranged(sources), words=None, earlier=earlier)

    def readable(self) -> Family | None:
        try:
            return self.read()
        except InputError:
            return None

    def read(self) -> Family:
        if self.family is Updated:
            return self.start
        if self.words:
            self.words.check()
        fields: dict[str, Any] = self.form.read()
        for index, component in enumerate(self.components):
            with inside(f"components.{index}"):
                fields.setdefault("components", []).append(component.read())
        return self.family.from_dict(fields)

    def _with_form(self, form: Form) -> "PriorDraft":
        """When a discrete prior gains or loses values, each that stays keeps its weight."""
        before, now = (each.values.get("values") for each in (self.form, form))
        if before and now and len(before) != len(now):
            places = {value: place for place, value in enumerate(before)}
            weights = form.entries["weights"]
            if len(weights.items) != len(now):
                form = form.with_entries(weights=weights.rearranged(list(map(places.get, now))))
        return replace(self, form=form)

    def _with_words(self, words: PriorInWords) -> "PriorDraft":
        return replace(self, form=PriorDraft.of(words.prior).form, words=words)

    def picker(
        self, path: str, put: Callable[["PriorDraft"], object], data: Model, *, nested: bool = False
    ) -> Child:
        families = families_for(type(data))
        if nested:
            families = [
                each for each in families if each is not Mixture and issubclass(each, Continuous)
            ]
        offered = (*families, *(each.family for each in self.earlier.values()), self.family)
        return widgets.select(
            f"{path}.family",
            "Prior family",
            {family.family: family.title for family in offered},
            self.family.family,
            lambda name: put(self.with_family(name, data)),
        )

    def controls(
        self,
        path: str,
        put: Callable[["PriorDraft"], object],
        context: Context,
        data: Model,
        labels: Sequence[str] = (),
        *,
        nested: bool = False,
    ) -> Child:
        if self.components:
            return self._mixture_controls(path, put, context, data)
        if not self.form.entries:
            adjust = widgets.button(
                f"{path}:adjust",
                "Make it adjustable",
                lambda: put(self.replaced(starting_prior(data.conjugate, data, self.start))),
                "quiet",
            )
            about = f"{self.start}." if self.family is Updated else "This prior has nothing to set."
            return widgets.hint([about, " ", adjust])
        if self.words:
            fields = self.words.controls(
                path, lambda words: put(self._with_words(words)), context, data, labels
            )
        else:
            names = [f"α {label}" for label in labels]
            fields = self.form.controls(
                path, lambda form: put(self._with_form(form)), context, names
            )
        ways = {} if nested else ways_for(self.family, data)
        picker = widgets.segments(
            f"{path}:way",
            "How to set the prior",
            ways,
            self.words.way if self.words else "fields",
            lambda way: put(self.stated_as(way, data)),
        )
        return [widgets.labelled("Set it with", picker) if ways else None, fields]

    def _mixture_controls(
        self, path: str, put: Callable[["PriorDraft"], object], context: Context, data: Model
    ) -> Child:
        weights, places = self.form.entries["weights"], range(len(self.components))
        weight_field: Any = fields_of(Mixture)["weights"]

        def keep(sources: Sequence[int | None]) -> object:
            new = PriorDraft.of(
                data.suggested_prior(), max(each.id for each in self.components) + 1
            )
            parts = tuple(new if place is None else self.components[place] for place in sources)
            return put(replace(self, components=parts, form=self.form.rearranged(sources)))

        def put_part(place: int, part: PriorDraft) -> object:
            return put(replace(self, components=swapped(self.components, place, part)))

        def put_weight(place: int, weight: Entry) -> object:
            form = self.form.with_entries(weights=weights.with_item(place, weight))
            return put(replace(self, form=form))

        def component(place: int, part: PriorDraft) -> Child:
            inner, change = f"{path}.components.{place}", partial(put_part, place)
            drop = widgets.button(
                f"{path}.components.{part.id}:remove",
                "Remove",
                partial(keep, [other for other in places if other != place]),
                "quiet",
                disabled=len(places) == 1,
                data_once=True,
            )
            return element(
                ".part.apart",
                element(".spread", part.picker(inner, change, data, nested=True), drop),
                element(".part", part.controls(inner, change, context, data, nested=True)),
                weights.items[place].control(
                    f"{path}.weights.{place}",
                    weight_field.entry,
                    partial(put_weight, place),
                    context,
                ),
                widgets.problem(context.claim(inner)),
            )

        add = partial(keep, [*places, None])
        full = len(places) >= MAX_COMPONENTS
        return [
            element(".part", map(component, places, self.components)),
            widgets.button(f"{path}:add", "Add a component", add, "quiet", disabled=full),
        ]
