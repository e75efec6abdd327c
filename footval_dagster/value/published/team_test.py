"""The performance-value paper's team test: whose player values best predict next season's points?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.evaluation.scores import rmse, score_rows

FEWEST_GAMES = 20
FEWEST_PLAYERS = 11
FEWEST_TEAMS = 5
_PEAK_AGE = 26

PAPER_TEST = "team test, summed"


def summed(squads: pd.DataFrame, value: str) -> pd.Series:
    return squads.groupby("club_id")[value].sum()


def by_minutes_without_age(squads: pd.DataFrame, value: str) -> pd.Series:
    """The geometric mean by last season's minutes, less what age adds to a price: youth wins no points."""
    clubs, log_values, minutes = squads["club_id"], np.log(squads[value]), squads["minutes"]
    years = squads["age"] - _PEAK_AGE
    terms = pd.DataFrame({"years": years, "past_peak": years.clip(lower=0), "playing": np.sqrt(minutes)})
    effects = np.linalg.lstsq(terms - terms.groupby(clubs).transform("mean"), log_values)[0]
    ageless = log_values - terms[["years", "past_peak"]] @ effects[:2]
    return np.exp((ageless * minutes).groupby(clubs).sum() / minutes.groupby(clubs).sum())


_AGGREGATIONS = {
    PAPER_TEST: (summed, False),
    "team test, summed, log ratio": (summed, True),
    "team test, by minutes without age, log ratio": (by_minutes_without_age, True),
}
"""How players make a team's rating, and whether equation 1 takes the log of the ratio."""


def _terms(results: pd.DataFrame, ratings: pd.Series, logged: bool) -> np.ndarray:
    ratio = results["club_id"].map(ratings) / results["opponent_id"].map(ratings)
    return np.column_stack([np.ones(len(results)), np.log(ratio) if logged else ratio, results["home"]])


def points_per_game(ratings: pd.Series, results: pd.DataFrame, season: int, logged: bool = False) -> pd.DataFrame:
    """Equation 1 (points = a + b x the ratio of ratings + c x home), fitted on `season` and applied to the next."""
    rated = results[results["club_id"].isin(ratings.index) & results["opponent_id"].isin(ratings.index)]
    past, coming = rated[rated["season"] == season], rated[rated["season"] == season + 1]
    if past.empty:
        coming = past
    coefficients = np.linalg.lstsq(_terms(past, ratings, logged), past["points"].to_numpy(dtype=float))[0]
    clubs = coming.assign(expected=_terms(coming, ratings, logged) @ coefficients).groupby("club_id")
    table = clubs[["points", "expected"]].mean()
    return table[clubs.size() >= FEWEST_GAMES].assign(season=season)


def team_scores(squads: pd.DataFrame, results: pd.DataFrame, variants: Sequence[str]) -> list[dict[str, Any]]:
    """Scores for each season and for all, from rows with season, club_id, age, minutes and a value for each variant.

    Every variant rates the same players. `gain` is over the paper's baseline, summed market values;
    `gain_like_for_like` is over market values that were aggregated in the same way.
    """
    squads = squads.dropna(subset=["club_id", "age", *variants]).query("minutes > 0")
    squads = squads[squads.groupby(["season", "club_id"])["minutes"].transform("size") >= FEWEST_PLAYERS]
    if squads.empty:
        return []
    tables = pd.concat(
        points_per_game(rate(rows, variant), results, season, logged).assign(variant=variant, segment=segment)
        for season, rows in squads.groupby("season")
        for variant in variants
        for segment, (rate, logged) in _AGGREGATIONS.items()
    )
    scores = []
    for season, tested in [*tables.groupby("season"), (None, tables)]:
        groups = dict(list(tested.groupby(["variant", "segment"])))
        for (variant, segment), teams in groups.items():
            if len(teams) >= FEWEST_TEAMS:
                metrics = _accuracy(teams)
                metrics["gain"] = _gain(metrics, _accuracy(groups["baseline", PAPER_TEST]))
                metrics["gain_like_for_like"] = _gain(metrics, _accuracy(groups["baseline", segment]))
                scores += score_rows("fair_value", variant, "out_of_time", segment, season, len(teams), metrics)
    return scores


def _accuracy(teams: pd.DataFrame) -> dict[str, float]:
    return {
        "pearson": teams["points"].corr(teams["expected"]),
        "median_error": (teams["points"] - teams["expected"]).abs().median(),
        "rmse": rmse(teams["points"], teams["expected"]),
    }


def _gain(own: dict[str, float], market: dict[str, float]) -> float:
    """The mean relative improvement in the three measures."""
    relative = pd.Series(own) / pd.Series(market) - 1
    return float(relative["pearson"] - relative["median_error"] - relative["rmse"]) / 3
