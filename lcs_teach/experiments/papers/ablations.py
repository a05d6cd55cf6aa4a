"""Experiments that neither paper has: each changes one ingredient, to find what causes a result."""

from dataclasses import replace
from typing import Any

from lcs_teach.experiments.papers.bxcs_paper import (
    ERROR_FIRST,
    SEEDS,
    TABLE_1,
    multiplexer_arm,
    woods_arm,
    woods_case,
)
from lcs_teach.experiments.papers.results import Arm, Experiment
from lcs_teach.experiments.papers.runs import Setting
from lcs_teach.experiments.papers.ucs_paper import THREE, ucs_arm
from lcs_teach.learners.presets import PARTS_OF_2007

SLIP = 0.66
UCS_SEEDS = 10
MAZE_SEEDS = {"Woods1": 10, "Maze4": 5}
ALL_SWITCHES = "XCS, all four switches"
USUAL_CAP, LOW_CAP = "At most 200 steps", "At most 50 steps"

_PART_NAMES = {
    "vote": "Only the mean vote",
    "merge_duplicates": "Only no merging",
    "subsumption": "Only no subsumption",
    "mutation": "Only free mutation",
    "offspring": "Only the 2007 offspring",
}


def ucs_parts_multiplexer() -> Experiment:
    """Textbook UCS with one part of the 2007 variant at a time, on all 2,048 inputs."""
    title = "Each part of the 2007 variant, on the 11-multiplexer"
    return Experiment("ucs-parts-multiplexer", title, _parts("multiplexer-11"))


def ucs_parts_monks() -> Experiment:
    """Textbook UCS with one part of the 2007 variant at a time, on MONK-3."""
    title = "Each part of the 2007 variant, on MONK-3"
    return Experiment("ucs-parts-monks", title, _parts("monks-3-bits"))


def ucs_theta_del() -> Experiment:
    """The paper prints a deletion threshold of 0.1, where 20 is usual."""
    arms = {("θ_del = 20", name): ucs_arm("multiplexer-11", "ucs-textbook", name) for name in THREE}
    for name in THREE:
        arms["θ_del = 0.1, as printed", name] = ucs_arm(
            "multiplexer-11", "ucs-textbook", name, seeds=UCS_SEEDS, theta_del=0.1
        )
    return Experiment(
        "ucs-theta-del", "The printed deletion threshold, on the 11-multiplexer", arms
    )


def ucs_log_odds() -> Experiment:
    """Section 7's kind of vote, which gives a rule of estimated accuracy 1 an infinite weight."""
    arms = {
        (case, name): ucs_arm(problem, "ucs-textbook", name, seeds=UCS_SEEDS, vote="log-odds")
        for case, problem in (("11-multiplexer", "multiplexer-11"), ("MONK-3", "monks-3-bits"))
        for name in ("Naive", "Laplace")
    }
    return Experiment("ucs-log-odds", "A vote weighted by log-odds", arms)


def xcs_switches() -> Experiment:
    """XCS, changed towards BXCS without any belief, and with Wilson's discount for newcomers."""
    both = {"prediction_rate": "1/n", "error": "squared"}
    learners: dict[str, tuple[str, dict]] = {
        "XCS": ("xcs", {}),
        "XCS, threshold discount": ("xcs", {"threshold": "Wilson's threshold"}),
        ERROR_FIRST: ("xcs", {"error_first": True}),
        "XCS, rate 1/n": ("xcs", {"prediction_rate": "1/n"}),
        "XCS, squared error": ("xcs", {"error": "squared"}),
        "XCS, 1/n and squared": ("xcs", both),
        ALL_SWITCHES: ("xcs", both | {"error_first": True, "error_rate": "fixed"}),
        "BXCS": ("bxcs", {}),
    }
    return Experiment("xcs-switches", "XCS with one change at a time", _slippery(learners))


