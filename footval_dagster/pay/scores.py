"""The pay models' rows of `model_scores`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from footval_dagster.evaluation.scores import calibration_rows, cover, mae, median_relative_error, mse, r2, score_rows
from footval_dagster.pay.estimates import in_markets, wage_band
from footval_dagster.pay.goals_added import BOX_SCORE_SOURCES
from footval_dagster.pay.next_contract import contracts
from footval_dagster.pay.published import MARKETS, regulars
from footval_dagster.tables.pay import FAIR_WAGES
from footval_dagster.tables.pay_sources import MLS
from footval_dagster.tables.shared import CALIBRATION

Rows = list[dict[str, Any]]

RANGES = {"fair_wage": ("low", "high"), "club_wage": ("club_low", "club_high")}


def errors(actual: pd.Series, estimate: pd.Series | np.ndarray) -> dict[str, float]:
    measures = {"r2": r2, "mae": mae, "mse": mse, "median_relative_error": median_relative_error}
    return {name: measure(actual, estimate) for name, measure in measures.items()}


def market_name(currency: object) -> str:
    return MARKETS[currency].name if currency in MARKETS else str(currency)


def scored_rows(fair_wages: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """The rows with a wage to score against, every amount in its market's currency."""
    rows = in_markets(fair_wages[fair_wages["wage"] > 0].merge(features[[*FAIR_WAGES.key, "line"]]))
    amounts = ["wage", *RANGES, *(end for ends in RANGES.values() for end in ends)]
    rows[amounts] = rows[amounts].mul(rows["to_market"], axis=0)
    return rows


def wage_scores(rows: pd.DataFrame) -> Rows:
    """Both estimates and the baseline, the league's median wage that season. `rows`: see `scored_rows`."""
    rows = rows.assign(median=rows.groupby(["market", "league", "season"])["wage"].transform("median"))
    scores: Rows = []
    for estimate, (low, high) in RANGES.items():
        for name, season, part in _segments(rows.dropna(subset=estimate), estimate):
            segment = f"{estimate}: {name}"
            ours = errors(part["wage"], part[estimate]) | {"cover": cover(part["wage"], part[low], part[high])}
            naive = errors(part["wage"], part["median"])
            scores += score_rows("wage", "footval", "folds", segment, season, len(part), ours)
            scores += score_rows("wage", "baseline", "folds", segment, season, len(part), naive)
    return scores


def wage_calibration(rows: pd.DataFrame) -> pd.DataFrame:
    bins = [
        calibration_rows("wage", "footval", f"{estimate}: {market_name(currency)}", part["wage"], part[estimate])
        for estimate in RANGES
        for currency, part in rows.dropna(subset=estimate).groupby("market")
    ]
    return pd.concat([CALIBRATION.empty(), *bins])


def _segments(rows: pd.DataFrame, estimate: str) -> Iterator[tuple[str, int | None, pd.DataFrame]]:
    for currency, market in rows.groupby("market"):
        name, main = market_name(currency), market[regulars(market)]
        parts = {
            name: main,
            f"{name}, everyone": market,
            f"{name}, goalkeepers": market[market["line"] == "GK"],
            **{f"{name}, {band}": part for band, part in market.groupby(wage_band(market[estimate]))},
            **{f"{name}, {league}": part for league, part in market.groupby("league") if league != name},
        }
        yield from ((segment, None, part) for segment, part in parts.items() if len(part))
        yield from ((name, int(season), part) for season, part in main.groupby("season"))


def next_wage_scores(next_wages: pd.DataFrame, features: pd.DataFrame) -> Rows:
    """Against the contracts that followed. The baseline is the wage times the median raise of earlier new contracts."""
    signed = contracts(features).query("new_contract")
    rows = next_wages.merge(signed[["season", "player_id", "wage_after"]])
    if rows.empty:
        return []
    raises = signed["wage_after"] / signed["wage"]
    usual = {season: raises[signed["season"] < season].median() for season in rows["season"].unique()}
    rows = rows.assign(baseline=rows["wage"] * rows["season"].map(usual))
    scores: Rows = []
    for season, part in [(None, rows), *rows.groupby("season")]:
        after = part["wage_after"]
        for variant, estimate in (("footval", part["next_wage"]), ("baseline", part["baseline"])):
            metrics = errors(after, estimate) | {"log_mae": mae(np.log(after), np.log(estimate))}
            metrics |= {"cover": cover(after, part["low"], part["high"])} if variant == "footval" else {}
            scores += score_rows("wage", variant, "out_of_time", "next_wage: MLS", season, len(part), metrics)
    return scores


def style_scores(goals_added: pd.DataFrame) -> Rows:
    """How often our clusters agree with the provider's groups, and with themselves a season later."""
    clustered = goals_added[
        goals_added["style_source"].isin(BOX_SCORE_SOURCES) & (goals_added["style"] != "Goalkeeper")
    ]
    scores: Rows = []
    for source, rows in clustered.groupby("style_source"):
        both = rows[rows["provider_style"].notna() & (rows["league"] != MLS)]
        later = rows.merge(rows.assign(season=rows["season"] - 1), on=["season", "league", "player_id"])
        pairs = {
            "agreement with DAVIES": (both["style"], both["provider_style"]),
            "same next season": (later["style_x"], later["style_y"]),
        }
        for name, (one, other) in pairs.items():
            if len(one):
                metrics = {"agreement": (one == other).mean(), "adjusted_rand": adjusted_rand_score(one, other)}
                segment = f"play styles from {source}: {name}"
                scores += score_rows("wage", "footval", "in_sample", segment, None, len(one), metrics)
    return scores
