"""SciPy's Student-t distribution function, made callable from the compiled loops."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite.binding import add_symbol
from numba.extending import get_cython_function_address, overload
from scipy.special import cython_special, stdtr


def student_t_cdf(degrees_of_freedom: float, t: float) -> float:
    """The probability that a Student-t variable is below `t`."""
    return float(stdtr(degrees_of_freedom, t))


# Linking by name, unlike by address, lets the compiled loops be cached. SciPy has one version of
# the function for each precision, under names that change between its releases.
_NAME = next(
    name
    for name, capsule in cython_special.__pyx_capi__.items()
    if name.endswith("stdtr") and '"double (double, double' in repr(capsule)
)
add_symbol("lcs_teach_stdtr", get_cython_function_address(cython_special.__name__, _NAME))
_stdtr: Any = numba.types.ExternalFunction(
    "lcs_teach_stdtr", numba.float64(numba.float64, numba.float64, numba.intc)
)


@overload(student_t_cdf, strict=False)
def _student_t_cdf_compiled(degrees_of_freedom: Any, t: Any) -> Callable:
    return lambda degrees_of_freedom, t: _stdtr(degrees_of_freedom, t, 0)
