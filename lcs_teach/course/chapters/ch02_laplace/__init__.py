"""Chapter 02: the Laplace correction."""

from lcs_teach.course.chapters.ch02_laplace import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
