"""First estimates that need no training: the chance of playing, and a full match's points built up from the rules."""

import numpy as np
import pandas as pd

from footval_dagster.fantasy.club_form import CHANCES_SHARE, THREAT_PER_GOAL
from footval_dagster.fantasy.features import fading_sums
from footval_dagster.fantasy.game import DEADLINE, Game, known_before
from footval_dagster.fantasy.rules import Rules
from footval_dagster.fantasy.scoring import HOUR, basic_points, match_points

# Per 90 minutes, for GK, DEF, MID and FWD. A player's own record outweighs these after PRIOR_MATCHES full matches.
TYPICAL = {
    "goals": (0.0, 0.04, 0.15, 0.35),
    "assists": (0.0, 0.06, 0.16, 0.16),
    "saves": (3.0, 0.0, 0.0, 0.0),
    "yellow_cards": (0.06, 0.17, 0.18, 0.14),
}
TYPICAL_PRICE = (47, 47, 58, 65)
TYPICAL_PLACES = (1, 4, 4, 2)
PRIOR_MATCHES = 6
CLUB_GOALS = 1.4
CREATIVITY_PER_ASSIST = 120
ASSISTS_PER_EXPECTED = 1.4
FULL_MATCH, CAMEO = 86, 22
"""Mean minutes of those who reach the hour, and of those who play less."""


def first_chances(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The chance of playing, and of then reaching the hour. A newcomer is judged by his price within his club."""
    by_price = np.where(rows["price_rank"] <= np.take(TYPICAL_PLACES, rows["position"]), 0.7, 0.2)
    plays = 0.85 * rows["played_1.5"] + 0.15 * by_price
    return np.where(plays.isna(), by_price, plays), (0.2 + 0.75 * rows["hour_if_used"].fillna(0.6)).to_numpy()


def component_points(rows: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Expected points by source, for a player who reaches the hour in this match."""
    position, share = rows["position"].to_numpy(), FULL_MATCH / 90
    evidence = (rows["nineties_long"] / (rows["nineties_long"] + PRIOR_MATCHES)).fillna(0)
    dearness = (rows["price"] / np.take(TYPICAL_PRICE, position)).clip(0.7, 1.6)
    measured = (rows["expected_nineties_long"] / rows["nineties_long"]).fillna(0)

    def shrunk(name: str, own: pd.Series, scale: pd.Series | float = 1.0) -> pd.Series:
        return evidence * own.fillna(0) + (1 - evidence) * np.take(TYPICAL[name], position) * scale

    def attacking(name: str, done: str, expected: pd.Series, index: pd.Series) -> pd.Series:
        chances = measured * expected.fillna(0) + (1 - measured) * index.fillna(rows[done])
        own = CHANCES_SHARE * chances + (1 - CHANCES_SHARE) * rows[done]
        in_an_average_side = own * CLUB_GOALS / rows["club_goals_long"].clip(lower=0.8)
        return share * shrunk(name, in_an_average_side, dearness) * rows["goals_for"] / CLUB_GOALS

    goals = attacking("goals", "goals_scored_long", rows["expected_goals_long"], rows["threat_long"] / THREAT_PER_GOAL)
    assists = attacking(
        "assists",
        "assists_long",
        ASSISTS_PER_EXPECTED * rows["expected_assists_long"],
        rows["creativity_long"] / CREATIVITY_PER_ASSIST,
    )
    conceded = share * rows["goals_against"]
    clean_sheet = np.exp(-conceded)
    # The mean of a Poisson count halved and rounded down.
    pairs_conceded = conceded / 2 - (1 - clean_sheet**2) / 4
    saves = shrunk("saves", rows["saves_long"]) * np.sqrt(conceded / CLUB_GOALS)
    return pd.DataFrame(
        {
            "for_playing": rules.appearance
            + rules.hour
            + rules.yellow_card * shrunk("yellow_cards", rows["yellow_cards_long"]),
            "for_goals": np.take(rules.goal, position) * goals,
            "for_assists": rules.assist * assists,
            "for_defence": np.take(rules.clean_sheet, position) * clean_sheet
            + np.take(rules.two_conceded, position) * pairs_conceded,
            "for_saves": rules.three_saves * (saves - 1).clip(lower=0) / 3,
            "for_bonus": 1.3 * goals + 0.4 * assists + 0.6 * clean_sheet * (position < 2),
        }
    )


def newer_rules_points(game: Game, asked: pd.DataFrame, season: int, rules: Rules) -> pd.Series:
    """Points per full match from what older seasons did not record: defensive actions, and any rule unknown to us."""
    played = game.played
    rows = played[
        (played["minutes"] >= HOUR) & ((played["season"] == season) | played["defensive_contribution"].notna())
    ]
    position = rows["position"].to_numpy()
    scored = rows["total_points"].where(rows["season"] == season, match_points(rows, position, rules))
    extra = pd.DataFrame({"points": scored - basic_points(rows, position, rules), "matches": 1})
    if not extra["points"].any():
        return pd.Series(0.0, index=asked.index)
    asked = asked[[*DEADLINE, "code", "position"]]
    own = known_before(asked, fading_sums(extra, 0.96, rows["code"]), rows, ["code"]).fillna(0)
    peers = known_before(asked, extra.groupby(position).cumsum(), rows, ["position"])
    usual = (peers["points"] / peers["matches"]).fillna(0)
    return (own["points"] + PRIOR_MATCHES / 2 * usual) / (own["matches"] + PRIOR_MATCHES / 2)
