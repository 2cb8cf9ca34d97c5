"""One validated, immutable description of a regression, to and from JSON."""

from dataclasses import dataclass
from typing import Any, Self

import msgspec

from estimation.distributions import Family, Flat, read_prior
from estimation.distributions.base import LEVEL
from estimation.errors import InputError, inside, quoted
from estimation.fields import Number, as_list, as_mapping, refuse_unknown
from estimation.regression.data import FEWEST_ROWS, Rows
from estimation.regression.penalties import read_penalty
from estimation.regression.result import SIGMA, Regression

MODEL = "linear"
_KEYS = ("version", "model", "level", "degree", "prior", "sigma", "rows", "pair", "x", "y")


class _Heading(msgspec.Struct):
    model: str = ""


def is_regression(text: str | bytes) -> bool:
    """Whether a saved file is a regression's, whatever else may be wrong with it."""
    try:
        return msgspec.json.decode(text, type=_Heading).model == MODEL
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return False


@dataclass(frozen=True)
class RegressionScenario:
    """Only the first `rows` of the data are used, if that is given. `pair` is for the contours."""

    data: Rows
    degree: int = 1
    prior: Family = Flat()  # noqa: RUF009
    sigma: float | None = None
    level: float = 0.95
    rows: int | None = None
    pair: tuple[int, int] = (1, 2)

    def __post_init__(self) -> None:
        with inside("degree"):
            self.__dict__["degree"] = self.data.check_degree(self.degree)
        read_penalty(self.prior)
        with inside("level"):
            LEVEL.check(self.level)
        if self.sigma is not None:
            with inside("sigma"):
                SIGMA.check(self.sigma)
        if self.rows is not None:
            with inside("rows"):
                self.__dict__["rows"] = self.rows_field.check(self.rows)

    @property
    def rows_field(self) -> Number:
        size = len(self.data)
        help = "How many rows the fit sees, from the top."
        return Number("Rows used", help, FEWEST_ROWS, size, True, "logarithmic", (2, size))

    @property
    def used(self) -> Rows:
        return self.data.first(self.rows or len(self.data))

    def run(self, *, draft: bool = False) -> Regression:
        penalty = read_penalty(self.prior)
        return Regression(self.used, self.degree, penalty, self.sigma, self.level, draft)

    @classmethod
    def from_dict(cls, given: Any) -> Self:
        given = dict(as_mapping(given, "A regression"))
        if (model := given.pop("model", MODEL)) != MODEL:
            message = f"A regression's model is “linear”. Open one of {quoted(model)} on Explore."
            raise InputError(message, "model")
        with inside("version"):
            Number("The version", low=1, high=1).check(given.pop("version", 1))
        refuse_unknown(given, _KEYS)
        for key in {"x", "y"} - given.keys():
            raise InputError(f"The key “{key}” is missing.")
        data = Rows.read(given.pop("x"), given.pop("y"))
        given = {key: value for key, value in given.items() if value is not None}
        if "prior" in given:
            with inside("prior"):
                given["prior"] = read_prior(given["prior"])
        if "pair" in given:
            with inside("pair"):
                place = Number("A coefficient's index", low=1, high=50, whole=True)
                given["pair"] = tuple(map(place.check, as_list(given["pair"], "The pair")))
                if len(given["pair"]) != 2 or len(set(given["pair"])) != 2:
                    raise InputError("The pair must be two different coefficients.")
        return cls(data, **given)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            given = msgspec.json.decode(text)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"This is not a regression file: {error}.") from None
        return cls.from_dict(given)

    def to_dict(self) -> dict[str, Any]:
        return self._settings() | self.data.to_dict()

    def _settings(self) -> dict[str, Any]:
        optional = {"sigma": self.sigma, "rows": self.rows}
        return {
            "version": 1,
            "model": MODEL,
            "level": self.level,
            "degree": self.degree,
            "prior": self.prior.to_dict(),
            **{key: value for key, value in optional.items() if value is not None},
            **({"pair": list(self.pair)} if self.pair != (1, 2) else {}),
        }

    def to_json(self) -> str:
        """A key a line, as a line for every number would make a large file far larger."""
        # As lists, all the columns at once would take four times the memory of the rows.
        rows = self.data.to_dict(lambda column: msgspec.Raw(msgspec.json.encode(column.tolist())))
        lines = (
            f'  "{key}": {msgspec.json.encode(value).decode()}'
            for key, value in (self._settings() | rows).items()
        )
        return "{\n" + ",\n".join(lines) + "\n}\n"
