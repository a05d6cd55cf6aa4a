"""A student's plain function, compiled so that the learning loops can call it."""

import ctypes
import inspect
import math
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from types import ModuleType
from typing import Any

import numba

from lcs_teach.jit import C_FUNCTION, call_address, compiled, config
from lcs_teach.learners.settings import Settings

_COUNTS = [(c, n) for n in (1, 2, 3, 10, 1000) for c in sorted({0, 1, n // 2, n})]
_ERRORS = [(error, limit) for limit in (1e-5, 10.0) for error in (0.0, limit, 1.5, 1e6)]

# For each job: the function's arguments, their type, and a few cases to try before compiling.
JOBS: dict[str, tuple[tuple[str, ...], type, list]] = {
    "estimate": (("correct", "matched"), int, _COUNTS),
    "discount": (("matched",), int, [(0,), (1,), (10,), (1000,)]),
    "accuracy": (("error", "tolerance"), float, _ERRORS),
}


@compiled
def call_own(address: int, x: float, y: float, settings: Settings) -> float:
    """Call a student's function. A bad answer is noted, and the run stops after this step."""
    answer = call_address(address, x, y)
    if 0 <= answer <= 1:
        return answer
    settings.fault, settings.fault_x, settings.fault_y = address, x, y
    return 0.0


class OwnFunction:
    """A checked and compiled function. The loops may use `address` as long as this is kept."""

    def __init__(self, function: Callable, job: str) -> None:
        self.function, self.job = getattr(function, "py_func", function), job
        names, _, cases = JOBS[job]
        self.form = f"def my_{job}({', '.join(names)})"
        if not inspect.isfunction(self.function):
            raise TypeError(f"The {job} must be a plain function, `{self.form}`, not {function!r}.")
        try:
            inspect.signature(self.function).bind(*names)
        except TypeError:
            raise TypeError(f"{self.function.__name__} must have the form `{self.form}`.") from None
        for case in cases:
            self._try(*case)
        try:
            self._code = _compile(self.function, job, _outside_values(self.function))
        except Exception as error:
            lines = [line for line in str(error).splitlines() if line and "pipeline" not in line]
            raise TypeError(
                f"{self.function.__name__} works in Python but cannot be compiled. Keep to "
                "arithmetic, `if`, and functions from `math` or NumPy, and do not call lcs_teach, "
                f"SciPy or another function of your own. The compiler says: {' '.join(lines[:1])}"
            ) from None
        self.address = ctypes.cast(getattr(self._code, "ctypes", self._code), ctypes.c_void_p).value

    def report_fault(self, settings: Settings) -> None:
        """Raise an error if this function gave a bad answer during a run."""
        if settings.fault == self.address:
            names, kind, _ = JOBS[self.job]
            case = [kind(x) for x in (settings.fault_x, settings.fault_y)[: len(names)]]
            self._try(*case)
            raise ValueError(
                f"{self._call_text(case)} is not between 0 and 1 once compiled. Whole numbers "
                "overflow past 2**63 there, so use floats for large powers."
            )

    def _try(self, *case: Any) -> None:
        try:
            answer = self.function(*case)
        except Exception as error:
            raise ValueError(
                f"{self._call_text(case)} raised {type(error).__name__}: {error}. "
                "Make it return a number from 0 to 1 in this case too."
            ) from error
        if not isinstance(answer, Real) or not 0 <= float(answer) <= 1:
            raise ValueError(
                f"{self._call_text(case)} returned {answer!r}. "
                "It must return a number from 0 to 1 in every case."
            )

    def _call_text(self, case: Any) -> str:
        given = ", ".join(f"{name}={x:g}" for name, x in zip(JOBS[self.job][0], case, strict=True))
        return f"{self.function.__name__}({given})"


def _outside_values(function: Any) -> str:
    """A fingerprint of the variables that compiling would freeze into the function."""
    import joblib

    outside = inspect.getclosurevars(function)
    values = {**outside.globals, **outside.nonlocals}.values()
    return joblib.hash([repr(v) if callable(v) or type(v) is ModuleType else v for v in values])


@lru_cache(maxsize=32)
def _compile(function: Callable, job: str, outside_values: str) -> Any:
    inner = numba.njit(function)

    def estimate(correct: float, matched: float) -> float:
        try:
            answer = float(inner(int(correct), int(matched)))
        except Exception:
            answer = math.nan
        return 1.0 if matched == 0 and not 0 <= answer <= 1 else answer

    def discount(matched: float, _: float) -> float:
        try:
            return float(inner(int(matched)))
        except Exception:
            return math.nan

    def accuracy(error: float, tolerance: float) -> float:
        try:
            return float(inner(error, tolerance))
        except Exception:
            return math.nan

    guarded = {"estimate": estimate, "discount": discount, "accuracy": accuracy}[job]
    if config.DISABLE_JIT:
        return C_FUNCTION(guarded)
    return numba.cfunc("float64(float64, float64)")(guarded)
