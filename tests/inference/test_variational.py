import math

import mpmath as mp
import numpy as np
import pytest
from scipy import integrate, optimize, stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    Exponential,
    Flat,
    Gamma,
    InputError,
    Jeffreys,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    NormalInverseGamma,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    StudentT,
    Uniform,
    fit,
)
from estimation.distributions import InverseGamma
from estimation.inference.variational import Factors, approximate

TWO_PEAKS = Mixture((Normal(-3, 0.3), Normal(3, 0.3)), (0.3, 0.7))
ONE_READING = NormalMean.from_values([0.0], sigma=3)
INF = mp.inf


def three_of_ten(x):
    return 120 * x**3 * (1 - x) ** 7


# Data, prior, prior times likelihood written out, and the ends and kinks of its support.
CASES = {
    "conjugate": (Binomial(3, 10), Beta(2, 2), lambda x: 6 * x * (1 - x) * three_of_ten(x), [0, 1]),
    "pole": (
        Binomial(0, 5),
        Jeffreys(),
        lambda x: (1 - x) ** 4.5 / mp.sqrt(x) / mp.pi,
        [0, 1],
    ),
    "truncated, with a kink": (
        Binomial(3, 10),
        Laplace(0.5, 0.2),
        lambda x: mp.exp(-abs(x - 0.5) / 0.2) / (0.4 * -mp.expm1(-2.5)) * three_of_ten(x),
        [0, 0.5, 1],
    ),
    "narrowed range": (
        Poisson(4, 2),
        Uniform(1, 3),
        lambda x: (2 * x) ** 4 * mp.exp(-2 * x) / 48,
        [1, 3],
    ),
    "lognormal": (
        Exponential(2, 3),
        LogNormal(0, 1),
        lambda x: mp.npdf(mp.log(x)) * x * mp.exp(-3 * x),
        [0, INF],
    ),
    "improper": (Exponential(2, 3), Jeffreys(), lambda x: x * mp.exp(-3 * x), [0, INF]),
    "heavy tails": (
        ONE_READING,
        StudentT(1, 2, 0.5),
        lambda x: mp.npdf(0, x, 3) * 0.5 / mp.pi / (0.25 + (x - 2) ** 2),
        [-INF, 2, INF],
    ),
    "two peaks": (
        ONE_READING,
        TWO_PEAKS,
        lambda x: mp.npdf(0, x, 3) * (0.3 * mp.npdf(x, -3, 0.3) + 0.7 * mp.npdf(x, 3, 0.3)),
        [-INF, -3, 0, 3, INF],
    ),
    "jumps": (
        Binomial(3, 10),
        Mixture((Uniform(0.2, 0.4), Beta(1, 1)), (1, 1)),
        lambda x: (0.5 + 2.5 * (0.2 < x < 0.4)) * three_of_ten(x),
        [0, 0.2, 0.4, 1],
    ),
}


def integrated(joint, cuts, q):
    """The log evidence and the KL of q, on the parameter's own scale."""
    low, high = cuts[0], cuts[-1]

    def to_line(x):
        if low == -INF:
            return x, 1
        if high == INF:
            return mp.log(x - low), 1 / (x - low)
        return mp.log((x - low) / (high - x)), (high - low) / ((x - low) * (high - x))

    def term(x):
        if not low < x < high:
            return 0
        z, slope = to_line(x)
        height = mp.npdf(z, q.mean, q.sd) * slope
        return height * mp.log(height * evidence / joint(x))

    with mp.workdps(25):
        evidence = mp.quad(joint, cuts)
        return float(mp.log(evidence)), float(mp.quad(term, cuts))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("by_hand", [None, Normal(0.3, 0.8)], ids=["best", "by hand"])
def test_elbo_and_an_independent_kl_add_up_to_the_log_evidence(case, by_hand):
    data, prior, joint, cuts = CASES[case]
    found = approximate(fit(data, prior))
    log_evidence, kl = integrated(joint, cuts, by_hand or found.q)
    assert found.elbo(by_hand) + kl == pytest.approx(log_evidence, abs=1e-8)
    assert found.kl(by_hand) == pytest.approx(kl, abs=1e-8)
    assert found.log_evidence == pytest.approx(log_evidence, abs=1e-8)


@pytest.mark.parametrize("case", CASES)
def test_the_search_climbs_to_a_top(case):
    found = approximate(fit(*CASES[case][:2]), Normal(1.5, 0.1))
    elbos = [each.elbo for each in found.iterations]
    assert found.iterations[0].q == Normal(1.5, 0.1)
    assert elbos == sorted(elbos)
    rival = optimize.minimize(
        lambda at: -found.elbo(Normal(at[0], math.exp(at[1]))),
        [found.q.mean + 0.05, math.log(found.q.sd) + 0.05],
        method="Nelder-Mead",
    )
    assert -rival.fun <= elbos[-1] + 1e-10


@pytest.mark.parametrize(("shape", "events"), [(0.01, 0), (2, 0), (2, 5), (2, 10**12)])
def test_a_gamma_posterior_has_a_closed_form(shape, events):
    # The ELBO is a m − b exp(m + s²/2) + log s, and a constant.
    a, b = shape + events, 3 + 1e-12
    q = approximate(fit(Poisson(events, 3), Gamma(shape, 1e-12))).q
    assert q.sd == pytest.approx(a**-0.5, rel=1e-4)
    assert q.mean == pytest.approx(math.log(a / b) - 0.5 / a, abs=1e-4 * q.sd)


