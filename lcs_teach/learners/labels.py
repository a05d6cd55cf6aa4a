"""Class labels of any kind, as the codes 0, 1, 2, ... that rules carry."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d


def find_classes(y: Any) -> np.ndarray:
    """The distinct labels, sorted. Labels of mixed kinds are sorted as text."""
    labels = _as_labels(y)
    if labels.dtype != object:
        return np.unique(labels)
    distinct = pd.unique(labels)
    try:
        return np.sort(distinct)
    except TypeError:
        return distinct[np.argsort([str(label) for label in distinct], kind="stable")]


def label_codes(
    y: Any, classes: np.ndarray, n_rows: int | None = None, allow_new: bool = False
) -> np.ndarray:
    """Each label's place in `classes`. With `allow_new`, a label that is not there gets -1."""
    labels = _as_labels(y)
    if n_rows is not None and len(labels) != n_rows:
        raise ValueError(
            "Found input variables with inconsistent numbers of samples: "
            f"X has {n_rows:,} rows and y has {len(labels):,} labels."
        )
    codes = pd.Index(classes, dtype=object).get_indexer(pd.Index(labels, dtype=object))
    if not allow_new and (codes < 0).any():
        raise ValueError(
            f"The label {labels[codes < 0].tolist()[0]!r} is not among the classes "
            f"{classes.tolist()}. List every class in the first call, with "
            "partial_fit(X, y, classes=...), or start again with fit."
        )
    return codes.astype(np.int64)


def _as_labels(y: Any) -> np.ndarray:
    if y is None:
        raise ValueError("UCS requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):
        as_given = np.array(y, object)  # NumPy would turn the 1 of [1, "a"] into text.
        labels = labels if all(isinstance(x, str) for x in as_given.flat) else as_given
    labels = column_or_1d(labels, warn=True)
    if (missing := np.flatnonzero(pd.isna(labels))).size:
        raise ValueError(
            f"y has no label (NaN or None) in row {missing[0]}, counting from 0. "
            "Drop the rows without a label, or give them one."
        )
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError(
            "Unknown label type: y looks continuous, and UCS predicts classes. Group the numbers "
            "into classes first, or if they are classes already, pass them as text."
        )
    return labels
