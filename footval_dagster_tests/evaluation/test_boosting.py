import numpy as np
import pandas as pd
import pytest

from footval_dagster.evaluation.boosting import fit_trees


def sample(rows):
    random = np.random.default_rng(0)
    features = pd.DataFrame(random.normal(size=(rows, 3)), columns=["strong", "weak", "noise"])
    return features, 5 + 2 * features["strong"] + 0.5 * features["weak"]


@pytest.mark.parametrize("rows", [2, 30, 1000, 12_000])
def test_contributions_add_up_to_the_prediction(rows):
    features, target = sample(rows)
    model = fit_trees(features, target, trees=40)
    assert model.contributions(features).sum(axis=1).to_numpy() == pytest.approx(model.predict(features))


def test_credit_goes_to_the_feature_that_matters():
    features, target = sample(2000)
    credit = fit_trees(features, target).contributions(features, {"strong": "a", "weak": "b", "noise": "c"})
    assert credit["base"].iloc[0] == pytest.approx(target.mean(), abs=0.02)
    assert credit[["a", "b", "c"]].std().tolist() == pytest.approx([2, 0.5, 0], abs=0.12)
