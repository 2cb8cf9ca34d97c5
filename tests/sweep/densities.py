"""Textbook densities and likelihoods, in mpmath."""

from mpmath import inf, log, loggamma, mp, mpf, pi, sqrt


def density(family, *fields):
    """A family's log density, its support, and the place and scale of its features."""
    match family, *map(mpf, fields):
        case "beta", a, b:
            constant = loggamma(a + b) - loggamma(a) - loggamma(b)
            marks = [(a / (a + b), sqrt(a * b / (a + b + 1)) / (a + b))]
            return lambda x: constant + (a - 1) * log(x) + (b - 1) * log(1 - x), 0, 1, marks
        case "gamma", a, rate:
            constant = a * log(rate) - loggamma(a)
            marks = [(a / rate, sqrt(a) / rate)]
            return lambda x: constant + (a - 1) * log(x) - rate * x, 0, inf, marks
        case "inverse_gamma", a, scale:
            constant = a * log(scale) - loggamma(a)
            marks = [(scale / (a + 1), scale / (a + 1) ** 1.5)]
            return lambda x: constant - (a + 1) * log(x) - scale / x, 0, inf, marks
        case "normal", mean, sd:
            constant = -log(sd * sqrt(2 * pi))
            return lambda x: constant - ((x - mean) / sd) ** 2 / 2, -inf, inf, [(mean, sd)]
        case "laplace", middle, scale:
            constant = -log(2 * scale)
            return lambda x: constant - abs(x - middle) / scale, -inf, inf, [(middle, scale)]
        case "student_t", df, middle, scale:
            constant = loggamma((df + 1) / 2) - loggamma(df / 2) - log(scale * sqrt(df * pi))
            power, spread, marks = (df + 1) / 2, df * scale**2, [(middle, scale)]
            return (
                lambda x: constant - power * log(1 + (x - middle) ** 2 / spread),
                -inf,
                inf,
                marks,
            )
        case "lognormal", mu, sigma:
            of_log = density("normal", mu, sigma)[0]
            marks = [(mp.exp(mu), mp.exp(mu) * sigma)]
            return lambda x: of_log(y := log(x)) - y, 0, inf, marks
        case "uniform", low, high:
            constant = -log(high - low)
            return lambda x: constant, low, high, []
    raise LookupError(family)


def summary(group):
    """The number of measurements, their mean, and the squares about it (None if not given)."""
    if "values" in group:
        values = list(map(mpf, group["values"]))
        mean = sum(values) / len(values) if values else mpf(0)
        return len(values), mean, sum((value - mean) ** 2 for value in values)
    n, sd = group["n"], group.get("sd", None if group["n"] > 1 else 0)
    return n, mpf(group["mean"]), None if sd is None else max(n - 1, 0) * mpf(sd) ** 2


def likelihood(scenario):
    """The log probability of the data, in the form of `density`. No marks means no data."""
    group = scenario["groups"][0]
    if scenario["model"] == "binomial":
        k, n = group["successes"], group["trials"]
        ways = loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)
        marks = density("beta", k + 1, n - k + 1)[3] if n else []
        return lambda x: ways + (k and k * log(x)) + (n - k and (n - k) * log(1 - x)), 0, 1, marks
    if scenario["model"] == "normal_mean":
        (n, mean, squares), sigma = summary(group), mpf(scenario["sigma"])
        constant = -n * log(sigma * sqrt(2 * pi)) - (squares or 0) / (2 * sigma**2)
        marks = [(mean, sigma / sqrt(n))] if n else []
        return lambda x: constant - n * ((x - mean) / sigma) ** 2 / 2, -inf, inf, marks
    k, time = group["events"], mpf(group["exposure"])
    constant = k * log(time) - loggamma(k + 1) if k and scenario["model"] == "poisson" else 0
    marks = density("gamma", k + 1, time)[3] if time else []
    return lambda x: constant + (k and k * log(x)) - time * x, 0, inf, marks
