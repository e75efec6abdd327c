"""The wage to expect in a player's next contract, learnt from MLS's dated salary releases."""

from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.errors import NotEnoughData
from footval_dagster.evaluation.boosting import fit_trees
from footval_dagster.evaluation.ranges import range_offsets
from footval_dagster.evaluation.splits import player_folds
from footval_dagster.pay.estimates import wage_band
from footval_dagster.pay.fair_wage import CAREER, HISTORY, PERFORMANCE
from footval_dagster.pay.regression import usable

DATED_SOURCES = ("asa", "mlspa")
# Contracts step up by some 5-10% a year. The releases don't mark new ones, so a move outside this band stands for one.
SAME_CONTRACT = (0.97, 1.2)
MIN_CONTRACTS = 60
_FOLDS = 3
_SEASON_DECAY = 0.85

# Market value is left out: the public tables value mostly those MLS players who later went to Europe.
_FEATURES = ["log_wage", "over_median", "over_lowest", "bonus", "last_raise", "squad_above_style"]
_FEATURES += [*PERFORMANCE, *HISTORY, *CAREER]
_TREES: dict[str, Any] = {"trees": 100, "objective": "l1", "learning_rate": 0.08, "num_leaves": 8}


def contracts(features: pd.DataFrame) -> pd.DataFrame:
    """Each dated player-season, with `wage_after` (next season's pay) and whether that was a `new_contract`."""
    rows = features[features["source"].isin(DATED_SOURCES) & (features["wage"] > 0)]
    rows = rows.sort_values(["season", "player_id", "wage"]).drop_duplicates(["season", "player_id"], keep="last")
    rows = rows.assign(base=rows["base_salary"].where(rows["base_salary"] > 0, rows["wage"]))
    pay = rows[["season", "player_id", "wage", "base"]]
    for suffix, shift in (("_after", -1), ("_before", 1)):
        other = pay.assign(season=pay["season"] + shift)
        rows = rows.merge(other, on=["season", "player_id"], how="left", suffixes=("", suffix))
    log_wage = np.log(rows["wage"])
    return rows.assign(
        log_wage=log_wage,
        over_median=log_wage - log_wage.groupby(rows["season"]).transform("median"),
        over_lowest=log_wage - log_wage.groupby(rows["season"]).transform("quantile", 0.05),
        bonus=np.log(rows["wage"] / rows["base"]),
        last_raise=np.log(rows["wage"] / rows["wage_before"]),
        new_contract=rows["wage_after"].notna() & ~(rows["base_after"] / rows["base"]).between(*SAME_CONTRACT),
    )


def next_wages(features: pd.DataFrame, season: int) -> pd.DataFrame:
    """For each player of `season`, his pay next season if he signs a new contract, from the contracts seen so far."""
    rows = contracts(features[features["season"] <= season])
    signed, current = rows["new_contract"].to_numpy(), (rows["season"] == season).to_numpy()
    if signed.sum() < MIN_CONTRACTS or not current.any():
        raise NotEnoughData(f"next contracts need dated salaries for this season and {MIN_CONTRACTS} earlier renewals")
    rows = rows[signed | current]
    signed, current = rows["new_contract"].to_numpy(), (rows["season"] == season).to_numpy()
    inputs = rows[usable(_FEATURES, rows[current])].assign(keeper=rows["line"] == "GK")
    raises = np.log(rows["wage_after"] / rows["wage"]).to_numpy()
    weight = (_SEASON_DECAY ** (season - rows["season"])).to_numpy()

    def median_raise(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        # New contracts are raises or cuts with little between, so their mean is a wage that few get.
        return fit_trees(inputs[train], raises[train], weight=weight[train], **_TREES).predict(inputs[test])

    expected = np.zeros(len(rows))
    for train, test in player_folds(rows["player_id"], _FOLDS):
        expected[test & signed] = median_raise(train & signed, test & signed)
    expected[current] = median_raise(signed, current)

    bands = pd.DataFrame({"wage": wage_band(rows["over_median"]), "played": rows["minutes"] > 900})
    low, high = range_offsets((raises - expected)[signed], bands[signed], bands[current])
    wage = rows.loc[current, "wage"] * np.exp(expected[current])
    return rows[current].assign(next_wage=wage, low=wage * np.exp(low), high=wage * np.exp(high))
