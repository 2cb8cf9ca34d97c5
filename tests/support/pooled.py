"""Partial pooling by brute force: a dense grid, SciPy's own distributions, and draws."""

import numpy as np
from scipy import optimize, special, stats


class DenseGrid:
    """`centres` are log odds, log rates or means; `spreads` are the edges of cells."""

    def __init__(self, scenario, centres, spreads, spread_prior=None):
        self.model = scenario["model"]
        middles = (spreads[1:] + spreads[:-1]) / 2
        cells = np.diff(spread_prior.cdf(spreads) if spread_prior else spreads)
        centre, spread = (each.ravel() for each in np.meshgrid(centres, middles))
        logs = np.log(np.outer(cells if cells.any() else [1], np.gradient(centres)).ravel())
        groups = scenario["groups"]
        if self.model == "binomial":
            mean = special.expit(centre)
            self.first, self.second = mean / spread**2, (1 - mean) / spread**2
            self.data = [(g["successes"], g["trials"] - g["successes"]) for g in groups]
            logs += np.log(mean * (1 - mean))
            for hits, misses in self.data:
                logs += stats.betabinom.logpmf(hits, hits + misses, self.first, self.second)
        elif self.model == "normal_mean":
            self.first, self.second = centre / spread**2, spread**-2
            self.data = [(g["mean"] / g["sigma"] ** 2, g["sigma"] ** -2) for g in groups]
            for g in groups:
                logs += stats.norm.logpdf(g["mean"], centre, np.hypot(spread, g["sigma"]))
        else:
            self.first, self.second = spread**-2, spread**-2 / np.exp(centre)
            self.data = [(g["events"], g["exposure"]) for g in groups]
            for events, time in self.data:
                logs += stats.nbinom.logpmf(events, self.first, self.second / (self.second + time))
        kept = logs > logs.max() - 20
        self.first, self.second, self.weights = (
            self.first[kept],
            self.second[kept],
            special.softmax(logs[kept]),
        )
        self.centres, self.spreads = centre[kept], spread[kept]

    def given_nodes(self, group, nodes=slice(None)):
        """A group's posterior at each node; a new group's if `group` is None."""
        own = (0, 0) if group is None else self.data[group]
        first, second = self.first[nodes] + own[0], self.second[nodes] + own[1]
        if self.model == "binomial":
            return stats.beta(first, second)
        if self.model == "normal_mean":
            return stats.norm(first / second, second**-0.5)
        return stats.gamma(first, scale=1 / second)

    def cdf(self, group, x):
        return self.weights @ self.given_nodes(group).cdf(x)

    def pdf(self, group, x):
        return self.weights @ self.given_nodes(group).pdf(x)

    def quantile(self, group, share, low, high):
        return optimize.brentq(
            lambda x: self.cdf(group, x) - share, low, high, xtol=1e-7 * (high - low)
        )

    def draws(self, size):
        """A row for each group."""
        random = np.random.default_rng(1)
        nodes = random.choice(len(self.weights), size, p=self.weights)
        groups = range(len(self.data))
        return np.array([self.given_nodes(each, nodes).rvs(random_state=random) for each in groups])
