"""The tabular learners against value iteration and the paper's equations."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest

import lcs_teach as lcs
from lcs_teach.bayes.normal_gamma import BELIEF
from lcs_teach.bayes.strategies import STRATEGIES
from lcs_teach.learners.q_learning import learn_from_move
from lcs_teach.learners.settings import settings_record
from lcs_teach.problems.exact import greedy_policy, value_iteration
from lcs_teach.problems.task import END

ICY = lcs.woods1(slip=0.5)
BOTH = pytest.mark.parametrize("kind", [lcs.QLearning, lcs.BayesianQLearning])


def trained(learner, woods, n_problems):
    learner.learn(woods, n_problems)
    return learner


def steps(learner, woods):
    return woods.policy_steps(greedy_policy(learner.q_values()), max_steps=200)


def after_one_move(reward, next_state, **settings):
    """The entry (4.5, 1, 2, 4) after a move. State 1's best action has the lesser variance."""
    table = np.array([[(4.5, 1, 2, 4)] * 2, [(3, 1, 2, 500), (9, 4, 3.5, 14)]], BELIEF)
    record = settings_record(discount_factor=0.5, **settings)
    learn_from_move(table, table[0, 0], reward, next_state, record)
    return table[0, 0].tolist()


@pytest.mark.parametrize("woods", [lcs.woods1(), lcs.maze4()], ids=["woods1", "maze4"])
@pytest.mark.parametrize("discount", [0.7, 0.9])
def test_q_learning_reaches_the_exact_values_on_firm_ground(woods, discount):
    learner = lcs.QLearning(discount_factor=discount, p_explore=1, random_state=0)
    q = trained(learner, woods, 5000).q_values()
    np.testing.assert_allclose(q, value_iteration(woods.task, discount), rtol=1e-6)
    assert steps(learner, woods) == pytest.approx(woods.optimal_steps())


def test_q_learning_with_a_small_rate_averages_over_slips():
    learner = trained(lcs.QLearning(learning_rate=0.005, p_explore=1, random_state=0), ICY, 30_000)
    np.testing.assert_allclose(learner.q_values(), value_iteration(ICY.task, 0.7), rtol=0.05)


def test_one_q_update_by_hand():
    assert after_one_move(2, 1, learning_rate=0.25) == (5, 1, 2, 4)
    assert after_one_move(0.5, END, learning_rate=0.25) == (3.5, 1, 2, 4)


def test_moment_updating_is_theorem_1_on_the_moments_of_equations_5_to_8():
    mean, mean_square = 9, 5 / 4 * 14 / 2.5 + 9**2
    m1, m2 = 2 + 0.5 * mean, 2**2 + 2 * 0.5 * 2 * mean + 0.5**2 * mean_square
    beta = 4 + (m2 - m1**2) / 2 + (m1 - 4.5) ** 2 / 4
    assert after_one_move(2, 1, bayesian=True) == pytest.approx(((4.5 + m1) / 2, 2, 2.5, beta))


def test_a_last_move_is_an_ordinary_reward():
    expected = astuple(lcs.NormalGamma(4.5, 1, 2, 4).update(7))
    assert after_one_move(7, END, bayesian=True) == pytest.approx(expected)


def test_without_a_future_every_entry_is_the_exact_posterior_of_its_rewards():
    woods, prior = lcs.woods1(), lcs.NormalGamma(100, 1, 2, 50)
    learner = lcs.BayesianQLearning(
        discount_factor=0, initial_prediction=100, initial_beta=50, p_explore=1, random_state=0
    )
    beliefs = trained(learner, woods, 100).beliefs()
    rewards = value_iteration(woods.task, 0)
    assert np.sum(beliefs["lam"][rewards > 0] - 1) == 100  # Tests teach it nothing.
    for entry, reward in zip(beliefs.ravel().tolist(), rewards.ravel(), strict=True):
        assert entry == pytest.approx(astuple(prior.update([reward] * int(entry[1] - 1))))


