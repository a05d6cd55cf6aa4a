"""Chapter 06: UCS, one step at a time."""

from lcs_teach.course.chapters.ch06_ucs_steps import (
    exercises,
    figures,
    phases,
    steps,
    tiny_ga,
    widgets,
)

__all__ = ["exercises", "figures", "phases", "steps", "tiny_ga", "widgets"]
