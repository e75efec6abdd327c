"""Options that many commands share."""

import re
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from footval_dagster.errors import FootvalError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


HomeOption = Annotated[
    Path | None, typer.Option("--home", help="The folder that holds everything. Default: FOOTVAL_HOME, else data/.")
]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]


def parse_day(text: str | None, option: str) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise FootvalError(f"{option} {text} is no date. Write it as YYYY-MM-DD.") from None


def parse_season(text: str | None) -> int | None:
    """2023, 2023-24, 2023/2024 or 23-24."""
    if text is None:
        return None
    found = re.fullmatch(r"(\d{4})|(\d{4}|\d{2})[-/_](\d{4}|\d{2})", text.strip())
    if found and (found[1] or (int(found[2]) + 1) % 100 == int(found[3]) % 100):
        year = int(found[1] or found[2])
        return year if year > 99 else 2000 + year
    raise FootvalError(f"--season {text} is no season. Write the year it starts (2023), or 2023-24.")
