"""A comparison that grows from left to right, for widgets whose single runs take seconds."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import joblib

from lcs_teach.experiments.comparison import Comparison
from lcs_teach.learners.reward_learner import RewardLearner
from lcs_teach.problems.woods import Woods


def compare_in_stages(
    learners: Mapping[str, RewardLearner], woods: Woods, n_seeds: int, stops: Iterable[int]
) -> Iterator[Comparison]:
    """Train every seed up to each of the `stops`, and yield what `compare` would give there.

    Nothing runs between two yields, and the learners of one carry on learning in the next.
    """
    copies = {
        name: {seed: replace(learner, random_state=seed) for seed in range(n_seeds)}
        for name, learner in learners.items()
    }
    everyone = [copy for seeds in copies.values() for copy in seeds.values()]
    done = 0
    for stop in stops:
        calls = (joblib.delayed(copy.learn)(woods, stop - done) for copy in everyone)
        joblib.Parallel(n_jobs=-1, require="sharedmem")(calls)
        done = stop
        curves = {n: {s: copy.history for s, copy in seeds.items()} for n, seeds in copies.items()}
        yield Comparison(curves, "steps", copies)
