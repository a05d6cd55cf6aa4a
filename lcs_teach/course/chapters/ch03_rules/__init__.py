"""Chapter 03: a rule is a coin."""

from lcs_teach.course.chapters.ch03_rules import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
