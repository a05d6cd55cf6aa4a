"""The compiled bandit against replays in plain Python, and against what theory expects."""

import math

import numpy as np
import pandas as pd
import pytest

from lcs_teach import NormalGamma, play_bandit, vpi
from lcs_teach.bayes.strategies import STRATEGIES

MEANS = np.array([8, 9, 10, 11, 12])
PRIOR = NormalGamma(10, 1, 2, 9)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_regret_adds_up_what_each_pull_gave_up_and_a_seed_repeats(strategy):
    game = play_bandit(MEANS, 3, PRIOR, strategy, 200, random_state=1)
    assert list(game.index) == list(range(1, 201))
    np.testing.assert_allclose(np.diff(game.regret, prepend=0), 12 - MEANS[game.arm])
    pd.testing.assert_frame_equal(game, play_bandit(MEANS, 3, PRIOR, strategy, 200, random_state=1))
    assert not game.equals(play_bandit(MEANS, 3, PRIOR, strategy, 200, random_state=2))


@pytest.mark.parametrize("strategy", ["greedy", "vpi"])
@pytest.mark.parametrize("seed", range(3))
def test_every_pull_is_a_best_one_given_the_rewards_before_it(strategy, seed):
    prior = NormalGamma(13, 1, 2, 60)
    game = play_bandit(MEANS, 3, prior, strategy, 100, random_state=seed)
    seen = [[] for _ in MEANS]
    for arm, reward in zip(game.arm, game.reward, strict=True):
        beliefs = [prior.update(rewards) for rewards in seen]
        worth = np.array([b.mu for b in beliefs]) + (vpi(beliefs) if strategy == "vpi" else 0)
        assert worth[arm] == pytest.approx(worth.max(), abs=1e-9)
        seen[arm].append(reward)
    assert game.arm.nunique() > 1


def test_strategies_face_the_same_payouts():
    one, other = (play_bandit(MEANS, 3, PRIOR, s, 300, random_state=0) for s in STRATEGIES[1:3])
    same = one.arm == other.arm
    assert 0 < same.sum() < 300
    np.testing.assert_array_equal(one.reward == other.reward, same)


def test_each_arm_pays_its_own_mean_and_spread():
    game = play_bandit([-5, 20], [0, 4], PRIOR, "semi-uniform", 20_000, p_explore=1, random_state=0)
    rewards = game.groupby("arm").reward
    assert list(rewards.mean()) == pytest.approx([-5, 20], abs=0.15)
    assert list(rewards.std()) == pytest.approx([0, 4], abs=0.15)


def test_semi_uniform_pays_for_a_quarter_of_its_pulls_for_ever():
    regret = play_bandit(MEANS, 3, PRIOR, "semi-uniform", 40_000, random_state=0).regret
    assert regret[40_000] / 40_000 == pytest.approx(0.25 * np.mean(12 - MEANS), abs=0.03)


def test_sampling_all_but_stops_paying():
    games = [play_bandit(MEANS, 3, PRIOR, "sampling", 4000, random_state=s) for s in range(20)]
    first, second = np.median([(g.regret[2000], g.regret[4000] - g.regret[2000]) for g in games], 0)
    assert second < first / 4


def test_a_pessimistic_greedy_player_never_leaves_its_first_arm():
    games = [play_bandit(MEANS, 0, NormalGamma(0), "greedy", 20, random_state=s) for s in range(40)]
    assert {game.arm.nunique() for game in games} == {1}
    assert {game.arm[1] for game in games} == set(range(5))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_one_arm_leaves_nothing_to_regret(strategy):
    assert play_bandit([3], 1, PRIOR, strategy, 10, random_state=0).regret[10] == 0


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"means": []}, ValueError, "number of arms"),
        ({"means": [1, math.nan]}, ValueError, "Each mean"),
        ({"sds": -1}, ValueError, "Each sd"),
        ({"sds": [1, 2]}, ValueError, "one for each of the 5"),
        ({"prior": (10, 1, 2, 9)}, TypeError, "NormalGamma"),
        ({"prior": NormalGamma(alpha=0.5)}, ValueError, "alpha above"),
        ({"strategy": "best"}, ValueError, "strategy"),
        ({"n_pulls": 0}, ValueError, "n_pulls"),
        ({"n_pulls": 10**9}, ValueError, "n_pulls"),
        ({"p_explore": 2}, ValueError, "p_explore"),
    ],
)
def test_bad_input_is_explained(change, error, message):
    with pytest.raises(error, match=message):
        play_bandit(**{"means": MEANS, "sds": 3, "prior": PRIOR, "strategy": "vpi"} | change)
