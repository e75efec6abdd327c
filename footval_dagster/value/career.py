"""Pedigree: what a player has behind him in Transfermarkt's matches, however long ago."""

import pandas as pd

from footval_dagster.tables.seasons import YEAR
from footval_dagster.value.records import Records

_YEARLY_FADE = 0.85


def career_features(records: Records, birth_dates: pd.Series, as_of: pd.Timestamp) -> pd.DataFrame:
    """The `CAREER` features but `club_stature`, on the index of `birth_dates`."""
    games, played = records.games, records.appearances
    european = played[played["game_id"].isin(_european(games)["game_id"])]
    league_games = games.loc[games["competition_type"] == "domestic_league", "game_id"]
    starts = pd.concat(
        [
            records.availability.loc[records.availability["status"] == "starting", ["player_id", "game_id", "date"]],
            played.loc[
                (played["minutes"] > 45) & played["game_id"].isin(league_games), ["player_id", "game_id", "date"]
            ],
        ]
    ).drop_duplicates(["player_id", "game_id"])
    seen = records.sightings[records.sightings["evidence"] == "match"]
    stature = seen["club_id"].map(club_stature(games, as_of)).astype(float) * _fade(seen, as_of)
    features = {
        "career_european_minutes": (european["minutes"] * _fade(european, as_of)).groupby(european["player_id"]).sum(),
        "career_starts": _fade(starts, as_of).groupby(starts["player_id"]).sum(),
        "best_club_stature": stature.groupby(seen["player_id"]).max(),
        "first_start_age": (starts.groupby("player_id")["date"].min() - birth_dates) / YEAR,
    }
    return pd.DataFrame(features).reindex(birth_dates.index).astype(float).round(2)


def club_stature(games: pd.DataFrame, as_of: pd.Timestamp) -> pd.Series:
    """By club: its games in continental cups, the older ones counting for less."""
    european = _european(games)
    weight = _fade(european, as_of)
    return (
        pd.concat([weight.set_axis(european[side]) for side in ("home_club_id", "away_club_id")]).groupby(level=0).sum()
    )


def _european(games: pd.DataFrame) -> pd.DataFrame:
    return games[games["competition_type"] == "international_cup"]


def _fade(rows: pd.DataFrame, as_of: pd.Timestamp) -> pd.Series:
    return _YEARLY_FADE ** ((as_of - rows["date"]) / YEAR)
