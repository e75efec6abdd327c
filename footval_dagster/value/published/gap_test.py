"""Whether the gap between fair and market value predicts the next year's change in value, beyond age."""

from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS, RegressionResults

from footval_dagster.evaluation.scores import score_rows

FEWEST_PLAYERS = 50
_AGE_KNOTS = (20, 23, 26, 29, 32)


def gap_scores(estimates: pd.DataFrame, variant: str) -> list[dict[str, Any]]:
    """Scores for each season and for all, from rows with an `age`, a `change` and a value in the column `variant`."""
    rows = estimates.dropna(subset=["age", "change", variant])
    rows = rows.assign(gap=np.log(rows[variant] / rows["market_value_eur"]))
    scores = []
    for season, tested in [*rows.groupby("season"), (None, rows)]:
        if len(tested) < FEWEST_PLAYERS:
            continue
        age = _age_and_season(tested)
        # Any estimate shrinks to the mean, so a low price alone widens the gap. The second test takes that away.
        controls = {"age": age, "age and price": age.assign(price=np.log(tested["market_value_eur"]))}
        for name, held_fixed in controls.items():
            segment = f"gap test, beyond {name}"
            metrics = _gap_effect(tested, held_fixed)
            scores += score_rows("fair_value", variant, "out_of_time", segment, season, len(tested), metrics)
    return scores


def _age_and_season(rows: pd.DataFrame) -> pd.DataFrame:
    bends = {f"past_{knot}": (rows["age"] - knot).clip(lower=0) for knot in _AGE_KNOTS if rows["age"].max() > knot}
    return pd.get_dummies(rows["season"].astype(str), dtype=float).assign(age=rows["age"], **bends)


def _gap_effect(rows: pd.DataFrame, held_fixed: pd.DataFrame) -> dict[str, float]:
    def fit(features: pd.DataFrame) -> RegressionResults:
        players = pd.factorize(rows["player_id"])[0]
        return OLS(rows["change"], features).fit(cov_type="cluster", cov_kwds={"groups": players})

    without, with_gap = fit(held_fixed), fit(held_fixed.assign(gap=rows["gap"]))
    fifth = pd.qcut(rows["gap"].rank(method="first"), 5, labels=False)
    return {
        "slope": with_gap.params["gap"],
        "slope_se": with_gap.bse["gap"],
        "partial_r2": 1 - with_gap.ssr / without.ssr,
        "cheapest_fifth_change": without.resid[fifth == 4].mean(),
        "dearest_fifth_change": without.resid[fifth == 0].mean(),
    }
