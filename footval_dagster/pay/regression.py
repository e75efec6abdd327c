"""The learner behind the pay models: a ridge regression, then a few trees on what it misses.

The ridge carries the trend up to the best paid, where trees alone run out of neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from sklearn.linear_model import ridge_regression

from footval_dagster.evaluation.boosting import fit_trees

_RIDGE = 10.0
_ROWS_FOR_TREES = 1000
_TREES = {"objective": "huber", "alpha": 0.6, "learning_rate": 0.1, "num_leaves": 12, "min_data_in_leaf": 40}


@dataclass(frozen=True)
class Design:
    """The features of all rows, built once and shared by the folds. It holds nothing of the target."""

    linear: np.ndarray
    plain: pd.DataFrame

    @classmethod
    def of(cls, rows: pd.DataFrame, numbers: Sequence[str], crossed: Sequence[str], labels: Sequence[str]) -> "Design":
        """`crossed` are the numbers that bend, and whose effect depends on each other and on the league."""
        plain = rows[list(numbers)].astype(float)
        scaled = ((plain - plain.mean()) / plain.std().replace(0, np.nan)).clip(-4, 4).fillna(0)
        crossed = [name for name in crossed if name in scaled]
        leagues = pd.get_dummies(rows["league"]).to_numpy()
        blocks = [
            scaled,
            plain.isna().loc[:, plain.isna().any()],
            *(scaled[one] * scaled[other] for one, other in combinations_with_replacement(crossed, 2)),
            *(np.maximum(scaled[name] - 1.5, 0) for name in crossed),
            *(leagues * scaled[[name]].to_numpy() for name in crossed),
            *(pd.get_dummies(rows[name]) for name in labels),
            leagues,
            # Steps, so that a season with nothing to learn from keeps the level of the one before.
            rows[["season"]].to_numpy() >= np.unique(rows["season"]),
        ]
        codes = {name: pd.factorize(rows[name], sort=True)[0] for name in ("season", "league", *labels)}
        return cls(np.column_stack(blocks).astype(float), plain.assign(**codes))

    def estimate(
        self, target: np.ndarray, train: np.ndarray, test: np.ndarray, weight: np.ndarray, trees: int = 60
    ) -> np.ndarray:
        """The target of the `test` rows, learnt from that of the `train` rows alone."""
        known, weight = target[train], weight[train] / weight[train].mean()
        centre, level = np.average(self.linear[train], 0, weight), np.average(known, weights=weight)
        centred = self.linear[train] - centre
        slopes = ridge_regression(centred, known - level, _RIDGE, sample_weight=weight, solver="cholesky")
        fitted, estimate = level + centred @ slopes, level + (self.linear[test] - centre) @ slopes
        if len(known) < _ROWS_FOR_TREES:
            return estimate
        features = self.plain[train].assign(ridge=fitted)
        model = fit_trees(features, known - fitted, trees=trees, weight=weight, max_bin=31, **_TREES)
        return estimate + model.predict(self.plain[test].assign(ridge=estimate))

    def estimate_mean(self, logs: np.ndarray, train: np.ndarray, test: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """As `estimate`, but by Poisson trees on the amounts themselves, which heed the few very large ones."""
        level = logs[train].mean()
        settings = {"objective": "poisson", "learning_rate": 0.15, "min_data_in_leaf": 10}
        model = fit_trees(self.plain[train], np.exp(logs[train] - level), trees=80, weight=weight[train], **settings)
        return level + np.log(model.predict(self.plain[test]))


def usable(names: Sequence[str], rows: pd.DataFrame) -> list[str]:
    """The features that the rows to estimate have at all. A source that stops must not read as not playing."""
    return [name for name in names if rows[name].notna().any()]
