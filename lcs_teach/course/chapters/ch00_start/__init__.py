"""Chapter 00: start here."""

from lcs_teach.course.chapters.ch00_start import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
