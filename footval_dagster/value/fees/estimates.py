"""Each player's likely fee, with its range, its reasons and comparable moves."""

import numpy as np
import pandas as pd

from footval_dagster.tables.fees import FEE_FACTORS, FEE_FEATURES
from footval_dagster.value.comparables import nearest
from footval_dagster.value.fees.contract import FeeSettings
from footval_dagster.value.fees.model import fee_ranges, fit_fees
from footval_dagster.value.fees.moves import SELLER_FEATURES, peer_premium, with_market, with_seller
from footval_dagster.value.reasons import rounded

_COMPARABLE_SCALES = {"age": 1.5, "log_value": 0.25, "year": 3.0, "change_1y": 1.0}
"""Differences that count as equally far apart."""


def players_for_sale(
    features: pd.DataFrame,
    fair_values: pd.DataFrame,
    players: pd.DataFrame,
    present_clubs: pd.Series,
    moves: pd.DataFrame,
    results: pd.DataFrame,
) -> pd.DataFrame:
    """Rows of `value_features`, made to look like a move that is 30 days off.

    A player with no market value starts from his fair value, whose own doubt goes into `start_low` and `start_high`.
    """
    rows = features.merge(fair_values[["player_id", "fair_value_eur", "low_eur", "high_eur"]], how="left")
    unvalued = rows["market_value_eur"].isna()
    rows = rows.assign(
        start_eur=rows["market_value_eur"].fillna(rows["fair_value_eur"]),
        start_low=np.log(rows["low_eur"] / rows["fair_value_eur"]).where(unvalued, 0),
        start_high=np.log(rows["high_eur"] / rows["fair_value_eur"]).where(unvalued, 0),
        frozen_on=rows["as_of"],
        club_id=rows["player_id"].map(present_clubs).astype("Int64").fillna(rows["club_id"]),
        country=rows["player_id"].map(players.set_index("player_id")["country"]),
    ).dropna(subset="start_eur")
    rows = with_seller(rows.assign(log_value=np.log(rows["start_eur"])), results)
    rows = with_market(rows.assign(peer_premium=peer_premium(rows, moves)), moves)
    # Every past move had a value history. The trees would read its absence as zeros, so he gets a typical one.
    always_known = [name for name in FEE_FEATURES if moves[name].notna().all()]
    typical = moves[always_known].median().drop(SELLER_FEATURES, errors="ignore")
    return rows.fillna(typical.to_dict())


def estimate_fees(rows: pd.DataFrame, moves: pd.DataFrame, tested: pd.DataFrame, settings: FeeSettings) -> pd.DataFrame:
    """The columns of `fee_estimates` and `fee_reasons` together."""
    effects = fit_fees(moves).contributions(rows, FEE_FEATURES)
    effects["market"] += effects.pop("base")
    before_contract = rows["start_eur"] * np.exp(effects.sum(axis=1))
    offsets = fee_ranges(tested, rows, before_contract)
    effects = rounded(effects).assign(contract=np.log(settings.contract_factor(rows["contract_years"])))
    fee = rows["start_eur"] * np.exp(effects.sum(axis=1))
    return rows[["season", "as_of", "player_id", "market_value_eur", "start_eur", "contract_years"]].assign(
        fee_eur=fee.round(),
        low_eur=(fee * np.exp(-np.hypot(offsets["low"], rows["start_low"]))).round(),
        high_eur=(fee * np.exp(np.hypot(offsets["high"], rows["start_high"]))).round(),
        contract_factor=np.exp(effects["contract"]),
        **effects[list(FEE_FACTORS)],
    )


def comparable_moves(rows: pd.DataFrame, moves: pd.DataFrame) -> pd.DataFrame:
    """Recent moves of other players of his position, age, value and trend."""
    found = []
    for position, asked in rows.groupby(rows["position"].fillna("")):
        pool = moves[moves["position"] == position] if position else moves
        found.append(nearest(asked, pool, _COMPARABLE_SCALES))
    pairs = pd.concat(found, ignore_index=True)
    return pairs.assign(comparable_date=moves.loc[pairs["other"].astype(int), "date"].to_numpy())
