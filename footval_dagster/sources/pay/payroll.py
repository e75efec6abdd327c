"""A club's own payroll sheet. Its currency and period are read from a column, the header or the cell, never guessed."""

import re
from collections.abc import Mapping

import pandas as pd
import pyarrow as pa
from anyascii import anyascii

from footval_dagster.errors import BadInput
from footval_dagster.sources.pay.asa import is_asa
from footval_dagster.sources.pay.davies import is_davies
from footval_dagster.sources.pay.fbref import is_wage_table
from footval_dagster.sources.pay.mlspa import is_guide
from footval_dagster.sources.pay.shared import line_of, pay, seasons
from footval_dagster.sources.reading import Sheet, has_columns, parse_currency, read_sheet
from footval_dagster.sources.reading.headers import header_names
from footval_dagster.sources.reading.numbers import parse_currency_code
from footval_dagster.sources.source import InputFile, Source, newest_last
from footval_dagster.tables.pay_sources import PAYROLL
from footval_dagster.tables.table import Table

PER_YEAR = {"week": 52, "month": 12, "year": 1}

_ALIASES = {
    "name": [
        "player",
        "player name",
        "full name",
        "employee",
        "employee name",
        "jugador",
        "nombre",
        "jogador",
        "nome",
        "spieler",
    ],
    "first name": ["forename", "given name"],
    "last name": ["surname", "family name"],
    "season": ["year", "temporada", "saison"],
    "currency": ["wage currency", "salary currency", "ccy", "moneda", "moeda", "währung"],
    "period": [
        "wage period",
        "salary period",
        "pay frequency",
        "unit",
        "per",
        "frequency",
        "paid",
        "pay period",
        "basis",
        "weekly or annual",
        "weekly/annual",
        "periodo",
    ],
    "club": ["team", "equipo", "clube", "verein"],
    "league": ["competition", "liga"],
    "birth date": ["date of birth", "dob", "born", "birthday"],
    "player id": ["transfermarkt id"],
    "position": ["pos"],
}
_PAY_WORD = re.compile(r"\b(amount|wages?|salary|salaries|pay|sueldo|salario|gehalt|importe)\b")
_NOT_PAY = re.compile(r"\b(period|frequency|currency|date|bonus|demand|grade|band)\b")
_DEAL_WORD = re.compile(r"\b(asking|unavailable|demand|loan fee)\b")
_CONTRACT_TERM = re.compile(r"contract (ends?|until|expiry)$|(release|buyout) clause|home.?grown$")
_NAMED_PAYROLL = re.compile(r"payroll|wage|salar", re.IGNORECASE)
_PERIOD_WORDS = {
    "week": r"weekly|week|wk|p[./]?w\.?|semanal|semana|wochentlich|woche",
    "month": r"monthly|month|pcm|p[./]?m\.?|mensual|mensal|mes|monatlich|monat",
    "year": r"annual(?:ly)?|annum|yearly|year|yr|season|p[./]?a\.?|anual|ano|jahrlich|jahr",
}
_PERIODS = {period: re.compile(rf"(?<![a-z])({words})(?![a-z])") for period, words in _PERIOD_WORDS.items()}
_PERIOD_SUFFIX = re.compile(
    rf"\s*(?:/|\b(?:per|a) )?\s*(?<![a-z])(?:{'|'.join(_PERIOD_WORDS.values())})$", re.IGNORECASE
)
_OTHER_PERIOD = re.compile(r"\b(bi|semi|half|two|four|twice|every)\b")
_INITIALS = {"w": "week", "m": "month", "a": "year", "y": "year"}
_THOUSANDS = re.compile(r"(?<![\d,.])'?000s?\b|\bk\b|thousand")
_MILLIONS = re.compile(r"(?<!/)\b(m|mn|mio|millions?)\b")
_TOTAL_ROW = re.compile(r"(grand |sub-?)?totals?:?|sum:?|summe|gesamt", re.IGNORECASE)


def _words(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)
    return anyascii(re.sub(r"([€£]|\w*\$)", r" \1 ", spaced).replace("£", "GBP")).lower()


def _period_in(text: str) -> str | None:
    found = [period for period, pattern in _PERIODS.items() if pattern.search(_words(text))]
    return found[0] if len(found) == 1 and not _OTHER_PERIOD.search(_words(text)) else None


def _period(text: str) -> str:
    if period := _INITIALS.get(text.strip().lower()) or (not re.search(r"\d", text) and _period_in(text)):
        return period
    raise ValueError("is not weekly, monthly or annual")


def _pay_columns(headers: list[str]) -> list[str]:
    return [header for header in headers if _PAY_WORD.search(_words(header)) and not _NOT_PAY.search(_words(header))]


def _is_club_sheet(file: InputFile, headers: list[str]) -> bool:
    """The club sheet has names and wages too. Either may list contracts, but only a payroll is for a season."""
    if any(_DEAL_WORD.search(_words(header)) for header in headers):
        return True
    says_payroll = has_columns(file, "season", aliases=_ALIASES) or _NAMED_PAYROLL.search(file.name)
    return not says_payroll and any(_CONTRACT_TERM.match(_words(header)) for header in headers)


