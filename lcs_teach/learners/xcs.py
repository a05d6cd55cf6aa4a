"""XCS: a rule predicts its payoff, and is fit if the prediction is accurate (Wilson, 1995).

`bxcs.py` has a function of the same name for each thing that BXCS does differently.
"""

import numpy as np

from lcs_teach.bayes.estimators import threshold_discount
from lcs_teach.jit import compiled
from lcs_teach.learners.own_functions import call_own
from lcs_teach.learners.population import LEAST_FITNESS, Population, Rule, power
from lcs_teach.learners.settings import FIXED, ONE_OVER_N, SQUARED_ERROR, Settings

INITIAL_FITNESS = 0.01
CHILD_FITNESS_FACTOR = 0.1
LEAST_ACCURACY = 1e-300  # Keeps a niche's total accuracy above zero.


@compiled
def start(rule: Rule, settings: Settings) -> None:
    """The statistics of a rule made by covering."""
    rule.prediction, rule.error = settings.initial_prediction, 0.0


@compiled
def predict(
    population: Population, matched: np.ndarray, totals: np.ndarray, beliefs: np.ndarray
) -> None:
    """The prediction array: for each action, its rules' predictions averaged by fitness."""
    for i in matched:
        rule = population.rules[i]
        beliefs[rule.action].mu += rule.fitness * rule.prediction
    for action in range(len(beliefs)):
        if totals[action] > 0:
            beliefs[action].mu /= totals[action]


@compiled
def step_size(schedule: int, n: float, learning_rate: float) -> float:
    """How far the nth value moves an average. The warm-up uses 1/n until that is the smaller."""
    if schedule == FIXED:
        return learning_rate
    if schedule == ONE_OVER_N:
        return 1 / n
    return max(1 / n, learning_rate)


@compiled
def update_prediction(rule: Rule, target: float, settings: Settings) -> None:
    """Move the prediction towards the payoff."""
    rate = step_size(settings.prediction_rate, rule.experience, settings.learning_rate)
    rule.prediction += rate * (target - rule.prediction)


@compiled
def update_error(rule: Rule, target: float, settings: Settings) -> None:
    """Move the error towards the size of this miss."""
    miss = abs(target - rule.prediction)
    if settings.error == SQUARED_ERROR:
        miss *= miss
    rate = step_size(settings.error_rate, rule.experience, settings.learning_rate)
    rule.error += rate * (miss - rule.error)


@compiled
def accuracy(error: float, tolerance: float, accuracy_drop: float, nu: float) -> float:
    """1 below the tolerance; from there on a drop, and then a steep fall.

    XCS passes its error and epsilon_0. BXCS passes beta and beta_0 (BXCS paper, section 4.4).
    """
    return 1.0 if error < tolerance else accuracy_drop * power(tolerance / error, nu)


@compiled
def update_accuracy(rule: Rule, error: float, settings: Settings) -> None:
    """Judge a rule by its error, with your own function if you gave one."""
    if settings.own_accuracy:
        judged = call_own(settings.own_accuracy, error, settings.tolerance, settings)
    else:
        judged = accuracy(error, settings.tolerance, settings.accuracy_drop, settings.nu)
    rule.accuracy = max(judged, LEAST_ACCURACY)


@compiled
def update(rule: Rule, target: float, settings: Settings) -> None:
    """Learn from one payoff (BXCS paper, section 2)."""
    if settings.error_first:
        update_error(rule, target, settings)
        update_prediction(rule, target, settings)
    else:
        update_prediction(rule, target, settings)
        update_error(rule, target, settings)
    update_accuracy(rule, rule.error, settings)


@compiled
def set_fitness(rule: Rule, fitness: float, settings: Settings) -> None:
    """Store a fitness, and with it the discounted one that is used (UCS paper, eq 1)."""
    rule.raw_fitness = max(fitness, LEAST_FITNESS)
    discount = threshold_discount(rule.experience, settings.theta_exp, settings.gamma)
    rule.fitness = max(discount * fitness, LEAST_FITNESS)


@compiled
def share_fitness(population: Population, niche: np.ndarray, settings: Settings) -> None:
    """Move each rule's fitness towards its share of the accuracy in the action set."""
    total = 0.0
    for i in niche:
        total += population.rules[i].accuracy * population.rules[i].numerosity
    for i in niche:
        rule = population.rules[i]
        share = rule.accuracy * rule.numerosity / total
        fitness = rule.raw_fitness + settings.learning_rate * (share - rule.raw_fitness)
        set_fitness(rule, fitness, settings)


@compiled
def could_subsume(rule: Rule, settings: Settings) -> bool:
    """Whether a rule is experienced and accurate enough to absorb its offspring."""
    return rule.experience > settings.theta_sub and rule.error < settings.tolerance


@compiled
def inherit(child: Rule, mother: Rule, father: Rule, crossed: bool, settings: Settings) -> None:
    """A child keeps its parent's prediction and error, or after crossover the parents' average."""
    if crossed:
        child.prediction = (mother.prediction + father.prediction) / 2
        child.error = (mother.error + father.error) / 2
