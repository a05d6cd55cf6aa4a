"""Chapter 09: XCS."""

from lcs_teach.course.chapters.ch09_xcs import exercises, figures, payoffs, widgets

__all__ = ["exercises", "figures", "payoffs", "widgets"]
