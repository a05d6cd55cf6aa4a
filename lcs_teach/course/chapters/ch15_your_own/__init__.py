"""Chapter 15: your own problem."""

from lcs_teach.course.chapters.ch15_your_own import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
