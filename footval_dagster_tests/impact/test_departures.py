import pandas as pd
import pytest

from footval_dagster.impact.ratings import current_clubs
from footval_dagster.tables.transfermarkt import TM_CLUB_SEASONS, TM_SIGHTINGS

WINTER, NEXT_SUMMER = "2023-03-31", "2023-10-31"


@pytest.mark.parametrize(
    ("last_match", "moves", "stays"),
    [
        ("2022-11-06", [(WINTER, "out", "free")], False),
        ("2023-01-14", [(WINTER, "out", "fee")], False),
        ("2022-11-06", [(WINTER, "out", "loan")], True),
        ("2022-11-06", [(WINTER, "out", "fee"), (WINTER, "in", "loan")], True),
        ("2023-05-01", [(WINTER, "out", "free")], True),
        ("2023-05-01", [(NEXT_SUMMER, "out", "free")], True),
    ],
)
def test_only_a_closed_window_takes_a_player_out_of_a_july_squad(last_match, moves, stays):
    he = {"player_id": 1, "club_id": 7, "league_id": "X", "season": 2022}
    windows = pd.DataFrame([he | {"date": pd.Timestamp(d), "movement": m, "kind": k} for d, m, k in moves])
    stints = pd.DataFrame([he | {"date": pd.Timestamp(last_match)}])
    listed = TM_SIGHTINGS.conform(pd.DataFrame([he | {"date": pd.Timestamp("2023-06-30"), "evidence": "season_squad"}]))
    seasons = TM_CLUB_SEASONS.conform(stints.assign(competition_season=2022))
    clubs = current_clubs(pd.Series([1]), pd.Timestamp("2023-07-15"), stints, listed, seasons, windows)
    assert clubs.dropna().tolist() == ([7] if stays else [])
