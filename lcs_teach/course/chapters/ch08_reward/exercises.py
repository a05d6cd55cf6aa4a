"""The exercises of chapter 08."""

from dataclasses import replace
from typing import Any

import numpy as np

from lcs_teach.course import Experiment, Function, NotYet, Number, Question
from lcs_teach.learners.q_learning import QLearning
from lcs_teach.problems.exact import greedy_policy
from lcs_teach.problems.task import END
from lcs_teach.problems.woods import woods1

patience = Question(
    "08.1",
    answer="c",
    explanations={
        "a": "Nothing in the reward mentions steps. Only the discount made a long route worth less "
        "than a short one, and you have just removed it.",
        "b": "It has no reason to prefer a long route either: the food is eaten once, and is worth "
        "the same whenever that happens.",
        "c": "Every action is worth 1000, even walking into a tree, since the food will still be "
        "there afterwards. The discount is the animat's only reason to hurry.",
        "d": "That can happen where rewards go on for ever. Here a problem ends at the first "
        "reward, so no value can pass 1000.",
    },
)

one_update = Number(
    "08.2",
    answer=432,
    success="The value rose although the move earned nothing: it led somewhere promising.",
    mistakes={
        560: "That is the payoff, P. The value moves only a fraction η of the way to it.",
        480: "You left out the discount: the next cell's value is a step away.",
        512: "You added η times the payoff. Add η times the gap between the payoff and the value.",
        528: "You moved four fifths of the way to the payoff. With η = 0.2, move one fifth.",
        320: "You used the reward alone. The payoff also counts the value of the next cell.",
        362: "You used the next cell's other actions. The payoff assumes its best one.",
    },
    tolerance=0.5,
)


def _ahead(values: list[float], state: int) -> float:
    return 0 if state == END else values[state]


action_value = Function(
    "08.3",
    reference=lambda outcomes, v, g: sum(p * (r + g * _ahead(v, s)) for p, s, r in outcomes),
    cases=[
        ([(0.5, END, 1000), (0.5, 0, 0)], [600, 200], 0.7),
        ([(1.0, 1, 0)], [600, 200], 0.5),
        ([(0.8, 0, 0), (0.1, 1, 0), (0.1, END, 1000)], [100, 900], 0.9),
        ([(0.25, 2, -10), (0.75, 0, 5)], [40, 0, 80], 0.5),
    ],
    success="Take the largest of these in each cell, repeat, and you have value iteration.",
    mistakes={
        lambda outcomes, v, g: sum(p * (r + g * v[s]) for p, s, r in outcomes): (
            "Nothing follows the food. `END` is −1, so `values[END]` quietly reads the last cell."
        ),
        lambda outcomes, v, g: sum(p * g * (r + _ahead(v, s)) for p, s, r in outcomes): (
            "You discounted the reward too. It arrives now; only the next cell's value waits."
        ),
        lambda outcomes, v, g: sum(p * (r + _ahead(v, s)) for p, s, r in outcomes): (
            "You left out the discount."
        ),
        lambda outcomes, v, g: sum(p * (r + 0.7 * _ahead(v, s)) for p, s, r in outcomes): (
            "You wrote 0.7 for the discount. Use the argument `gamma`."
        ),
        lambda outcomes, v, g: np.mean([r + g * _ahead(v, s) for _, s, r in outcomes]): (
            "You gave every outcome the same weight. Weight each by its probability."
        ),
        lambda outcomes, v, g: max(r + g * _ahead(v, s) for _, s, r in outcomes): (
            "You took the best outcome. The animat chooses its action, but not its luck."
        ),
    },
)

_GOAL, _PROBLEMS, _SEEDS = 3.02, 1000, 10


def _judge_tuning(learner: Any) -> str:
    if not isinstance(learner, QLearning):
        raise NotYet("The answer should be a learner, such as `lcs.QLearning(learning_rate=0.3)`.")
    woods, scores = woods1(slip=0.5), []
    for seed in range(_SEEDS):
        fresh = replace(learner, random_state=seed)
        fresh.learn(woods, _PROBLEMS)
        scores.append(woods.policy_steps(greedy_policy(fresh.q_values()), max_steps=200))
    report = f"Its final policies need {np.mean(scores):.3f} steps on average"
    if np.mean(scores) <= _GOAL:
        return f"{report}, against an optimum of {woods.optimal_steps():.3f}."
    if (0.25 if learner.p_explore is None else learner.p_explore) < 0.7:
        raise NotYet(f"{report}. Moves that it dislikes are too seldom tried to be valued well.")
    if learner.learning_rate >= 0.1:
        raise NotYet(f"{report}. It explores enough, but its values jump about with each slip.")
    raise NotYet(f"{report}. Try a rate a little to either side, or explore more.")


tuning = Experiment(
    "08.4",
    judge=_judge_tuning,
    mistakes=[
        (QLearning(p_explore=1), "jump about"),
        (QLearning(learning_rate=0.02), "too seldom tried"),
        (QLearning(learning_rate=0.01, p_explore=0.75), "a little to either side"),
        (0.02, "should be a learner"),
    ],
)
