"""What the demo's estimates must satisfy, and how well they recover its true skills."""

import numpy as np
import pytest

from footval_dagster.store.reader import Store
from footval_dagster.tables.value import FACTORS

EFFECTS = " + ".join(FACTORS)


@pytest.fixture(scope="module")
def ask(demo_home):
    with Store(demo_home).snapshot() as db:
        yield db.frame


@pytest.fixture(scope="module")
def regulars(ask, world):
    """Fair values and one-year forecasts beside the truth, once the models have had three seasons to learn from."""
    estimates = ask(
        """select season, player_id, v.market_value_eur, fair_value_eur, gap, forecast_eur
        from fair_values v join value_forecasts using (season, as_of, player_id)
        where horizon_years = 1 and season >= 2020 and v.evidence = 'full'"""
    )
    truth = world.player_seasons.drop(columns="market_value_eur")
    return estimates.merge(truth[truth["minutes"] >= 450])


def test_fair_value_recovers_skill_within_a_club_at_an_age(regulars):
    both = regulars[["skill"]].assign(fair=np.log(regulars["fair_value_eur"]))
    for control in ([regulars["season"], regulars["club_id"]], regulars["age"].round()):
        both -= both.groupby(control).transform("mean")
    assert both["skill"].corr(both["fair"]) > 0.4


def test_the_gap_finds_those_whom_the_market_misprices(regulars):
    mispricing = np.log(regulars["true_value_eur"] / regulars["market_value_eur"])
    assert regulars["gap"].corr(mispricing) > 0.2


def test_forecasts_beat_no_change_and_the_age_curve(ask):
    scores = ask(
        """select variant, avg(value) as ratio from model_scores where model = 'value_forecast' and season >= 2020
        and segment = '1 year, all' and metric = 'rmse_over_no_change' group by variant"""
    ).set_index("variant")["ratio"]
    assert scores["footval"] < scores["baseline"] < 1


@pytest.mark.parametrize(("model", "segment"), [("value_forecast", "1 year, all"), ("fair_value", "all")])
def test_ranges_cover_about_four_in_five(ask, model, segment):
    query = (
        "select avg(value) from model_scores where model = ? and segment = ? and metric = 'cover' and season >= 2020"
    )
    assert 0.75 < ask(query, [model, segment]).iloc[0, 0] < 0.86


@pytest.mark.parametrize(
    ("estimate", "tables"),
    [
        ("forecast_eur", "value_forecasts natural left join forecast_reasons"),
        ("fair_value_eur", "fair_values natural left join fair_value_reasons"),
    ],
)
def test_reasons_add_up_and_ranges_hold_the_estimate(ask, estimate, tables):
    rows = ask(
        f"select {estimate} as estimate, start_eur * exp({EFFECTS}) as explained, low_eur, high_eur from {tables}"
    )
    assert len(rows) > 1000
    assert rows["explained"].to_numpy() == pytest.approx(rows["estimate"].to_numpy(), rel=1e-4)
    assert rows["estimate"].between(rows["low_eur"], rows["high_eur"]).all()


def test_every_valued_or_scouted_player_has_three_forecasts(ask):
    horizons = ask(
        """select count(horizon_years) as horizons from player_profiles p left join value_forecasts
        using (as_of, player_id) where p.season >= 2017 group by as_of, player_id"""
    )
    assert set(horizons["horizons"]) == {3}


def test_players_with_no_value_get_wider_ranges(ask):
    width = ask(
        """select evidence, median(high_eur / low_eur) as width from value_forecasts
        where horizon_years = 1 and season = 2022 group by evidence"""
    ).set_index("evidence")["width"]
    assert width["performance"] > width["full"]


def test_comparables_are_other_players_whose_shown_future_was_already_known(ask):
    rows = ask(
        """select c.*, p.position = o.position as same_position, abs(p.age - o.age) as years_apart
        from comparable_players c join player_profiles p using (as_of, player_id)
        join player_profiles o on o.player_id = comparable_id and o.season = comparable_season"""
    )
    seasons_ago = rows["season"] - rows["comparable_season"]
    assert (rows["comparable_id"] != rows["player_id"]).all() and rows["same_position"].all()
    assert rows["years_apart"].median() < 1.5
    for years in (1, 2, 3):
        assert seasons_ago[rows[f"value_{years}y_eur"].notna()].min() == years
