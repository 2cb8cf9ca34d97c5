"""One validated, immutable description of an analysis, to and from JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

import msgspec
import numpy as np

from estimation.distributions import Continuous, Family, read_prior
from estimation.distributions.base import LEVEL
from estimation.errors import InputError, inside, quoted
from estimation.fields import (
    Choice,
    Number,
    Text,
    as_list,
    as_mapping,
    fields_of,
    refuse_unknown,
)
from estimation.inference.comparison.odd_one_out import check_value
from estimation.models import MODELS, Model
from estimation.scenario.exercise import Exercise
from estimation.scenario.limits import MAX_GROUPS, check_total_size
from estimation.scenario.options import Display, Questions, read_view
from estimation.scenario.provenance import Provenance
from estimation.scenario.rows import from_rows, read_rows, write_rows

__all__ = ["MAX_GROUPS", "NAME", "Group", "Scenario", "default_name", "default_prior", "group_path"]

VERSION = 1
_KEYS = ("version", "model", "level", "goal", "prior", "pooling", "spread", "groups", "view")

MODEL = Choice("The model", options=tuple(MODELS))
GOAL = Choice("The goal", options=("max", "min"))
POOLING = Choice("The pooling", options=("none", "partial"))
SPREAD = Number("The spread", "How far the groups' true values lie apart.", low=0)
NAME = Text("A name")


@dataclass(frozen=True)
class Group:
    name: str
    data: Model
    prior: Family | None = None  # its own, in place of the scenario's


@dataclass(frozen=True)
class Scenario:
    """All that an analysis needs, checked.

    `groups` hold the data, and `prior` serves those that have none of their own. `level` is that of
    the intervals, and `goal` says whether "max" or "min" is best. `questions` are asked of the
    result, and `display` is the part on show. `pooling` and `spread` let the groups share a
    population. `source` names the table that the data came from, and `exercise` has a teacher's
    wording. It is easiest made with `from_dict` or `from_json`.

    >>> scenario = Scenario.from_dict({"model": "poisson", "groups": [{"values": [3, 0]}]})
    >>> scenario.groups[0].data.events
    3
    """

    groups: tuple[Group, ...]
    prior: Family
    level: float = 0.95
    goal: str = "max"
    questions: Questions = field(default_factory=Questions)
    display: Display = field(default_factory=Display)
    pooling: str = "none"
    spread: float | Family | None = None  # between pooled groups: fixed, or a prior for it
    source: Provenance | None = None  # the table that the data were read from
    exercise: Exercise = field(default_factory=Exercise)

    def __post_init__(self) -> None:
        with inside("level"):
            LEVEL.check(self.level)
        with inside("goal"):
            GOAL.check(self.goal)
        _check_size(len(self.groups))
        first = self.groups[0].data
        names = set()
        for index, group in enumerate(self.groups):
            if group.name in names:
                raise InputError(
                    f"Two groups are called {quoted(group.name)}.", f"groups.{index}.name"
                )
            names.add(group.name)
            if (group.data.name, group.data.parameters) != (first.name, first.parameters):
                message = "Every group must have the same model and the same categories."
                raise InputError(message, f"groups.{index}")
        for name in ("ordinary", "special") if first.can_be_ranked else ():
            if (value := getattr(self.questions, name)) is not None:
                with inside(f"view.{name}"):
                    check_value(first, name, value)
        self._check_pooling()
        check_total_size((group.data, group.prior or self.prior) for group in self.groups)

    def _check_pooling(self) -> None:
        with inside("pooling"):
            if POOLING.check(self.pooling) == "partial" and not self.model.can_be_ranked:
                raise InputError(f"Groups of the {self.model.name} model cannot be pooled.")
        with inside("spread"):
            if isinstance(spread := self.spread, Family):
                if not isinstance(spread, Continuous) or not spread.cdf(0.0) < 1 - 1e-6:
                    raise InputError("Its prior must be a proper density with mass above 0.")
            elif spread is not None:
                self.__dict__["spread"] = SPREAD.check(spread)

    @property
    def model(self) -> type[Model]:
        return type(self.groups[0].data)

    @property
    def values_held(self) -> int:
        """How many single observations the groups hold."""
        return sum(len(each.data.values) for each in self.groups if each.data.values is not None)

    @property
    def rows_held(self) -> int:
        """How many rows the groups hold, with further columns or without."""
        return sum(len(each.data.rows.value) for each in self.groups if each.data.rows)

    @property
    def looked_at(self) -> int:
        """The position of the group that the tabs look into."""
        return min(self.display.group, len(self.groups) - 1)

    def position(self, name: str) -> int:
        names = [group.name for group in self.groups]
        if name not in names:
            raise InputError(f"There is no group {quoted(name)}.")
        return names.index(name)

    def capped(self, low: float | None = None, high: float | None = None) -> "Scenario":
        """The same, with every group's rows held between `low` and `high`."""
        groups = tuple(replace(each, data=each.data.capped(low, high)) for each in self.groups)
        return replace(self, groups=groups)

    def with_dispersion(self, dispersion: float) -> "Scenario":
        """The same, with one dispersion for every group. 1 takes the model at its word."""
        if not self.model.can_be_dispersed:
            raise InputError(f"The {self.model.name} model has no dispersion.")
        groups = tuple(
            replace(each, data=each.data.with_fields(dispersion=dispersion)) for each in self.groups
        )
        return replace(self, groups=groups)

    def with_prior(self, prior: Family) -> "Scenario":
        """The same, with one prior for every group."""
        groups = tuple(replace(group, prior=None) for group in self.groups)
        return replace(self, groups=groups, prior=prior)

    @classmethod
    def from_dict(cls, given: Any) -> "Scenario":
        given = as_mapping(given, "A scenario")
        _check_version(given.get("version", VERSION))
        with inside("model"):
            model = MODELS[MODEL.check(_required(given, "model"))]
        refuse_unknown(given, (*_KEYS, "source", "exercise", *model.settings))
        settings = {name: given[name] for name in model.settings if name in given}
        with inside("groups"):
            entries = as_list(_required(given, "groups"), "The groups")
        _check_size(len(entries))
        groups = tuple(_read_group(model, settings, *each) for each in enumerate(entries))
        with inside("prior"):
            prior = (
                default_prior(groups) if given.get("prior") is None else read_prior(given["prior"])
            )
        with inside("view"):
            view = read_view(as_mapping(given.get("view", {}), "The view"))
        with inside("spread"):
            spread = given.get("spread")
            spread = read_prior(spread) if isinstance(spread, Mapping) else spread
        level, goal = given.get("level", 0.95), given.get("goal", "max")
        with inside("source"):
            source = None if given.get("source") is None else Provenance.from_dict(given["source"])
        with inside("exercise"):
            exercise = Exercise.from_dict(as_mapping(given.get("exercise", {}), "The exercise"))
        pooling = given.get("pooling", "none")
        return cls(groups, prior, level, goal, *view, pooling, spread, source, exercise)

    @classmethod
    def blank(cls, model: type[Model]) -> "Scenario":
        """A place to start from for a model that has no example."""
        data = model.from_values([1, 0, 1], **dict.fromkeys(model.settings, 1))
        return cls((Group("A", data),), data.suggested_prior())

    @classmethod
    def from_json(cls, text: str | bytes) -> "Scenario":
        try:
            given = msgspec.json.decode(text)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"This is not a scenario file: {error}.") from None
        return cls.from_dict(given)

    def to_dict(self, *, values: bool = True, rows: bool = False) -> dict[str, Any]:
        """The JSON form. Without `values`, single observations give way to their summaries.

        With `rows`, it keeps all else that the model check uses, such as each row's own trials.
        """
        view = self.display.to_dict() | self.questions.to_dict()
        first = self.groups[0].data
        shared = {
            name: value
            for name, value in first.to_dict().items()
            if name in first.settings
            and all(getattr(each.data, name) == getattr(first, name) for each in self.groups)
        }
        spread = self.spread.to_dict() if isinstance(self.spread, Family) else self.spread
        return {
            "version": VERSION,
            "model": self.model.name,
            **shared,
            "level": self.level,
            **({"goal": self.goal} if self.goal != "max" else {}),
            "prior": self.prior.to_dict(),
            **({"pooling": self.pooling} if self.pooling != "none" else {}),
            **({"spread": spread} if spread is not None else {}),
            "groups": [_write_group(group, shared, values, rows) for group in self.groups],
            **({"view": view} if view else {}),
            **({"source": self.source.to_dict()} if self.source else {}),
            **({"exercise": exercise} if (exercise := self.exercise.to_dict()) else {}),
        }

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self.to_dict(rows=True))).decode() + "\n"


