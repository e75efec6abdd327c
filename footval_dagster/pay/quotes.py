"""A wage read off a fitted pay curve. Light to import, because a question about one player needs it."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

SLOPES = ["per_log_value", "per_year", "per_year_squared"]


def curve_terms(market_value_eur: ArrayLike, age: ArrayLike) -> np.ndarray:
    """The columns that `SLOPES` multiply. An unknown age counts as 26."""
    years = np.nan_to_num(np.asarray(age, dtype=float), nan=26).clip(17, 38) - 26
    return np.column_stack([np.log(np.asarray(market_value_eur, dtype=float) / 1e6), years, years**2])


def quote(curve: Mapping[str, float], market_value_eur: ArrayLike, age: ArrayLike) -> dict[str, np.ndarray]:
    """`wage_eur`, `low_eur` and `high_eur` on one row of `wage_curves`."""
    wage = np.exp(curve["level"] + curve_terms(market_value_eur, age) @ [curve[name] for name in SLOPES])
    return {"wage_eur": wage, "low_eur": wage * curve["low_ratio"], "high_eur": wage * curve["high_ratio"]}
