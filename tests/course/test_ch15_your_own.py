"""The lake's exact score, the drawn maze, and what chapter 15 says without showing it."""

import gymnasium
import numpy as np
import pytest

import lcs_teach as lcs
from lcs_teach.course.chapters.ch15_your_own import _lake, widgets
from lcs_teach.problems.exact import value_iteration
from lcs_teach.resources import DATA


def test_the_exact_chance_of_the_goal_agrees_with_playing_in_gymnasium():
    lake = _lake.frozen_lake()
    q = value_iteration(lake.task, _lake.GAMMA)
    env = gymnasium.make("FrozenLake-v1", max_episode_steps=_lake.MAX_STEPS)
    wins = 0
    for seed in range(1000):
        state, over = env.reset(seed=seed)[0], False
        while not over:
            state, reward, ended, cut_short, _ = env.step(int(q[state].argmax()))
            over = ended or cut_short
        wins += reward
    assert _lake.chance_of_goal(lake, q) == pytest.approx(wins / 1000, abs=0.04)
    assert _lake.chance_of_goal(lake, 0 * q) == pytest.approx(0.014, abs=0.0005)
    cells = env.unwrapped.desc.ravel()
    assert tuple(np.flatnonzero(cells == b"H")) == _lake.HOLES
    assert cells[_lake.GOAL] == b"G"


def test_without_slip_bxcs_crosses_the_lake_with_wildcards():
    firm = lcs.from_gymnasium(gymnasium.make("FrozenLake-v1", is_slippery=False), 1000)
    tests = lcs.BXCS(discount_factor=0.95, random_state=0).learn(firm, 4000)
    assert tests["reward"].tail(800).mean() > 990


def test_one_landmark_cures_the_two_wings():
    cured = widgets.TWO_WINGS.replace("T...F...T\nTT", "T...F...T\nT.")
    excess = []
    for woods in (lcs.Woods(widgets.TWO_WINGS), lcs.Woods(cured)):
        steps = lcs.BXCS(random_state=0).learn(woods, 2000)["steps"].tail(400).mean()
        excess.append(steps / woods.optimal_steps())
    assert excess[0] > 2
    assert excess[1] < 1.1


@pytest.mark.parametrize(
    ("map_text", "words"),
    [("", "empty"), ("T.T", "no food"), ("F.\n...", "ragged"), ("F" + "." * 15, "at most 15")],
)
def test_a_map_that_cannot_be_learnt_says_why(map_text, words):
    with pytest.raises(ValueError, match=words):
        next(widgets.draw_a_maze().views(map_text=map_text))


def test_the_penguins_are_whole_and_one_from_biscoe_has_no_bill_length():
    X, y = lcs.read_table(DATA / "tables" / "penguins.csv", target="species")
    assert y.value_counts().to_dict() == {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}
    assert sorted(X["island"][X["bill_length_mm"].isna()]) == ["Biscoe", "Torgersen"]
