from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_iris

from lcs_teach.bayes import fitting
from lcs_teach.problems.monks import monks
from lcs_teach.problems.multiplexer import Multiplexer
from lcs_teach.problems.rule_space import RuleSpace, expected_accuracy, sample_multiplexer


def test_every_rule_of_the_11_multiplexer():
    rules = RuleSpace(*Multiplexer(11).examples()).enumerate()
    lower = [53_462, 16, 3_960, 224, 45_244, 1_008, 17_120, 2_032]
    assert rules.n_rules == 354_294
    assert rules.distribution().index.tolist() == [i / 16 for i in range(17)]
    assert rules.distribution().tolist() == [*lower, 108_162, *lower[::-1]]


@pytest.mark.parametrize(
    ("coding", "counts"), [("named", (4_162, 1_477, 324)), ("bits", (66_692, 21_875, 5_838))]
)
def test_every_rule_of_monk_3(coding, counts):
    space = RuleSpace(*monks(3, "train", coding))
    rules = space.enumerate()
    assert (rules.n_rules, rules.count(0), rules.count(0.5)) == counts
    assert rules.n_rules + rules.n_unmatched == space.size


def test_the_6_multiplexer_with_five_irrelevant_bits():
    X = Multiplexer(11).examples()[0].to_numpy()
    rules = RuleSpace(X, Multiplexer(6).answer(X[:, :6])).enumerate()
    assert (rules.count(0), rules.count(0.5)) == (70_470, 114_210)


def test_enumeration_agrees_with_trying_each_rule():
    rng = np.random.default_rng(0)
    X, y = rng.integers(3, size=(25, 3)), rng.choice(list("abc"), 25)
    space, expected = RuleSpace(X, y), Counter()
    for condition, label in product(product([0, 1, 2, "#"], repeat=3), "abc"):
        hits = [
            answer == label
            for row, answer in zip(X, y, strict=True)
            if all(asked in ("#", value) for asked, value in zip(condition, row, strict=True))
        ]
        typed = dict(zip(space.coding.names, condition, strict=True))
        assert space.counts(typed, label) == (sum(hits), len(hits))
        if hits:
            expected[sum(hits) / len(hits)] += 1
    assert space.enumerate().distribution().to_dict() == expected


def test_typed_conditions():
    space = RuleSpace(*Multiplexer(6).examples())
    assert space.counts("10 ##1#", 1) == (8, 8)
    assert space.accuracy("1###1#", 1) == 0.75
    assert space.generality("10##1#") == 0.5
    X, y = monks(3, "test")
    robots = RuleSpace(X, y)
    matched = robots.matches("jacket_color = green and holding = sword")
    assert (matched == ((X.jacket_color == "green") & (X.holding == "sword"))).all()
    assert robots.accuracy({"jacket_color": "green", "holding": "sword"}, 1) == 1
    assert np.isnan(RuleSpace([[0, 0], [1, 1]], [0, 1]).accuracy("01", 0))


def test_printed_conditions_can_be_typed_back():
    space = RuleSpace(*load_iris(return_X_y=True, as_frame=True))
    for codes in product(*(range(-1, n) for n in space.coding.n_values)):
        assert tuple(space.parse(space.coding.condition_text(codes))) == codes


def test_samples_estimate_the_enumeration():
    space = RuleSpace(*Multiplexer(11).examples())
    exact = fitting.fit_prior(space.enumerate())
    sampled = sample_multiplexer(Multiplexer(11), 20_000, n_instances=4)
    assert fitting.fit_prior(sampled).alpha == pytest.approx(exact.alpha, rel=0.05)
    assert fitting.fit_accuracies(sampled.accuracies, sampled.weights).alpha < 0.7 * exact.alpha

    robots = RuleSpace(*monks(3))
    every, some = robots.enumerate(), robots.sample(4000)
    assert some.count(1) / some.n_rules == pytest.approx(every.count(1) / every.n_rules, abs=0.03)
    assert some.n_rules / 4000 == pytest.approx(every.n_rules / robots.size, abs=0.03)
    assert robots.sample(200, n_instances=10).matched.max() <= 10


def test_the_37_multiplexer_has_the_variance_that_algebra_gives():
    # Each data bit adds ±1/2 with probability 2/3, weighted by the chance that it is addressed:
    # 1 / 2**w for each of 2**w bits, given w address wildcards, and E[1 / 2**w] = (5/6)**5.
    variance = (2 / 3) / 4 * (5 / 6) ** 5
    prior = fitting.fit_prior(sample_multiplexer(Multiplexer(37), 20_000, n_instances=10))
    assert stats.beta(prior.alpha, prior.beta).var() == pytest.approx(variance, rel=0.04)


def test_expected_accuracy_is_the_share_of_right_answers():
    truth, guess = np.random.default_rng(0).integers(3, size=(2, 100))
    per_class = [(guess[truth == j] == j).mean() for j in range(3)]
    shares = np.bincount(truth) / 100
    assert expected_accuracy(per_class, shares) == pytest.approx((truth == guess).mean())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RuleSpace(*Multiplexer(37).examples(50)).enumerate(), "Use sample"),
        (lambda: RuleSpace(*Multiplexer(3).examples()).matches("01"), "3 symbols"),
        (lambda: RuleSpace(*monks(1)).matches("holding = cat"), "holding = sword"),
        (lambda: RuleSpace(*monks(1)).matches({"holding": "cat"}), "holding = sword"),
        (lambda: RuleSpace(*monks(1)).matches("has_tie = no and has_tie = yes"), "not two"),
        (lambda: RuleSpace(*monks(1)).counts({}, "yes"), "labels are"),
        (lambda: RuleSpace(*monks(1)).sample(10**7), "n_rules"),
        (lambda: sample_multiplexer(Multiplexer(37), 10**6, 10**3), "limit"),
        (lambda: expected_accuracy([1, 0], [0.5, 0.4]), "sum to 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
