"""Forecasts of the change in log value, in two stages.

The first learns each horizon from many years of Transfermarkt's tables. The second learns, from the few seasons that
Wyscout covers, what form and the gap to the fair value add within a year. Longer horizons take a multiple of that,
because seasons with Wyscout and a known outcome two or three years later are few or none.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from footval_dagster.errors import NotEnoughData
from footval_dagster.evaluation.boosting import Trees, fit_trees
from footval_dagster.tables import value_features as declared
from footval_dagster.tables.value import HORIZONS
from footval_dagster.value.history import Valuations
from footval_dagster.value.labels import later_value
from footval_dagster.value.reasons import estimate_of, no_effects, rounded, tree_effects

SEASONS = 9
"""How many earlier seasons the first stage learns from."""

MARKET_FEATURES = [*declared.PERSON, *declared.HISTORY, *declared.MATCHES, *declared.SQUAD, *declared.CONTRACT]
_PLAYING = [*declared.FORM, *declared.SURROUNDINGS, "above_team", "above_league", "fair_gap"]
_BARE = [*declared.PERSON, "log_value"]
_RECENT = ["days_since_valued", "last_change", "change_1y", "below_peak", "late_start_share", "injured_share"]

_MIN_ROWS = 40
_MIN_CORRECTION_ROWS = 200
_YEARLY_FADE = 0.7
_CORRECTION_SEASONS = 4


@dataclass(frozen=True)
class Stages:
    first: dict[int, Trees]
    second: Trees | None

    def effects(self, rows: pd.DataFrame) -> dict[int, tuple[pd.DataFrame, pd.DataFrame]]:
        """By horizon: each stage's effects. A horizon with no outcomes yet stretches the longest that has some."""
        first = {years: tree_effects(model, rows) for years, model in self.first.items()}
        second = no_effects(rows.index)
        if self.second:
            played = rows["fair_gap"].notna()
            second.loc[played] = tree_effects(self.second, rows[played])
        found = {}
        for years in HORIZONS:
            learnt = max((known for known in first if known <= years), default=None)
            own = first[learnt] * np.sqrt(years / learnt) if learnt else no_effects(rows.index)
            found[years] = own, second * np.sqrt(years)
        return found


def with_changes(rows: pd.DataFrame, valuations: Valuations, known_on: pd.Timestamp) -> pd.DataFrame:
    """Valued rows, with the change in log value over each horizon where it was known by `known_on`."""
    rows = rows[rows["log_value"].notna()]
    changes = {f"y{h}": np.log(later_value(rows, valuations, h, known_on)) - rows["log_value"] for h in HORIZONS}
    return rows.assign(**changes)


