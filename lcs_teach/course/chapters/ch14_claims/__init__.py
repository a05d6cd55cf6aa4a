"""Chapter 14: do the claims hold?"""

from lcs_teach.course.chapters.ch14_claims import exercises, figures, recounts, widgets

__all__ = ["exercises", "figures", "recounts", "widgets"]
