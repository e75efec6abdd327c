"""football-data.co.uk: a file of results, shots and odds for each division and season."""

import re
from collections.abc import Mapping

import pandas as pd

from footval_dagster.sources.matches.common import newest, season_from_july
from footval_dagster.sources.reading import has_columns, read_sheet
from footval_dagster.sources.source import InputFile, Source
from footval_dagster.tables.matches import FOOTBALL_DATA
from footval_dagster.tables.table import Table

DIVISIONS = {
    "E0": "Premier League",
    "E1": "Championship",
    "E2": "League One",
    "E3": "League Two",
    "EC": "National League",
    "SC0": "Scottish Premiership",
    "D1": "Bundesliga",
    "D2": "2. Bundesliga",
    "I1": "Serie A",
    "I2": "Serie B",
    "SP1": "LaLiga",
    "SP2": "LaLiga2",
    "F1": "Ligue 1",
    "F2": "Ligue 2",
    "N1": "Eredivisie",
    "B1": "Jupiler Pro League",
    "P1": "Liga Portugal",
    "T1": "Süper Lig",
    "G1": "Super League 1",
}
_TELLING = ("Div", "HomeTeam", "AwayTeam", "FTHG", "FTAG")
_SHOTS = {"home_shots": "HS", "away_shots": "AS", "home_on_target": "HST", "away_on_target": "AST"}
_ODDS = {"odds_home": "B365H", "odds_draw": "B365D", "odds_away": "B365A"}
_SEASON_FOLDER = re.compile(r"(?:^|/)(\d\d)(\d\d)/[^/]+$")
_SUMMER_BREAK = pd.Timedelta(days=14)


def _seasons(file: InputFile, days: pd.Series) -> pd.Series:
    """The site's folder says; else the dates, where a summer's matches before any break end the season before."""
    folder = _SEASON_FOLDER.search(file.given_as)
    if folder and (int(folder[1]) + 1) % 100 == int(folder[2]):
        return pd.Series(int(folder[1]) + (2000 if int(folder[1]) < 80 else 1900), days.index)
    played = days.drop_duplicates().sort_values()
    spell = (played.diff() > _SUMMER_BREAK).cumsum()
    began = days.map(played.groupby(spell).transform("min").set_axis(played))
    return season_from_july(days.mask(days.dt.month.isin([7, 8]) & (days - began < pd.Timedelta(days=330)), began))


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet = read_sheet(file, expect=_TELLING, long_rows=True)
    sheet.require(*_TELLING, "Date")
    sheet = sheet.where(sheet.text("FTHG").notna() | sheet.text("FTAG").notna())
    days = sheet.date("Date", day_first=True, required=True)
    division = sheet.text("Div", required=True).str.upper()
    results = pd.DataFrame(
        {
            "date": days,
            "season": _seasons(file, days),
            "competition": division.map(DIVISIONS).fillna(division),
            "home_team": sheet.text("HomeTeam", required=True),
            "away_team": sheet.text("AwayTeam", required=True),
            "home_goals": sheet.integer("FTHG", required=True),
            "away_goals": sheet.integer("FTAG", required=True),
            **{name: sheet.number(header) for name, header in (_SHOTS | _ODDS).items()},
        }
    )
    months_in = (days.dt.year - results["season"]) * 12 + days.dt.month
    sheet.refuse(~months_in.between(7, 20), "the date lies outside the season; dates here are day first")
    sheet.refuse((results.select_dtypes("number") < 0).any(axis=1), "goals, shots and odds can't be negative")
    results[list(_ODDS)] = results[list(_ODDS)].where(results[list(_ODDS)] >= 1)
    match = division + " " + days.dt.strftime("%Y-%m-%d") + " " + results["home_team"]
    return {"results": results.assign(match=match, is_league=True, neutral=False)}


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    return {FOOTBALL_DATA: newest(parts["results"], ["match"]).drop_duplicates("match")}


FOOTBALL_DATA_FILES = Source(
    name="football_data",
    group="impact",
    doc="Results, shots and odds from football-data.co.uk.",
    tables=[FOOTBALL_DATA],
    recognises=lambda file: has_columns(file, *_TELLING, at_least=3),
    read=_read,
    combine=_combine,
)
