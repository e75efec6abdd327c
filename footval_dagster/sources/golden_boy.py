"""Sheets of Golden Boy juries' verdicts and of nominees."""

import re
from collections.abc import Mapping

import pandas as pd

from footval_dagster.errors import NeedsOption
from footval_dagster.sources.reading import Sheet, fold_header, has_columns, read_sheet, why_unreadable
from footval_dagster.sources.reading.headers import header_names
from footval_dagster.sources.source import InputFile, Source, newest_last
from footval_dagster.tables.published_value import GOLDEN_BOY_JURIES, GOLDEN_BOY_NOMINEES
from footval_dagster.tables.table import Table

_ALIASES = {
    "player": ["name", "player name", "full name", "nominee"],
    "rank": ["place", "jury rank"],
    "player_id": ["transfermarkt id"],
}
_BESIDE_A_VOTE = ("year", "club", "team", "points", "votes", "country", "nationality", "age", "position")
_JURY_COLUMNS = {fold_header(name) for names in (_ALIASES, *_ALIASES.values(), _BESIDE_A_VOTE) for name in names}
_YEARS = range(2001, 2100)


def _names_players(file: InputFile) -> bool:
    return has_columns(file, "player", *_ALIASES["player"], at_least=1)


def _is_nominees(file: InputFile) -> bool:
    if re.search(r"nominee|goldenboy.*(shortlist|candidates)", fold_header(file.name)):
        return not why_unreadable(file)
    return has_columns(file, "nominee", "predicted_rank", at_least=1) and _names_players(file)


def _is_jury(file: InputFile) -> bool:
    if not _names_players(file) or _is_nominees(file):
        return False
    # A list of top scorers or earners has years and ranks too, beside what it ranks by.
    ranked = has_columns(file, "year", "rank", aliases=_ALIASES)
    only_a_vote = ranked and set(map(fold_header, header_names(file, _ALIASES))) <= _JURY_COLUMNS
    return only_a_vote or "goldenboy" in fold_header(file.name)


def _years(sheet: Sheet, file: InputFile) -> pd.Series | int:
    if sheet.has("year"):
        years = sheet.integer("year", required=True)
        sheet.refuse(~years.isin(_YEARS), "'year' must be the award's year in full, such as 2022")
        return years
    if file.season is not None:
        return file.season + 1
    if len(named := re.findall(r"(?<!\d)20\d\d(?!\d)", file.name)) == 1:
        return int(named[0])
    raise NeedsOption(
        file.name, "does not say the award's year; add a 'year' column or put the year in the file's name"
    )


def _read_players(file: InputFile) -> tuple[Sheet, pd.DataFrame]:
    sheet = read_sheet(file, expect=["year", "player"], aliases=_ALIASES)
    names = sheet.text("player", required=True)
    return sheet, pd.DataFrame({"name": names, "year": _years(sheet, file), "player_id": sheet.integer("player_id")})


def _read_jury(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet, rows = _read_players(file)
    rows["rank"] = sheet.integer("rank", required=True)
    sheet.refuse(rows["rank"] < 1, "'rank' starts at 1")
    sheet.refuse(rows.duplicated(["year", "name"]) & ~rows.duplicated(), "the player has two places in one year")
    return {"rows": rows}


def _read_nominees(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet, rows = _read_players(file)
    sheet.refuse(rows.duplicated(["year", "name"]) & ~rows.duplicated(), "two nominees have this name; tell them apart")
    return {"rows": rows}


def _once_each(parts: Mapping[str, pd.DataFrame], table: Table) -> dict[Table, pd.DataFrame]:
    rows = newest_last(parts["rows"])
    return {table: rows.drop_duplicates(["year", "name"], keep="last")}


JURIES = Source(
    name="golden_boy_jury_sheets",
    group="value",
    doc="The Golden Boy juries' final orders: year, rank and player.",
    tables=[GOLDEN_BOY_JURIES],
    recognises=_is_jury,
    read=_read_jury,
    combine=lambda parts: _once_each(parts, GOLDEN_BOY_JURIES),
    replaces=True,
    annotates=True,
)

NOMINEES = Source(
    name="golden_boy_nominee_sheets",
    group="value",
    doc="Lists of Golden Boy nominees: player and year.",
    tables=[GOLDEN_BOY_NOMINEES],
    recognises=_is_nominees,
    read=_read_nominees,
    combine=lambda parts: _once_each(parts, GOLDEN_BOY_NOMINEES),
    replaces=True,
    annotates=True,
)
