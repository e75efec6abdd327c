"""Several exports of one league and season: which are parts of one download, and which replace others.

An export stops at 500 rows, so one download may be several overlapping files. Their shared players have the same
minutes. Where the minutes differ, the files are from different days, and the newer one wins.
"""

import numpy as np
import pandas as pd

from footval_dagster.tables.spelling import folded

_LEAGUE_SEASON = ["season", "league"]
_COVER_THAT_REPLACES = 0.5
"""A newer export with less than this share of an older one's players is a filtered search, and updates only them."""


def _who(rows: pd.DataFrame) -> pd.Series:
    """What tells a league's players apart in all of its files: the id if each has ids, else the name and club."""
    if rows["wyscout_id"].notna().all():
        return rows["wyscout_id"].astype("str")
    has_teams = rows.groupby("export")["team"].count().all()
    return folded(rows["name"]) + ("|" + folded(rows["team"]) if has_teams else "")


def _is_newer(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    ours, theirs = (rows.drop_duplicates("who", keep=False).set_index("who")["minutes"] for rows in (one, other))
    gained = (ours - theirs).dropna()
    days = one["downloaded"].iloc[0], other["downloaded"].iloc[0]
    if not gained.any():
        return False
    dated = pd.notna(days[0]) and pd.notna(days[1]) and days[0] != days[1]
    return bool(days[0] > days[1] if dated else gained.sum() > 0)


def _current(rows: pd.DataFrame) -> pd.DataFrame:
    """One league's rows, less those that a newer export replaces."""
    files = [file for _, file in rows.groupby("export")]
    kept = []
    for file in files:
        newer = {who for other in files if _is_newer(other, file) for who in other["who"]}
        covered = file["who"].isin(newer)
        if covered.mean() < _COVER_THAT_REPLACES:
            kept.append(file[~covered])
    return pd.concat(kept or files[-1:])


def _merge(rows: pd.DataFrame, counts: np.ndarray) -> pd.DataFrame:
    """One row per player of a league, each blank filled from the other files that have him. Fills `counts` in place."""
    rows = _current(rows.assign(who=_who(rows)))
    rows = rows.sort_values(["downloaded", "wyscout_id", "export", "age"], ascending=[False, True, True, True])
    # Team-mates can share a short name and their minutes; one file then holds both.
    namesake = rows.groupby(["export", "who", "minutes"]).cumcount()
    player = rows.groupby(["who", "minutes", namesake], sort=False).ngroup()
    first = rows.index[~player.duplicated()]
    counts[first] = pd.DataFrame(counts[rows.index]).groupby(player.to_numpy()).first().to_numpy()
    merged = rows.groupby(player).first().assign(known_on=rows.groupby(player)["known_on"].min())
    return merged.set_axis(first).drop(columns="who")


def _source_ids(rows: pd.DataFrame) -> pd.Series:
    """Wyscout's id, else the name and club, numbered by age where team-mates share a name."""
    stock = rows[rows["wyscout_id"].isna()].sort_values(["age", "height_cm", "positions", "minutes"], ascending=False)
    named = (folded(stock["name"]) + "|" + folded(stock["team"])).astype("str")
    namesake = stock.groupby([*_LEAGUE_SEASON, named]).cumcount()
    numbered = named.where(namesake == 0, named + "|" + (namesake + 1).astype("str"))
    return rows["wyscout_id"].astype("str").fillna(numbered)


def newest_rows(rows: pd.DataFrame, counts: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """One row per league, season and player, with its `counts`, whatever the order of the files."""
    rows = rows.reset_index(drop=True)
    rows["known_on"] = rows[["season_end", "downloaded"]].min(axis=1)
    rows["export"] = rows.groupby(["file_id", "downloaded"], dropna=False).ngroup()
    rows = rows.drop_duplicates(
        [*_LEAGUE_SEASON, "export", "wyscout_id", "name", "team", "age", "positions", "minutes"]
    )
    several = rows.groupby(_LEAGUE_SEASON)["export"].transform("nunique") > 1
    merged = [_merge(league, counts) for _, league in rows[several].groupby(_LEAGUE_SEASON)]
    rows = pd.concat([rows[~several], *merged])
    rows["source_player_id"] = _source_ids(rows)
    rows = rows.sort_values("minutes", ascending=False, kind="stable")
    rows = rows.drop_duplicates([*_LEAGUE_SEASON, "source_player_id"]).sort_index()
    return rows.reset_index(drop=True), counts[rows.index]
