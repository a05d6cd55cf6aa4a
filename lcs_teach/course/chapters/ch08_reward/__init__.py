"""Chapter 08: learning from reward."""

from lcs_teach.course.chapters.ch08_reward import exercises, figures, widgets

__all__ = ["exercises", "figures", "widgets"]
