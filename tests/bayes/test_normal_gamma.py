"""The Normal-Gamma against hand calculation, a grid, quadrature, SciPy and simulation."""

import math
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from lcs_teach import NormalGamma
from lcs_teach.bayes.normal_gamma import moment_target

BELIEFS = [NormalGamma(9, 4, 3.5, 14), NormalGamma(-2, 0.3, 2, 0.5), NormalGamma(700, 10, 6, 9e4)]
each_belief = pytest.mark.parametrize("belief", BELIEFS, ids=repr)


def precision_of(belief):
    return stats.gamma(belief.alpha, scale=1 / belief.beta)


def machines(belief, n, rng):
    """Means and standard deviations, made by the two-stage recipe."""
    sds = rng.gamma(belief.alpha, 1 / belief.beta, n) ** -0.5
    return rng.normal(belief.mu, sds / math.sqrt(belief.lam)), sds


def test_theorem_1_gives_the_exact_value_where_the_printed_formula_goes_negative():
    assert astuple(NormalGamma(0, 1, 2, 1).update([9, 10, 11])) == pytest.approx(
        (7.5, 4, 3.5, 39.5)
    )


@pytest.mark.parametrize("rewards", [[8], [8, 10, 12], [5, 5, 5, 5], [-1, 14, 3, 7, 7.5]])
def test_posterior_is_prior_times_likelihood_on_a_grid(rewards):
    mu, log_tau = np.meshgrid(np.linspace(-60, 70, 1301), np.linspace(-9, 3, 121))
    tau = np.exp(log_tau)
    weights = stats.gamma.pdf(tau, 3, scale=1 / 4) * stats.norm.pdf(mu, 6, (1.5 * tau) ** -0.5)
    for reward in rewards:
        weights *= stats.norm.pdf(reward, mu, tau**-0.5)
    on_grid = weights / (np.sum(weights * tau) * 0.1 * 0.1)
    exact = NormalGamma(6, 1.5, 3, 4).update(rewards).pdf(mu, tau)
    np.testing.assert_allclose(exact, on_grid, rtol=1e-5, atol=1e-12)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.floats(-1e3, 1e3), min_size=1, max_size=12), st.sampled_from(BELIEFS))
def test_one_at_a_time_in_any_order_equals_all_at_once(rewards, prior):
    belief = prior
    for reward in reversed(rewards):
        belief = belief.update(reward)
    assert astuple(belief) == pytest.approx(astuple(prior.update(rewards)), abs=1e-8)


def test_a_large_offset_costs_no_accuracy():
    far = NormalGamma(1e9, 1, 2, 1).update(1e9 + np.array([9, 10, 11]))
    assert far.beta == pytest.approx(39.5)


def test_no_rewards_change_nothing():
    assert BELIEFS[0].update([]) == BELIEFS[0]


@each_belief
@pytest.mark.parametrize("offset", [0, 0.7, -3])
def test_marginals_are_normals_averaged_over_the_precision(belief, offset):
    gamma = precision_of(belief)
    x = belief.mu + offset * math.sqrt(belief.mean_variance)
    tau = np.geomspace(gamma.ppf(1e-12), gamma.isf(1e-12), 2001)
    for density, variance in [
        (belief.mean_pdf, 1 / (belief.lam * tau)),
        (belief.predictive_pdf, 1 / tau + 1 / (belief.lam * tau)),
    ]:
        mixed = stats.norm.pdf(x, belief.mu, np.sqrt(variance)) * gamma.pdf(tau)
        assert density(x) == pytest.approx(integrate.simpson(mixed, x=tau), rel=1e-6)


@each_belief
def test_density_of_the_mean_is_equation_2_with_one_minus_sign(belief):
    mu, lam, alpha, beta = astuple(belief)
    x = mu + np.array([0, 1, -30])
    front = math.sqrt(lam / (2 * math.pi)) * beta**alpha * math.gamma(alpha + 0.5)
    printed = front / math.gamma(alpha) * (beta + lam / 2 * (x - mu) ** 2) ** -(alpha + 0.5)
    np.testing.assert_allclose(belief.mean_pdf(x), printed)


@each_belief
def test_variances_and_interval_agree_with_scipy(belief):
    noise = stats.invgamma(belief.alpha, scale=belief.beta).mean()
    assert belief.mean_variance == pytest.approx(noise / belief.lam)
    assert belief.predictive_variance == pytest.approx(noise + noise / belief.lam)
    low, high = belief.interval(0.8)
    assert (low + high) / 2 == pytest.approx(belief.mu)
    assert integrate.quad(belief.mean_pdf, low, high)[0] == pytest.approx(0.8)


@each_belief
def test_samples_follow_the_two_stage_recipe_and_their_seed(belief):
    means, _ = machines(belief, 20_000, np.random.default_rng(0))
    assert stats.ks_2samp(belief.sample(20_000, random_state=1), means).pvalue > 0.001
    np.testing.assert_array_equal(belief.sample(5, 3), belief.sample(5, 3))


def test_intervals_hold_the_mean_as_often_as_they_promise():
    prior, rng = NormalGamma(6, 1, 2, 4), np.random.default_rng(0)
    means, sds = machines(prior, 4000, rng)
    rewards = rng.normal(means, sds, (3, 4000)).T
    low, high = np.transpose([prior.update(three).interval() for three in rewards])
    assert np.mean((low <= means) & (means <= high)) == pytest.approx(0.95, abs=0.012)


def test_moment_target_has_the_moments_of_simulated_payoffs():
    following, rng = NormalGamma(9, 4, 6, 28), np.random.default_rng(0)
    payoffs = 2 + 0.5 * rng.normal(*machines(following, 400_000, rng))
    simulated = payoffs.mean(), payoffs.var()
    assert moment_target(2, 0.5, following) == pytest.approx(simulated, rel=0.01)


def test_beta_of_zero_is_a_point_mass_until_a_reward_surprises_it():
    point = NormalGamma(10, 1, 2, 0)
    assert set(point.sample(20, 0)) == {10}
    assert point.interval() == point.interval(1) == (10, 10)
    assert point.predictive_variance == point.mean_variance == 0
    assert point.update([10, 10]).beta == 0
    assert point.update(14).beta == 4
    for density in (point.mean_pdf, point.predictive_pdf, lambda x: point.pdf(x, 1)):
        with pytest.raises(ValueError, match="point mass"):
            density(10)


def test_variance_is_infinite_until_alpha_passes_one():
    assert NormalGamma(alpha=1).predictive_variance == math.inf
    assert NormalGamma(alpha=0.5).mean_variance == math.inf


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("mu", math.nan, ValueError),
        ("mu", "9", TypeError),
        ("lam", 0, ValueError),
        ("alpha", -1, ValueError),
        ("beta", -0.1, ValueError),
        ("beta", math.inf, ValueError),
    ],
)
def test_a_bad_hyperparameter_is_named(name, value, error):
    with pytest.raises(error, match=name):
        NormalGamma(**{name: value})


def test_bad_arguments_are_refused():
    belief = NormalGamma()
    for rewards in ([1, math.nan], math.inf, [1, None]):
        with pytest.raises(ValueError, match="finite"):
            belief.update(rewards)
    with pytest.raises(ValueError, match="mass"):
        belief.interval(95)
    with pytest.raises(ValueError, match="n must"):
        belief.sample(-1)
