"""The club sheet, match sheets and squads as an analyst types them."""

import pandas as pd
import pytest

from footval_dagster.errors import BadInput
from footval_dagster.sources.club_sheet import CLUB_SHEETS
from footval_dagster.sources.fpl.squad import read_squad
from footval_dagster.sources.golden_boy import JURIES
from footval_dagster.sources.matches.sheets import MATCH_SHEETS
from footval_dagster.sources.source import InputFile


@pytest.fixture
def typed(tmp_path):
    def save(text):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        return InputFile(tmp_path / "sheet.csv", "sheet.csv")

    return save


@pytest.mark.parametrize(
    "end", ["2026", "2025/26", "2025-2026", "June 2026", "Jun-26", "06/2026", "2026-06", "30/06/2026"]
)
def test_a_contracts_end(typed, end):
    rows = CLUB_SHEETS.read(typed(f"Player,Contract end\nAna,{end}\n"))["rows"]
    assert rows["contract_end"].tolist() == [pd.Timestamp("2026-06-30")]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Wage", "£45k p/w"), ("Weekly wage", "£45k a week"), ("Weekly wage (£k)", "45"), ("Salary", "£2.34m/year")],
)
def test_a_wage_with_its_period_in_the_cell_or_the_header(typed, header, cell):
    rows = CLUB_SHEETS.read(typed(f"Player,Contract end,{header}\nAna,2026,{cell}\n"))["rows"]
    assert rows[["wage", "wage_currency"]].to_numpy().tolist() == [[2_340_000, "GBP"]]


def test_a_cell_keeps_its_own_unit_under_a_header_in_millions(typed):
    rows = CLUB_SHEETS.read(typed("Player,Asking price (€m)\nA,1.5\nB,€12m\nC,750k\nD,free\nE,TBC\n"))["rows"]
    assert rows["asking_price"].fillna(-1).tolist() == [1.5e6, 12e6, 750e3, 0, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Player,Asking price\nAna,12\nBo,1.5\n", "could be in thousands or millions"),
        ("Player,Asking price\nAna,€750.000\nBo,€1.2m\n", "could have a decimal or a thousands mark"),
        ("Player,Asking price,Height\nAna,750.000,1.85\n", "could have a decimal or a thousands mark"),
        ("Player,Asking price,Weekly wage\nAna,1m,£2m p.a.\n", "disagree on the period"),
        ("Player,Asking price\nAna,15\nBo,20m\nCy,free\n", "tiny beside amounts in k or m"),
        ("Player,Asking price,Annual wage\nAna,1m,£1.5\nBo,2m,£1.2m\n", "tiny beside amounts in k or m"),
        ("Player,Contract end\nAna,June 30\n", "is not a date"),
    ],
)
def test_what_could_mean_two_things_is_refused(typed, text, message):
    with pytest.raises(BadInput, match=f"row 2: .*{message}"):
        CLUB_SHEETS.read(typed(text))


def test_one_workbook_holds_all_the_match_sheets(tmp_path):
    match = {"date": "Sat 19/08/2023", "home_team": "A", "away_team": "B", "competition": "League"}
    player = {"match_id": 1, "side": "home", "player_id": "P1"}
    tabs = {
        "matches": [
            {"match_id": 1, "home_goals": 1, "away_goals": 0} | match,
            {"match_id": 2, "home_goals": "-", "away_goals": "-"} | match,
        ],
        "appearances": [player | {"starter": "Y", "minute_on": "-", "minute_off": 55, "off_reason": "Red card"}],
        "events": [player | {"minute": 12, "type": "Goal"}],
    }
    with pd.ExcelWriter(tmp_path / "season.xlsx", engine="xlsxwriter") as book:
        for name, rows in tabs.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, index=False)
    parts = MATCH_SHEETS.read(InputFile(tmp_path / "season.xlsx", "season.xlsx"))
    assert {name: len(rows) for name, rows in parts.items()} == dict.fromkeys(tabs, 1)
    assert parts["appearances"]["sent_off"].all() and parts["events"]["minute"].tolist() == [12]


def test_places_as_ordinals(typed):
    assert JURIES.read(typed("Year,Rank,Player\n2022,1st,A\n2022,=2,B\n"))["rows"]["rank"].tolist() == [1, 2]


def test_prices_paid_as_money(typed):
    assert read_squad(typed("Name,Paid\nAna,£4.5m\nBo,12.5\nCy,55\n").path) == ["Ana @4.5", "Bo @12.5", "Cy @5.5"]
