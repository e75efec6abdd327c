"""Pay as a curve in market value and age: a quote for any valued player, at any club whose wages are known."""

import numpy as np
import pandas as pd

from footval_dagster.evaluation.ranges import range_offsets
from footval_dagster.pay.quotes import SLOPES, curve_terms
from footval_dagster.tables.pay_sources import MLS

_MIN_WAGES = 12
_MIN_MARKET_CLUBS = 5
_RIDGE = 1.0


def fit_curves(rows: pd.DataFrame) -> pd.DataFrame:
    """From one season's features: a curve for each club, with shared slopes, and one for the market as a whole."""
    rows = rows[(rows["league"] != MLS) & (rows["wage"] > 0)].dropna(subset=["eur_rate", "log_value", "age"])
    rows = rows[rows.groupby(["league", "club"])["wage"].transform("size") >= _MIN_WAGES]
    if rows.empty:
        return pd.DataFrame()
    terms = curve_terms(np.exp(rows["log_value"]), rows["age"])
    log_wage = np.log(rows["wage"] * rows["eur_rate"]).to_numpy()
    by_club = rows.groupby(["league", "club"])
    clubs = by_club["club_id"].first().reset_index()
    curves = [clubs.assign(**_fit(terms, by_club.ngroup().to_numpy(), log_wage))]
    if len(clubs) >= _MIN_MARKET_CLUBS:
        curves.append(pd.DataFrame(_fit(terms, np.zeros(len(rows), dtype=int), log_wage)))
    return pd.concat(curves)


def _fit(terms: np.ndarray, groups: np.ndarray, log_wage: np.ndarray) -> dict[str, np.ndarray | float]:
    table = pd.DataFrame(np.column_stack([terms, log_wage])).groupby(groups)
    means, sizes = table.mean().to_numpy(), table.size().to_numpy()
    centred, gaps = terms - means[groups, :-1], log_wage - means[groups, -1]
    inverse = np.linalg.inv(centred.T @ centred + _RIDGE * np.eye(len(SLOPES)))
    slopes = inverse @ centred.T @ gaps
    # Dividing by one less the leverage gives the error that the curve would make without that row.
    leverage = 1 / sizes[groups] + ((centred @ inverse) * centred).sum(axis=1)
    errors = (gaps - centred @ slopes) / (1 - leverage)
    low, high = range_offsets(errors, pd.DataFrame(), pd.DataFrame(index=[0]))
    return {
        "level": means[:, -1] - means[:, :-1] @ slopes,
        **dict(zip(SLOPES, slopes, strict=True)),
        "low_ratio": float(np.exp(low[0])),
        "high_ratio": float(np.exp(high[0])),
    }
