"""What one player is worth to one club."""

import numpy as np
import pandas as pd

from footval_dagster.impact.league import League
from footval_dagster.impact.simulation import Seasons


def _revenue_change(seasons: Seasons, club: int, strength: float) -> np.ndarray:
    """The change in each season, if the club alone were of another strength."""
    revenue = seasons.league.prizes.revenue
    if revenue is None:
        return np.full(seasons.runs, np.nan)
    means, variances = seasons.league.strengths
    points = seasons.replayed(np.where(np.arange(len(means)) == club, strength, means), variances)
    return revenue[seasons.place_of(club, points)] - revenue[seasons.place_of(club, seasons.points)]


def _revenue_lost(seasons: Seasons, club: int, weaker_by: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Revenue lost at each loss of strength, with its error: a parabola through no loss and two simulated ones."""
    reach = np.abs(weaker_by).max(initial=1e-9)
    strength = seasons.league.strengths[0][club]
    lost = -np.array([_revenue_change(seasons, club, strength - share * reach) for share in (0.5, 1.0)])
    x = weaker_by / reach
    weights = np.column_stack([4 * x * (1 - x), x * (2 * x - 1)])
    variance = ((weights @ np.cov(lost)) * weights).sum(axis=1) / seasons.runs
    return weights @ lost.mean(axis=1), np.sqrt(np.maximum(variance, 0))


def marginal_worth(league: League, runs: int) -> pd.DataFrame:
    """The squads, with the points and revenue that each player's club would lose without him."""
    seasons = Seasons(league, runs)
    worths = []
    for club, (club_id, name) in enumerate(zip(league.clubs["club_id"], league.clubs["club"], strict=True)):
        squad = league.squad(club_id)
        everyone_then_each_left_out = 1 - np.eye(len(squad) + 1, len(squad), k=-1)
        mean, variance = league.strength(squad, everyone_then_each_left_out)
        points = league.points_at(club_id, mean, variance)
        revenue, error = _revenue_lost(seasons, club, mean[0] - mean[1:])
        worths.append(squad.assign(club=name, points=points[0] - points[1:], revenue=revenue, revenue_se=error))
    return pd.concat(worths, ignore_index=True).sort_values("points", ascending=False, kind="stable")


def worth_to_each_club(league: League, player: pd.DataFrame, runs: int) -> pd.DataFrame:
    """What one player (a squad row) adds to each club, against a league in which nobody has him."""
    others = league.with_squads(league.squads[league.squads["player_id"] != player["player_id"].iloc[0]])
    seasons = Seasons(others, runs)
    rows = []
    for club, (club_id, name) in enumerate(zip(league.clubs["club_id"], league.clubs["club"], strict=True)):
        squad = pd.concat([others.squad(club_id), player])
        without_then_with = np.ones((2, len(squad)))
        without_then_with[0, -1] = 0
        mean, variance = others.strength(squad, without_then_with)
        change = _revenue_change(seasons, club, mean[1])
        points = np.diff(others.points_at(club_id, mean, variance))[0]
        rows.append((club_id, name, points, change.mean(), change.std(ddof=1) / np.sqrt(runs)))
    table = pd.DataFrame(rows, columns=["club_id", "club", "points", "revenue", "revenue_se"])
    return table.sort_values(["revenue", "points"], ascending=False, ignore_index=True)
