"""Finished runs, kept as lines of JSON with a file for each problem, and the making of more."""

import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path

import joblib
from tqdm.auto import tqdm

from lcs_teach import checks
from lcs_teach.experiments.papers.runs import Run, Setting, run_once
from lcs_teach.resources import DATA

STORED = DATA / "runs"

Job = tuple[Setting, int]  # A setting and a seed.


class Archive:
    """The runs in a folder or, without one, in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.runs: dict[Job, Run] = {}
        self._writing = threading.Lock()
        for path in sorted(folder.glob("*.jsonl")) if folder else []:
            for line in path.read_bytes().splitlines():
                try:
                    run = Run.from_line(line)
                except (ValueError, KeyError, TypeError):
                    continue  # Cut short by a crash. That run is missing, and will be made again.
                self.runs[run.setting, run.seed] = run

    def add(self, run: Run) -> None:
        """Keep a run, on disk at once if there is a folder."""
        with self._writing:
            if self.folder:
                self.folder.mkdir(parents=True, exist_ok=True)
                with (self.folder / f"{run.setting.problem}.jsonl").open("a+b") as file:
                    file.seek(max(file.tell() - 1, 0))
                    torn = file.read(1) not in (b"", b"\n")
                    file.write(b"\n" * torn + run.to_line().encode())
            self.runs[run.setting, run.seed] = run

    def missing(self, jobs: Iterable[Job]) -> list[Job]:
        """The jobs that are not here yet, each one once."""
        return [job for job in dict.fromkeys(jobs) if job not in self.runs]

    def complete(self, jobs: Iterable[Job], n_jobs: int = -1, progress: bool = True) -> None:
        """Make the missing runs, `n_jobs` at a time. Stop, or Ctrl-C, keeps the finished ones."""
        if checks.whole("n_jobs", n_jobs, -1, 1000) == 0:
            raise ValueError("n_jobs must not be 0. Use 1 for one run at a time, or -1 for all.")
        # The longest go first, so that no core is left working alone at the end.
        to_do = sorted(self.missing(jobs), key=lambda job: -job[0].length * job[0].pace)
        stopped, counting = threading.Event(), threading.Lock()
        bar = tqdm(
            total=sum(setting.length * setting.pace for setting, _ in to_do),
            bar_format="{percentage:3.0f}%|{bar}| {elapsed}, about {remaining} left",
            disable=not (progress and to_do),
            smoothing=0,
            mininterval=1,
            leave=False,
        )

        def work(setting: Setting, seed: int) -> None:
            def advance(n: int) -> None:
                if stopped.is_set():
                    raise CancelledError
                with counting:
                    bar.update(n * setting.pace)

            self.add(run_once(setting, seed, advance))

        pool = ThreadPoolExecutor(joblib.cpu_count() if n_jobs == -1 else n_jobs)
        try:
            for future in as_completed([pool.submit(work, *job) for job in to_do]):
                future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
            bar.close()
