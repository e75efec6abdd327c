"""Games from each club's side."""

import numpy as np
import pandas as pd


def from_both_sides(games: pd.DataFrame, keep: list[str]) -> pd.DataFrame:
    """Each game twice, with its `keep` columns and club_id, opponent_id, home, goal_difference and points."""

    def side(own: str, other: str) -> pd.DataFrame:
        margin = (games[f"{own}_goals"] - games[f"{other}_goals"]).astype(float)
        return games[keep].assign(
            club_id=games[f"{own}_club_id"],
            opponent_id=games[f"{other}_club_id"],
            home=float(own == "home"),
            goal_difference=margin,
            points=np.sign(margin).map({1: 3.0, 0: 1.0, -1: 0.0}),
        )

    return pd.concat([side("home", "away"), side("away", "home")], ignore_index=True)


def league_results(games: pd.DataFrame) -> pd.DataFrame:
    league = games[games["competition_type"] == "domestic_league"].dropna(subset=["home_goals", "away_goals"])
    named = league.assign(season=league["competition_season"], league_id=league["competition_id"])
    return from_both_sides(named, ["season", "date", "league_id"])