def default_name(index: int) -> str:
    """A, B, … Z, AA, AB, as a spreadsheet names its columns."""
    rounds, letter = divmod(index, 26)
    return (default_name(rounds - 1) if rounds else "") + ascii_uppercase[letter]


def default_prior(groups: Sequence[Group]) -> Family:
    """The prior for these groups when none is stated."""
    return groups[0].data.default_prior_for([group.data for group in groups])


def group_path(model: type[Model], index: int, path: str) -> str:
    """Where in a scenario a field of one group's data stands: settings are shared."""
    shared = path.partition(".")[0] in model.settings
    return path if shared else f"groups.{index}.{path}".strip(".")


def own_settings(model: type[Model]) -> list[str]:
    """The settings that a group may state for itself: those that are one number, such as σ."""
    return [name for name in model.settings if isinstance(fields_of(model)[name], Number)]


def _read_group(model: type[Model], shared: dict[str, Any], index: int, given: Any) -> Group:
    stated_here: dict[str, Any] = {}
    try:
        fields = dict(as_mapping(given, "A group"))
        own = [name for name in fields_of(model) if name not in model.settings]
        refuse_unknown(fields, ("name", "prior", "values", "rows", *own, *own_settings(model)))
        stated_here = {name: fields.pop(name) for name in model.settings if name in fields}
        settings = shared | stated_here
        with inside("name"):
            name = NAME.check(fields.pop("name")) if "name" in fields else default_name(index)
        with inside("prior"):
            prior = None if (stated := fields.pop("prior", None)) is None else read_prior(stated)
        if "values" not in fields:
            return Group(name, model.from_dict(fields | settings), prior)
        if others := [key for key in fields if key not in ("values", "rows", "dispersion")]:
            raise InputError(f"Give either “values” or “{others[0]}”, not both.")
        with inside("rows"):
            about = read_rows(model, fields.pop("rows", {}))
        return Group(name, from_rows(model, fields | settings | about), prior)
    except InputError as error:
        path = group_path(model, index, error.path)
        raise InputError(
            error.message, f"groups.{index}.{path}" if path in stated_here else path
        ) from None


