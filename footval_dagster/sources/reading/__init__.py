"""The one reader that every source uses, for files as people really save them."""

from footval_dagster.sources.cells.dates import parse_date
from footval_dagster.sources.cells.numbers import parse_currency, parse_money, parse_number
from footval_dagster.sources.cells.seasons import league_in_path, parse_season, season_in_path
from footval_dagster.sources.reading.content import open_bytes, peek_json, read_json, read_text
from footval_dagster.sources.reading.headers import fold_header, has_columns, why_unreadable
from footval_dagster.sources.reading.loading import read_sheet
from footval_dagster.sources.reading.sheet import Sheet

__all__ = [
    "Sheet",
    "fold_header",
    "has_columns",
    "league_in_path",
    "open_bytes",
    "parse_currency",
    "parse_date",
    "parse_money",
    "parse_number",
    "parse_season",
    "peek_json",
    "read_json",
    "read_sheet",
    "read_text",
    "season_in_path",
    "why_unreadable",
]
