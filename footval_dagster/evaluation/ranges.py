"""80% ranges from the errors that a model made out of sample (split conformal)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from footval_dagster.errors import NotEnoughData

TAIL = 0.1
MIN_ERRORS = 9
"""With fewer, even the smallest and largest error would not bound 80%."""
_BAND_PRIOR_ROWS = 50
_SWEEPS = 3


def band(values: ArrayLike, edges: Sequence[float]) -> np.ndarray:
    """Labels such as "under 21", "21 to 25" and "25 and over"; a null is "unknown"."""
    numbers = np.asarray(values, dtype=float)
    inner = [f"{low:g} to {high:g}" for low, high in pairwise(edges)]
    labels = np.array([f"under {edges[0]:g}", *inner, f"{edges[-1]:g} and over", "unknown"], dtype=object)
    return labels[np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, side="right"))]


def range_offsets(errors: ArrayLike, error_bands: pd.DataFrame, bands: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """What to add to each estimate for the low and the high end of its range.

    errors: outcome minus estimate, for rows that the model had not seen.
    error_bands, bands: the same label columns (age band, position...), for those rows and for the new ones.
    Each end is moved until a tenth of the errors lie beyond it within every band of every column. A small or unseen
    band stays near the overall range. With no columns, every row gets the overall range.
    """
    known = np.asarray(errors, dtype=float)
    if len(known) < MIN_ERRORS:
        raise NotEnoughData(f"a range needs {MIN_ERRORS} earlier errors, and there are {len(known)}")
    members = [rows for column in bands.columns for rows in _members(error_bands[column], bands[column])]
    low, high = (_quantile_by_band(known, level, members, len(bands)) for level in (TAIL, 1 - TAIL))
    return np.minimum(low, 0), np.maximum(high, 0)


def _members(known: pd.Series, new: pd.Series) -> list[list[np.ndarray]]:
    """The known and the new rows of each band that has enough errors."""
    codes, _ = pd.factorize(pd.concat([known, new]), use_na_sentinel=False)
    bands = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    parted = [[rows[rows < len(known)], rows[rows >= len(known)] - len(known)] for rows in bands]
    return [rows for rows in parted if len(rows[0]) >= 2 * MIN_ERRORS]


def _quantile_by_band(errors: np.ndarray, level: float, members: list[list[np.ndarray]], rows: int) -> np.ndarray:
    def quantile(values: np.ndarray) -> float:
        # These plotting positions give a new error exactly the stated chance of falling short.
        return float(np.interp(level * (len(values) + 1), np.arange(1, len(values) + 1), np.sort(values)))

    overall = quantile(errors)
    left, offsets = errors - overall, np.full(rows, overall)
    for known, new in members * _SWEEPS:
        shift = quantile(left[known]) * len(known) / (len(known) + _SWEEPS * _BAND_PRIOR_ROWS)
        left[known] -= shift
        offsets[new] += shift
    return offsets
