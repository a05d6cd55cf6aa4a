"""Compile every learning loop ahead of time, so that no lesson has to wait for it."""

import contextlib
import io

from lcs_teach.bayes.normal_gamma import NormalGamma
from lcs_teach.learners import bandit, q_learning, reinforcement, ucs

LOOPS = (
    ucs.train,
    ucs.vote_on_all,
    reinforcement.explore_and_test,
    reinforcement.predict_all,
    q_learning.fill_table,
    bandit.pull_arms,
)


def is_warm() -> bool:
    """Whether every loop has been compiled for this version of the source."""
    return all(loop.is_warm() for loop in LOOPS)


def warm_up() -> None:
    """Run each learner for a moment, which compiles whatever is not in the cache."""
    from lcs_teach.learners.agents import BXCS
    from lcs_teach.learners.classifier import UCS
    from lcs_teach.problems.woods import woods1

    with contextlib.redirect_stderr(io.StringIO()):  # The caller says once what is going on.
        UCS(n_steps=1, random_state=0).fit([[0], [1]], [0, 1]).predict([[0]])
        for learner in (BXCS(random_state=0), q_learning.QLearning(random_state=0)):
            learner.learn(woods1(), 1)
            learner.q_values()
        bandit.play_bandit([0], [1], NormalGamma(), "greedy", 1, random_state=0)
