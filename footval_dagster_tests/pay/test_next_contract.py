import numpy as np
import pandas as pd
import pytest

from footval_dagster.errors import NotEnoughData
from footval_dagster.pay.next_contract import contracts, next_wages
from footval_dagster.pay.scores import next_wage_scores


@pytest.fixture(scope="module")
def releases(market):
    return market.assign(league="MLS", currency="USD", eur_rate=np.nan, source="asa")


def test_a_step_up_is_the_same_contract_and_a_jump_or_cut_is_a_new_one(releases):
    rows = releases[releases["player_id"] == 0].assign(wage=[100.0, 108.0, 200.0, 150.0])
    assert contracts(rows)["new_contract"].tolist() == [False, True, True, False]


def test_it_beats_the_usual_raise_on_contracts_signed_later(releases):
    estimates = next_wages(releases, 2021)[["season", "player_id", "wage", "next_wage", "low", "high"]]
    scores = pd.DataFrame(next_wage_scores(estimates, releases)).query("season.isna()")
    score = scores.set_index(["variant", "metric"])["value"]
    assert score["footval", "log_mae"] < 0.9 * score["baseline", "log_mae"]
    assert 0.7 < score["footval", "cover"] < 0.9


def test_the_contracts_to_be_forecast_are_not_seen(releases):
    columns = ["player_id", "next_wage", "low", "high"]
    known = next_wages(releases[releases["season"] <= 2021], 2021)
    pd.testing.assert_frame_equal(next_wages(releases, 2021)[columns], known[columns])


def test_back_dated_wages_teach_nothing(market):
    with pytest.raises(NotEnoughData, match="dated salaries"):
        next_wages(market, 2022)
