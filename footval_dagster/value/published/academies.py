"""Which players come from the best academies.

Youth clubs come from transfer rows, which exist only for players who lasted, so only the published models use this.
"""

from collections.abc import Sequence

import pandas as pd
from pydantic import Field

from footval_dagster.settings import Section
from footval_dagster.tables.spelling import fold

TOP_ACADEMIES = 20
_YOUTH_SIDE = r"^(.*\S)\s+(?:U-?\d\d|Youth|Yth\.?|Jgd\.?|Jugend|Academy)\s*$"


class AcademySettings(Section):
    section = "future_value"

    academies: list[str] = Field(
        default=[],
        description='The best academies, by their youth sides\' names without the age group ("Ajax" for "Ajax U17"). '
        "If empty, the 20 whose graduates were worth most at the time.",
    )


def unknown_academies(chosen: Sequence[str], spells: pd.DataFrame) -> list[str]:
    known = {fold(name) for name in spells["academy"].unique()}
    return [name for name in chosen if fold(name) not in known]


def youth_spells(transfers: pd.DataFrame) -> pd.DataFrame:
    """Each dated sign of a player at a youth side. "Ajax U17" and "Ajax Youth" are both the academy "Ajax"."""
    ordered = transfers.sort_values(["date", "player_id", "from_club_id", "to_club_id"])
    names = pd.Series(pd.concat([ordered["from_club_name"], ordered["to_club_name"]]).dropna().unique(), dtype="str")
    academy_of = dict(zip(names, names.str.extract(_YOUTH_SIDE)[0], strict=True))
    academy = ordered["to_club_name"].map(academy_of).fillna(ordered["from_club_name"].map(academy_of))
    return ordered[["player_id", "date"]].assign(academy=academy).dropna()


def last_academies(spells: pd.DataFrame, day: pd.Timestamp) -> pd.Series:
    """Each player's last academy as known on `day`."""
    return spells[spells["date"] <= day].groupby("player_id")["academy"].last()


def best_academies(spells: pd.DataFrame, valuations: pd.DataFrame, day: pd.Timestamp) -> list[str]:
    """The academies whose graduates were worth most on `day`."""
    recent = valuations[valuations["date"].between(day - pd.DateOffset(years=1), day)].sort_values("date")
    values = recent.groupby("player_id")["market_value_eur"].last()
    return list(values.groupby(last_academies(spells, day)).sum().nlargest(TOP_ACADEMIES).index)


def from_top_academy(
    asked: pd.DataFrame, spells: pd.DataFrame, valuations: pd.DataFrame, chosen: Sequence[str]
) -> pd.Series:
    """1 or 0 for each `player_id`, judged at the start of the half-year of his `date`."""
    flag = pd.Series(0.0, index=asked.index)
    for (year, half), rows in asked.groupby([asked["date"].dt.year, asked["date"].dt.month > 6]):
        day = pd.Timestamp(year, 7 if half else 1, 1)
        top = {fold(name) for name in chosen or best_academies(spells, valuations, day)}
        academies = last_academies(spells, day)
        names = [name for name in academies.unique() if fold(name) in top]
        flag[rows.index] = rows["player_id"].map(academies).isin(names).astype(float)
    return flag
