"""A squad that a manager has saved: a plain list, or a sheet with a header."""

from pathlib import Path

import pandas as pd

from footval_dagster.errors import BadInput
from footval_dagster.sources.reading import has_columns, read_sheet, read_text
from footval_dagster.sources.source import InputFile

ALIASES = {"name": ["player", "web_name", "element", "id"], "club": ["team"], "paid": ["purchase_price", "bought_for"]}


def read_squad(path: Path) -> list[str]:
    """Entries as they would be typed."""
    if not path.is_file():
        raise BadInput(str(path), "there is no such file")
    if not has_columns(InputFile(path, path.name), "name", aliases=ALIASES):
        if not (text := read_text(path).replace('"', "")).strip(" \r\n\t,;"):
            raise BadInput(path.name, "names no player")
        return [text]
    sheet = read_sheet(path, ["name"], ALIASES)
    paid_millions = sheet.money("paid", power=6) / 1e6
    rows = zip(sheet.text("name", required=True), sheet.text("club"), paid_millions, strict=True)
    # The game's own data gives prices in tenths, and no player costs as much as 30 millions.
    return [
        name
        + ("" if pd.isna(club) else f" ({club})")
        + ("" if pd.isna(paid) else f" @{paid / 10 if paid >= 30 else paid:.1f}")
        for name, club, paid in rows
    ]
