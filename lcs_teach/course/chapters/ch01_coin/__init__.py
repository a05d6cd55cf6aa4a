"""Chapter 01: a coin of unknown bias."""

from lcs_teach.course.chapters.ch01_coin import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
