import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text import CliffWalkingEnv, TaxiEnv

from lcs_teach.problems import exact
from lcs_teach.problems.gym import from_gymnasium
from lcs_teach.problems.task import Problem


def percept(problem, state):
    return problem.condition_text(problem.layout.unpack(problem.task.percepts)[state])


def test_the_solved_policy_earns_its_value_in_gymnasium():
    env = gymnasium.make("FrozenLake-v1").unwrapped
    problem = from_gymnasium(env)
    policy = exact.value_iteration(problem.task, 0.95).argmax(axis=1)
    returns = []
    env.reset(seed=0)
    for _ in range(500):
        state, done, weight = env.reset()[0], False, 1
        while not done:
            state, reward, done, *_ = env.step(int(policy[state]))
            weight *= 0.95
        returns.append(reward * weight / 0.95)
    assert problem.optimal_value(0.95) == pytest.approx(np.mean(returns), abs=0.03)
    assert problem.optimal_value(1) == pytest.approx(14 / 17)


def test_the_cliff_takes_thirteen_steps():
    problem = from_gymnasium(CliffWalkingEnv())
    assert (problem.optimal_value(1), problem.reward_scale) == (-13, 100)
    (start,) = set(problem.draw(20, np.random.default_rng(0))[1])
    assert percept(problem, start) == "row = 3 and column = 0"
    assert from_gymnasium(CliffWalkingEnv(), reward_factor=10).optimal_value(1) == -130


def test_taxi_states_are_sensed_as_gymnasium_decodes_them():
    env = TaxiEnv()
    problem = pickle.loads(pickle.dumps(from_gymnasium(env)))
    assert isinstance(problem, Problem)
    assert not problem.single_step
    codes = problem.layout.unpack(problem.task.percepts)
    assert codes.tolist() == [list(env.decode(state)) for state in range(500)]
    assert percept(problem, env.encode(1, 2, 4, 3)).endswith("in taxi and destination = blue")
    assert all(table.flags.c_contiguous and table.flags.writeable for table in problem.task)


class Bandit(gymnasium.Env):
    def __init__(self, chance=0.5, next_state=0):
        gamble = [(chance, next_state, 4, next_state == 0), (0.5, 0, 0, True)]
        self.P = {0: {0: [(1, 0, 1, True)], 1: gamble}}
        self.initial_state_distrib = [1]


def test_a_task_of_your_own():
    problem = from_gymnasium(Bandit())
    assert problem.single_step
    assert (problem.optimal_value(0.9), percept(problem, 0)) == (2, "state = 0")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gymnasium.make("Blackjack-v1"), "no transition table"),
        (lambda: gymnasium.wrappers.ClipReward(CliffWalkingEnv(), -1, 1), "ClipReward"),
        (lambda: Bandit(chance=0.2), r"P\[0\]\[1\] do not sum to 1"),
        (lambda: Bandit(next_state=7), "next state"),
        (lambda: "FrozenLake-v1", "gymnasium.make"),
    ],
)
def test_bad_tasks(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_gymnasium(make())
