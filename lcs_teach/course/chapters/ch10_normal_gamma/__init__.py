"""Chapter 10: noise or ignorance?"""

from lcs_teach.course.chapters.ch10_normal_gamma import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
