"""How the forecasts did, on the same rows as the naive rule."""

from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.evaluation.scores import mae, rmse, score_rows
from footval_dagster.fantasy.game import DEADLINE, Game, last_five

MODEL = "fpl_points"
KEY = [*DEADLINE, "element"]
FORM_GAMEWEEK = 6
LAST_WEEKS = 7


def beside_outcomes(forecasts: pd.DataFrame, published: pd.DataFrame, game: Game) -> pd.DataFrame:
    """A row for each player and gameweek with a match, and each distance: the outcome and each variant's forecast."""
    outcomes = game.played.groupby(KEY, as_index=False).agg(
        actual=("total_points", "sum"), minutes=("minutes", "sum"), matches=("fixture", "size"), week=("week", "first")
    )
    rows = forecasts[[*KEY, "from_gameweek", "weeks_ahead", "points"]].rename(columns={"points": "footval"})
    rows = rows.merge(outcomes).merge(
        published.groupby(KEY, as_index=False).agg(published=("forest", "sum")), how="left"
    )
    rows["baseline"] = rows["matches"] * last_five(game.played, rows.assign(gameweek=rows["from_gameweek"]))
    rows["weeks_left"] = rows["season"].map(game.calendar.groupby("season")["week"].max()) - rows["week"]
    return rows


def segments(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The headline segment, `all`, is the next gameweek from the sixth on, when the naive rule has five matches."""
    settled = rows[rows["from_gameweek"] >= FORM_GAMEWEEK]
    upcoming = settled[settled["weeks_ahead"] == 1]
    closing = upcoming[upcoming["weeks_left"] < LAST_WEEKS]
    played, points = closing["minutes"] > 0, closing["actual"]
    groups = {
        "did not play": ~played,
        "played, 0-2 points": played & (points <= 2),
        "0-2 points with non-players": points <= 2,
        "3-4 points": points.between(3, 4),
        "5+ points": points >= 5,
    }
    later = settled[settled["weeks_ahead"] > 1].assign(published=np.nan)
    return {
        "all": upcoming,
        "gameweeks 1-5": rows[(rows["gameweek"] < FORM_GAMEWEEK) & (rows["weeks_ahead"] == 1)],
        **{f"{weeks} weeks ahead": group for weeks, group in later.groupby("weeks_ahead")},
        **{f"last {LAST_WEEKS} gameweeks: {name}": closing[among] for name, among in groups.items()},
    }


def variant_scores(rows: pd.DataFrame, segment: str, season: int) -> list[dict[str, Any]]:
    """For each variant that covers all the rows."""
    scores = []
    for variant in ("footval", "published", "baseline"):
        if len(rows) and variant in rows and rows[variant].notna().all():
            error, naive = rmse(rows["actual"], rows[variant]), rmse(rows["actual"], rows["baseline"])
            metrics = {
                "rmse": error,
                "mae": mae(rows["actual"], rows[variant]),
                "rmse_ratio": error / (naive or np.nan),
            }
            scores += score_rows(MODEL, variant, "out_of_time", segment, season, len(rows), metrics)
    return scores