def _write_group(
    group: Group, shared: Mapping[str, Any], values: bool, rows: bool
) -> dict[str, Any]:
    data = group.data
    if values and data.rows and (rows or data.values is not None):
        listed: Any = data.rows.value
        if data.layouts[0]["value"].whole:
            listed = listed.astype(np.min_scalar_type(int(listed.max(initial=0))))
        fields = {"values": listed.tolist()}
        if rows and (about := write_rows(data)):
            fields["rows"] = about
        if data.dispersion != data.measured_dispersion:
            fields["dispersion"] = data.dispersion
    else:
        fields = {key: value for key, value in data.to_dict().items() if key not in data.settings}
    fields |= {name: getattr(data, name) for name in own_settings(type(data)) if name not in shared}
    own_prior = {"prior": group.prior.to_dict()} if group.prior else {}
    return {"name": group.name, **fields, **own_prior}


def _required(given: Mapping[str, Any], key: str) -> Any:
    if key not in given:
        raise InputError(f"The key “{key}” is missing.")
    return given[key]


def _check_size(groups: int) -> None:
    if not 1 <= groups <= MAX_GROUPS:
        raise InputError(f"There must be 1 to {MAX_GROUPS} groups, not {groups:,}.", "groups")


def _check_version(version: Any) -> None:
    if version != VERSION or isinstance(version, bool):
        message = f"This release of Priorlab reads version {VERSION}, not {quoted(version)}."
        raise InputError(message, "version")
