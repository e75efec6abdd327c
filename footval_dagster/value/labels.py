"""What became of a player's value. This is the only module that looks ahead."""

import numpy as np
import pandas as pd

from footval_dagster.value.history import QUIET, Valuations, day_numbers, pick

MAX_AGE_DAYS = 364
"""An older valuation says that the history has stopped, not that the value stood still."""


def value_on(asked: pd.DataFrame, valuations: Valuations, max_age_days: int = MAX_AGE_DAYS) -> pd.Series:
    """The value in euros for each (player_id, date); null without a valuation in the days before."""
    days = day_numbers(asked["date"])
    latest = valuations.latest(asked["player_id"], days)
    fresh = days - pick(valuations.rows["day"], latest) <= max_age_days
    return pd.Series(np.where(fresh, pick(valuations.rows["market_value_eur"], latest), np.nan), index=asked.index)


def later_value(rows: pd.DataFrame, valuations: Valuations, years: int, known_on: pd.Timestamp) -> pd.Series:
    """The value some years after each row's `as_of`; null if that is after `known_on`, or he is no longer valued."""
    due = rows["as_of"] + pd.DateOffset(years=years)
    known = (due <= known_on) & (due <= valuations.rows["date"].max() + QUIET)
    return value_on(rows[["player_id"]].assign(date=due), valuations).where(known)
