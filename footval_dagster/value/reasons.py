"""Effects on log value, by factor. An estimate is defined as its start plus its effects, so they always add up."""

import numpy as np
import pandas as pd

from footval_dagster.evaluation.boosting import Trees
from footval_dagster.tables.value import FACTORS
from footval_dagster.tables.value_features import FEATURES

_FACTOR_OF = FEATURES | {
    "fair_gap": "fair_gap",
    "fair_gap_by_youth": "fair_gap",
    "minutes_by_youth": "playing_time",
    "above_team": "club",
    "team_above_league": "club",
    "above_league": "league",
    "established": "league",
}


def no_effects(index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(0.0, index=index, columns=list(FACTORS))


def tree_effects(model: Trees, rows: pd.DataFrame) -> pd.DataFrame:
    """What the trees predict for everyone goes under `market_drift`."""
    effects = model.contributions(rows, _FACTOR_OF).rename(columns={"base": "market_drift"})
    return effects.reindex(columns=list(FACTORS), fill_value=0.0)


def rounded(effects: pd.DataFrame) -> pd.DataFrame:
    """To a tenth of a percent, which is finer than any estimate and stores in a third of the space."""
    return effects.round(3) + 0.0


def estimate_of(reasons: pd.DataFrame) -> pd.Series:
    return reasons["start_eur"] * np.exp(reasons[list(FACTORS)].sum(axis=1))
