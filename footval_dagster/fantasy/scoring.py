"""From what happened in a match to fantasy points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from footval_dagster.fantasy.rules import Rules
from footval_dagster.tables.fantasy import FPL_POSITIONS

HOUR = 60


def position_numbers(positions: pd.Series) -> np.ndarray:
    """0 for a goalkeeper up to 3 for a forward: the order of the rules' lists."""
    return pd.Index(FPL_POSITIONS).get_indexer(positions)


def basic_points(matches: pd.DataFrame, position: np.ndarray, rules: Rules) -> pd.Series:
    """Points for all that every season records, which leaves out defensive actions."""
    return (
        rules.appearance * (matches["minutes"] > 0)
        + rules.hour * (matches["minutes"] >= HOUR)
        + np.take(rules.goal, position) * matches["goals_scored"]
        + rules.assist * matches["assists"]
        + np.take(rules.clean_sheet, position) * matches["clean_sheets"]
        + np.take(rules.two_conceded, position) * (matches["goals_conceded"] // 2)
        + rules.three_saves * (matches["saves"] // 3)
        + rules.penalty_saved * matches["penalties_saved"]
        + rules.penalty_missed * matches["penalties_missed"]
        + rules.yellow_card * matches["yellow_cards"]
        + rules.red_card * matches["red_cards"]
        + rules.own_goal * matches["own_goals"]
        + matches["bonus"]
    )


def match_points(matches: pd.DataFrame, position: np.ndarray, rules: Rules) -> pd.Series:
    enough_actions = matches["defensive_contribution"] >= np.take(rules.defensive_actions, position)
    return basic_points(matches, position, rules) + np.take(rules.defensive_points, position) * enough_actions


def is_formation(positions: Sequence[int], rules: Rules) -> bool:
    counts = [positions.count(position) for position in range(len(FPL_POSITIONS))]
    bounds = zip(rules.fewest_starters, counts, rules.most_starters, strict=True)
    return len(positions) == rules.starters and all(fewest <= count <= most for fewest, count, most in bounds)
