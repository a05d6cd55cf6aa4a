"""UCS and a decision tree, both with their defaults, on the same stratified folds."""

from sklearn import datasets
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import lcs_teach as lcs
from benchmarks.tools import show


def main() -> None:
    folds, rows = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0), []
    for name in ("iris", "wine", "breast_cancer"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        learners = lcs.UCS(random_state=0), DecisionTreeClassifier(random_state=0)
        scores = [100 * cross_val_score(learner, X, y, cv=folds).mean() for learner in learners]
        rows.append((name.replace("_", " "), X.shape[1], *scores))
    show(["Data set", "Columns", "UCS, %", "Decision tree, %"], rows)