def is_payroll(file: InputFile) -> bool:
    if not has_columns(file, "name", "last name", at_least=1, aliases=_ALIASES):
        return False
    headers = header_names(file, _ALIASES)
    if not has_columns(file, "currency", "period", aliases=_ALIASES) and not _pay_columns(headers):
        return False
    others = (is_wage_table, is_davies, is_guide, is_asa)
    return not _is_club_sheet(file, headers) and not any(recognises(file) for recognises in others)


def _names(sheet: Sheet) -> pd.Series:
    if sheet.has("name") and not sheet.has("last name"):
        return sheet.text("name")
    first = sheet.text("first name").fillna(sheet.text("name"))
    return (first.fillna("") + " " + sheet.text("last name").fillna("")).str.strip().replace("", None)


def _amount_column(sheet: Sheet) -> str:
    """Of a weekly and an annual column, the annual one. Any other pair could mean different things."""
    columns = _pay_columns(sheet.columns)
    if not columns:
        sheet.require("amount")
    periods = {_period_in(column): column for column in columns}
    if len(columns) > 1 and (None in periods or len(periods) < len(columns)):
        listed = " and ".join(map(repr, columns))
        raise BadInput(sheet.file.name, f"has several columns of pay, {listed}; keep the one with the gross wage")
    column = periods.get("year") or periods.get("month") or columns[0]
    if re.search(r"\bnett?o?\b", _words(column)):
        raise BadInput(sheet.file.name, f"{column!r} is net pay, which can't be compared with gross wages")
    return column


def _stated(sheet: Sheet, what: str, example: str, *statements: pd.Series) -> pd.Series:
    """What a column, the cell and the header say, wherever any of them does. They must agree."""
    said = pd.concat(statements, axis=1).astype("str")
    sheet.refuse(said.nunique(axis=1) > 1, f"its columns disagree on the {what}")
    sheet.refuse(said.isna().all(axis=1), f"the amount has no {what}; add a column {what!r} with {example}")
    return said.bfill(axis=1).iloc[:, 0]


def _amounts(sheet: Sheet, column: str) -> pd.DataFrame:
    typed = sheet.text(column)
    bare = pa.table({column: pa.array(typed.str.replace(_PERIOD_SUFFIX, "", regex=True), pa.string())})
    figures = Sheet(sheet.file, bare, sheet.rows, {})
    words = _words(column)
    scale = 1e3 if _THOUSANDS.search(words) else 1e6 if _MILLIONS.search(words) else 1
    if scale > 1:
        figures.refuse(figures.text(column).str.contains(r"\d ?[kKmM]"), f"both the cell and {column!r} give a unit")
        amount = figures.number(column, required=True) * scale
        sheet.refuse(amount < 0, f"{column!r} is negative")
    else:
        amount = pay(figures, column, required=True)

    header_currency = next(filter(None, map(parse_currency, re.findall(r"[a-z]*\$|[a-z]+", words))), None)
    in_header = [pd.Series(value, index=typed.index, dtype="str") for value in (header_currency, _period_in(column))]
    currencies = sheet.parsed("currency", parse_currency_code, "str")
    # A bare $ is whichever dollar or peso the currency column names.
    in_cell = figures.currency(column).mask(currencies.notna() & typed.str.contains(r"(?<![A-Za-z])\$"))
    currency = _stated(sheet, "currency", "EUR or GBP", currencies, in_cell, in_header[0])
    periods = sheet.parsed("period", _period, "str"), sheet.parsed(column, _period_in, "str"), in_header[1]
    period = _stated(sheet, "period", "weekly or annual", *periods)
    wage = amount * period.map(PER_YEAR).astype(float)
    return pd.DataFrame({"amount": amount, "currency": currency, "period": period, "wage": wage})


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet = read_sheet(file, expect=list(_ALIASES), aliases=_ALIASES)
    column = _amount_column(sheet)
    names = _names(sheet)
    sheet = sheet.where(~names.str.fullmatch(_TOTAL_ROW) & (names.notna() | sheet.text(column).notna()))
    names = _names(sheet)
    sheet.refuse(names.isna(), "has an amount but no name")
    rows = _amounts(sheet, column).assign(
        name=names,
        season=seasons(sheet, "season", file),
        team=sheet.text("club"),
        league=file.league or sheet.text("league"),
        birth_date=sheet.date("birth date"),
        player_id=sheet.integer("player id"),
        line=sheet.parsed("position", line_of, "str"),
    )
    player = ["season", "team", "name", "birth_date", "player_id"]
    differs = rows.duplicated(player) & ~rows.duplicated([*player, "wage", "currency"])
    sheet.refuse(differs, "repeats a player and season with other pay; keep one row, or give namesakes a birth date")
    return {"rows": rows.drop_duplicates(player)}


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    player = ["season", "team", "name", "birth_date", "player_id"]
    return {PAYROLL: newest_last(parts["rows"]).drop_duplicates(player, keep="last").sort_values(player)}


CLUB_PAYROLL = Source(
    "club_payroll", "pay", "A club's own payroll sheets.", [PAYROLL], is_payroll, _read, _combine, replaces=True
)
