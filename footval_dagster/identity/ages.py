"""From an exported age to a range of birth dates.

An export does not say on which day its ages were taken: some use the season's end, others the download. The players
who can be linked without their age give that day away.
"""

import numpy as np
import pandas as pd

from footval_dagster.tables.seasons import YEAR

_LEAST_WITNESSES = 5
_SLACK = pd.Timedelta(days=60)


def day_of_ages(ages: pd.Series, birth_dates: pd.Series) -> tuple[pd.Timestamp, pd.Timestamp] | None:
    """The first and last day on which most of these players were of these ages, if enough of them agree."""
    turned = (birth_dates + ages * YEAR).dropna().sort_values()
    starts, ends = turned.to_numpy(), (turned + YEAR).to_numpy()
    agreeing = np.searchsorted(starts, starts, side="right") - np.searchsorted(ends, starts, side="right")
    if agreeing.max(initial=0) < max(_LEAST_WITNESSES, len(turned) / 2):
        return None
    best = starts[agreeing == agreeing.max()]
    return pd.Timestamp(best[0]) - _SLACK, pd.Timestamp(ends[ends > best[-1]][0]) + _SLACK


def birth_windows(rows: pd.DataFrame, witnessed: pd.Series) -> pd.DataFrame:
    """`born_from`, `born_to` and the likeliest date, `born`, for rows with a league, age, known_on and downloaded.

    `witnessed` holds the birth dates of those who were linked without their age.
    """
    # Unless witnesses say otherwise, any day from the season's start to the download is possible.
    first = rows["known_on"] - YEAR
    last = rows["downloaded"].fillna(rows["known_on"] + YEAR)
    likeliest = rows["downloaded"].fillna(rows["known_on"])
    for _, league in rows.groupby("league"):
        if days := day_of_ages(league["age"], witnessed[league.index]):
            first[league.index], last[league.index] = (day.floor("D") for day in days)
            likeliest[league.index] = (days[0] + (days[1] - days[0]) / 2).floor("D")
    age = rows["age"] * YEAR
    born = (likeliest - age - YEAR / 2).dt.floor("D")
    return pd.DataFrame({"born_from": first - age - YEAR, "born_to": last - age, "born": born})
