"""Scores, and their rows for `model_scores` and `calibration`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def _errors(actual: ArrayLike, estimate: ArrayLike) -> np.ndarray:
    return np.asarray(estimate, dtype=float) - np.asarray(actual, dtype=float)


def mse(actual: ArrayLike, estimate: ArrayLike) -> float:
    return float(np.mean(_errors(actual, estimate) ** 2))


def rmse(actual: ArrayLike, estimate: ArrayLike) -> float:
    return float(np.sqrt(mse(actual, estimate)))


def mae(actual: ArrayLike, estimate: ArrayLike) -> float:
    return float(np.mean(np.abs(_errors(actual, estimate))))


def r2(actual: ArrayLike, estimate: ArrayLike) -> float:
    variance = float(np.var(np.asarray(actual, dtype=float)))
    return 1 - mse(actual, estimate) / variance if variance else float("nan")


def median_relative_error(actual: ArrayLike, estimate: ArrayLike) -> float:
    return float(np.median(np.abs(_errors(actual, estimate)) / np.asarray(actual, dtype=float)))


def cover(actual: ArrayLike, low: ArrayLike, high: ArrayLike) -> float:
    """The share of outcomes inside their range."""
    return float(np.mean((_errors(actual, low) <= 0) & (_errors(actual, high) >= 0)))


def score_rows(
    model: str, variant: str, protocol: str, segment: str, season: int | None, n: int, metrics: Mapping[str, float]
) -> list[dict[str, Any]]:
    """Rows of `model_scores`. A score that is undefined on these rows is left out."""
    row = {"model": model, "variant": variant, "protocol": protocol, "segment": segment, "season": season, "n": n}
    return [row | {"metric": metric, "value": value} for metric, value in metrics.items() if np.isfinite(value)]


def calibration_rows(
    model: str, variant: str, segment: str, actual: ArrayLike, estimate: ArrayLike, bins: int = 10
) -> pd.DataFrame:
    """Rows of `calibration`: mean outcome against mean estimate, in bins of equal size."""
    pairs = pd.DataFrame({"predicted": np.asarray(estimate, dtype=float), "observed": np.asarray(actual, dtype=float)})
    bin_of = (pairs["predicted"].rank(method="first") - 1) * bins // max(len(pairs), 1)
    binned = pairs.groupby(bin_of).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), n=("observed", "size")
    )
    return binned.assign(model=model, variant=variant, segment=segment).reset_index(drop=True)
