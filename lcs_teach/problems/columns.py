"""One column of a table as codes, and each code in the user's own words."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lcs_teach.problems.binning import bin_edges
from lcs_teach.problems.tables import Value, distinct_values, is_numeric, plain

FEW_WHOLE_NUMBERS = 10
MAX_VALUES = 1_000


@dataclass(frozen=True)
class Column:
    """The codes of one attribute: first the bins that `edges` make, if any, then the `values`."""

    name: str
    edges: tuple[float, ...] = ()
    values: tuple[Value, ...] = ()

    @classmethod
    def fit(cls, name: str, cells: Any, n_bins: int, classes: np.ndarray | None) -> "Column":
        """Learn from a column's cells which values it has, and how to bin its numbers."""
        if is_numeric(cells) and len(pd.unique(cells)) > MAX_VALUES:  # Surely too many to keep.
            numbers = cells.astype(float)
            others: list[Value] = [None] if np.isnan(numbers).any() else []
        else:
            values, positions = distinct_values(cells)
            seen = dict.fromkeys(values if positions.min() < 0 else values[:-1])
            if isinstance(cells, pd.Categorical):  # Never binned, and kept in its own order.
                in_order = dict.fromkeys([*map(plain, cells.categories), None])
                return cls._of(name, (), [value for value in in_order if value in seen])
            if _few([value for value in seen if _is_number(value)], n_bins):
                return cls._of(name, (), sorted(_with_both_bits(list(seen)), key=_sort_key))
            numbers = np.array([v if _is_number(v) else np.nan for v in values], float)[positions]
            others = sorted((value for value in seen if not _is_number(value)), key=_sort_key)

        known = ~np.isnan(numbers)
        edges = bin_edges(numbers[known], n_bins, None if classes is None else classes[known])
        return cls._of(name, edges, others)

    @classmethod
    def _of(cls, name: str, edges: tuple[float, ...], values: list[Value]) -> "Column":
        if len(values) > MAX_VALUES:
            raise ValueError(
                f"Column {name!r} has {len(values):,} different values, such as {values[0]!r:.40}, "
                f"and the limit is {MAX_VALUES:,}. Drop it if it only identifies the rows; if it "
                "holds numbers written as text, convert it with pandas.to_numeric."
            )
        return cls(name, edges, tuple(values))

    @property
    def n_bins(self) -> int:
        """How many of the codes are bins."""
        return len(self.edges) + 1 if self.edges else 0

    @property
    def n_values(self) -> int:
        """How many codes there are. This number is itself the code of any unseen value."""
        return self.n_bins + len(self.values)

    def code(self, value: Value) -> int:
        """The code of one value."""
        if self.edges and isinstance(value, int | float):
            return bisect_right(self.edges, float(value))
        return self._codes.get(value, self.n_values)

    def codes(self, cells: Any) -> np.ndarray:
        """The code of every cell."""
        if self.edges and is_numeric(cells):
            bins = np.searchsorted(self.edges, cells, side="right")
            return np.where(np.isnan(cells), self.code(None), bins)
        values, positions = distinct_values(cells)
        codes = [self.code(value) for value in values]
        for value, code in zip(values, codes, strict=True):
            if code == self.n_values and isinstance(value, str):
                self._refuse_number_as_text(value)
        return np.array(codes)[positions]

    @cached_property
    def clauses(self) -> tuple[str, ...]:
        """What each code asks of the attribute, in words."""
        name = self.name if _is_plain_name(self.name) else _quoted(self.name)
        edges = [repr(edge).removesuffix(".0") for edge in self.edges]
        bins = [f"{name} < {edge}" for edge in edges[:1]]
        bins += [f"{edges[i]} <= {name} < {edges[i + 1]}" for i in range(len(edges) - 1)]
        bins += [f"{name} >= {edge}" for edge in edges[-1:]]
        return (*bins, *(_equals(name, value) for value in self.values))

    @cached_property
    def _codes(self) -> dict[Value, int]:
        return {value: code for code, value in enumerate(self.values, start=self.n_bins)}

    def _refuse_number_as_text(self, text: str) -> None:
        numeric = self.edges or any(map(_is_number, self.values))
        if numeric and _NUMBER.fullmatch(text) and not any(isinstance(v, str) for v in self.values):
            raise ValueError(
                f"Column {self.name!r} held numbers in training, but now holds the text {text!r}. "
                "Convert it with pandas.to_numeric, or pass a DataFrame or a list of rows."
            )


_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WORDS = re.compile(r"[^\W\d][\w-]*( [\w-]+)*")


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float)


def _few(numbers: list[Any], n_bins: int) -> bool:
    whole = all(isinstance(number, int) for number in numbers)
    return len(numbers) <= max(n_bins, FEW_WHOLE_NUMBERS if whole else 0)


def _with_both_bits(values: list[Value]) -> list[Value]:
    """A column of bits has the values 0 and 1, even if training shows only one of them."""
    if values in ([0], [1]):
        return [False, True] if isinstance(values[0], bool) else [0, 1]
    return values


def _sort_key(value: Value) -> tuple:
    return value is None, isinstance(value, str), value


def _equals(name: str, value: Value) -> str:
    if value is None:
        return f"{name} is missing"
    if isinstance(value, str):
        bare = _WORDS.fullmatch(value) and not {"and", "True", "False"} & set(value.split())
        return f"{name} = {value if bare else _quoted(value)}"
    return f"{name} = {value!r}"


def _is_plain_name(name: str) -> bool:
    odd = set('=<>"#') & set(name) or {"and", "is"} & set(name.split()) or _NUMBER.fullmatch(name)
    return bool(name) and name == name.strip() and name.isprintable() and not odd


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())
