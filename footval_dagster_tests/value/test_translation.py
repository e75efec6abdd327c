import numpy as np
import pandas as pd
import pytest

from footval_dagster.value.translation import COLUMNS, translate_leagues

TRUE_FACTORS = {"Easy": 0.3, "Fair": 0.0, "Hard": -0.3}


def careers(players, seed=0):
    """Two seasons each. Better players are in harder leagues, so that raw league averages mislead."""
    random = np.random.default_rng(seed)
    level = random.normal(0, 0.4, players)
    seasons = []
    for year in (2021, 2022):
        league = pd.cut(level + random.normal(0, 0.3, players), [-9, -0.2, 0.2, 9], labels=list(TRUE_FACTORS))
        rows = pd.DataFrame({"player_id": range(players), "league": league.astype(str), "position": "FWD"})
        minutes = random.uniform(500, 3000, players)
        games = minutes / 90 * np.exp(level + rows["league"].map(TRUE_FACTORS) + random.normal(0, 0.1, players))
        counts = {"goals": random.poisson(0.1 * games), "passes": random.poisson(30 * games)}
        dates = {"season_end": pd.Timestamp(year, 6, 30), "birth_date": pd.Timestamp("1997-01-01")}
        seasons.append(rows.assign(minutes=minutes, **counts, **dates))
    return pd.concat(seasons, ignore_index=True).reindex(columns=COLUMNS)


def test_true_factors_are_recovered_for_common_and_rare_counts():
    factors = translate_leagues(careers(3000))
    errors = (factors["log_factor"] - factors["league"].map(TRUE_FACTORS)).abs()
    assert set(factors["statistic"]) == {"goals", "passes"}
    assert errors.max() < 0.06


def test_the_standard_error_is_the_size_of_the_real_error():
    factors = pd.concat(translate_leagues(careers(400, seed)) for seed in range(20))
    standardised = (factors["log_factor"] - factors["league"].map(TRUE_FACTORS)) / factors["log_factor_sd"]
    assert np.sqrt(np.mean(standardised**2)) == pytest.approx(1, abs=0.3)


def test_one_league_gives_nothing():
    assert translate_leagues(careers(100).assign(league="Fair")).empty
