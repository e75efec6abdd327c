import numpy as np
import pandas as pd
import pytest

from footval_dagster.errors import NotEnoughData
from footval_dagster.evaluation.ranges import band, range_offsets
from footval_dagster.evaluation.splits import walk_forward


def draw(seed, rows=20000):
    random = np.random.default_rng(seed)
    bands = pd.DataFrame({"age": random.choice(["young", "old"], rows), "role": random.choice(["GK", "FWD"], rows)})
    spread = np.where(bands["age"] == "young", 3, 1) + (bands["role"] == "FWD").to_numpy()
    return random.normal(size=rows) * spread, bands


def test_ranges_cover_four_in_five_new_errors_in_every_band():
    new_errors, new_bands = draw(1)
    low, high = range_offsets(*draw(0), new_bands)
    inside = pd.Series((low <= new_errors) & (new_errors <= high))
    for column in new_bands:
        assert inside.groupby(new_bands[column]).mean().between(0.78, 0.82).all()


def test_an_unseen_band_gets_the_overall_range():
    errors, bands = draw(0)
    low, high = range_offsets(errors, bands, pd.DataFrame({"age": ["ageless"], "role": [None]}))
    assert [low[0], high[0]] == pytest.approx(np.quantile(errors, [0.1, 0.9]), abs=0.01)


def test_too_few_errors_give_no_range():
    errors, bands = draw(0, rows=5)
    with pytest.raises(NotEnoughData):
        range_offsets(errors, bands, bands)


def test_band_labels():
    assert band([18, 21, 30, np.nan], [21, 25]).tolist() == ["under 21", "21 to 25", "25 and over", "unknown"]


def test_walk_forward_waits_for_outcomes():
    seasons = pd.Series([2020, 2021, 2022])
    [(moment, train, test)] = walk_forward(seasons, seasons + 2)
    assert (moment, train.tolist(), test.tolist()) == (2022, [True, False, False], [False, False, True])
