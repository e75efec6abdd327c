import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from footval_dagster.identity.clubs import link_clubs
from footval_dagster.identity.search import find_players, fold_all
from footval_dagster.tables.spelling import fold


def clubs(*names):
    return pd.DataFrame({"club_id": range(1, len(names) + 1), "name": names})


def test_clubs_link_under_short_legal_and_abbreviated_names():
    known = clubs("Harbour United Football Club", "Harbour City FC", "Ostby Boldklub", "Saint Aubrey", "Lakeside Town")
    names = ["Harbour Utd", "Harbour City", "OB", "St. Aubrey", "Harbour United U21", "Hillside Town", None]
    assert link_clubs(names, known) == {"Harbour Utd": 1, "Harbour City": 2, "OB": 3, "St. Aubrey": 4}


def test_a_name_that_fits_two_clubs_waits_for_elimination_or_votes():
    known = clubs("Harbour United", "Harbour City")
    assert link_clubs(["Harbour"], known) == {}
    assert link_clubs(["Harbour", "Harbour City"], known) == {"Harbour": 1, "Harbour City": 2}
    assert link_clubs(["Harbour"], known, votes={("Harbour", 2): 9}) == {"Harbour": 2}


ROWS = [
    {"name": "Ben Davies"},
    {"name": "Ben Davies"},
    {"name": "Tom Davies"},
    {"name": "Søren Žarković"},
    {"name": "Pedrito", "full_name": "Pedro Almeida Luz"},
    {"name": "Arne Naaland"},
    {"name": "Atle Naland"},
]


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("ben davies", [0, 1]),
        ("Davies", [0, 1, 2]),
        ("T. Davies", [2]),
        ("zarkovic soren", [3]),
        ("Soren Zarkovich", [3]),
        ("pedro luz", [4]),
        ("naland", [5, 6]),
        ("Quentin Xu", []),
        ("  ", []),
    ],
)
def test_search_forgives_accents_and_typos_and_lists_namesakes(typed, rows):
    assert [id(row) for row in find_players(typed, ROWS)] == [id(ROWS[row]) for row in rows]


@given(st.lists(st.text() | st.sampled_from(["N'Golo  Kanté", "O\u2019Neill-Ødegaard Jr.", "\n", "손흥민"])))
def test_names_fold_together_as_they_do_alone(names):
    assert fold_all(names) == [fold(name) for name in names]
