"""A prior from what a user gives: its JSON form, or a frozen SciPy distribution."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from estimation.distributions.base import Family
from estimation.errors import InputError, inside
from estimation.fields import Choice, Field, as_mapping


def read_family(given: Any, families: Mapping[str, type[Family]]) -> Family:
    if isinstance(given, Family):
        return given
    fields = dict(as_mapping(_plain(given), "A prior"))
    if "family" not in fields:
        raise InputError("The key “family” is missing.", "family")
    with inside("family"):
        name = Choice("The family", options=tuple(families)).check(fields.pop("family"))
    return families[name].from_dict(fields)


@dataclass(frozen=True, kw_only=True)
class Part(Field):
    """A prior inside another. `refusals` say why some families cannot be one."""

    families: tuple[type[Family], ...]
    refusals: tuple[tuple[str, str], ...]

    def check(self, value: Any) -> Family:
        value = _plain(value)
        name = value.get("family") if isinstance(value, Mapping) else getattr(value, "family", None)
        for refused, reason in self.refusals:
            if name == refused:
                raise InputError(reason)
        if name in ("dirichlet", "discrete", "normal_inverse_gamma"):
            raise InputError(f"A component must have a density in one number; {name} has none.")
        return read_family(value, {family.family: family for family in self.families})


def _plain(given: Any) -> Any:
    """SciPy's distributions in the JSON form. They are known by name, as scipy.stats is slow."""
    if not type(given).__module__.startswith("scipy.stats"):
        return given
    match name := type(given).__name__:
        case "rv_continuous_frozen":
            return _frozen(given)
        case "dirichlet_frozen":
            return {"family": "dirichlet", "alpha": given.alpha}
        case "normal_inverse_gamma_frozen":
            fields = zip(("mean", "kappa", "shape", "scale"), given._shapes, strict=True)
            return {"family": "normal_inverse_gamma", **dict(fields)}
        case "rv_sample":
            return {"family": "discrete", "values": given.xk, "weights": given.pk}
        case "Normal" | "StandardNormal":
            return {"family": "normal", "mean": given.mu, "sd": given.sigma}
        case "Uniform":
            return {"family": "uniform", "low": given.a, "high": given.b}
    if name.endswith("_gen"):
        raise InputError("Give SciPy's distribution its parameters, as in scipy.stats.beta(2, 5).")
    raise _no_family(given.dist.name if hasattr(given, "dist") else name)


def _frozen(given: Any) -> dict[str, Any]:
    names = [*(given.dist.shapes or "").replace(",", " ").split(), "loc", "scale"]
    values = {"loc": 0, "scale": 1} | dict(zip(names, given.args, strict=False)) | given.kwds
    if not all(isinstance(end, float) and not math.isnan(end) for end in given.support()):
        raise InputError(f"SciPy's {given.dist.name} needs one valid number for each parameter.")
    *shapes, location, scale = (float(values[name]) for name in names)
    match given.dist.name, shapes:
        case "norm", _:
            return {"family": "normal", "mean": location, "sd": scale}
        case "laplace", _:
            return {"family": "laplace", "location": location, "scale": scale}
        case "t" | "cauchy", _:
            df = shapes[0] if shapes else 1
            return {"family": "student_t", "df": df, "location": location, "scale": scale}
        case "uniform", _:
            return {"family": "uniform", "low": location, "high": location + scale}
        case "beta", _ if location or scale != 1:
            raise InputError("A beta prior lies on 0 to 1, so it takes no loc or scale.")
        case "beta", [alpha, beta]:
            return {"family": "beta", "alpha": alpha, "beta": beta}
        case "gamma" | "erlang" | "expon" | "chi2" | "lognorm", _ if location:
            raise InputError(
                f"A {given.dist.name} prior starts at 0, so its loc cannot be {location:g}. "
                "If that number is the scale, write scale= before it."
            )
        case "gamma" | "erlang" | "expon", _:
            return {"family": "gamma", "shape": shapes[0] if shapes else 1, "rate": 1 / scale}
        case "chi2", [df]:
            return {"family": "gamma", "shape": df / 2, "rate": 0.5 / scale}
        case "lognorm", [sigma]:
            return {"family": "lognormal", "mu": math.log(scale), "sigma": sigma}
    raise _no_family(given.dist.name)


def _no_family(name: str) -> InputError:
    return InputError(
        f"SciPy's {name} is not a family of priors here. These are: beta, gamma, expon, chi2, "
        "norm, t, cauchy, laplace, lognorm, uniform, dirichlet and normal_inverse_gamma."
    )
