"""Chapter 07: full UCS runs."""

from lcs_teach.course.chapters.ch07_ucs_runs import entrants, exercises, figures, widgets

__all__ = ["entrants", "exercises", "figures", "widgets"]
