"""Chapter 11: choosing when unsure."""

from lcs_teach.course.chapters.ch11_choosing import exercises, figures, measures, widgets

__all__ = ["exercises", "figures", "measures", "widgets"]
