"""The Beta distribution, against SciPy and against Bayes' rule done by quadrature."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from lcs_teach import Beta

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
weights = st.floats(0.05, 2000)


@quick
@given(weights, weights, st.floats(0.01, 0.99))
def test_summaries_agree_with_scipy(alpha, beta, probability):
    ours, theirs = Beta(alpha, beta), stats.beta(alpha, beta)
    x = np.linspace(-0.095, 1.105, 25)
    assert (ours.mean, ours.std) == pytest.approx((theirs.mean(), theirs.std()))
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.interval(probability) == pytest.approx(theirs.interval(probability))


@pytest.mark.parametrize(("alpha", "beta"), [(1, 1), (0.5, 0.5), (2, 7.5)])
@pytest.mark.parametrize(("correct", "matched"), [(0, 0), (3, 3), (8, 10), (80, 100)])
def test_update_is_bayes_rule(alpha, beta, correct, matched):
    def joint(a):
        return stats.beta.pdf(a, alpha, beta) * stats.binom.pmf(correct, matched, a)

    # Substituting a = sin²t removes the poles that Beta(½, ½) has at both ends.
    evidence = integrate.fixed_quad(
        lambda t: joint(np.sin(t) ** 2) * np.sin(2 * t), 0, np.pi / 2, n=200
    )[0]
    x = np.linspace(0.05, 0.95, 19)
    assert Beta(alpha, beta).update(correct, matched).pdf(x) == pytest.approx(joint(x) / evidence)


@quick
@given(st.lists(st.booleans(), max_size=30))
def test_updating_toss_by_toss_is_updating_once(tosses):
    belief = Beta(0.5, 2)
    for toss in tosses:
        belief = belief.update(int(toss), 1)
    assert belief == Beta(0.5, 2).update(sum(tosses), len(tosses))


def test_mean_and_strength_give_the_papers_two_corrections():
    assert Beta.from_mean(0.5, 2).update(8, 10).mean == pytest.approx(9 / 12)
    assert Beta.from_mean(0.5, 1).update(8, 10).mean == pytest.approx(8.5 / 11)
    prior = Beta.from_mean(0.9, 30)
    assert (prior.mean, prior.strength) == pytest.approx((0.9, 30))


def test_density_at_the_ends():
    assert Beta(1, 1).pdf([0, 1]) == pytest.approx([1, 1])
    assert Beta(4, 1).pdf([0, 1]) == pytest.approx([0, 4])
    assert Beta(0.5, 0.5).pdf(0) == np.inf


def test_samples_follow_the_distribution_and_the_seed():
    samples = Beta(9, 3).sample(2000, random_state=0)
    assert stats.kstest(samples, stats.beta(9, 3).cdf).pvalue > 0.01
    assert np.array_equal(samples, Beta(9, 3).sample(2000, random_state=0))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Beta(0, 1), ValueError, "alpha must be greater than 0"),
        (lambda: Beta(1, np.nan), ValueError, "beta must be a finite number"),
        (lambda: Beta("1", 1), TypeError, "alpha must be a number"),
        (lambda: Beta().update(11, 10), ValueError, "cannot exceed matched"),
        (lambda: Beta().update(-1, 10), ValueError, "correct must be at least 0"),
        (lambda: Beta().interval(95), ValueError, "mass must be between 0 and 1"),
        (lambda: Beta.from_mean(1, 2), ValueError, "strictly between"),
        (lambda: Beta.from_mean(0.5, 0), ValueError, "strength must be greater than 0"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
