"""The club's own squad-and-targets sheet."""

import re
from collections.abc import Mapping

import pandas as pd

from footval_dagster.errors import BadInput
from footval_dagster.sources.pay.payroll import is_payroll
from footval_dagster.sources.reading import Sheet, fold_header, has_columns, read_sheet
from footval_dagster.sources.reading.amounts import headers_with_units, read_amounts
from footval_dagster.sources.source import InputFile, Source
from footval_dagster.tables.club_sheet import CLUB_SHEET, SHEET_AMOUNTS
from footval_dagster.tables.table import Table

ALIASES = {
    "name": ["player", "player name"],
    "player_id": ["transfermarkt id"],
    "date": ["as of", "updated"],
    "birth_date": ["date of birth", "born"],
    "club": ["team", "current club"],
    "contract_end": ["contract ends", "contract until", "contract expiry"],
    "asking_price": ["asking fee"],
    "release_clause": ["buyout clause"],
    "loan": ["on loan"],
    "home_grown": ["homegrown"],
    "note": ["notes", "comment"],
    "weekly_wage": ["weekly demand", "wage per week"],
    "annual_wage": ["annual demand", "yearly wage", "wage per year"],
    "wage": ["demand", "wage demand", "wage or demand", "salary"],
    "period": ["wage period", "per"],
}
_AMOUNTS = (*SHEET_AMOUNTS, "weekly_wage", "annual_wage")
_AMOUNT_HEADERS = {column: headers_with_units(column, *ALIASES.get(column, [])) for column in _AMOUNTS}
_TELLING_ALIASES = ALIASES | {column: list(headers) for column, headers in _AMOUNT_HEADERS.items()}
_TELLING_ALIASES["demand"] = list(headers_with_units("demand", "wage demand", "weekly demand", "annual demand"))
# Providers use these too, so they are read but don't mark a file as a club's own.
_PROVIDERS_CONTRACT_END = ["contract expires", "contract end date", "contract expiry date", "contract expiration date"]
_ALL_ALIASES = _TELLING_ALIASES | {"contract_end": [*ALIASES["contract_end"], *_PROVIDERS_CONTRACT_END]}
_MONEY_WORD = re.compile(r"wage|salary|amount|demand|asking|clause|loan.?fee", re.IGNORECASE)
TERMS = ("contract_end", "asking_price", "release_clause", "loan_fee", "unavailable", "home_grown")
PAYMENTS_A_YEAR = {"week": 52, "weekly": 52, "month": 12, "monthly": 12, "year": 1, "yearly": 1, "annual": 1}
_PROVIDERS_COLUMNS = ("season", "season_end_year", "season_start_year", "last_season", "minutes played", "url")


def recognises(file: InputFile) -> bool:
    def has_any(*names: str) -> bool:
        return has_columns(file, *names, at_least=1, aliases=_TELLING_ALIASES)

    # The fantasy game's list of clubs also has `name` and `unavailable`.
    if has_columns(file, "short_name", "strength"):
        return False
    if not has_any("name", "player_id") or not has_any(*TERMS, "demand") or is_payroll(file):
        return False
    return has_any("asking_price", "release_clause", "unavailable", "demand") or not has_any(*_PROVIDERS_COLUMNS)


def _amount(sheet: Sheet, column: str) -> tuple[pd.Series, pd.Series]:
    amount, currency = read_amounts(sheet, _AMOUNT_HEADERS[column])
    return amount, currency.fillna("EUR").where(amount.notna())


def _refuse_unread_amounts(sheet: Sheet) -> None:
    """Passing over `Wage (£k/week)` would leave an estimate standing where the club thinks that its figure is."""
    known = {fold_header(header) for name, headers in _ALL_ALIASES.items() for header in (name, *headers)}
    for header in sheet.columns:
        if _MONEY_WORD.search(header) and fold_header(header) not in known:
            fix = f"name it one of {', '.join(_AMOUNTS)} or, if this is a payroll, add a column 'season'"
            raise BadInput(sheet.file.name, f"can't tell what {header!r} holds; {fix}")


def _annual_wage(sheet: Sheet) -> tuple[pd.Series, pd.Series]:
    wage, currency = _amount(sheet, "wage")
    payments = sheet.choice("period", PAYMENTS_A_YEAR).astype(float)
    advice = "name the column weekly_wage or annual_wage, or add a column period"
    sheet.refuse(wage.notna() & payments.isna(), f"the wage could be for a week or a year; {advice}")
    wage = wage * payments
    for column, times in (("annual_wage", 1), ("weekly_wage", 52)):
        amount, its_currency = _amount(sheet, column)
        wage, currency = wage.fillna(amount * times), currency.fillna(its_currency)
    return wage, currency


def _contract_end(sheet: Sheet) -> pd.Series:
    """A bare year means its 30 June, as clubs write it."""
    years = sheet.parsed("contract_end", lambda text: re.fullmatch(r"\s*(20\d\d)(\.0)?\s*", text) and text.strip()[:4])
    dates = sheet.where(years.isna()).date("contract_end").set_axis(years.index[years.isna()])
    return pd.to_datetime(years.astype("str") + "-06-30").astype(dates.dtype).fillna(dates)


def read(file: InputFile) -> Mapping[str, pd.DataFrame]:
    sheet = read_sheet(file, expect=["name", "player_id", *TERMS], aliases=_ALL_ALIASES)
    _refuse_unread_amounts(sheet)
    rows = pd.DataFrame({"row": sheet.rows, "player_id": sheet.integer("player_id")})
    rows = rows.assign(
        **{name: sheet.text(name) for name in ("name", "club", "note")},
        **{name: sheet.date(name) for name in ("date", "birth_date")},
        **{name: sheet.boolean(name) for name in ("loan", "unavailable", "home_grown")},
        contract_end=_contract_end(sheet),
    )
    sheet.refuse(rows["name"].isna() & rows["player_id"].isna(), "has neither a name nor a player_id")
    for name in SHEET_AMOUNTS:
        rows[name], rows[f"{name}_currency"] = _annual_wage(sheet) if name == "wage" else _amount(sheet, name)
    return {"rows": rows}


def combine(parts: Mapping[str, pd.DataFrame]) -> Mapping[Table, pd.DataFrame]:
    rows = parts["rows"].sort_values(["file", "row", "file_id"]).drop_duplicates(["file", "row"], keep="last")
    return {CLUB_SHEET: rows.assign(date=rows["date"].fillna(rows["downloaded"]))}


CLUB_SHEETS = Source(
    "club_sheets",
    "core",
    "The club's squad-and-targets sheet: contracts, wages, asking prices, clauses and loans.",
    [CLUB_SHEET],
    recognises,
    read,
    combine,
    replaces=True,
    annotates=True,
)
