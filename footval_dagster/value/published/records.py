"""Look-ups that both papers need."""

import pandas as pd

from footval_dagster.tables.seasons import YEAR

_PROFILE = ["position", "birth_date", "height_cm"]


def age_on(birth_dates: pd.Series, days: pd.Series | pd.Timestamp) -> pd.Series:
    return (days - birth_dates) / YEAR


def with_profiles(seasons: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """Seasons with minutes, under Transfermarkt's position, birth date and height where it has them."""
    played = seasons[seasons["minutes"] > 0].reset_index(drop=True).copy()
    known = players.set_index("player_id")[_PROFILE].reindex(played["player_id"]).set_axis(played.index)
    played[_PROFILE] = known.fillna(played[_PROFILE])
    return played


def per_minute(seasons: pd.DataFrame, counts: list[str]) -> pd.DataFrame:
    """Each player's counts over the minutes of the rows that have them, so that a gap is not read as zero."""
    totals = seasons[counts].groupby(seasons["player_id"]).sum(min_count=1)
    minutes = seasons[counts].notna().mul(seasons["minutes"], axis=0).groupby(seasons["player_id"]).sum()
    return totals / minutes.where(minutes > 0)


def without_snapshots(rows: pd.DataFrame) -> pd.DataFrame:
    """Each season's last estimates, and not those of a `--as-of` date within it."""
    return rows[rows["as_of"] == rows.groupby("season")["as_of"].transform("max")]
