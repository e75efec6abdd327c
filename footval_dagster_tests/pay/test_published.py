import numpy as np
import pandas as pd
import pytest

from footval_dagster.pay import expected_value, published
from footval_dagster.pay.replication import replicate

MLS, EUROPE = published.MARKETS["USD"], published.MARKETS["EUR"]


def squad(pay, **columns):
    return pd.DataFrame({"pay": pay, "position": "Finisher", "season": 2019, "name": "Someone"} | columns)


def test_salary_groups_follow_the_articles_cut_offs():
    assert MLS.group_of(pd.Series([199e3, 200e3, 700e3, 2e6, 4e6])).tolist() == [0, 1, 2, 3, 4]
    assert EUROPE.group_of(pd.Series([1.9e6, 2e6, 7e6, 19e6, 21e6])).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("very_high", "expected"),
    [(0.95, 0.9 * 1.2e6 + 0.1 * 400e3), (0.8, 0.9 * (1.2e6 + 1.6e6) / 1.85 + 0.1 * 400e3)],
)
def test_group_means_are_weighted_and_raised_for_a_very_likely_high_group(very_high, expected):
    known = squad([300e3, 500e3, 800e3, 1.6e6])
    weights = np.array([[0, 0.1, 0.9, 0, 0]])
    assert published.weighted_pay(weights, known, squad([0]), MLS, very_high) == pytest.approx([expected])


def test_a_low_group_is_never_raised_and_is_averaged_by_position_and_season():
    known = squad([60e3, 100e3, 190e3, 150e3], season=[2019, 2019, 2018, 2019], position=[*["Finisher"] * 3, "Creator"])
    assert published.weighted_pay(np.eye(5)[:1], known, squad([0]), MLS, 0.8) == pytest.approx([80e3])


def test_the_two_outliers_stay_out_of_the_means():
    known = squad([22e6, 26e6, 90e6], name=["One", "Other", "Lionel Messi"])
    weights = np.array([[0, 0, 0, 0, 0.5]])
    assert published.weighted_pay(weights, known, squad([0]), EUROPE, 0.8) == pytest.approx([12e6])


def test_the_in_sample_score_flatters(market):
    rows = market[market["season"] == 2022].assign(authors_wage=np.nan, authors_value_eur=np.nan, team_elo=1500)
    estimates, scores = replicate(rows, 0.8)
    r2 = pd.DataFrame(scores).query("metric == 'r2'").set_index(["model", "variant", "protocol"])["value"]
    assert r2["wage", "published", "in_sample"] > r2["wage", "published", "folds"] + 0.1
    assert r2["fair_value", "footval", "folds"] > r2["fair_value", "baseline", "folds"] + 0.3
    assert estimates["expected_wage"].notna().all()


def test_our_expected_value_never_sees_his_own(market):
    rows = market.assign(position="Finisher", team_elo=1500, market_value_eur=np.exp(market["log_value"]))
    his = rows["player_id"] == 13
    changed = rows.assign(market_value_eur=rows["market_value_eur"].mask(his, 9e8))
    np.testing.assert_allclose(expected_value.value_in_folds(changed)[his], expected_value.value_in_folds(rows)[his])