def test_moment_updating_nears_the_true_values_but_its_intervals_close_too_soon():
    truth, misses = value_iteration(ICY.task, 0.7), []
    learner = lcs.BayesianQLearning(p_explore=1, random_state=0)
    for n_problems in (100, 900, 9000):
        misses.append(abs(trained(learner, ICY, n_problems).q_values() - truth).mean())
    assert misses[0] > 2 * misses[1] > 4 * misses[2]
    low, high = np.transpose([lcs.NormalGamma(*b).interval() for b in learner.beliefs().flat])
    assert np.mean((low <= truth.ravel()) & (truth.ravel() <= high)) < 0.3


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(3))
def test_every_strategy_finds_short_routes_from_a_hopeful_start(strategy, seed):
    learner = lcs.BayesianQLearning(strategy=strategy, initial_prediction=1000, random_state=seed)
    allowance = 1.15 if strategy == "greedy" else 1.05  # Bad luck can put greedy off a good move.
    assert steps(trained(learner, ICY, 3000), ICY) < allowance * ICY.optimal_steps()


def test_each_strategy_explores_in_its_own_way():
    def tried(strategy, beta):
        learner = lcs.BayesianQLearning(strategy=strategy, initial_beta=beta, random_state=0)
        return np.mean(trained(learner, lcs.woods1(), 3000).beliefs()["lam"] > 1)

    assert tried("greedy", 1e9) == tried("greedy", 1) < 0.9
    assert tried("semi-uniform", 1) == 1
    for strategy in ("sampling", "vpi"):  # These two explore only as far as they doubt.
        assert tried(strategy, 1) < 0.9
        assert tried(strategy, 1e9) == 1


@BOTH
def test_two_calls_equal_one_and_another_seed_differs(kind):
    whole = trained(kind(random_state=4), ICY, 300)
    parts = trained(trained(kind(random_state=4), ICY, 110), ICY, 190)
    pd.testing.assert_frame_equal(whole.history, parts.history)
    np.testing.assert_array_equal(whole.beliefs(), parts.beliefs())
    assert not whole.history.equals(kind(random_state=5).learn(ICY, 300))


@BOTH
def test_history_counts_capped_steps_rewards_and_entries(kind):
    history = kind(max_steps=3, random_state=0).learn(lcs.maze4(), 200)
    assert set(history.steps) == {1, 2, 3}
    assert set(history.reward) == {0, 1000}
    assert (history.steps[history.reward == 0] == 3).all()
    assert set(history.n_rules) == {26 * 8}


@BOTH
def test_the_table_handed_out_is_a_copy(kind):
    learner = trained(kind(random_state=0), ICY, 10)
    learner.q_values()[:] = -1
    assert learner.q_values().min() > 0


@BOTH
def test_misuse_is_explained_and_loses_nothing(kind):
    with pytest.raises(ValueError, match="Call learn first"):
        kind().q_values()
    with pytest.raises(TypeError, match="fixed list of states"):
        kind().learn(lcs.Multiplexer(6), 10)
    learner = trained(kind(random_state=0), ICY, 10)
    before = learner.beliefs()
    with pytest.raises(ValueError, match="other states"):
        learner.learn(lcs.maze4(), 10)
    np.testing.assert_array_equal(learner.beliefs(), before)


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (lcs.QLearning, {"strategy": "vpi"}, "BayesianQLearning"),
        (lcs.QLearning, {"strategy": "sampling"}, "BayesianQLearning"),
        (lcs.QLearning, {"learning_rate": 0}, "learning_rate"),
        (lcs.QLearning, {"discount_factor": 1.5}, "discount_factor"),
        (lcs.BayesianQLearning, {"initial_beta": -1}, "initial_beta"),
        (lcs.BayesianQLearning, {"strategy": "best"}, "strategy"),
    ],
)
def test_bad_settings_are_refused_at_once(kind, settings, message):
    with pytest.raises(ValueError, match=message):
        kind(**settings)
