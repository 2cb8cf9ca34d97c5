"""A prior while it is being edited."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from estimation.dashboard import widgets
from estimation.dashboard.editor.prior_in_words import Statement, ways_for
from estimation.dashboard.runtime.elements import Child, element
from estimation.dashboard.widgets.entries import Context, Entries
from estimation.dashboard.widgets.forms import Form
from estimation.distributions import FAMILIES, Continuous, Family, Mixture, Updated
from estimation.distributions.mixture import MAX_COMPONENTS
from estimation.errors import InputError, inside
from estimation.fields import fields_of
from estimation.inference.priors.starting import starting_prior
from estimation.inference.update import families_for
from estimation.models import Model


class PriorDraft:
    def __init__(self, prior: Family) -> None:
        self._remembered: dict[type[Family], tuple[Form, list[PriorDraft]]] = {}
        self.statement: Statement | None
        self.set(prior)

    def set(self, prior: Family) -> None:
        self.family, self.statement = type(prior), None
        self._as_set = prior
        self.form = Form(self.family, prior.to_dict(), fields_of(self.family))
        self.components = [PriorDraft(part) for part in getattr(prior, "components", ())]
        self._remembered[self.family] = self.form, self.components
        if len(self.form.lists) == 2:
            values, weights = self.form.lists
            values.on_change = lambda: _follow(weights, len(values.entries))

    def choose(self, family: type[Family], data: Model) -> None:
        """Switch family, to the fields that it last had here or else to a prior like this one."""
        way = self.statement.way if self.statement else "fields"
        if family in self._remembered and family is not Updated:
            self.family, self.statement = family, None
            self.form, self.components = self._remembered[family]
        elif family is not self.family:
            self.set(starting_prior(family, data, self.readable()))
        self.state_as(way, data)

    def state_as(self, way: str, data: Model) -> None:
        """Change how the prior is entered, and keep the prior."""
        self.statement = None
        if way != "fields" and way in ways_for(self.family, data) and (prior := self.readable()):
            with suppress(InputError):  # a prior that the model refuses has no description
                self.statement = Statement(
                    way, prior, data, lambda new: self.form.set(new.to_dict())
                )

    def readable(self) -> Family | None:
        try:
            return self.read()
        except ValueError:
            return None

    def rearrange(self, sources: Sequence[int | None]) -> None:
        """Follow a change of categories. `sources` gives each one's old place, if it had one."""
        self.statement = None
        for form, _ in self._remembered.values():
            for entries in form.lists:
                entries.rearrange(sources, _average(entries))

    def read(self) -> Family:
        if self.family is Updated:
            return self._as_set
        if self.statement:
            self.statement.check()
        fields: dict[str, Any] = self.form.read()
        for index, component in enumerate(self.components):
            with inside(f"components.{index}"):
                fields.setdefault("components", []).append(component.read())
        return self.family.from_dict(fields)

    def picker(self, path: str, data: Model, *, nested: bool = False) -> Child:
        families = families_for(type(data))
        if nested:
            densities = [each for each in families if issubclass(each, Continuous)]
            families = [each for each in (*densities, self.family) if each is not Mixture]
        options = {family.family: family.title for family in (*families, self.family)}
        return widgets.select(
            f"{path}.family",
            "Prior family",
            options,
            self.family.family,
            lambda name: self.choose(FAMILIES[name], data),
        )

    def controls(
        self,
        path: str,
        context: Context,
        data: Model,
        labels: Sequence[str],
        *,
        stated: bool = True,
    ) -> Child:
        if self.components:
            return self._mixture_controls(path, context, data)
        if not self.form.entries:
            adjust = widgets.button(
                f"{path}:adjust",
                "Make it adjustable",
                lambda: self.set(starting_prior(data.conjugate, data, self.read())),
                "quiet",
            )
            about = (
                f"{self._as_set}. " if self.family is Updated else "This prior has nothing to set. "
            )
            return widgets.hint([about, adjust])
        ways = ways_for(self.family, data) if stated else {}
        way = self.statement.way if self.statement else "fields"
        choose = lambda way: self.state_as(way, data)  # noqa: E731
        if self.statement:
            fields = self.statement.controls(path, context, data, labels)
        else:
            fields = self.form.controls(path, context, [f"α {label}" for label in labels])
        picker = widgets.segments(f"{path}:way", "Way of stating the prior", ways, way, choose)
        return [widgets.labelled("State by", picker) if ways else None, fields]

    def _mixture_controls(self, path: str, context: Context, data: Model) -> Child:
        [weights] = self.form.lists

        def remove(index: int) -> None:
            del self.components[index]
            weights.set([value for place, value in enumerate(weights.value) if place != index])

        def add() -> None:
            self.components.append(PriorDraft(data.suggested_prior()))
            _follow(weights, len(self.components))

        parts = []
        for index, component in enumerate(self.components):
            place = f"{path}.components.{index}"
            drop = widgets.button(
                f"{place}:remove",
                "Remove",
                lambda index=index: remove(index),  # type: ignore[misc]
                "quiet",
                disabled=len(self.components) == 1,
            )
            parts.append(
                element(
                    ".part.apart",
                    element(".spread", component.picker(place, data, nested=True), drop),
                    element(".part", component.controls(place, context, data, (), stated=False)),
                    weights.entries[index].control(f"{path}.weights.{index}", context),
                    widgets.problem(context.claim(place)),
                )
            )
        full = len(self.components) >= MAX_COMPONENTS
        return [
            element(".part", parts),
            widgets.button(f"{path}:add", "Add a component", add, "quiet", disabled=full),
        ]


def _average(entries: Entries) -> float:
    return float(f"{sum(entries.value) / len(entries.value):.3g}")


def _follow(entries: Entries, size: int) -> None:
    """Resize a list, filling new places with its average."""
    if size != len(entries.entries):
        entries.set((entries.value + [_average(entries)] * size)[:size])
