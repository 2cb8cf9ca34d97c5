"""Seeded scenarios from the whole permitted range, crowded toward its awkward parts."""

import math
import random

CONTINUOUS = ["beta", "gamma", "normal", "laplace", "student_t", "lognormal", "uniform"]
PAIRS = [
    *(
        (model, family)
        for family in [*CONTINUOUS, "flat", "jeffreys", "discrete", "mixture"]
        for model in ("binomial", "poisson", "exponential", "normal_mean")
    ),
    *(("categorical", family) for family in ("dirichlet", "flat", "jeffreys")),
    *(("normal", family) for family in ("normal_inverse_gamma", "flat", "jeffreys")),
]
LEVELS = [0.01, 0.1, 0.5, 0.8, 0.95, 0.95, 0.99, 0.9999, 0.999999, 0.999999999]


def scenario(seed):
    return Draw(seed).scenario(*PAIRS[seed % len(PAIRS)])


class Draw(random.Random):
    def size(self, low, high):
        return float(f"{10 ** self.uniform(low, high):.4g}")

    def one(self, *options):
        return self.choice(options)

    def count(self):
        return int(self.one(0, 1, 2, 999, 1e12, *[self.size(0, top) for top in (1, 2, 3, 6, 12)]))

    def shape(self):
        near_one = 1 + self.one(-1, 1) * self.size(-12, -1)
        usual = [self.size(-1, 2) for _ in range(4)]
        return self.one(0.5, 1, 2, near_one, self.size(-12, 0), self.size(2, 13), *usual)

    def spread(self):
        factor = self.one(self.size(-1, 1), self.size(-1, 1), self.size(-4, 4), self.size(-14, 14))
        return min(max(self.one(self.width, self.unit) * factor, 1e-50), 1e50)

    def place(self):
        step = self.gauss(0, 3) * self.one(self.width, self.unit, self.spread())
        return min(max(self.one(0, self.center, *[self.center + step] * 4), -1e50), 1e50)

    def scenario(self, model, family):
        self.unit = self.one(1, 1, self.size(-3, 3), self.size(-12, 12), self.size(-36, 36))
        group, settings = self.data(model)
        prior = self.prior(family, len(group.get("counts", ())))
        level = self.choice(LEVELS)
        return {"model": model, **settings, "level": level, "prior": prior, "groups": [group]}

    def data(self, model):
        n = self.count()
        if model == "categorical":
            size = self.one(2, 3, 7)
            return {"counts": [min(self.count(), 10**12 // size) for _ in range(size)]}, {}
        if model == "binomial":
            few = min(n, self.count())
            k = self.one(few, n - few, self.randint(0, n), self.randint(0, n))
            self.center, self.unit = (k + 1) / (n + 2), 0.2
            self.width = math.sqrt(self.center * (1 - self.center) / (n + 3))
            return {"successes": k, "trials": n}, {}
        if model in ("poisson", "exponential"):
            self.center, self.width = self.unit, self.unit / math.sqrt(n + 1)
            exposure = (n + 1) / self.unit if n or self.random() < 0.5 else 0
            return {"events": n, "exposure": exposure}, {}
        self.center = self.unit * self.one(0, self.gauss(0, 3), self.size(0, 12))
        self.width = self.unit / math.sqrt(n + 1)
        group = {"n": n, "mean": self.center, "sd": self.unit * self.one(0, 1, 1, self.size(-2, 2))}
        if n < 30:
            group = {"values": [self.gauss(self.center, group["sd"]) for _ in range(n)]}
        elif model == "normal_mean" and self.random() < 0.2:
            del group["sd"]
        return group, {"sigma": self.unit} if model == "normal_mean" else {}

    def prior(self, family, categories=0):
        return {"family": family, **self.fields(family, categories)}

    def fields(self, family, categories):
        place = abs(self.place()) or self.unit if not categories else 0
        size = self.randint(1, 4)
        weights = [self.one(0, 1, 1, 1, self.size(-2, 0), self.size(-12, 0)) for _ in range(size)]
        match family:
            case "beta":
                return {"alpha": self.shape(), "beta": self.shape()}
            case "gamma":
                return {"shape": (shape := self.shape()), "rate": shape / place}
            case "normal":
                return {"mean": self.place(), "sd": self.spread()}
            case "laplace":
                return {"location": self.place(), "scale": self.spread()}
            case "student_t":
                df = self.one(1, 2, 3, self.size(-0.69, 1), self.size(0, 2), self.size(0, 13))
                return {"df": df, "location": self.place(), "scale": self.spread()}
            case "lognormal":
                sigma = self.one(1, self.size(-1, 1), self.size(-12, 1))
                return {"mu": math.log(place), "sigma": sigma}
            case "uniform":
                return {"low": (low := self.place()), "high": low + self.spread()}
            case "discrete":
                values = list({self.place() for _ in range(size + 1)})
                return {"values": values, "weights": [*weights, 1][-len(values) :]}
            case "mixture":
                components = [self.prior(self.choice(CONTINUOUS)) for _ in range(size + 1)]
                return {"components": components, "weights": [*weights, 1]}
            case "dirichlet":
                return {"alpha": [self.shape() for _ in range(categories)]}
            case "normal_inverse_gamma":
                shapes = {"kappa": self.shape(), "shape": self.shape()}
                return {"mean": self.place(), **shapes, "scale": self.spread() ** 2}
        return {}
