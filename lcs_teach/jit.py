"""Compilation with numba. Nothing here is about classifier systems.

A function marked `@compiled` stays plain Python when you call it, so you can read it, print from
it and debug it. When an `@entry_point` calls it, it runs as machine code. Both give the same
numbers, and `NUMBA_DISABLE_JIT=1` turns the machine code off altogether.
"""

import ctypes
import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, update_wrapper
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable)

config: Any = numba.config  # Its settings are made at run time, where mypy cannot see them.

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double, ctypes.c_double)


def compiled(function: F) -> F:
    """Let the compiled learning loops call `function`; from Python it stays plain Python.

    Such a function cannot allocate arrays. In exchange numba counts no references to the arrays
    it is given, which would otherwise take longer than the learning. Without counts it cannot
    return part of an array either, so a function that does is pasted into its caller.
    """
    if function.__annotations__.get("return") is np.ndarray:
        # These two attributes make numba paste it in before it works out types, which is quicker.
        vars(function).update(targetoptions={"inline": "always"}, py_func=function)
    return register_jitable(_nrt=False, error_model="numpy")(function)


class EntryPoint:
    """A loop that Python calls, compiled once and kept on disk.

    It does count references, so it should do little but call one `@compiled` function in a loop.
    """

    def __init__(self, function: Callable) -> None:
        update_wrapper(self, function)
        self.function = function
        self.folder = cache_folder() / function.__name__
        # numba reads this setting when a function is decorated, and offers no argument for it.
        usual, config.CACHE_DIR = config.CACHE_DIR, str(self.folder)
        try:
            self._run = numba.njit(function, cache=True, nogil=True, error_model="numpy")
        except RuntimeError:  # No folder can be written to.
            self._run = numba.njit(function, nogil=True, error_model="numpy")
        finally:
            config.CACHE_DIR = usual

    def is_warm(self) -> bool:
        """Whether a call would start without compiling."""
        if config.DISABLE_JIT or self._run.signatures:
            return True
        return any(Path(self._run.stats.cache_path or self.folder).glob("**/*.nbc"))

    def load(self, *arguments: Any) -> None:
        """Get ready for arguments of these types, from the cache if possible."""
        if not config.DISABLE_JIT and not self._run.signatures:
            with self._turn():
                self._run.compile(tuple(numba.typeof(argument) for argument in arguments))

    def _turn(self) -> AbstractContextManager:
        """Of the kernels that find the cache cold, one compiles and the others wait for it."""
        if self.is_warm() or not os.access(self.folder, os.W_OK):
            return nullcontext()
        from filelock import FileLock

        return FileLock(self.folder / "lock")

    def __call__(self, *arguments: Any) -> Any:
        return self._run(*arguments)


entry_point = EntryPoint


@cache
def cache_folder() -> Path:
    """Where machine code is kept: a folder named after a hash of all the compiled source.

    On its own numba notices an edit only in the entry point's file, and would go on running the
    old version of a formula that you changed in another.
    """
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    digest.update(f"{config.BOUNDSCHECK}".encode())
    package = Path(__file__).parent
    for part in ("jit.py", "bayes/*.py", "problems/*.py", "learners/*.py"):
        for path in sorted(package.glob(part)):
            source = path.read_bytes()
            if re.search(rb"@compiled|@entry_point|@overload|np\.record", source):
                digest.update(source)
    base = Path(config.CACHE_DIR or user_cache_path("lcs_teach", appauthor=False))
    return base / digest.hexdigest()[:16]


def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return int(bits & -bits).bit_length() - 1


@intrinsic
def _count_trailing_zeros(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return numba.int64(numba.int64), generate


@overload(lowest_bit, strict=False)
def _lowest_bit_compiled(bits: Any) -> Callable:
    return lambda bits: _count_trailing_zeros(bits)  # type: ignore[call-arg]


def call_address(address: int, x: float, y: float) -> float:
    """Call the function of two numbers at this address, as the loops call a student's function.

    Passing an address keeps the loops' types the same, so they need not be compiled again.
    """
    return C_FUNCTION(int(address))(x, y)


@intrinsic
def _call_address(_: Any, address: Any, x: Any, y: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], pointer), arguments[1:])

    return numba.float64(numba.int64, numba.float64, numba.float64), generate


@overload(call_address, strict=False)
def _call_address_compiled(address: Any, x: Any, y: Any) -> Callable:
    return lambda address, x, y: _call_address(address, x, y)  # type: ignore[call-arg]
