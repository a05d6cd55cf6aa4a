"""One BXCS rule on its own, fed payoffs whose spread has a known cause."""

import numpy as np

from lcs_teach import checks
from lcs_teach.bayes.normal_gamma import NormalGamma
from lcs_teach.learners import bxcs, posteriors
from lcs_teach.learners.agents import BXCS
from lcs_teach.learners.population import RULE
from lcs_teach.problems.multiplexer import Multiplexer

MEAN, SPREAD = 500.0, 500.0


def payoffs(cause: str, n: int, seed: int) -> np.ndarray:
    """Payoffs with a mean and a standard deviation of 500, for one of two reasons.

    An "overgeneral" rule matches two states, one sure to pay 0 and one sure to pay 1000.
    A "noisy" rule matches one state, whose payoff is 500 plus Gaussian noise.
    """
    rng = checks.generator(seed)
    if checks.choice("cause", cause, ("overgeneral", "noisy")) == "overgeneral":
        return MEAN + SPREAD * (2 * rng.integers(2, size=n) - 1)
    return MEAN + SPREAD * rng.standard_normal(n)


def belief_after(learner: BXCS, rewards: np.ndarray) -> NormalGamma:
    """What a new rule believes after these rewards, by the update that BXCS itself runs."""
    settings, rule = learner.settings_for(Multiplexer(3)), np.zeros(1, RULE)[0]
    bxcs.start(rule, settings)
    posteriors.start(rule, settings)
    update = posteriors.update if learner.keep_posterior else bxcs.update
    for reward in rewards:
        update(rule, reward, 0.0, settings)
    beta = rule.posterior_beta if learner.keep_posterior else rule.beta
    return NormalGamma(float(rule.mu), float(rule.lam), float(rule.alpha), float(beta))
