"""A file that an earlier version read keeps its source and rows, even if this one would not take it."""

import json

import pandas as pd
import pytest

from footval_dagster.pipeline.adding import add
from footval_dagster.pipeline.graph import footval_graph
from footval_dagster.pipeline.intake import Intake
from footval_dagster.pipeline.status import status
from footval_dagster.store.files import digest, file_digest
from footval_dagster.store.home import Home

EXPORT = (
    "Player,Minutes played,Duels per 90,xG per 90,xA per 90,Fouls per 90,{}\nAna,900,3,0,0,1,{}\nBo,800,2,0,0,1,{}\n"
)


def as_first_released(home, name, source):
    """The parse cache's record of a file in the inbox, as the first release wrote it."""
    key = digest(file_digest(home.inbox_folder / name), name, None, None, None, {})
    member = {"given_as": name, "source": source, "problem": None, "is_bad": False, "code": "earlier", "rows": 2}
    (home.cache_folder / "parsed" / key).mkdir(parents=True)
    (home.cache_folder / "parsed" / key / "members.json").write_text(json.dumps([member]))


def served(home):
    [taken] = Intake(home, footval_graph()).take_inbox(lambda _: None)
    return [(member.source, member.rows) for member in taken.members if not member.problem]


@pytest.mark.parametrize(
    ("name", "text", "source", "caution"),
    [
        ("nominees 2024.csv", "Player,Asking price\nAna,2m\nBo,3m\n", "club_sheets", None),
        ("Serie A 21-22.csv", EXPORT.format("Asking price", "2m", "3m"), "club_sheets", None),
        ("Serie A 21-22.csv", EXPORT.format("Annual salary", "€2m", "€3m"), "club_payroll", None),
        ("2023.csv", "Player,Contract expires,Weekly wage\nAna,2026,£2k\nBo,2027,£3k\n", "club_payroll", None),
        ("Serie A 21-22.csv", EXPORT.format("Season", 2021, 2022), "wyscout", "save a file for each"),
        ("Serie A 21-22.csv", EXPORT.format("Market value", "£2m", "£3m"), "wyscout", "not in euros"),
        ("targets.csv", "Player,Asking price\nAna,12\nBo,3\n", "club_sheets", "thousands or millions"),
        ("targets.csv", "Player,Asking price\nAna,750.000\nBo,1.2m\n", "club_sheets", "thousands mark"),
        ("targets.csv", "Player,Asking price (€m)\nAna,750000\nBo,2\n", "club_sheets", "too large"),
        ("wages 2023.csv", "Player,Annual wage (mil €)\nAna,75000\nBo,2\n", "club_payroll", "write k or m"),
    ],
)
def test_it_still_serves_and_status_names_the_doubt(home, tmp_path, name, text, source, caution):
    home.create()
    home.inbox_folder.mkdir(exist_ok=True)
    (home.inbox_folder / name).write_text(text, encoding="utf-8")
    as_first_released(home, name, source)
    assert served(home) == [(source, 2)]
    assert not caution or any(line.state == "caution" and caution in line.detail for line in status(home))
    afresh = add(Home(tmp_path / "afresh"), [home.inbox_folder / name])
    assert source not in [member.source for member in afresh.taken]


def test_a_workbook_still_serves_the_sheet_that_was_read(home):
    home.create()
    home.inbox_folder.mkdir(exist_ok=True)
    wages = pd.DataFrame({"Player": ["Ana", "Bo"], "Season": 2023, "Weekly wage": "£2k"})
    with pd.ExcelWriter(home.inbox_folder / "wages.xlsx", engine="xlsxwriter") as book:
        wages.to_excel(book, sheet_name="first team", index=False)
        wages.assign(Note="").to_excel(book, sheet_name="youth", index=False)
    as_first_released(home, "wages.xlsx", "club_payroll")
    assert served(home) == [("club_payroll", 2)]