def test_a_gaussian_posterior_is_found_exactly():
    found = approximate(fit(NormalMean.from_values([1e9 + 1, 1e9 + 3], sigma=2), Flat()))
    for each in (found.q, found.laplace):
        assert (each.mean - 1e9, each.sd) == pytest.approx((2, math.sqrt(2)), rel=1e-6)
    assert found.kl() < 1e-12


def test_q_takes_the_heavier_peak_unless_it_starts_on_the_other():
    result = fit(ONE_READING, TWO_PEAKS)
    assert approximate(result).kl() == pytest.approx(-math.log(0.7))
    assert approximate(result, Normal(-2, 0.2)).kl() == pytest.approx(-math.log(0.3))


def test_q_keeps_out_of_gaps():
    found = approximate(fit(Binomial(0, 0), Mixture((Uniform(0, 0.2), Uniform(0.6, 1)), (1, 3))))
    assert (found.scale.low, found.scale.high) == (0.6, 1)
    assert found.pdf(0.4) == 0
    assert integrate.quad(found.pdf, 0.6, 1)[0] == pytest.approx(1)


def test_a_pole_inside_the_support_does_no_harm():
    found = approximate(fit(ONE_READING, Mixture((Gamma(0.5, 1), Normal(0, 1)), (1, 1))))
    assert found.elbo() + found.kl() == pytest.approx(found.result.log_evidence, abs=1e-9)


def test_laplace_needs_a_smooth_peak():
    laplace = approximate(fit(Binomial(3, 10))).laplace
    assert (laplace.mean, laplace.sd) == pytest.approx((0.3, math.sqrt(0.3 * 0.7 / 10)))
    assert approximate(fit(Binomial(0, 10))).laplace is None
    assert approximate(fit(Binomial(3, 10), Laplace(0.5, 0.01))).laplace is None


VALUES = np.array([4.1, 5.3, 3.2, 6.0, 4.9, 5.5])


@pytest.mark.parametrize("prior", [NormalInverseGamma(3, 2, 2.5, 4), Jeffreys(), Flat()], ids=str)
@pytest.mark.parametrize("by_hand", [None, Factors(Normal(4, 0.5), InverseGamma(6, 9))])
def test_mean_field_against_a_double_integral(prior, by_hand):
    found = approximate(fit(NormalMeanVariance.from_values(VALUES), prior))
    q = by_hand or found.q
    # The trapezoid rule, on scales that make the integrands die away smoothly.
    across, up = np.meshgrid(np.linspace(-16, 16, 401), np.linspace(-6, 30, 301))
    mean, variance = 4.8 + np.sinh(across), np.exp(up)
    cells = np.cosh(across) * variance * 0.08 * 0.12
    joint = stats.norm.logpdf(VALUES[:, None, None], mean, np.sqrt(variance)).sum(axis=0)
    if prior == Jeffreys():
        joint -= np.log(variance)
    elif prior != Flat():
        joint += stats.norm.logpdf(mean, 3, np.sqrt(variance / 2))
        joint += stats.invgamma.logpdf(variance, 2.5, scale=4)
    log_q = stats.norm.logpdf(mean, q.mean.mean, q.mean.sd)
    log_q += stats.invgamma.logpdf(variance, q.variance.shape, scale=q.variance.scale)
    log_evidence = np.log((np.exp(joint) * cells).sum())
    kl = (np.exp(log_q) * (log_q - joint + log_evidence) * cells).sum()
    assert found.elbo(by_hand) + kl == pytest.approx(log_evidence, abs=1e-7)
    assert found.kl(by_hand) == pytest.approx(kl, abs=1e-7)
    assert found.log_evidence == pytest.approx(log_evidence, abs=1e-7)


def test_mean_field_climbs_to_a_variance_that_is_too_small():
    result = fit(NormalMeanVariance.from_values(VALUES))
    found = approximate(result, Factors(Normal(0, 1), InverseGamma(1, 1)))
    assert np.diff([each.elbo for each in found.iterations]).min() > -1e-12
    assert found.q.mean.sd == pytest.approx(stats.sem(VALUES))
    assert result.marginal(0).sd == pytest.approx(stats.sem(VALUES) * math.sqrt(5 / 3))


def test_the_joint_laplace_under_a_flat_prior_is_the_inverse_information():
    mean, variance = approximate(fit(NormalMeanVariance.from_values(VALUES), Flat())).laplace
    assert mean.sd == pytest.approx(math.sqrt(VALUES.var() / 6))
    assert variance.sd == pytest.approx(VALUES.var() * math.sqrt(2 / 6))


@pytest.mark.parametrize(
    ("result", "start", "message"),
    [
        (fit(Binomial(1, 2), Discrete((0.2, 0.5), (1, 1))), None, "continuous prior"),
        (fit(Categorical((1, 2, 3))), None, "one-parameter"),
        (fit(Poisson(0, 0)), None, "no posterior"),
        (fit(Poisson(0, 1), Gamma(1e-6, 1)), None, "too wide"),
        (fit(Binomial(1, 2)), (0, 1), "must be a Normal"),
        (Binomial(1, 2), None, "result of `fit`"),
    ],
)
def test_what_cannot_be_approximated_is_refused(result, start, message):
    with pytest.raises(InputError, match=message):
        approximate(result, start).elbo()
