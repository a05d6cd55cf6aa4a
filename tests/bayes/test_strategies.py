"""The four strategies against quadrature and counting."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from lcs_teach import NormalGamma, vpi
from lcs_teach.bayes import strategies

THREE = [NormalGamma(10, 50, 25, 50), NormalGamma(9, 1, 2, 32), NormalGamma(9.5, 4, 3.5, 14)]


def known(mean):
    return NormalGamma(mean, beta=0)


def marginal(belief):
    scale = math.sqrt(belief.beta / (belief.alpha * belief.lam))
    return stats.t(2 * belief.alpha, belief.mu, scale)


def integrated_gain(belief, rival):
    """Equation 3, as printed."""
    density = marginal(belief).pdf
    if belief.mu > rival:
        return integrate.quad(lambda x: (rival - x) * density(x), -np.inf, rival)[0]
    return integrate.quad(lambda x: (x - rival) * density(x), rival, np.inf)[0]


def chance_of_being_best(beliefs, action):
    """Equation 1, by the trapezium rule."""
    x = np.linspace(-200, 200, 40_001)
    below = [marginal(b).cdf(x) for k, b in enumerate(beliefs) if k != action]
    return np.trapezoid(marginal(beliefs[action]).pdf(x) * np.prod(below, axis=0), x)


def assert_chosen(beliefs, name, p_explore, expected, n=4000):
    """Each action's share of `n` choices is within four standard errors of what is expected."""
    rng, code = np.random.default_rng(0), strategies.STRATEGIES.index(name)
    choices = [strategies.choose_action(beliefs, code, p_explore, rng) for _ in range(n)]
    shares, expected = np.bincount(choices, minlength=len(beliefs)) / n, np.array(expected)
    assert (abs(shares - expected) <= 4 * np.sqrt(expected * (1 - expected) / n)).all(), shares


@pytest.mark.parametrize(
    ("belief", "rival", "value"),
    [
        (NormalGamma(10, 4, 3, 20), 8, 0.0833625342),
        (NormalGamma(700, 10, 6, 9e4), 650, 2.5478936054),
    ],
)
def test_vpi_has_its_reference_values(belief, rival, value):
    assert integrated_gain(belief, rival) == pytest.approx(value, abs=1e-8)
    assert vpi([belief, known(rival)]) == pytest.approx([value, 0], abs=1e-9)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-8, 8), st.floats(0.2, 20), st.floats(1, 40), st.floats(0.5, 100))
def test_vpi_is_the_integral_of_the_gain(mu, lam, alpha, beta):
    belief = NormalGamma(mu, lam, alpha, beta)
    assert vpi([belief, known(0)])[0] == pytest.approx(integrated_gain(belief, 0), 1e-5, 1e-7)


def test_the_favourite_is_held_against_the_runner_up_and_the_rest_against_the_favourite():
    expected = [integrated_gain(b, rival) for b, rival in zip(THREE, (9.5, 10, 10), strict=True)]
    assert vpi(THREE) == pytest.approx(expected, rel=1e-5)


def test_vpi_after_a_million_rewards_is_that_of_a_normal():
    belief = NormalGamma(0, lam=1e6, alpha=5e5, beta=5e11)  # a scale of 1
    assert vpi([belief, known(1)])[0] == pytest.approx(stats.norm.pdf(1) - stats.norm.sf(1), 1e-4)


def test_news_that_cannot_change_the_choice_is_worthless():
    assert list(vpi([THREE[1]])) == [0]
    assert list(vpi([known(1), known(1), known(2)])) == [0, 0, 0]
    assert 0 <= vpi([THREE[0], known(1e6)])[0] < 1e-100


def test_vpi_takes_an_action_that_greedy_would_not_but_only_if_the_doubt_pays():
    assert_chosen(THREE, "greedy", 0, [1, 0, 0], n=20)
    assert_chosen(THREE, "vpi", 0, [0, 1, 0], n=20)
    assert_chosen([THREE[0], NormalGamma(9, 1, 2, 8)], "vpi", 0, [1, 0], n=20)


def test_sampling_chooses_each_action_as_often_as_equation_1_says():
    expected = [chance_of_being_best(THREE, action) for action in range(3)]
    assert sum(expected) == pytest.approx(1, abs=1e-4)
    assert_chosen(THREE, "sampling", 0, expected, n=30_000)


def test_sampling_from_point_masses_is_greedy():
    assert_chosen([known(-3), known(-1), known(-2)], "sampling", 0, [0, 1, 0], n=20)


@pytest.mark.parametrize("name", strategies.STRATEGIES)
def test_any_strategy_can_be_mixed_with_random_actions(name):
    assert_chosen([known(1), known(3), known(2)], name, 0.3, [0.1, 0.8, 0.1])


@pytest.mark.parametrize("name", ["greedy", "semi-uniform", "vpi"])
def test_luck_settles_a_tie_between_point_masses(name):
    assert_chosen([known(5), known(1), known(5), known(5)], name, 0, [1 / 3, 0, 1 / 3, 1 / 3])


def test_vpi_settles_equal_means_in_favour_of_the_greater_doubt():
    assert_chosen([NormalGamma(5, beta=1), NormalGamma(5, beta=9)], "vpi", 0, [0, 1], n=20)


def test_luck_settles_a_tie_in_mean_plus_vpi():
    assert_chosen([NormalGamma(5)] * 3, "vpi", 0, [1 / 3] * 3)
    assert_chosen([THREE[1], THREE[0], THREE[1]], "vpi", 0, [0.5, 0, 0.5])


def test_only_semi_uniform_explores_at_random_unless_asked():
    shares = [strategies.check_strategy(name, None, 0.25)[1] for name in strategies.STRATEGIES]
    assert shares == [0, 0.25, 0, 0]
    assert strategies.check_strategy("vpi", 0.1, 0.25) == (strategies.VPI, 0.1)


def test_bad_input_is_explained():
    for beliefs in ([], NormalGamma(), [NormalGamma(), 3]):
        with pytest.raises(TypeError, match="list of NormalGamma"):
            vpi(beliefs)
    with pytest.raises(ValueError, match="alpha above"):
        vpi([NormalGamma(alpha=0.5), NormalGamma()])
    with pytest.raises(ValueError, match="'sampling'"):
        strategies.check_strategy("thompson", None, 0.25)
    with pytest.raises(ValueError, match="p_explore"):
        strategies.check_strategy("greedy", 25, 0.25)
