"""Expected market value from performance: our answer to the article's forest. It never sees the player's own value."""

import numpy as np
import pandas as pd

from footval_dagster.evaluation.splits import player_folds
from footval_dagster.pay.fair_wage import CAREER, HISTORY, PERFORMANCE
from footval_dagster.pay.published import FOLDS
from footval_dagster.pay.regression import Design, usable

_FEATURES = [*PERFORMANCE, *HISTORY, *CAREER, "contract_days", "team_elo", "squad_above_style", "team_mates_value"]
_CROSSED = ["age", "minutes", "above_style", "team_mates_value", "team_elo"]


def value_in_folds(rows: pd.DataFrame) -> np.ndarray:
    """Every row's expected value, from a model that saw no value of that player, not even as a team-mate's."""
    log_value = np.log(rows["market_value_eur"])
    squads = [rows["season"], rows["league"], rows["club"]]
    expected = np.zeros(len(rows))
    for train, test in player_folds(rows["player_id"], FOLDS):
        seen = log_value.where(train)
        others = seen.groupby(squads).transform("count") - train
        mates = (seen.groupby(squads).transform("sum") - seen.fillna(0)) / others.where(others > 0)
        described = rows.assign(team_mates_value=mates)
        design = Design.of(described, usable(_FEATURES, described), _CROSSED, ["position"])
        # Errors are judged in euros, so the rows of rich squads and productive players count more.
        weight = np.exp(0.3 * (mates - mates.mean()).fillna(0) + 0.05 * rows["goals_added"]).to_numpy()
        expected[test] = np.exp(design.estimate(log_value.to_numpy(), train, test, weight, trees=150))
    return expected