def bxcs_controls() -> Experiment:
    """BXCS with one ingredient taken away or replaced."""
    learners: dict[str, tuple[str, dict]] = {
        "BXCS": ("bxcs", {}),
        "BXCS, fixed rate": ("bxcs", {"prediction_rate": "fixed"}),
        "BXCS, no variance passed back": ("bxcs", {"pass_variance": False}),
        "BXCS, β summed": ("bxcs", {"beta_update": "sum"}),
        "BXCS without #": ("bxcs", {"p_wildcard": 0}),
    }
    return Experiment("bxcs-controls", "BXCS with one change at a time", _slippery(learners))


def bxcs_strategies() -> Experiment:
    """The four ways to choose while exploring. The paper's runs use only the semi-uniform one."""
    learners: dict[str, tuple[str, dict]] = {
        "Greedy": ("bxcs", {"strategy": "greedy"}),
        "Semi-uniform": ("bxcs", {}),
        "Q-value sampling": ("bxcs", {"strategy": "sampling"}),
        "Myopic VPI": ("bxcs", {"strategy": "vpi"}),
    }
    return Experiment("bxcs-strategies", "Four action strategies in BXCS", _slippery(learners))


def bxcs_offspring() -> Experiment:
    """Whether offspring keep their parents' lam and alpha, which the paper does not say."""
    inherited = replace(multiplexer_arm(20, "bxcs", inherit_counts=True), seeds=5)
    arms = {
        ("20-multiplexer", "BXCS"): multiplexer_arm(20, "bxcs"),
        ("20-multiplexer", "BXCS, λ and α inherited"): inherited,
    }
    return Experiment("bxcs-offspring", "Offspring that inherit λ and α", arms)


def maze4_protocol() -> Experiment:
    """Two things that the paper does not say: when a problem is given up, and if tests teach."""
    protocols: dict[str, tuple[int, dict]] = {
        USUAL_CAP: (SEEDS, {}),
        LOW_CAP: (SEEDS, {"max_steps": 50}),
        "No learning in tests": (MAZE_SEEDS["Maze4"], {"learn_in_tests": False}),
    }
    arms = {
        (case, name): replace(woods_arm("Maze4", SLIP, name.lower(), seeds, **changes), paper=paper)
        for case, (seeds, changes) in protocols.items()
        for name, paper in zip(("XCS", "BXCS"), TABLE_1["Maze4", SLIP], strict=False)
    }
    return Experiment("maze4-protocol", "The unstated protocol, in Maze4 at slip 0.66", arms)


def bxcs_beta() -> Experiment:
    """Single rules, fed 100 payoffs of the same mean and variance by BXCS's own update."""
    rules = {
        "Overgeneral": Setting.of("overgeneral-rule", "bxcs-maze4", 100),
        "Noisy": Setting.of("noisy-rule", "bxcs-maze4", 100),
        "Noisy, β summed": Setting.of("noisy-rule", "bxcs-maze4", 100, beta_update="sum"),
    }
    arms = {("One rule", name): Arm(setting, 200, "beta") for name, setting in rules.items()}
    return Experiment("bxcs-beta", "An overgeneral rule and a noisy one", arms)


def _parts(problem: str) -> dict[tuple[str, str], Arm]:
    arms = {("Textbook", name): ucs_arm(problem, "ucs-textbook", name) for name in THREE}
    for part, value in PARTS_OF_2007.items():
        change: dict[str, Any] = {part: value}
        for name in THREE:
            arm = ucs_arm(problem, "ucs-textbook", name, seeds=UCS_SEEDS, **change)
            arms[_PART_NAMES[part], name] = arm
    return arms | {("All five parts", name): ucs_arm(problem, "ucs-2007", name) for name in THREE}


def _slippery(learners: dict[str, tuple[str, dict]]) -> dict[tuple[str, str], Arm]:
    """Both mazes at slip 0.66. An unchanged learner reuses all ten runs of the paper's table."""
    return {
        (woods_case(maze, SLIP), name): woods_arm(
            maze, SLIP, system, seeds if changes else SEEDS, **changes
        )
        for maze, seeds in MAZE_SEEDS.items()
        for name, (system, changes) in learners.items()
    }
