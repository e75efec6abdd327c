"""Money in a typed sheet, whose currency and unit may stand in the cell, the header or a column of their own."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import pandas as pd

from footval_dagster.sources.reading.headers import fold_header
from footval_dagster.sources.reading.numbers import parse_currency, parse_currency_code
from footval_dagster.sources.reading.sheet import Sheet

_SIGNS = ("", "€", "£", "$", "EUR", "GBP", "USD")
_SCALES = {"": 1, "k": 1e3, "000": 1e3, "m": 1e6}


class Unit(NamedTuple):
    currency: str | None
    scale: float


def headers_with_units(*spellings: str) -> dict[str, Unit]:
    """Each way to head an amount's column, such as `fee`, `fee GBP` or `fee (€m)`, with what it says."""
    return {
        form.format(spelling, sign + suffix).strip(): Unit(parse_currency(sign), scale)
        for sign, (suffix, scale), spelling, form in product(_SIGNS, _SCALES.items(), spellings, ("{} {}", "{} ({})"))
    }


def read_amounts(sheet: Sheet, headers: Mapping[str, Unit]) -> tuple[pd.Series, pd.Series]:
    """The amounts under one of these headers, and the currency of each where the sheet names one."""
    units = {fold_header(header): unit for header, unit in headers.items()}
    column, *others = [header for header in sheet.columns if fold_header(header) in units] or [next(iter(headers))]
    for other in others:
        sheet.refuse(sheet.text(other).notna(), f"{column!r} and {other!r} give the same amount; keep one")
    unit = units[fold_header(column)]
    amounts = sheet.money(column) if unit.scale == 1 else sheet.number(column) * unit.scale
    sheet.refuse(amounts < 0, f"{column!r} is negative")
    stated = unit.currency or sheet.parsed("currency", parse_currency_code, "str")
    return amounts, sheet.currency(column).fillna(stated)
