"""Run several learners on one problem, once for each seed, on all cores."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import joblib
import pandas as pd
from tqdm.auto import tqdm

from lcs_teach import checks
from lcs_teach.experiments.comparison import Comparison
from lcs_teach.learners.reward_learner import MAX_PROBLEMS, RewardLearner
from lcs_teach.problems.multiplexer import Multiplexer
from lcs_teach.problems.woods import Woods

MAX_SEEDS = 10_000
MAX_CURVE_POINTS = 100_000_000


def compare(
    learners: Mapping[str, Any],
    problem: Any,
    *,
    seeds: int | Iterable[int] = 10,
    n_problems: int | None = None,
    test: tuple[Any, Any] | None = None,
    n_jobs: int = -1,
    progress: bool = True,
) -> Comparison:
    """Train a fresh copy of each learner once for each seed, and keep every learning curve.

    Parameters
    ----------
    learners
        Learners by name. They are left as they are; each copy's `random_state` is its seed.
    problem
        A table `(X, y)` for UCS. A multiplexer, a maze or a Gymnasium task for the others.
    seeds
        How many seeds (0, 1, 2, ...), or a list of them.
    n_problems
        Exploring problems in each run, 5,000 unless given. UCS has its own `n_steps` instead.
    test
        A table `(X, y)` on which to score UCS, in place of the training table.
    n_jobs
        How many runs go at once; -1 means one for each core. They go on threads, unless
        `joblib.parallel_config` names another backend, such as "dask". The numbers are the same.
    progress
        Whether to show a progress bar.
    """
    plan = _Plan(learners, problem, seeds, n_problems, test)
    quiet = {} if progress else {"disable": True}
    with tqdm(total=len(plan.jobs), unit="run", leave=False, **quiet) as bar:
        for _ in plan.run(n_jobs):
            bar.update()
    return plan.comparison(len(plan.seeds))


def compare_by_seed(
    learners: Mapping[str, Any],
    problem: Any,
    *,
    seeds: int | Iterable[int] = 10,
    n_problems: int | None = None,
    test: tuple[Any, Any] | None = None,
    n_jobs: int = -1,
) -> Iterator[Comparison]:
    """Like `compare`, but yield the results so far after each seed. Closing it stops the runs."""
    plan = _Plan(learners, problem, seeds, n_problems, test)
    runs = plan.run(n_jobs)
    try:
        for done in runs:
            if done % len(learners) == 0:
                yield plan.comparison(done // len(learners))
    finally:
        runs.close()


class _Cancelled(Exception):
    """Nobody is waiting for this run any more."""


class _Cancel(threading.Event):
    """Stops runs on threads. A worker in another process gets one of its own, never set."""

    def check(self, _: int = 0) -> None:
        if self.is_set():
            raise _Cancelled

    def __reduce__(self) -> tuple:
        return _Cancel, ()


def _run_one(learner: Any, seed: int, problem: Any, option: Any, cancel: _Cancel) -> Any:
    """One replicate: the trained copy and its curve. `option` is `n_problems`, or UCS's `test`."""
    try:
        cancel.check()
        if isinstance(learner, RewardLearner):
            copy = replace(learner, random_state=seed)
            return copy, copy.learn(problem, option, callback=cancel.check)
        copy = type(learner)(**learner.get_params(deep=False) | {"random_state": seed})
        return copy, copy.learning_curve(*problem, option, callback=cancel.check)
    except _Cancelled:
        return None


class _Plan:
    """The checked arguments of a comparison, and its results as they come in."""

    def __init__(self, learners: Any, problem: Any, seeds: Any, n_problems: Any, test: Any) -> None:
        if not isinstance(learners, Mapping) or not all(isinstance(n, str) for n in learners):
            raise TypeError('learners must be a dict by name, such as {"XCS": lcs.XCS()}.')
        if not learners:
            raise ValueError("learners is empty. Name at least one.")
        self.learners, self.problem, self.seeds = dict(learners), problem, _seed_list(seeds)
        self.jobs = [(name, seed) for seed in self.seeds for name in learners]
        self.results: dict[tuple[str, int], tuple[Any, pd.DataFrame]] = {}
        if all(isinstance(learner, RewardLearner) for learner in learners.values()):
            if test is not None:
                raise ValueError("test is for UCS. The other learners are tested as they go.")
            most = min(MAX_PROBLEMS, MAX_CURVE_POINTS // len(self.jobs))
            self.option = checks.whole(
                "n_problems", 5000 if n_problems is None else n_problems, 1, most
            )
            self.measure = "steps" if isinstance(problem, Woods) else "reward"
        elif all(hasattr(learner, "learning_curve") for learner in learners.values()):
            self._check_table(n_problems)
            self.option, self.measure = test, "accuracy"
        else:
            raise TypeError(
                "The learners must all be UCS, or all learn from reward, and each must be an "
                "object such as lcs.XCS(), with the brackets."
            )

    def _check_table(self, n_problems: Any) -> None:
        if not (isinstance(self.problem, tuple | list) and len(self.problem) == 2):
            hint = ", such as its .examples()" if isinstance(self.problem, Multiplexer) else ""
            raise TypeError(f"For UCS the problem must be a table (X, y){hint}.")
        if n_problems is not None:
            raise ValueError("n_problems is not for UCS. Set n_steps on each learner instead.")
        for learner in self.learners.values():
            if isinstance(learner, type):
                raise TypeError("Pass an object such as lcs.UCS(), with the brackets.")
            checks.whole("n_steps", learner.n_steps, 1)

    def run(self, n_jobs: int) -> Any:
        """Do the runs, and yield how many are done after each."""
        if checks.whole("n_jobs", n_jobs, -1000, 100_000) == 0:
            raise ValueError("n_jobs must not be 0. Use 1 for one run at a time, or -1 for all.")
        cancel = _Cancel()
        calls = (
            joblib.delayed(_run_one)(self.learners[name], seed, self.problem, self.option, cancel)
            for name, seed in self.jobs
        )
        results = joblib.Parallel(n_jobs, prefer="threads", return_as="generator")(calls)
        try:
            for job, result in zip(self.jobs, results, strict=True):
                self.results[job] = result
                yield len(self.results)
        finally:
            cancel.set()
            for _ in results:  # Cancelled runs end within a chunk, and joblib warns if unread.
                pass

    def comparison(self, n_seeds: int) -> Comparison:
        """The results of the first seeds."""
        trained, curves = (
            {n: {s: self.results[n, s][k] for s in self.seeds[:n_seeds]} for n in self.learners}
            for k in (0, 1)
        )
        return Comparison(curves, self.measure, trained)  # type: ignore[arg-type]


def _seed_list(seeds: Any) -> list[int]:
    if not isinstance(seeds, Iterable):
        return list(range(checks.whole("seeds", seeds, 1, MAX_SEEDS)))
    listed = [
        checks.whole("Each seed", s) for s, _ in zip(seeds, range(MAX_SEEDS + 1), strict=False)
    ]
    checks.whole("The number of seeds", len(listed), 1, MAX_SEEDS)
    if len(set(listed)) < len(listed):
        raise ValueError("A seed is listed twice, and would only repeat the same run.")
    return listed
