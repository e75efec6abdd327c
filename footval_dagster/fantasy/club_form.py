"""Expected goals for each coming match, from the clubs' results and chances before a deadline."""

import numpy as np
import pandas as pd

from footval_dagster.fantasy.game import Game
from footval_dagster.fantasy.poisson import goal_design, poisson_mode

HALF_LIFE_WEEKS = 26
SUMMER_WEEKS = 8
MEMORY_WEEKS = 100
# Goals are rare, so the chances behind them say more about the next match.
CHANCES_SHARE = 0.6
THREAT_PER_GOAL = 120
CLUB_PRECISION = 4.0
LEAGUE_PRECISION = 30.0
TYPICAL_AWAY_GOALS, TYPICAL_HOME_EFFECT = 1.25, 0.2
PROMOTED_ATTACK, PROMOTED_DEFENCE = -0.25, 0.22


def expected_goals(game: Game, weeks: int) -> pd.DataFrame:
    """A row for each deadline (`from_week`) and each side of the matches in its next `weeks` gameweeks."""
    sides = _with_chances(game)
    clock = _clock(game.calendar)
    sides["clock"] = sides["season"].map(clock) + sides["week"]
    clubs, design, prior_rate = _design(game, sides)
    precision = np.repeat([LEAGUE_PRECISION, CLUB_PRECISION], [2, 2 * clubs])
    when, season_of = sides["clock"].to_numpy(), sides["season"].to_numpy()
    against_prior = sides["performance"].to_numpy() / prior_rate

    rows, from_weeks, rates = [], [], []
    for season, week in game.deadlines[["season", "week"]].itertuples(index=False):
        age = clock[season] + week - when
        past = (age > 0) & (age <= MEMORY_WEEKS) & np.isfinite(against_prior)
        weights = prior_rate[past] * 0.5 ** (age[past] / HALF_LIFE_WEEKS)
        effects, _ = poisson_mode(design[past], against_prior[past], weights, precision, np.zeros(len(precision)))
        rows.append(ahead := np.flatnonzero((age <= 0) & (age > -weeks) & (season_of == season)))
        from_weeks.append(np.full(len(ahead), week))
        rates.append(prior_rate[ahead] * np.exp(design[ahead] @ effects))

    columns = ["season", "gameweek", "week", "fixture", "team", "home", "kickoff", "rest_days", "match_in_week"]
    coming = sides.iloc[np.concatenate(rows)][columns]
    coming = coming.assign(from_week=np.concatenate(from_weeks), goals_for=np.concatenate(rates)).reset_index(drop=True)
    both = coming.groupby(["season", "from_week", "fixture"])["goals_for"].transform("sum")
    return coming.assign(goals_against=both - coming["goals_for"])


def side_performances(game: Game) -> pd.DataFrame:
    """What each side's play in each finished match was worth in goals."""
    by_side = game.played.groupby(["season", "fixture", "team"])
    totals = by_side[["expected_goals", "threat"]].sum(min_count=1).assign(scored=by_side["scored"].first())
    chances = totals["expected_goals"].fillna(totals["threat"] / THREAT_PER_GOAL).fillna(totals["scored"])
    return (CHANCES_SHARE * chances + (1 - CHANCES_SHARE) * totals["scored"]).rename("performance").reset_index()


def _with_chances(game: Game) -> pd.DataFrame:
    sides = game.sides.merge(side_performances(game), how="left")
    sides["performance"] = sides["performance"].fillna(sides["scored"])
    sides["rest_days"] = (sides.groupby(["season", "team"])["kickoff"].diff() / pd.Timedelta(days=1)).clip(0, 14)
    sides["match_in_week"] = sides.groupby(["season", "gameweek", "team"]).cumcount()
    return sides


def _clock(calendar: pd.DataFrame) -> pd.Series:
    """The weeks that had passed when each season began."""
    lengths = calendar.groupby("season")["week"].max() + SUMMER_WEEKS
    return lengths.cumsum() - lengths


def _design(game: Game, sides: pd.DataFrame) -> tuple[int, np.ndarray, np.ndarray]:
    """The number of clubs, each side's row of the regression, and its goals before any result is known."""
    teams = game.teams.set_index(["season", "team"])
    teams["number"], codes = pd.factorize(teams["code"], sort=True)
    seasons = teams.index.get_level_values("season")
    stayed = pd.MultiIndex.from_arrays([seasons - 1, teams["code"]]).isin(
        list(zip(seasons, teams["code"], strict=True))
    )
    teams["promoted"] = ~stayed & pd.Series(stayed, index=teams.index).groupby("season").transform("any")
    own, other = (teams.loc[pd.MultiIndex.from_frame(sides[["season", side]])] for side in ("team", "opponent"))
    home = sides["home"].to_numpy()
    design = goal_design(own["number"].to_numpy(), other["number"].to_numpy(), home, len(codes))
    promotion = PROMOTED_ATTACK * own["promoted"].to_numpy() + PROMOTED_DEFENCE * other["promoted"].to_numpy()
    return len(codes), design, TYPICAL_AWAY_GOALS * np.exp(TYPICAL_HOME_EFFECT * home + promotion)
