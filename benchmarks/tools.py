"""Clocks and tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def seconds(work: Callable, *arguments: Any, clock: Callable = time.process_time) -> float:
    """How long a call takes, in CPU time unless another clock is given."""
    start = clock()
    work(*arguments)
    return clock() - start


def show(heading: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, with numbers to three digits."""

    def cell(value: Any) -> str:
        return f"{float(f'{value:.3g}'):,g}" if isinstance(value, float) else str(value)

    print()
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)
