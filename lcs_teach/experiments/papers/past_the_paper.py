"""What `BXCS(keep_posterior=True)` is worth, on seeds that played no part in its design."""

from dataclasses import replace

from lcs_teach.experiments.papers.bxcs_paper import woods_arm, woods_case
from lcs_teach.experiments.papers.results import Arm, Experiment
from lcs_teach.experiments.papers.runs import AUDITED, AUDITED_SLIPS, Setting

FIRST_UNSEEN_SEED = 10  # Seeds 0 to 9 helped to decide that no variance is passed back.

# Only the first makes random moves.
_LEARNERS: dict[str, dict] = {
    "BXCS": {},
    "BXCS, sampling": {"strategy": "sampling"},
    "BXCS, VPI": {"strategy": "vpi"},
    "True posterior, sampling": {"strategy": "sampling", "keep_posterior": True},
    "True posterior, VPI": {"strategy": "vpi", "keep_posterior": True},
}


def posterior_rule() -> Experiment:
    """The single rules of `bxcs-beta` again. The beta that is scored is the posterior's."""
    arms = {
        ("One rule", name): Arm(
            Setting.of(f"{name.lower()}-rule", "bxcs-maze4", 100, keep_posterior=True), 200, "beta"
        )
        for name in ("Overgeneral", "Noisy")
    }
    return Experiment("posterior-rule", "Single rules that keep a true posterior", arms)


def posterior_mazes() -> Experiment:
    """Sampling and VPI with and without a true posterior, against the paper's random moves."""
    arms = {}
    for maze in ("Woods1", "Maze4"):
        for slip in AUDITED_SLIPS:
            for name, changes in _LEARNERS.items():
                arm = woods_arm(maze, slip, "bxcs", **changes)
                audited = replace(arm.setting, problem=arm.setting.problem + AUDITED)
                first = FIRST_UNSEEN_SEED if "keep_posterior" in changes else 0
                arms[woods_case(maze, slip), name] = replace(arm, setting=audited, first_seed=first)
    return Experiment("posterior-mazes", "Exploring by beliefs, with a true posterior", arms)
