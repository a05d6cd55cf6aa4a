"""Four ways to choose an action, given one belief for each (BXCS paper, section 4.2).

The same functions choose for a bandit, for the tabular learners and for BXCS.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lcs_teach import checks
from lcs_teach.bayes.normal_gamma import NormalGamma, mean_scale, sample_mean
from lcs_teach.bayes.student_t import student_t_cdf
from lcs_teach.jit import compiled

STRATEGIES = ("greedy", "semi-uniform", "sampling", "vpi")
GREEDY, SEMI_UNIFORM, SAMPLING, VPI = range(4)

Beliefs = Any  # A list of NormalGamma, or an array of BELIEF records.


@compiled
def random_below(n: int, rng: np.random.Generator) -> int:
    """One of 0, 1, ..., n - 1, all equally likely."""
    return int(rng.random() * n)


@compiled
def best_action(beliefs: Beliefs, excluding: int) -> int:
    """The first action with the highest mean. Pass -1 to exclude none."""
    best = -1
    for action in range(len(beliefs)):
        if action != excluding and (best < 0 or beliefs[action].mu > beliefs[best].mu):
            best = action
    return best


@compiled
def greedy(beliefs: Beliefs, rng: np.random.Generator) -> int:
    """The action with the highest mean. Luck settles a tie."""
    best, ties = best_action(beliefs, -1), 1
    for action in range(best + 1, len(beliefs)):
        if beliefs[action].mu == beliefs[best].mu:
            ties += 1
            if random_below(ties, rng) == 0:
                best = action
    return best


@compiled
def semi_uniform(beliefs: Beliefs, p_explore: float, rng: np.random.Generator) -> int:
    """Any action with probability `p_explore`, and otherwise the greedy one."""
    if rng.random() < p_explore:
        return random_below(len(beliefs), rng)
    return greedy(beliefs, rng)


@compiled
def q_value_sampling(beliefs: Beliefs, rng: np.random.Generator) -> int:
    """Draw a plausible mean for each action and take the highest (eq 1)."""
    best, highest = 0, -math.inf
    for action in range(len(beliefs)):
        draw = sample_mean(beliefs[action], rng)
        if draw > highest:
            best, highest = action, draw
    return best


@compiled
def value_of_information(beliefs: Beliefs, action: int) -> float:
    """How much better we expect to choose if told this action's true mean (eq 3).

    News matters only if it carries the mean past that of the best other action, the rival.
    """
    belief, rival = beliefs[action], best_action(beliefs, action)
    scale = mean_scale(belief)
    if rival < 0 or scale == 0:
        return 0.0
    dof = 2 * belief.alpha
    gap = abs(belief.mu - beliefs[rival].mu)
    z = gap / scale
    log_c = math.lgamma((dof - 1) / 2) - math.lgamma(dof / 2)
    log_c -= (dof - 1) / 2 * math.log1p(z * z / dof)
    c = scale * math.sqrt(dof / math.pi) / 2 * math.exp(log_c)
    return max(c - gap * student_t_cdf(dof, -z), 0.0)


@compiled
def myopic_vpi(beliefs: Beliefs, rng: np.random.Generator) -> int:
    """The action with the highest mean plus value of information (eq 4). Luck settles a tie."""
    best = greedy(beliefs, rng)  # The choice if no information is worth anything.
    highest, ties = beliefs[best].mu, 0
    for action in range(len(beliefs)):
        worth = beliefs[action].mu + value_of_information(beliefs, action)
        if worth > highest:
            best, highest, ties = action, worth, 1
        elif worth == highest and ties > 0:
            ties += 1
            if random_below(ties, rng) == 0:
                best = action
    return best


@compiled
def choose_action(
    beliefs: Beliefs, strategy: int, p_explore: float, rng: np.random.Generator
) -> int:
    """Choose by one of the four strategies. Any of them may be mixed with random actions."""
    if strategy in (GREEDY, SEMI_UNIFORM):
        return semi_uniform(beliefs, p_explore, rng)
    if rng.random() < p_explore:
        return random_below(len(beliefs), rng)
    if strategy == SAMPLING:
        return q_value_sampling(beliefs, rng)
    return myopic_vpi(beliefs, rng)


def vpi(beliefs: Sequence[NormalGamma]) -> np.ndarray:
    """The value of perfect information of each action, given a `NormalGamma` for each."""
    listed = list(beliefs) if np.iterable(beliefs) else []
    if not listed or not all(isinstance(belief, NormalGamma) for belief in listed):
        raise TypeError(f"beliefs must be a list of NormalGamma, one per action, not {beliefs!r}.")
    if any(belief.alpha <= 0.5 for belief in listed):
        raise ValueError("VPI needs alpha above 0.5; at or below it the belief has no mean.")
    return np.array([value_of_information(listed, action) for action in range(len(listed))])


def check_strategy(strategy: str, p_explore: float | None, usual: float) -> tuple[int, float]:
    """A strategy's code and its share of random actions: `usual` for semi-uniform, else none."""
    code = STRATEGIES.index(checks.choice("strategy", strategy, STRATEGIES))
    if p_explore is None:
        return code, usual if code == SEMI_UNIFORM else 0.0
    return code, checks.probability("p_explore", p_explore)
