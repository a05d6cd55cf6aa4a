"""Chapter 04: trusting a newcomer."""

from lcs_teach.course.chapters.ch04_newcomers import exercises, figures, races, widgets

__all__ = ["exercises", "figures", "races", "widgets"]
