"""`fair_wage`: what the market pays for a performance, learnt from other clubs and other players only."""

import numpy as np
import pandas as pd

from footval_dagster.pay.regression import Design, usable
from footval_dagster.tables.pay_sources import MLS

FOLDS = 5
MIN_OTHER_CLUBS = 4
MIN_OTHER_WAGES = 60
# Where fewer of a league's players have minutes or a market value, there is no performance to price.
MIN_DESCRIBED = 0.3

PERFORMANCE = ["minutes", "goals_added", "goals_added_per_90", "above_style", "attack", "passing", "goals"]
HISTORY = ["minutes_1", "minutes_2", "above_style_1", "above_style_2", "attack_1", "attack_2"]
HISTORY += ["best_above_style", "mean_goals_added"]
CAREER = ["age", "foreign", "share", "new_at_club", "new_in_league", "seasons_in_league", "age_on_arrival"]
VALUES = ["log_value", "log_value_1", "log_value_2", "log_value_3", "log_value_mean", "log_peak", "log_peak_1"]
VALUES += ["log_value_on_arrival"]
TEAM = ["squad_value", "squad_value_1", "squad_peak", "squad_above_style"]
FEATURES = [*PERFORMANCE, *HISTORY, *CAREER, *VALUES, *TEAM]
_CROSSED = ["age", "minutes", "log_value_mean", "log_peak", "log_value_1", "squad_peak", "squad_above_style"]
_CROSSED += ["foreign", "mean_goals_added"]
_SEASON_DECAY = 0.85
# Wages in MLS level off at the top, where the trend in fame runs on: no estimate passes this quantile of recent ones.
_MLS_CEILING, _MLS_RECENT_SEASONS = 0.998, 3


def fair_log_wages(rows: pd.DataFrame, season: int) -> pd.Series:
    """The fair log wage of one market's rows of `season`; null where the market says too little.

    Each club is estimated by a model that saw no wage of that club in any season, and no wage that its present
    players had anywhere. Leaving out only the player would let the model learn that his club overpays.
    """
    rows = rows[(rows["season"] <= season) & _described(rows)]
    current = (rows["season"] == season).to_numpy()
    fair = pd.Series(np.nan, index=rows.index)
    if not current.any():
        return fair[current]
    design = Design.of(rows, usable(FEATURES, rows[current]), _CROSSED, usable(["line", "style"], rows[current]))
    target, weight = rows["log_wage"].to_numpy(), _weights(rows, season)
    for clubs in _club_folds(rows[current]):
        held_out = rows["club"].isin(clubs).to_numpy()
        players = rows["player_id"].isin(rows.loc[current & held_out, "player_id"]).to_numpy()
        train = ~held_out & ~players & ~np.isnan(target)
        leagues = rows[train].groupby("league")["club"].agg(["nunique", "size"])
        covered = leagues.index[(leagues["nunique"] >= MIN_OTHER_CLUBS) & (leagues["size"] >= MIN_OTHER_WAGES)]
        in_market = rows["league"].isin(covered).to_numpy()
        test = current & held_out & in_market
        if not test.any():
            continue
        train &= in_market
        estimate = np.minimum(design.estimate(target, train, test, weight), target[train].max())
        if MLS in covered:
            # Salary rules split MLS into a capped many and a few stars, which one trend in log wages serves badly.
            seasons = rows["season"].to_numpy()
            recent = train & (seasons > seasons[train].max() - _MLS_RECENT_SEASONS)
            estimate = (estimate + design.estimate_mean(target, train, test, weight)) / 2
            estimate = np.minimum(estimate, np.quantile(target[recent], _MLS_CEILING))
        fair[test] = estimate
    return fair[current]


def _described(rows: pd.DataFrame) -> pd.Series:
    known = rows["minutes"].notna() | rows["log_value"].notna()
    return known.groupby([rows["league"], rows["season"]]).transform("mean") >= MIN_DESCRIBED


def _club_folds(current: pd.DataFrame) -> list[list[str]]:
    """Clubs dealt out in order of strength, so that no fold takes all of a league's rich clubs with it."""
    clubs = current.groupby(["league", "club"], as_index=False)[["squad_value", "squad_above_style"]].first()
    ordered = clubs.sort_values(["league", "squad_value", "squad_above_style", "club"])["club"].unique().tolist()
    return [ordered[fold::FOLDS] for fold in range(min(FOLDS, len(ordered)))]


def _weights(rows: pd.DataFrame, season: int) -> np.ndarray:
    """Recent seasons count more, as do valuable players, on whom the money is; those who barely played, less."""
    worth = (rows["log_value_mean"] - rows["log_value_mean"].mean()).fillna(0)
    played = np.where(rows["minutes"] > 250, 1.0, 0.4)
    return (played * np.exp(0.25 * worth) * _SEASON_DECAY ** (season - rows["season"])).to_numpy()
