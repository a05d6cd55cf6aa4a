import numpy as np
import pytest

from lcs_teach.problems.monks import ATTRIBUTES, monks


def concept(n, X):
    if n == 1:
        return (X.head_shape == X.body_shape) | (X.jacket_color == "red")
    if n == 2:
        return sum(X[name] == values[0] for name, values in ATTRIBUTES.items()) == 2
    green_sword = (X.jacket_color == "green") & (X.holding == "sword")
    return green_sword | ((X.jacket_color != "blue") & (X.body_shape != "octagon"))


@pytest.mark.parametrize(
    ("n", "split", "n_rows", "n_positive", "contradicting"),
    [
        (1, "train", 124, 62, []),
        (2, "train", 169, 64, []),
        (3, "train", 122, 60, [4, 21, 64, 67, 68, 110]),
        (1, "test", 432, 216, []),
        (2, "test", 432, 142, []),
        (3, "test", 432, 228, []),
    ],
)
def test_rows_and_concepts(n, split, n_rows, n_positive, contradicting):
    X, y = monks(n, split)
    assert (len(X.drop_duplicates()), len(y), y.sum()) == (n_rows, n_rows, n_positive)
    assert (np.flatnonzero(concept(n, X) != y) + 1).tolist() == contradicting


def test_bits_spell_each_position_in_binary():
    named, bits = monks(3, "test")[0], monks(3, "test", coding="bits")[0]
    for robot, row in zip(named.to_numpy(), bits.to_numpy(), strict=True):
        fields = zip(robot, ATTRIBUTES.values(), (2, 2, 1, 2, 2, 1), strict=True)
        expected = "".join(f"{values.index(value):0{width}b}" for value, values, width in fields)
        assert "".join(map(str, row)) == expected


@pytest.mark.parametrize("arguments", [(4, "train"), (1, "learn"), (1, "test", "onehot")])
def test_bad_input(arguments):
    with pytest.raises(ValueError, match="must be"):
        monks(*arguments)
