"""Our features and trees on the future-value paper's own test: the same players, dates and folds, and no own value."""

from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.evaluation.boosting import Trees, fit_trees
from footval_dagster.evaluation.scores import mse, r2, score_rows
from footval_dagster.evaluation.splits import player_folds
from footval_dagster.tables.positions import POSITIONS
from footval_dagster.value.fair import FEATURES
from footval_dagster.value.features import features_at
from footval_dagster.value.published.windows import FOLDS, HORIZON

_MIN_ROWS = 40


def paper_rows(
    rows: pd.DataFrame, players: pd.DataFrame, valuations: pd.DataFrame, stored: pd.DataFrame
) -> pd.DataFrame:
    """The paper's rows for the eight positions, with our features as they stood two years before each value."""
    rows = rows.loc[rows["segment"].isin(POSITIONS), ["player_id", "segment", "valued_on", "log_value"]]
    features = features_at(rows.assign(date=rows["valued_on"] - HORIZON), players, valuations, stored)
    return rows.join(features[FEATURES])


def fit_pooled(rows: pd.DataFrame) -> Trees:
    """One model for all positions."""
    return fit_trees(
        rows[FEATURES],
        rows["log_value"],
        trees=int(np.clip(len(rows) // 10, 50, 400)),
        learning_rate=0.06,
        feature_fraction=0.3,
        extra_trees=True,
    )


def held_out(rows: pd.DataFrame) -> pd.Series:
    estimate = pd.Series(np.nan, index=rows.index)
    for train, test in player_folds(rows["player_id"], FOLDS):
        estimate[test] = fit_pooled(rows[train]).predict(rows[test])
    return estimate


def paper_test_scores(rows: pd.DataFrame) -> list[dict[str, Any]]:
    if len(rows) < _MIN_ROWS:
        return []
    rows = rows.assign(estimate=held_out(rows))
    scores = []
    for segment, part in [("all", rows), *rows.groupby("segment")]:
        metrics = {"r2": r2(part["log_value"], part["estimate"]), "mse": mse(part["log_value"], part["estimate"])}
        scores += score_rows("future_value", "footval", "folds", str(segment), None, len(part), metrics)
    return scores
