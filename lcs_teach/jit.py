"""Compilation with numba."""

from collections.abc import Callable
from typing import TypeVar

from numba.extending import register_jitable

F = TypeVar("F", bound=Callable)


def compiled(function: F) -> F:
    """Let the compiled learning loops call `function`; from Python it stays plain Python."""
    return register_jitable(_nrt=False, error_model="numpy")(function)
