"""Chapter 12: BXCS, one step at a time."""

from lcs_teach.course.chapters.ch12_bxcs_steps import exercises, figures, listings, parts, widgets

__all__ = ["exercises", "figures", "listings", "parts", "widgets"]
