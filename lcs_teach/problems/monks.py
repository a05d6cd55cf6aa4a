"""The MONK's problems (Thrun and others, 1991): which of 432 robots belong to a secret class?"""

import pandas as pd

from lcs_teach import checks
from lcs_teach.resources import DATA

ATTRIBUTES = {
    "head_shape": ("round", "square", "octagon"),
    "body_shape": ("round", "square", "octagon"),
    "is_smiling": ("yes", "no"),
    "holding": ("sword", "balloon", "flag"),
    "jacket_color": ("red", "yellow", "green", "blue"),
    "has_tie": ("yes", "no"),
}


def monks(n: int, split: str = "train", coding: str = "named") -> tuple[pd.DataFrame, pd.Series]:
    """The robots of one MONK's problem, and their classes (1 if the robot belongs, else 0).

    1. The head and the body have the same shape, or the jacket is red.
    2. Exactly two of the six attributes have their first value.
    3. The jacket is green and the robot holds a sword; or the jacket is not blue and the body is
       no octagon. Six training rows have the wrong class.

    Parameters
    ----------
    n
        Which problem: 1, 2 or 3.
    split
        "train" for the original training rows, or "test" for all 432 robots.
    coding
        "named" for six columns of words. "bits" for ten columns of 0 and 1, which give each
        value's position (from 0) in binary, the highest bit first.
    """
    n = checks.whole("n", n, 1, 3)
    checks.choice("split", split, ("train", "test"))
    checks.choice("coding", coding, ("named", "bits"))
    rows = pd.read_csv(DATA / "monks" / f"monks-{n}-{split}.csv", encoding="utf-8")
    columns = {}
    for number, (name, values) in enumerate(ATTRIBUTES.items(), start=1):
        position = rows[f"a{number}"] - 1
        if coding == "named":
            columns[name] = pd.Categorical.from_codes(position, values)
        else:
            for bit in reversed(range((len(values) - 1).bit_length())):
                columns[f"{name}_bit{bit}"] = position // 2**bit % 2
    return pd.DataFrame(columns), rows["class"]
