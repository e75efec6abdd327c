import pandas as pd
import pytest

from footval_dagster.tables.published_value import GOLDEN_BOY_JURIES, GOLDEN_BOY_NOMINEES
from footval_dagster.value.published.golden_boy import jury_scores, rank_talent

PLAYERS = pd.DataFrame(
    [
        (1, "Émile Oak", 19.5, 90e6, 60e6, 30e6),
        (2, "Ben Ash", 20.9, 70e6, 80e6, None),
        (3, "Ben Ash", 18.0, 1e6, 1e6, 2e6),
        (4, "Carl Elm", 21.1, 99e6, 99e6, 50e6),
        (5, "Dan Yew", 18.0, 20e6, 9e6, 40e6),
        (6, "Dan Yew", 19.0, 15e6, None, 5e6),
    ],
    columns=["player_id", "name", "age", "forecast_eur", "market_value_eur", "published_eur"],
)


def jury(*rows):
    return GOLDEN_BOY_JURIES.conform(pd.DataFrame(rows, columns=["year", "rank", "name"]))


def nominees(*names, ids=None):
    return GOLDEN_BOY_NOMINEES.conform(pd.DataFrame({"name": names, "year": 2022, "player_id": ids}))


def test_everyone_under_21_is_ranked_three_ways():
    ranking, _ = rank_talent(PLAYERS, jury(), nominees(), 2022)
    assert ranking["player_id"].tolist() == [1, 2, 5, 6, 3]
    assert ranking["published_rank"].fillna(0).tolist() == [2, 0, 1, 3, 4]
    assert ranking["market_value_rank"].fillna(0).tolist() == [2, 1, 3, 0, 4]


def test_only_an_earlier_win_rules_a_player_out():
    for won_in, ranked in ((2021, False), (2022, True), (2023, True), (2010, True)):
        ranking, _ = rank_talent(PLAYERS, jury((won_in, 1, "emile oak")), nominees(), 2022)
        assert (1 in ranking["player_id"].tolist()) == ranked


def test_nominees_replace_the_age_rule_and_doubtful_names_are_reported():
    ranking, unmatched = rank_talent(PLAYERS, jury(), nominees("Ben Ash", "Elm Carl", "Dan Yew", "No One"), 2022)
    assert ranking["player_id"].tolist() == [4, 2]
    assert unmatched == ["Dan Yew", "No One"]


@pytest.mark.parametrize(
    "known_as", [{"Carl Elm": "Carl Otto Elm"}, {"Carl Elm": "C. Elm"}, {"Émile Oak": "Carla Elm"}]
)
def test_other_forms_of_a_name_match_but_the_very_name_wins(known_as):
    players = PLAYERS.replace(known_as)
    ranking, unmatched = rank_talent(players, jury(), nominees("Carl Elm", "Carl Oak"), 2022)
    assert ranking["player_id"].tolist() == [4] and unmatched == ["Carl Oak"]


def test_an_id_settles_a_doubtful_name():
    ranking, unmatched = rank_talent(PLAYERS, jury(), nominees("Dan Yew", ids=6), 2022)
    assert ranking["player_id"].tolist() == [6] and not unmatched


def test_scores_count_the_jurys_choices_and_their_order():
    ranking = pd.DataFrame({"year": 2022, "rank": [1, 2, 12, 30], "market_value_rank": [40, 11, 5, 1]})
    ranking = ranking.assign(jury_rank=[1, 2, 3, 4], published_rank=None)
    verdict = jury(*((2022, place, f"Player {place}") for place in range(1, 6)))
    scores = pd.DataFrame(jury_scores(ranking, verdict)).set_index(["variant", "metric"])
    assert scores.loc["footval", "value"].tolist() == pytest.approx([2, 3, 1])
    assert scores.loc["baseline", "value"].tolist() == pytest.approx([2, 3, -1])
    assert set(scores["n"]) == {5} and "published" not in scores.index
