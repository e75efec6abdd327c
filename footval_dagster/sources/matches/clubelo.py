"""ClubElo: one club's history, or all clubs on one day."""

from collections.abc import Mapping

import pandas as pd

from footval_dagster.sources.reading import has_columns, read_sheet
from footval_dagster.sources.source import InputFile, Source, newest_last
from footval_dagster.tables.matches import CLUBELO
from footval_dagster.tables.table import Table

_TELLING = ("Club", "Elo", "From", "To")


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet = read_sheet(file, expect=_TELLING)
    ratings = {
        "club": sheet.text("Club", required=True),
        "elo": sheet.number("Elo", required=True),
        "valid_from": sheet.date("From", required=True),
        "valid_to": sheet.date("To", required=True),
    }
    sheet.refuse(~ratings["elo"].between(100, 3000), "'Elo' must lie between 100 and 3,000")
    return {"ratings": pd.DataFrame(ratings)}


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    ratings = newest_last(parts["ratings"])
    return {CLUBELO: ratings.drop_duplicates(list(CLUBELO.key), keep="last")}


CLUBELO_FILES = Source(
    name="clubelo",
    group="impact",
    doc="ClubElo's ratings.",
    tables=[CLUBELO],
    recognises=lambda file: has_columns(file, "Elo") and has_columns(file, *_TELLING, at_least=3),
    read=_read,
    combine=_combine,
)
