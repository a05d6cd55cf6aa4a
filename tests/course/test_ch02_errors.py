"""Chapter 02's formulas for the error, against enumeration of every score."""

import numpy as np
import pytest
from scipy import stats

from lcs_teach import Beta
from lcs_teach.course.chapters.ch02_laplace.errors import error_over_mint, error_parts

pytestmark = pytest.mark.parametrize(
    ("mean", "strength", "tosses"), [(0.5, 0, 5), (0.5, 2, 1), (0.9, 30, 12)]
)


def test_offset_and_variance(mean, strength, tosses):
    heads = np.arange(tosses + 1)
    estimates = (heads + mean * strength) / (tosses + strength)
    chances = stats.binom.pmf(heads, tosses, 0.7)
    average = chances @ estimates
    wanted = ((average - 0.7) ** 2, chances @ (estimates - average) ** 2)
    assert error_parts(mean, strength, 0.7, tosses) == pytest.approx(wanted)


def test_error_over_a_mint(mean, strength, tosses):
    heads = np.arange(tosses + 1)
    estimates = (heads + mean * strength) / (tosses + strength)
    posteriors = stats.beta(6 + heads, 2 + tosses - heads)
    squared = posteriors.var() + (posteriors.mean() - estimates) ** 2
    wanted = np.sqrt(stats.betabinom.pmf(heads, tosses, 6, 2) @ squared)
    assert error_over_mint(mean, strength, Beta(6, 2), tosses) == pytest.approx(wanted)
