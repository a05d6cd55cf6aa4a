"""The three accuracy estimators, against quadrature, optimisation and the paper's equations."""

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from lcs_teach import Bayes, Beta, Naive, Threshold

RECORDS = [(0, 0), (0, 4), (3, 3), (8, 10), (80, 100)]


@pytest.mark.parametrize(("alpha", "beta"), [(1, 1), (0.5, 0.5), (2, 7.5)])
@pytest.mark.parametrize(("correct", "matched"), RECORDS)
def test_bayes_is_the_posterior_mean(alpha, beta, correct, matched):
    def moment(power):
        def likelihood(a):
            return a ** (correct + power) * (1 - a) ** (matched - correct)

        prior = {"weight": "alg", "wvar": (alpha - 1, beta - 1)}
        return integrate.quad(likelihood, 0, 1, epsabs=0, **prior)[0]

    estimate = Bayes(Beta(alpha, beta)).estimate(correct, matched)
    assert estimate == pytest.approx(moment(1) / moment(0))


@pytest.mark.parametrize(("correct", "matched"), RECORDS[1:])
def test_naive_maximises_the_likelihood(correct, matched):
    best = optimize.minimize_scalar(
        lambda a: -stats.binom.logpmf(correct, matched, a), bounds=(0, 1)
    )
    assert Naive().estimate(correct, matched) == pytest.approx(best.x, abs=1e-4)


def test_an_untried_rule_is_perfect_to_naive_and_even_to_laplace():
    assert [e.estimate(0, 0) for e in (Naive(), Threshold(), Bayes())] == [1, 1, 0.5]


def test_laplace_rises_on_a_perfect_record_but_never_reaches_one():
    n = np.arange(10_000)
    estimates = Bayes().estimate(n, n)
    assert np.all(np.diff(estimates) > 0)
    assert 0.999 < estimates[-1] < 1


def test_only_the_threshold_discounts_and_it_stops_at_theta_exp():
    matched = [0, 9, 10, 11]
    assert Threshold(10, 0.01).discount(matched).tolist() == [0.01, 0.01, 1, 1]
    assert Naive().discount(matched).tolist() == Bayes().discount(matched).tolist() == [1] * 4


def test_the_discount_is_applied_after_the_power():
    assert Threshold(10, 0.01).fitness(4, 5, nu=3) == pytest.approx(0.01 * 0.8**3)
    assert Bayes().fitness(8, 10) == pytest.approx(0.75**10)


@pytest.mark.parametrize("estimator", [Naive(), Threshold(), Bayes()])
def test_arrays_give_what_single_counts_do(estimator):
    singly = [estimator.fitness(*record) for record in RECORDS]
    assert all(type(value) is float for value in singly)
    assert estimator.fitness(*np.transpose(RECORDS)) == pytest.approx(singly)


@pytest.mark.parametrize("estimator", [Naive(), Threshold(), Bayes()])
@pytest.mark.parametrize("counts", [(5, 4), (-1, 4), (1, np.inf), (np.nan, 4), ([1, 5], [4, 4])])
def test_impossible_counts_are_refused(estimator, counts):
    with pytest.raises(ValueError, match="correct <= matched"):
        estimator.estimate(*counts)


def test_bad_settings_are_named():
    with pytest.raises(ValueError, match="gamma"):
        Threshold(gamma=2)
    with pytest.raises(ValueError, match="theta_exp"):
        Threshold(theta_exp=-1)
    with pytest.raises(TypeError, match="prior must be a Beta"):
        Bayes((1, 1))
