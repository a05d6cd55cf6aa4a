"""Chapter 05: which prior do rules follow?"""

from lcs_teach.course.chapters.ch05_priors import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
