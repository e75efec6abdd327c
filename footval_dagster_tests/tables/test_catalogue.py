import pandas as pd
import pytest

from footval_dagster.tables.catalogue import COUNTS, RATIOS, ratios
from footval_dagster.tables.leagues import find_league


def test_the_catalogue_is_the_papers():
    assert (len(COUNTS), len(RATIOS)) == (111, 37)
    assert all({ratio.numerator, *ratio.denominators} <= COUNTS.keys() for ratio in RATIOS.values())


def test_a_ratio_is_null_without_a_denominator_or_a_count():
    counts = pd.DataFrame({"goals": [2, 0], "shots": [8, 0], "assists": [3, 1], "xg_assist": [1.5, None]})
    found = ratios(counts.assign(defensive_actions=30, attacking_actions=[10, None]))
    assert found.loc[0, ["ratio_goals_shots", "ratio_assists_xa", "ratio_def_actions"]].tolist() == [0.25, 2, 0.75]
    assert found.loc[1].isna().all()
    assert found["ratio_passes"].isna().all()


@pytest.mark.parametrize(
    ("name", "country", "league"),
    [
        ("serie a", None, "Serie A"),
        ("Serie A", "Brazil", "Brasileirão"),
        ("Brazil Serie B", None, "Brazil Serie B"),
        ("England. Championship", None, "Championship"),
        ("Championship", "Scotland", "Scottish Championship"),
        ("LaLiga", None, "La Liga"),
        ("Türkiye", None, "Süper Lig"),
        ("BRA1", None, "Brasileirão"),
        ("Liga 1", None, None),
        ("England. FA Cup", None, None),
    ],
)
def test_leagues_are_found_by_any_of_their_names(name, country, league):
    assert getattr(find_league(name, country), "name", None) == league
