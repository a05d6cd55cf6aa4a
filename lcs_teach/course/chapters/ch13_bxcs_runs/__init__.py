"""Chapter 13: full BXCS runs."""

from lcs_teach.course.chapters.ch13_bxcs_runs import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
