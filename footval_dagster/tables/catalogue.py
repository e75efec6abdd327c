"""The one catalogue of playing statistics: the future-value paper's counts and ratios, in football words.

Names are the paper's without `total_`. A source that lacks a statistic leaves it null; null is never zero.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from footval_dagster.tables.table import Column

if TYPE_CHECKING:
    import pandas as pd

COUNTS = {
    "matches": "matches played",
    # The paper speaks of 111 counts and lists 108. These three are the rest of Wyscout's own list.
    "matches_in_start": "starts",
    "matches_substituted": "matches taken off",
    "matches_coming_off": "matches off the bench",
    "minutes": "minutes played",
    "goals": "goals",
    "assists": "assists",
    "shots": "shots",
    "head_shots": "headed shots",
    "yellow_cards": "yellow cards",
    "red_cards": "red cards",
    "direct_red_cards": "straight red cards",
    "penalties": "penalties taken",
    "linkup_plays": "link-up plays",
    "duels": "duels",
    "duels_won": "duels won",
    "defensive_duels": "defensive duels",
    "defensive_duels_won": "defensive duels won",
    "offensive_duels": "attacking duels",
    "offensive_duels_won": "attacking duels won",
    "aerial_duels": "aerial duels",
    "aerial_duels_won": "aerial duels won",
    "fouls": "fouls",
    "passes": "passes",
    "successful_passes": "passes completed",
    "smart_passes": "line-breaking passes",
    "successful_smart_passes": "line-breaking passes completed",
    "passes_to_final_third": "passes to the final third",
    "successful_passes_to_final_third": "passes completed to the final third",
    "crosses": "crosses",
    "successful_crosses": "crosses completed",
    "forward_passes": "forward passes",
    "successful_forward_passes": "forward passes completed",
    "back_passes": "back passes",
    "successful_back_passes": "back passes completed",
    "through_passes": "through balls",
    "successful_through_passes": "through balls completed",
    "key_passes": "key passes",
    "successful_key_passes": "key passes completed",
    "vertical_passes": "vertical passes",
    "successful_vertical_passes": "vertical passes completed",
    "long_passes": "long passes",
    "successful_long_passes": "long passes completed",
    "dribbles": "dribbles",
    "successful_dribbles": "dribbles completed",
    "interceptions": "interceptions",
    "defensive_actions": "defensive actions",
    "successful_defensive_actions": "successful defensive actions",
    "attacking_actions": "attacking actions",
    "successful_attacking_actions": "successful attacking actions",
    "free_kicks": "free kicks taken",
    "free_kicks_on_target": "free kicks on target",
    "direct_free_kicks": "shots from free kicks",
    "direct_free_kicks_on_target": "shots on target from free kicks",
    "corners": "corners taken",
    "successful_penalties": "penalties scored",
    "successful_linkup_plays": "link-up plays completed",
    "accelerations": "accelerations with the ball",
    "pressing_duels": "pressing duels",
    "pressing_duels_won": "pressing duels won",
    "loose_ball_duels": "loose-ball duels",
    "loose_ball_duels_won": "loose-ball duels won",
    "missed_balls": "miscontrols",
    "shot_assists": "passes that led to a shot",
    "shot_on_target_assists": "passes that led to a shot on target",
    "recoveries": "ball recoveries",
    "opponent_half_recoveries": "recoveries in the opponents' half",
    "dangerous_opponent_half_recoveries": "dangerous recoveries in the opponents' half",
    "losses": "balls lost",
    "own_half_losses": "balls lost in his own half",
    "dangerous_own_half_losses": "dangerous losses in his own half",
    "xg_shot": "expected goals",
    "xg_assist": "expected assists",
    "xg_save": "expected goals faced",
    "received_pass": "passes received",
    "touch_in_box": "touches in the box",
    "progressive_run": "progressive runs",
    "offsides": "offsides",
    "clearances": "clearances",
    "second_assists": "second assists",
    "third_assists": "third assists",
    "shots_blocked": "shots blocked",
    "fouls_suffered": "fouls won",
    "progressive_passes": "progressive passes",
    "counterpressing_recoveries": "counter-pressing recoveries",
    "sliding_tackles": "sliding tackles",
    "goal_kicks": "goal kicks",
    "dribbles_against": "dribbles faced",
    "dribbles_against_won": "dribbles stopped",
    "goal_kicks_short": "short goal kicks",
    "goal_kicks_long": "long goal kicks",
    "shots_on_target": "shots on target",
    "successful_progressive_passes": "progressive passes completed",
    "successful_sliding_tackles": "sliding tackles won",
    "successful_goal_kicks": "goal kicks completed",
    "field_aerial_duels": "outfield aerial duels",
    "field_aerial_duels_won": "outfield aerial duels won",
    "gk_clean_sheets": "clean sheets",
    "gk_conceded_goals": "goals conceded",
    "gk_shots_against": "shots on target faced",
    "gk_exits": "times off his line",
    "gk_successful_exits": "successful times off his line",
    "gk_aerial_duels": "aerial duels in goal",
    "gk_aerial_duels_won": "aerial duels won in goal",
    "gk_saves": "saves",
    "new_duels_won": "duels won (newer definition)",
    "new_defensive_duels_won": "defensive duels won (newer definition)",
    "new_offensive_duels_won": "attacking duels won (newer definition)",
    "new_successful_dribbles": "dribbles completed (newer definition)",
    "lateral_passes": "sideways passes",
    "successful_lateral_passes": "sideways passes completed",
}

EXTRA_COUNTS = {
    "non_penalty_goals": "goals without penalties",
    "head_goals": "headed goals",
    "padj_interceptions": "interceptions, adjusted for possession",
    "padj_sliding_tackles": "sliding tackles, adjusted for possession",
    "crosses_to_goalie_box": "crosses to the six-yard box",
    "received_long_passes": "long passes received",
    "short_passes": "short and medium passes",
    "successful_short_passes": "short and medium passes completed",
    "passes_to_penalty_area": "passes to the box",
    "successful_passes_to_penalty_area": "passes completed to the box",
    "deep_completions": "passes completed near goal",
    "deep_completed_crosses": "crosses completed near goal",
    "pass_metres": "distance passed",
    "gk_back_passes_received": "back passes received in goal",
}
"""Counts that exports have and the paper does not use."""

ALL_COUNTS = COUNTS | EXTRA_COUNTS


class Ratio(NamedTuple):
    label: str
    numerator: str
    denominators: tuple[str, ...]
    """Summed."""


def _ratio(label: str, numerator: str, *denominators: str) -> Ratio:
    return Ratio(label, numerator, denominators)


RATIOS = {
    "ratio_minutes": _ratio("minutes per match", "minutes", "matches"),
    "ratio_goals_shots": _ratio("goals per shot", "goals", "shots"),
    "ratio_xg_shots": _ratio("quality of chances", "xg_shot", "shots"),
    "ratio_goals_xg": _ratio("finishing against expected goals", "goals", "xg_shot"),
    "ratio_assists_xa": _ratio("assists against expected assists", "assists", "xg_assist"),
    "ratio_duels_won": _ratio("share of duels won", "duels_won", "duels"),
    "ratio_def_duels_won": _ratio("share of defensive duels won", "defensive_duels_won", "defensive_duels"),
    "ratio_off_duels_won": _ratio("share of attacking duels won", "offensive_duels_won", "offensive_duels"),
    "ratio_air_duels_won": _ratio("share of aerial duels won", "aerial_duels_won", "aerial_duels"),
    "ratio_passes": _ratio("pass accuracy", "successful_passes", "passes"),
    "ratio_smart_passes": _ratio("line-breaking pass accuracy", "successful_smart_passes", "smart_passes"),
    "ratio_third_passes": _ratio(
        "accuracy into the final third", "successful_passes_to_final_third", "passes_to_final_third"
    ),
    "ratio_crosses": _ratio("crossing accuracy", "successful_crosses", "crosses"),
    "ratio_for_passes": _ratio("forward pass accuracy", "successful_forward_passes", "forward_passes"),
    "ratio_back_passes": _ratio("back pass accuracy", "successful_back_passes", "back_passes"),
    "ratio_through_passes": _ratio("through ball accuracy", "successful_through_passes", "through_passes"),
    "ratio_key_passes": _ratio("key pass accuracy", "successful_key_passes", "key_passes"),
    "ratio_vert_passes": _ratio("vertical pass accuracy", "successful_vertical_passes", "vertical_passes"),
    "ratio_long_passes": _ratio("long pass accuracy", "successful_long_passes", "long_passes"),
    "ratio_dribbles": _ratio("share of dribbles completed", "successful_dribbles", "dribbles"),
    "ratio_def_actions": _ratio(
        "defensive share of actions", "defensive_actions", "defensive_actions", "attacking_actions"
    ),
    "ratio_att_actions": _ratio(
        "attacking share of actions", "attacking_actions", "defensive_actions", "attacking_actions"
    ),
    "ratio_penalties": _ratio("share of penalties scored", "successful_penalties", "penalties"),
    "ratio_linup_plays": _ratio("share of link-up plays completed", "successful_linkup_plays", "linkup_plays"),
    "ratio_pressing_duels": _ratio("share of pressing duels won", "pressing_duels_won", "pressing_duels"),
    "ratio_loose_ball": _ratio("share of loose balls won", "loose_ball_duels_won", "loose_ball_duels"),
    "ratio_opp_recoveries": _ratio("share of recoveries made high up", "opponent_half_recoveries", "recoveries"),
    "ratio_dang_recoveries": _ratio(
        "share of high recoveries that are dangerous", "dangerous_opponent_half_recoveries", "opponent_half_recoveries"
    ),
    "ratio_own_losses": _ratio("share of losses in his own half", "own_half_losses", "losses"),
    "ratio_dang_losses": _ratio(
        "share of own-half losses that are dangerous", "dangerous_own_half_losses", "own_half_losses"
    ),
    "ratio_dribbles_against": _ratio("share of dribbles stopped", "dribbles_against_won", "dribbles_against"),
    "ratio_field_aerial_duels": _ratio(
        "share of outfield aerial duels won", "field_aerial_duels_won", "field_aerial_duels"
    ),
    "ratio_save_xs": _ratio("saves per expected goal faced", "gk_saves", "xg_save"),
    "ratio_succ_exit": _ratio("success off his line", "gk_successful_exits", "gk_exits"),
    "ratio_gk_air_duels": _ratio("share of aerial duels won in goal", "gk_aerial_duels_won", "gk_aerial_duels"),
    "ratio_lat_passes": _ratio("sideways pass accuracy", "successful_lateral_passes", "lateral_passes"),
    "ratio_clean_game": _ratio("clean sheets per match", "gk_clean_sheets", "matches"),
}

LABELS = ALL_COUNTS | {name: ratio.label for name, ratio in RATIOS.items()}

COUNT_COLUMNS = [
    Column(name, "float", f"{label[0].upper()}{label[1:]}, in total.", null=True, ge=0)
    for name, label in ALL_COUNTS.items()
]


def ratios(counts: pd.DataFrame) -> pd.DataFrame:
    """The 37 ratios of summed counts. One is null where a count is absent or its denominator is zero."""
    import pandas as pd

    known = counts.reindex(columns=list(COUNTS)).astype(float)

    def divide(ratio: Ratio) -> pd.Series:
        denominator = known[list(ratio.denominators)].sum(axis=1, skipna=False)
        return known[ratio.numerator] / denominator.where(denominator > 0)

    return pd.DataFrame({name: divide(ratio) for name, ratio in RATIOS.items()})
