"""The learner behind the pay models: a ridge regression, then a few trees on what it misses.

The ridge carries the trend up to the best paid, where trees alone run out of neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from footval_dagster.evaluation.boosting import fit_trees

_RIDGE = 10.0
_ROWS_FOR_TREES = 1000
_TREES = {"objective": "huber", "alpha": 0.6, "learning_rate": 0.1, "num_leaves": 12, "min_data_in_leaf": 40}


@dataclass(frozen=True)
class Design:
    """The features of all rows, built once and shared by the folds. It holds nothing of the target."""

    linear: np.ndarray
    by_league: sparse.csr_array
    """More columns of the ridge: each league's own level and slopes."""
    plain: pd.DataFrame

    @classmethod
    def of(cls, rows: pd.DataFrame, numbers: Sequence[str], crossed: Sequence[str], labels: Sequence[str]) -> "Design":
        """`crossed` are the numbers that bend, and whose effect depends on each other and on the league."""
        plain = rows[list(numbers)].astype(float)
        scaled = ((plain - plain.mean()) / plain.std().replace(0, np.nan)).clip(-4, 4).fillna(0)
        crossed = [name for name in crossed if name in scaled]
        leagues = sparse.csr_array((np.ones(len(rows)), (np.arange(len(rows)), pd.factorize(rows["league"])[0])))
        by_league = sparse.hstack([leagues, *(leagues * scaled[[name]].to_numpy() for name in crossed)], "csr")
        blocks = [
            scaled,
            plain.isna().loc[:, plain.isna().any()],
            *(scaled[one] * scaled[other] for one, other in combinations_with_replacement(crossed, 2)),
            *(np.maximum(scaled[name] - 1.5, 0) for name in crossed),
            *(pd.get_dummies(rows[name]) for name in labels),
            # Steps, so that a season with nothing to learn from keeps the level of the one before.
            rows[["season"]].to_numpy() >= np.unique(rows["season"]),
        ]
        codes = {name: pd.factorize(rows[name], sort=True)[0] for name in ("season", "league", *labels)}
        return cls(np.column_stack(blocks).astype(float, copy=False), by_league, plain.assign(**codes))

    def estimate(
        self, target: np.ndarray, train: np.ndarray, test: np.ndarray, weight: np.ndarray, trees: int = 60
    ) -> np.ndarray:
        """The target of the `test` rows, learnt from that of the `train` rows alone."""
        known, weight = target[train], weight[train] / weight[train].mean()
        by_ridge = self._ridge(known, train, weight)
        fitted, estimate = by_ridge[train], by_ridge[test]
        if len(known) < _ROWS_FOR_TREES:
            return estimate
        features = self.plain[train].assign(ridge=fitted)
        model = fit_trees(features, known - fitted, trees=trees, weight=weight, max_bin=31, **_TREES)
        return estimate + model.predict(self.plain[test].assign(ridge=estimate))

    def _ridge(self, known: np.ndarray, train: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """Every row's estimate. scikit-learn's exact solver would need `by_league` dense."""
        root, level = np.sqrt(weight), np.average(known, weights=weight)
        dense, own = self.linear[train], (self.by_league[train] * root[:, None]).tocsr()
        dense *= root[:, None]
        centre = np.append(root @ dense, root @ own) / weight.sum()
        across = own.T @ dense
        products = np.block([[dense.T @ dense, across.T], [across, (own.T @ own).toarray()]])
        products += _RIDGE * np.eye(len(centre)) - weight.sum() * np.outer(centre, centre)
        gaps = root * (known - level)
        slopes = linalg.solve(products, np.append(gaps @ dense, gaps @ own), assume_a="pos")
        shared, by_league = np.split(slopes, [dense.shape[1]])
        return level - centre @ slopes + self.linear @ shared + self.by_league @ by_league

    def estimate_mean(self, logs: np.ndarray, train: np.ndarray, test: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """As `estimate`, but by Poisson trees on the amounts themselves, which heed the few very large ones."""
        level = logs[train].mean()
        settings = {"objective": "poisson", "learning_rate": 0.15, "min_data_in_leaf": 10}
        model = fit_trees(self.plain[train], np.exp(logs[train] - level), trees=80, weight=weight[train], **settings)
        return level + np.log(model.predict(self.plain[test]))


def usable(names: Sequence[str], rows: pd.DataFrame) -> list[str]:
    """The features that the rows to estimate have at all. A source that stops must not read as not playing."""
    return [name for name in names if rows[name].notna().any()]
