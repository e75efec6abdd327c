"""The fee model, which learns what is paid over or under market value, and its record on later moves."""

from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.errors import NotEnoughData
from footval_dagster.evaluation.boosting import Trees, fit_trees
from footval_dagster.evaluation.ranges import MIN_ERRORS, band, range_offsets
from footval_dagster.evaluation.scores import cover, median_relative_error, r2, rmse, score_rows
from footval_dagster.evaluation.splits import walk_forward
from footval_dagster.tables.fees import FEE_FEATURES
from footval_dagster.value.fees.moves import SELLER_FEATURES

FEWEST_MOVES = 60
_MOST_TREES = 300
_UNKNOWN_SELLER_WEIGHT = 0.3
_RANGE_YEARS = 3
_RANGE_ERRORS = 300
_AGES = (22, 25, 29)
_MILLIONS = (1, 3, 10)


def fit_fees(moves: pd.DataFrame) -> Trees:
    """Every move is shown twice, once without its seller, as the club of a player being priced may be unknown."""
    if len(moves) < FEWEST_MOVES:
        raise NotEnoughData(f"a likely fee needs {FEWEST_MOVES} earlier paid moves of valued players")
    features = moves[list(FEE_FEATURES)]
    return fit_trees(
        pd.concat([features, _without_seller(features)]),
        np.tile(np.log(moves["fee_eur"]) - moves["log_value"], 2),
        weight=np.repeat([1, _UNKNOWN_SELLER_WEIGHT], len(moves)),
        trees=min(_MOST_TREES, 40 + len(moves) // 15),
        objective="huber",
        alpha=1.2,
        extra_trees=True,
        feature_fraction=0.5,
        min_data_in_leaf=40,
    )


def _without_seller(features: pd.DataFrame) -> pd.DataFrame:
    return features.assign(**dict.fromkeys(SELLER_FEATURES, np.nan))


def market_year(days: pd.Series) -> pd.Series:
    """The year of the 1 June that opened each day's summer and winter windows."""
    return days.dt.year - (days.dt.month < 6)


def backtest(moves: pd.DataFrame) -> pd.DataFrame:
    """Each year's moves, with the estimates of a model that was fitted on the years before."""
    tested = []
    for _, train, test in walk_forward(market_year(moves["date"])):
        if train.sum() >= FEWEST_MOVES:
            model, later = fit_fees(moves[train]), moves[test]
            hidden = _estimates(model, _without_seller(later))
            tested.append(later.assign(estimate_eur=_estimates(model, later), without_seller_eur=hidden))
    if not tested:
        raise NotEnoughData(f"a likely fee needs {FEWEST_MOVES} paid moves in earlier years to be tested on later ones")
    return pd.concat(tested)


def _estimates(model: Trees, moves: pd.DataFrame) -> pd.Series:
    return np.exp(moves["log_value"] + model.predict(moves)).round()


def _bands(rows: pd.DataFrame, estimates: pd.Series) -> pd.DataFrame:
    labels = {
        "age": band(rows["age"], _AGES),
        "fee in millions": band(estimates / 1e6, _MILLIONS),
        "position": rows["position"].fillna("unknown"),
    }
    return pd.DataFrame(labels, index=rows.index)


def fee_ranges(tested: pd.DataFrame, rows: pd.DataFrame, estimates: pd.Series) -> pd.DataFrame:
    """`low` and `high` in log fee about each estimate, from the backtest's errors of the last three years."""
    recent = tested["date"] > tested["date"].max() - pd.DateOffset(years=_RANGE_YEARS)
    tested = tested.sort_values("date", kind="stable").tail(max(int(recent.sum()), _RANGE_ERRORS))
    offsets = pd.DataFrame(np.nan, index=rows.index, columns=["low", "high"])
    for seller_known, asked in rows.groupby(rows["club_id"].notna()):
        past = tested["estimate_eur" if seller_known else "without_seller_eur"]
        bands = _bands(asked, estimates[asked.index])
        low, high = range_offsets(np.log(tested["fee_eur"] / past), _bands(tested, past), bands)
        offsets.loc[asked.index] = np.column_stack([low, high])
    return offsets


def yearly_scores(tested: pd.DataFrame) -> list[dict[str, Any]]:
    """Each year's accuracy, and the cover over all years of ranges that were set from the years before."""
    years = market_year(tested["date"])
    scores = [score for year, rows in tested.groupby(years) for score in _accuracy(rows, "all", year)]
    covered = [
        _with_ranges(tested[test], tested[train]) for _, train, test in walk_forward(years) if train.sum() >= MIN_ERRORS
    ]
    return scores + (_cover(pd.concat(covered), "all") if covered else [])


def holdout_scores(moves: pd.DataFrame, tested: pd.DataFrame) -> list[dict[str, Any]]:
    """Scores on all moves since the last 1 June but one, with one model and one set of ranges from before it."""
    since = pd.Timestamp(int(market_year(moves["date"]).max()) - 1, 6, 1)
    earlier, later, errors = moves[moves["date"] < since], moves[moves["date"] >= since], tested[tested["date"] < since]
    if len(errors) < MIN_ERRORS:
        return []
    model = fit_fees(earlier)
    later = later.assign(
        estimate_eur=_estimates(model, later), without_seller_eur=_estimates(model, _without_seller(later))
    )
    segment = f"from June {since.year}"
    return _accuracy(later, segment, None) + _cover(_with_ranges(later, errors), segment)


def _with_ranges(moves: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    estimates = moves["estimate_eur"]
    return moves.join(np.exp(fee_ranges(earlier, moves, estimates)).mul(estimates, axis=0))


def _cover(moves: pd.DataFrame, segment: str) -> list[dict[str, Any]]:
    groups = {segment: moves}
    for kind, labels in _bands(moves, moves["estimate_eur"]).items():
        groups |= {f"{segment}, {kind} {label}": rows for label, rows in moves.groupby(labels)}
    scores = []
    for name, rows in groups.items():
        share = cover(rows["fee_eur"], rows["low"], rows["high"])
        scores += score_rows("fee", "footval", "out_of_time", name, None, len(rows), {"cover": share})
    return scores


def _accuracy(rows: pd.DataFrame, segment: str, season: int | None) -> list[dict[str, Any]]:
    scores = []
    for variant, column, name in (
        ("footval", "estimate_eur", segment),
        ("footval", "without_seller_eur", f"{segment}, seller unknown"),
        ("baseline", "market_value_eur", segment),
    ):
        actual, estimate = np.log(rows["fee_eur"]), np.log(rows[column])
        metrics = {
            "r2": r2(actual, estimate),
            "rmse": rmse(actual, estimate),
            "median_relative_error": median_relative_error(rows["fee_eur"], rows[column]),
        }
        scores += score_rows("fee", variant, "out_of_time", name, season, len(rows), metrics)
    return scores
