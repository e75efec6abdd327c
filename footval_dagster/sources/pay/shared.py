"""What the pay sources read alike."""

import re

import pandas as pd

from footval_dagster.errors import NeedsOption
from footval_dagster.sources.reading import Sheet, season_in_path
from footval_dagster.sources.source import InputFile

_LINES = {
    "GK": "gk g goalkeeper keeper",
    "DF": "d df def defender cb cd lb rb fb lwb rwb",
    "MF": "m mf mid midfielder cm dm am cdm cam md lm rm",
    "FW": "f fw fwd forward striker attacker winger st cf lw rw w wg",
}
_LINE_OF = {word: line for line, words in _LINES.items() for word in words.split()}


def line_of(position: str) -> str | None:
    """The line of the first position in a cell such as `MF,FW` or `D-M`."""
    return next((_LINE_OF[word] for word in re.findall("[a-z]+", position.lower()) if word in _LINE_OF), None)


def seasons(sheet: Sheet, column: str, file: InputFile) -> pd.Series:
    """From the column, else from `--season`, else from the file's path."""
    if sheet.has(column):
        return sheet.season(column, required=True)
    season = file.season or season_in_path(file.given_as)
    if season is None:
        raise NeedsOption(file.name, "names no season; add it with --season, or put the season in its name")
    return pd.Series(season, index=range(len(sheet)))


def pay(sheet: Sheet, column: str) -> pd.Series:
    amounts = sheet.money(column)
    sheet.refuse(amounts < 0, f"{column!r} is negative")
    return amounts
