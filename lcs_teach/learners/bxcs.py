"""BXCS: XCS with a Normal-Gamma belief in place of a prediction and an error.

These five functions are all that differs from `xcs.py` (Aliprandi and others, 2006, section 4).
"""

import numpy as np

from lcs_teach.bayes.normal_gamma import posterior, predictive_variance, surprise
from lcs_teach.jit import compiled
from lcs_teach.learners.population import Population, Rule
from lcs_teach.learners.settings import AVERAGE_BETA, FIXED, Settings
from lcs_teach.learners.xcs import update_accuracy

INITIAL_LAM, INITIAL_ALPHA = 1.0, 2.0


def beta_0(epsilon_0: float) -> float:
    """The tolerance on beta: the variance of a normal with 99.9% of its mass within epsilon_0."""
    return (epsilon_0 / 3.2905) ** 2


@compiled
def start(rule: Rule, settings: Settings) -> None:
    """The belief of a rule made by covering: a point mass, worth one reward."""
    rule.mu, rule.beta = settings.initial_prediction, 0.0
    rule.lam, rule.alpha = INITIAL_LAM, INITIAL_ALPHA


@compiled
def predict(
    population: Population, matched: np.ndarray, totals: np.ndarray, beliefs: np.ndarray
) -> None:
    """The prediction array: for each action, its rules' beliefs pooled by fitness (section 4.2)."""
    for i in matched:
        rule = population.rules[i]
        pooled, share = beliefs[rule.action], rule.fitness / totals[rule.action]
        pooled.mu += share * rule.mu
        pooled.lam += share * rule.lam
        pooled.alpha += share * rule.alpha
        pooled.beta += share * share * predictive_variance(rule)  # A variance, for the moment.
    for action in range(len(beliefs)):
        pooled = beliefs[action]
        pooled.beta *= pooled.lam * (pooled.alpha - 1) / (pooled.lam + 1)


@compiled
def update(rule: Rule, target: float, variance: float, settings: Settings) -> None:
    """Learn from one payoff, by Theorem 1 except that beta is a running average (section 4.3)."""
    mu, lam, alpha, beta = posterior(rule, 1.0, target, variance)
    if settings.beta_update == AVERAGE_BETA:
        beta = rule.beta + settings.eta_beta * (surprise(rule, 1.0, target, variance) - rule.beta)
    if settings.prediction_rate == FIXED:  # A control, to see what the shrinking rate is worth.
        mu = rule.mu + settings.learning_rate * (target - rule.mu)
    rule.mu, rule.lam, rule.alpha, rule.beta = mu, lam, alpha, beta
    update_accuracy(rule, rule.beta, settings)


@compiled
def could_subsume(rule: Rule, settings: Settings) -> bool:
    """Whether a rule is experienced and precise enough to absorb its offspring."""
    return rule.experience > settings.theta_sub and rule.beta < settings.tolerance


@compiled
def inherit(child: Rule, mother: Rule, father: Rule, crossed: bool, settings: Settings) -> None:
    """A child keeps its parents' mu and beta, but not their confidence: it has seen nothing."""
    if crossed:
        child.mu = (mother.mu + father.mu) / 2
        child.beta = (mother.beta + father.beta) / 2
    if not settings.inherit_counts:
        child.lam, child.alpha = INITIAL_LAM, INITIAL_ALPHA