def forecast_values(
    panel: pd.DataFrame, valuations: Valuations, as_of: pd.Timestamp, same_day_rows: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows of `forecast_points` and of `forecast_reasons`.

    panel: `value_features` up to `as_of`, with each row's `fair_value_eur`.
    same_day_rows: in mid-season, the market features on this day of earlier years. A value half a year old is usual
    in December and a warning sign in July, so the first stage must learn from the same time of year.
    """
    now = panel[panel["as_of"] == as_of]
    now = now.assign(start_eur=now["market_value_eur"].fillna(now["fair_value_eur"])).dropna(subset="start_eur")
    if now.empty:
        raise NotEnoughData("nobody has a recent market value or a fair value")
    past = with_changes(panel[panel["as_of"] < as_of], valuations, as_of)
    past = _priced_at(past, np.exp(past["log_value"]))
    market = past if same_day_rows is None else with_changes(same_day_rows, valuations, as_of)
    full = _fit_stages(past, MARKET_FEATURES, [*_BARE, *_RECENT, *_PLAYING, *declared.CONTRACT, "established"], market)
    # Outside the covered leagues, the files list only those who later made it. That must not flatter the unlisted.
    established = past[past["established"]]
    unselected = established if established["y1"].count() >= _MIN_CORRECTION_ROWS else past
    has_play = now["fair_value_eur"].notna() | (now["value_source"] != "transfermarkt")
    bare = _fit_stages(unselected if has_play.any() else past.iloc[:0], _BARE, [*_BARE, *_PLAYING, *declared.CONTRACT])

    listed = now[now["value_source"] == "transfermarkt"]
    from_history = full.effects(_priced_at(listed, listed["start_eur"]))
    from_start = bare.effects(_priced_at(now[has_play], now.loc[has_play, "start_eur"]))
    valued = now[now["fair_value_eur"].notna() & now["market_value_eur"].notna()]
    from_fair = bare.effects(_priced_at(valued, valued["fair_value_eur"]))

    points, reasons, start = [], [], np.log(now["start_eur"])
    for years in HORIZONS:
        effects = [sum_stages(from_history[years]), sum_stages(from_start[years]).drop(listed.index, errors="ignore")]
        who = now[["season", "as_of", "player_id", "start_eur"]].assign(horizon_years=years)
        reasons.append(who.join(rounded(pd.concat(effects))))
        points.append(
            who.assign(
                forecast=np.log(estimate_of(reasons[-1])),
                first_stage=(start + from_history[years][0].sum(axis=1)).round(3),
                without_history=(start + sum_stages(from_start[years]).sum(axis=1)).round(3),
                without_value=(np.log(now["fair_value_eur"]) + sum_stages(from_fair[years]).sum(axis=1)).round(3),
                age_curve=(start + _age_curve(market, now["age"], years)).round(3),
            )
        )
    return pd.concat(points), pd.concat(reasons)


def sum_stages(stages: tuple[pd.DataFrame, pd.DataFrame]) -> pd.DataFrame:
    return stages[0] + stages[1]


def _priced_at(rows: pd.DataFrame, value: pd.Series) -> pd.DataFrame:
    log_value = np.log(value)
    return rows.assign(
        log_value=log_value,
        fair_gap=np.log(rows["fair_value_eur"]) - log_value,
        above_team=log_value - rows["team_value"],
        above_league=log_value - rows["league_value"],
    )


def _fit_stages(
    past: pd.DataFrame,
    first_features: Sequence[str],
    second_features: Sequence[str],
    market: pd.DataFrame | None = None,
) -> Stages:
    market = past if market is None else market
    first = {years: model for years in HORIZONS if (model := _fit_first(market, first_features, years))}
    played = past[past["fair_gap"].notna() & past["y1"].notna()]
    played = played[played["season"] > played["season"].max() - _CORRECTION_SEASONS]
    if len(played) < _MIN_CORRECTION_ROWS:
        return Stages(first, None)
    one_year = first[1] if market is past else _fit_first(past, first_features, 1)
    assert one_year is not None
    left = played["y1"] - one_year.predict(played)
    second = fit_trees(
        played[list(second_features)],
        left - left.groupby(played["season"]).transform("mean"),
        weight=_recency(played),
        trees=int(np.clip(len(played) // 20, 40, 400)),
        learning_rate=0.05,
        num_leaves=14,
        min_data_in_leaf=50,
        feature_fraction=0.3,
        extra_trees=True,
    )
    return Stages(first, second)


def _fit_first(past: pd.DataFrame, features: Sequence[str], years: int) -> Trees | None:
    rows = past[past[f"y{years}"].notna()]
    if len(rows) < _MIN_ROWS:
        return None
    change, weight = rows[f"y{years}"], _recency(rows)
    # One season's boom or slump is nothing that a player's features should be credited with: only its average stays.
    steadied = change - change.groupby(rows["season"]).transform("mean") + np.average(change, weights=weight)
    return fit_trees(
        rows[list(features)],
        steadied,
        weight=weight,
        trees=int(np.clip(len(rows) // 100, 30, min(150, 15 * len(features)))),
        learning_rate=0.1,
        min_data_in_leaf=int(np.clip(len(rows) // 50, 10, 300)),
        feature_fraction=0.4 if len(features) > len(_BARE) else 1.0,
    )


def _recency(rows: pd.DataFrame) -> pd.Series:
    weight = _YEARLY_FADE ** (rows["season"].max() - rows["season"])
    return weight / weight.mean()


def _age_curve(past: pd.DataFrame, ages: pd.Series, years: int) -> pd.Series:
    def whole_years(age: pd.Series) -> pd.Series:
        return np.floor(age.clip(17, 38))

    return whole_years(ages).map(past[f"y{years}"].groupby(whole_years(past["age"])).mean()).fillna(0)
