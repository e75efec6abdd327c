import numpy as np
import pytest

from footval_dagster.evaluation.splits import at_most, fold_of

IDS = np.repeat(np.arange(-5000, 5000), 3)


def test_few_enough_rows_are_all_kept():
    assert at_most(len(IDS), IDS).all()


def test_a_sample_is_of_whole_players_from_every_fold_in_any_order():
    kept = IDS[at_most(6000, IDS)]
    assert len(kept) == pytest.approx(6000, rel=0.05)
    assert set(np.unique(kept, return_counts=True)[1]) == {3}
    assert np.bincount(fold_of(kept, 4)) == pytest.approx([1500] * 4, rel=0.15)
    assert set(IDS[::-1][at_most(6000, IDS[::-1])]) == set(kept)
