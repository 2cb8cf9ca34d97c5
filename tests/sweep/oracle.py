"""Where a result differs from what mpmath gives."""

import json
import math
import re

from mpmath import inf, log, loggamma, mp, mpf, pi, sqrt

from tests.sweep.densities import density, likelihood, summary
from tests.sweep.integral import Integral, climb

# A level is a double, so the probability that it leaves out is only this exact.
ROUNDING = 5e-16


class Audit:
    """`faults` lists where a result differs from the truth by more than the stated accuracy."""

    def __init__(self, scenario, result):
        self.scenario, self.faults = scenario, []
        self.result, self.group = result["groups"][0], scenario["groups"][0]
        self.prior, self.level = scenario["prior"], scenario["level"]
        numbers = map(
            float, re.findall(r"\d[\d.]*(?:e[-+]\d+)?", json.dumps(scenario | {"level": 1}))
        )
        self.depth = 30 + 3 * int(max(abs(math.log10(number)) for number in numbers if number))
        for part in self.prior.get("components", [self.prior]):
            if part["family"] == "lognormal":
                self.depth += int(abs(part["mu"]) + 2 * (part["sigma"] + 2) ** 2) // 2
        self.depth = min(self.depth, 200)
        with mp.workdps(self.depth * 4 // 3 + 40):
            getattr(self, scenario["model"], self.one_parameter)()

    def integral(self, *factors):
        functions, lows, highs, marks = zip(*factors, strict=True)
        if max(lows) >= min(highs):
            return None
        marks = [mark for each in marks for mark in each]
        depth = self.depth
        return Integral(lambda x: sum(f(x) for f in functions), max(lows), min(highs), marks, depth)

    def named(self, *family):
        return self.integral(density(*family))

    def expect(self, holds, what, *details):
        if not holds:
            shown = [mp.nstr(each, 17) if isinstance(each, mpf) else each for each in details]
            self.faults.append((what, *shown))

    def close(self, what, actual, expected, tolerance=0):
        if expected is None or not mp.isfinite(expected):
            self.expect(actual is None and self.result["notes"], what, actual, None)
        else:
            error = inf if actual is None else abs(actual - expected)
            self.expect(error <= tolerance + 2e-14 * abs(expected), what, actual, expected)

    def no_posterior(self):
        for estimate in self.result["parameters"]:
            for key in ("map", "mean", "median", "sd", "equal_tailed", "hdi"):
                self.close(key, estimate[key], None)
        self.close("log_evidence", self.result["log_evidence"], None)

    def weigh(self, before, after, data):
        """Check the evidence and the weights, given the logarithms of their unscaled terms."""
        top = max(after)
        total = top + log(sum(mp.exp(max(each - top, -9999)) for each in after))
        evidence = total - log(sum(mp.exp(each - max(before)) for each in before)) - max(before)
        if self.scenario["model"] == "normal_mean" and summary(self.group)[2] is None:
            evidence = None
        highest = sum(abs(data[0](place)) for place, _ in data[3])
        self.close("log_evidence", self.result["log_evidence"], evidence, 1e-6 + 1e-15 * highest)
        weights = [mp.exp(max(each - total, -9999)) for each in after]
        if "weights" in self.prior:
            for actual, weight in zip(self.result["weights"], weights, strict=True):
                self.close("weights", actual, weight, max(1e-6 * weight, 1e-12))
        return weights

    def one_parameter(self):
        model, family = self.scenario["model"], self.prior["family"]
        data, estimate = likelihood(self.scenario), self.result["parameters"][0]
        if family == "discrete":
            return self.discrete(data, estimate)
        if family in ("flat", "jeffreys"):
            self.classical(estimate, data[3])
            if model != "binomial":
                power = {"poisson": -0.5, "exponential": -1}.get(model, 0) * (family != "flat")
                if not data[3] or (power == -1 and not self.group["events"]):
                    return self.no_posterior()
                self.close("log_evidence", self.result["log_evidence"], None)
                prior = lambda x: power and power * log(x), -inf, inf, []
                return self.continuous(estimate, [(1, self.integral(prior, data))])
        before, after, parts = [], [], []
        components = self.prior.get("components", [self.prior])
        for component, weight in zip(components, self.prior.get("weights", [1]), strict=True):
            shape = {"flat": 1, "jeffreys": 0.5}.get(component["family"])
            prior = density("beta", shape, shape) if shape else density(*component.values())
            parts.append(part := self.integral(prior, data))
            whole = data[1] <= prior[1] and prior[2] <= data[2]
            cut = (
                0 if whole or not part else self.integral(prior, (no_data, *data[1:3], [])).log_area
            )
            before.append(log(weight) + cut if part else -inf)
            after.append(log(weight) + part.log_area if part else -inf)
        weights = self.weigh(before, after, data)
        pairs = [pair for pair in zip(weights, parts, strict=True) if pair[0] > 1e-323]
        return self.continuous(estimate, pairs)

    def discrete(self, data, estimate):
        values = list(map(mpf, self.prior["values"]))
        pairs = zip(values, self.prior["weights"], strict=True)
        before = [log(weight) if data[1] <= x <= data[2] else -inf for x, weight in pairs]
        after = [h + data[0](x) if h > -inf else h for x, h in zip(values, before, strict=True)]
        if max(after) == -inf:
            return self.no_posterior()
        pairs = sorted(zip(values, self.weigh(before, after, data), strict=True))
        top = max(pairs, key=lambda pair: pair[1])[0]
        mean = top + sum((x - top) * weight for x, weight in pairs)
        sd = sqrt(sum((x - mean) ** 2 * weight for x, weight in pairs))
        self.close("mean", estimate["mean"], mean, 1e-6 * sd + 1e-100)
        self.close("sd", estimate["sd"], sd, 1e-6 * sd + 1e-100)

        def reaching(pairs, total):
            sums = (sum(weight for _, weight in pairs[: i + 1]) for i in range(len(pairs)))
            return next(i for i, reached in enumerate(sums) if reached >= total - 1e-15)

        tail = (1 - mpf(self.level)) / 2
        actual = [estimate["median"], *estimate["equal_tailed"]]
        expected = [float(pairs[reaching(pairs, total)][0]) for total in (0.5, tail, 1 - tail)]
        self.expect(actual == expected, "quantiles", actual, expected)
        ranked = [*sorted(pairs, key=lambda pair: -pair[1]), (None, 0)]
        size = reaching(ranked, self.level) + 1
        tied = [ranked[i][1] > ranked[i - 1][1] * (1 - 1e-10) for i in (1, size)]
        self.close("map", estimate["map"], None if tied[0] else top)
        hdi = None if tied[1] else sorted([float(x)] * 2 for x, _ in ranked[:size])
        return self.expect(estimate["hdi"] == hdi, "hdi", estimate["hdi"], hdi)

    def classical(self, estimate, marks):
        if not marks:
            self.close("mle", estimate["mle"], None)
            return self.close("confidence", estimate["confidence"], None)
        match self.group:
            case {"successes": k, "trials": n}:
                return self.proportion(estimate, k, n)
            case {"events": k, "exposure": time}:
                self.close("mle", estimate["mle"], k / mpf(time))
                ends = k and self.named("gamma", k, time), self.named("gamma", k + 1, time)
            case _:
                self.close("mle", estimate["mle"], marks[0][0], 1e-6 * marks[0][1])
                ends = [self.named("normal", *marks[0])] * 2
        return self.confidence(estimate, *ends)

    def proportion(self, estimate, k, n):
        self.close("mle", estimate["mle"], mpf(k) / n)
        low = k and self.named("beta", k, n - k + 1)
        self.confidence(estimate, low, n - k and self.named("beta", k + 1, n - k))

    def confidence(self, estimate, low, high):
        for end, part, side in zip(estimate["confidence"], (low, high), (-1, 1), strict=True):
            if part:
                self.tail("confidence", end, [(1, part)], side, sqrt(part.variance()))
            else:
                self.close("confidence", end, max(side, 0))

    def categorical(self):
        counts = self.group["counts"]
        even = [{"flat": 1, "jeffreys": 0.5}.get(self.prior["family"])] * len(counts)
        before = list(map(mpf, self.prior.get("alpha", even)))
        after = [alpha + count for alpha, count in zip(before, counts, strict=True)]
        n, total, size = sum(counts), sum(after), len(counts)
        evidence = loggamma(n + 1) + loggamma(sum(before)) - loggamma(total)
        for count, old, new in zip(counts, before, after, strict=True):
            evidence += loggamma(new) - loggamma(old) - loggamma(count + 1)
        self.close("log_evidence", self.result["log_evidence"], evidence, 1e-6)
        for index in (0, size - 1):
            estimate, alpha = self.result["parameters"][index], after[index]
            part = self.named("beta", alpha, total - alpha)
            self.continuous(estimate, [(1, part)], joint=size > 2)
            if size > 2:
                single = min(after) >= 1 and total > size
                mode = (alpha - 1) / (total - size) if single else None
                self.close("map", estimate["map"], mode, 1e-6 * sqrt(part.variance()))
        if n:
            self.proportion(estimate, counts[-1], n)

    def normal(self):
        (n, mean, squares), (first, second) = summary(self.group), self.result["parameters"]
        error = sqrt(squares / (n - 1) / n) if squares else 0
        self.close("mle", first["mle"], mean if n else None, 1e-6 * error)
        self.close("mle", second["mle"], squares / n if squares else None)
        if not squares:
            self.close("confidence", first["confidence"] or second["confidence"], None)
        elif self.prior["family"] == "flat":
            self.confidence(first, *[self.named("student_t", n - 1, mean, error)] * 2)
            self.confidence(second, *[self.named("inverse_gamma", (n - 1) / 2, squares / 2)] * 2)
        if self.prior["family"] in ("flat", "jeffreys"):
            df = n - (3 if self.prior["family"] == "flat" else 1)
            if df <= 0 or not squares:
                return self.no_posterior()
            center, kappa, shape, scale, evidence = mean, n, mpf(df) / 2, squares / 2, None
        else:
            guess, k, a, b = (mpf(self.prior[key]) for key in ("mean", "kappa", "shape", "scale"))
            center, kappa, shape = (k * guess + n * mean) / (k + n), k + n, a + mpf(n) / 2
            scale = b + (squares + k * n / kappa * (mean - guess) ** 2) / 2
            evidence = loggamma(shape) - loggamma(a) + a * log(b) - shape * log(scale)
            evidence += log(k / kappa) / 2 - n * log(2 * pi) / 2
        self.close("log_evidence", self.result["log_evidence"], evidence, 1e-6)
        spread = sqrt(scale / shape / kappa)
        self.close("map", first["map"], center, 1e-6 * spread)
        self.close("map", second["map"], scale / (shape + 1.5))
        parts = ("student_t", 2 * shape, center, spread), ("inverse_gamma", shape, scale)
        for estimate, part in zip((first, second), parts, strict=True):
            self.continuous(estimate, [(1, self.named(*part))], joint=True)
        return None

    def margin(self, x, parts, sd):
        """The error allowed at `x`. With no finite sd, the distance from the bulk stands in."""
        if not mp.isfinite(sd):
            main = max(parts, key=lambda pair: pair[0])[1]
            peak = max(main.seen.values()) - main.log_area
            sd = abs(x - main.origin) + mp.exp(-peak)
        return 1e-6 * sd + 2e-14 * abs(x)

    def tail(self, what, x, parts, side, sd, probability=None):
        probability = probability or (1 - mpf(self.level)) / 2
        if x is None:
            return self.expect(beyond(parts, side * mpf(1e150), side) > probability, what, x)
        step = side * self.margin(x, parts, sd)
        least, most = beyond(parts, x + step, side), beyond(parts, x - step, side)
        slack = ROUNDING + 1e-13 * probability
        holds = least - slack <= probability <= most + slack
        return self.expect(holds, what, x, least / probability - 1, most / probability - 1)

    def continuous(self, estimate, parts, joint=False):
        means = [part.mean() for _, part in parts]
        mean = sum(weight * each for (weight, _), each in zip(parts, means, strict=True))
        pairs = zip(parts, means, strict=True)
        sd = sqrt(sum(w * (part.variance() + (each - mean) ** 2) for (w, part), each in pairs))
        sd = sd if mp.isfinite(sd) else inf
        self.close("mean", estimate["mean"], mean, self.margin(mean, parts, sd))
        self.close("sd", estimate["sd"], sd, 1e-6 * sd)
        self.tail("median", estimate["median"], parts, 1, sd, 0.5)
        if estimate["equal_tailed"] is None:
            self.tail("equal_tailed", None, parts, 1, sd)
        for end, side in zip(estimate["equal_tailed"] or (), (-1, 1), strict=False):
            self.tail("equal_tailed", end, parts, side, sd)

        def height(x):
            terms = [log(weight) + part.height(x) - part.log_area for weight, part in parts]
            top = max(terms)
            if len(terms) == 1 or top == -inf:
                return top
            return top + log(sum(mp.exp(each - top) for each in terms if each > top - 99))

        points = sorted({x for _, part in parts for x in part.seen})
        points = sorted({*points[:: 3 * len(parts)], *(x for _, p in parts for x in p.peaks)})
        points += [
            x + s * mpf(10) ** -self.depth
            for _, p in parts
            for x in (p.low, p.high)
            for s in (-1, 1)
        ]
        seen = sorted((x, height(x)) for x in set(points) if mp.isfinite(x))
        if not joint:
            self.mode(estimate["map"], parts, sd, height, seen)
        self.region(estimate, parts, sd, height, seen)

    def mode(self, actual, parts, sd, height, seen):
        if poles := {x for _, part in parts for x in part.poles}:
            return self.close("map", actual, poles.pop() if len(poles) == 1 else None)
        top = max(h for _, h in seen)
        peaks = list(seen)
        for (left, a), (middle, b), (right, c) in zip(seen, seen[1:], seen[2:], strict=False):
            if len(parts) > 1 and b > max(a, c, top - 1) and min(a, c) > -inf:
                peaks.append((x := climb(height, left, middle, right), height(x)))
        best, top = max(peaks, key=lambda pair: pair[1])
        if actual is None:
            rivals = [x for x, h in peaks if h > top - 1e-9]
            return self.expect(max(rivals) - min(rivals) > 1e-3 * min(sd, 1), "map", None, best)
        return self.close("map", actual, best, self.margin(best, parts, sd))

    def region(self, estimate, parts, sd, height, seen):
        """One height, taken near every end, must part the inside from the outside."""
        pieces, outside = estimate["hdi"], 1 - mpf(self.level)
        if pieces is None:
            heights = [(x, h) for x, h in seen if h > -inf]
            pairs = zip(heights, heights[4:], strict=False)
            level = [(x, y) for (x, a), (y, b) in pairs if abs(a - b) < 1e-9]
            flat = any(beyond(parts, x, 1) - beyond(parts, y, 1) > 1e-4 for x, y in level)
            return self.expect(flat or estimate["equal_tailed"] is None, "hdi", None)
        ends = [mpf(end) for piece in pieces for end in piece]
        self.expect(ends == sorted(ends), "hdi order", pieces)
        windows = [
            (end - self.margin(end, parts, sd), end + self.margin(end, parts, sd)) for end in ends
        ]

        def left_out(grown):
            cuts = [window[(i % 2) == grown] for i, window in enumerate(windows)]
            total = beyond(parts, cuts[0], -1) + beyond(parts, cuts[-1], 1)
            for low, high in zip(cuts[1:-1:2], cuts[2::2], strict=True):
                total += max(0, beyond(parts, low, 1) - beyond(parts, high, 1))
            return total

        least, most, slack = left_out(True), left_out(False), 2 * ROUNDING + 1e-13 * outside
        slack += 1e-14 * (len(pieces) > 1)
        holds = least - slack <= outside <= most + slack
        self.expect(holds, "hdi mass", pieces, least / outside - 1, most / outside - 1)
        floor, ceiling = -inf, inf
        for x, h in [*seen, *((x, height(x)) for window in windows for x in window)]:
            if not any(low < x < high for low, high in windows):
                if sum(end < x for end in ends) % 2:
                    ceiling = min(ceiling, h)
                elif not any(abs(x - pole) < 1e-12 * sd for _, p in parts for pole in p.poles):
                    floor = max(floor, h)
        return self.expect(floor <= ceiling + 1e-12, "hdi height", pieces, floor, ceiling)


def no_data(x):
    return 0


def beyond(parts, x, side):
    return sum(weight * part.beyond(x, side) for weight, part in parts)
