"""The exercises of chapter 06."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lcs_teach.course import Experiment, Function, NotYet, Number, Question
from lcs_teach.course.chapters.ch06_ucs_steps import steps

mothers_chance = Number(
    "06.1",
    answer=1.92 / (1.92 + 25 / 36),
    success="It is the less fit of the two, and still the likely mother, by weight of numbers.",
    mistakes={
        0.64
        / (
            0.64 + 25 / 36
        ): "You gave each rule one slice. A rule has a slice for each of its copies.",
        2.4
        / (
            2.4 + 5 / 6
        ): "You used the estimates as they are. Fitness is the estimate to the power ν.",
        2.296875 / 3.106875: "You used the naive estimate, C/D. Laplace's is (C + 1)/(D + 2).",
        0.75: "That is its share of the copies. Weight each copy by its fitness.",
    },
    tolerance=0.001,
)

Rules = list[tuple[str, int, float, int]]


def _tally(rules: Rules, bits: str, weight: Callable[[float, int], float]) -> list[float]:
    """With no `bits`, every rule votes."""
    votes = [0.0, 0.0]
    for condition, label, fitness, copies in rules:
        if all(symbol in ("#", bit) for symbol, bit in zip(condition, bits, strict=False)):
            votes[label] += weight(fitness, copies)
    return votes


_RULES = [("1#0", 0, 0.9, 1), ("1##", 1, 0.2, 3), ("#1#", 1, 0.5, 2), ("0##", 0, 0.1, 4)]

vote = Function(
    "06.2",
    reference=lambda rules, bits: _tally(rules, bits, lambda f, n: f * n),
    cases=[(_RULES, "110"), (_RULES, "010"), (_RULES, "101"), (_RULES[:3], "000")],
    success="On `110`, two weak rules with five copies outvote one strong rule.",
    mistakes={
        lambda rules, bits: _tally(rules, bits, lambda f, n: f): (
            "You counted each rule once. Every copy votes."
        ),
        lambda rules, bits: _tally(rules, bits, lambda f, n: n): (
            "You counted the copies, but did not weight them by fitness."
        ),
        lambda rules, bits: int(np.argmax(_tally(rules, bits, lambda f, n: f * n))): (
            "That is the winning class. Return both totals."
        ),
        lambda rules, bits: _tally(rules, "", lambda f, n: f * n): (
            "You let every rule vote. Only those that match the input may."
        ),
    },
)

why_general = Question(
    "06.3",
    answer="c",
    explanations={
        "a": "Look again at `update_fitness`: it sees two counts, and never the condition.",
        "b": "Mutation turns a bit into `#` as readily as it turns `#` into a bit. If anything, "
        "it pulls every condition towards half wildcards.",
        "c": "A rule can breed only when it is in the correct set, but can be deleted on any step.",
        "d": "They are equally accurate, but they do not get equally many turns on the wheel. "
        "Which correct sets does each of them join?",
    },
)

_SMALL, _ALLOWED = 40, ("p_wildcard", "theta_ga", "p_mutation", "p_crossover", "nu", "theta_del")


def _judge_small(changes: Any) -> str:
    if not isinstance(changes, dict):
        raise NotYet('The answer should be a dict of settings, such as `{"nu": 5}`.')
    if extra := [name for name in changes if name not in _ALLOWED]:
        raise NotYet(f"You may not change `{extra[0]}`. Choose from `{', '.join(_ALLOWED)}`.")
    learners = [
        steps.learner(10_000, seed, population_size=_SMALL, **changes) for seed in range(10)
    ]
    score = sum(learner.score(steps.X, steps.Y) for learner in learners) / len(learners)
    if score < 0.93:
        raise NotYet(f"The ten runs get {score:.1%} of the inputs right, which is short of 93%.")
    return f"The ten runs get {score:.1%} of the inputs right, with only {_SMALL} copies."


small_population = Experiment(
    "06.4",
    judge=_judge_small,
    mistakes=[
        ({"theta_ga": 5}, "short of 93%"),
        ({"population_size": 400}, "may not change"),
        (0.5, "should be a dict"),
    ],
)
