"""Likely fees."""

import numpy as np
import pandas as pd

from footval_dagster.errors import NotEnoughData
from footval_dagster.evaluation.plots import Plot
from footval_dagster.evaluation.scores import calibration_rows
from footval_dagster.steps.step import Inputs, Result, step
from footval_dagster.tables.fees import (
    FEE_BACKTESTS,
    FEE_CALIBRATION,
    FEE_COMPARABLES,
    FEE_ESTIMATES,
    FEE_FEATURES,
    FEE_REASONS,
    FEE_SCORES,
    PAID_MOVES,
)
from footval_dagster.tables.transfermarkt import (
    PSEUDO_CLUBS,
    TM_GAMES,
    TM_PLAYERS,
    TM_PROFILES,
    TM_TRANSFERS,
    TM_VALUATIONS,
)
from footval_dagster.tables.value import FAIR_VALUES
from footval_dagster.tables.value_features import CAREER, FORM, MATCHES, SURROUNDINGS, VALUE_FEATURES
from footval_dagster.value.fees.contract import FeeSettings
from footval_dagster.value.records import without_snapshots
from footval_dagster.value.results import league_results


@step("value", writes=[PAID_MOVES], needs=[TM_TRANSFERS, TM_PLAYERS, TM_VALUATIONS], uses=[VALUE_FEATURES, TM_GAMES])
def gather_paid_moves(data: Inputs) -> Result:
    """Each paid move so far, with what was known 30 days before it."""
    from footval_dagster.value.fees.moves import paid_moves

    transfers = data.read(TM_TRANSFERS)
    columns = ["season", "as_of", "player_id", "played_until", *MATCHES, *FORM, *SURROUNDINGS, *CAREER]
    bought = transfers.loc[transfers["fee_eur"] > 0, "player_id"]
    stored = data.read(VALUE_FEATURES, columns, only=data.read(VALUE_FEATURES, ["player_id"])["player_id"].isin(bought))
    moves = paid_moves(
        transfers[transfers["date"] <= data.as_of],
        data.read(TM_PLAYERS),
        data.read(TM_VALUATIONS),
        stored,
        league_results(data.read(TM_GAMES)),
    )
    return Result({PAID_MOVES: moves})


@step("value", writes=[FEE_BACKTESTS, FEE_SCORES, FEE_CALIBRATION], needs=[PAID_MOVES], dated=False)
def backtest_fees(data: Inputs) -> Result:
    """Each year's fees, estimated from the years before, without knowing the buyer."""
    from footval_dagster.value.fees import model

    moves = data.read(PAID_MOVES)
    tested = model.backtest(moves)
    scores = pd.DataFrame(model.yearly_scores(tested) + model.holdout_scores(moves, tested))
    calibration = pd.concat(
        calibration_rows("fee", variant, "log fee", np.log(tested["fee_eur"]), np.log(tested[column]))
        for variant, column in (("footval", "estimate_eur"), ("baseline", "market_value_eur"))
    )
    plot = Plot("Log fee, out of time", "calibration", calibration, "predicted", "observed", "variant")
    return Result({FEE_BACKTESTS: tested, FEE_SCORES: scores, FEE_CALIBRATION: calibration}, [plot])


@step(
    "value",
    writes=[FEE_ESTIMATES, FEE_REASONS, FEE_COMPARABLES],
    needs=[VALUE_FEATURES, PAID_MOVES, FEE_BACKTESTS],
    uses=[FAIR_VALUES, TM_PLAYERS, TM_PROFILES, TM_GAMES],
    seasons=[VALUE_FEATURES],
    snapshots=True,
    settings=[FeeSettings],
)
def estimate_fees(data: Inputs) -> Result:
    """What each player would cost, from the moves made by then."""
    from footval_dagster.value.fees import estimates

    moves = data.read(PAID_MOVES)
    tested = moves.merge(data.read(FEE_BACKTESTS))
    stored = [name for name in FEE_FEATURES if name in VALUE_FEATURES.names]
    profile = ["season", "as_of", "player_id", "position", "club_id", "market_value_eur", "contract_years"]
    features = without_snapshots(data.read(VALUE_FEATURES, profile + stored, since=data.season))
    if tested.empty or features.empty:
        raise NotEnoughData("no paid move had been estimated by then, so a range can't be given")
    rows = estimates.players_for_sale(
        features,
        without_snapshots(data.read(FAIR_VALUES, since=data.season)),
        data.read(TM_PLAYERS),
        _present_clubs(data),
        moves,
        league_results(data.read(TM_GAMES, since=data.season - 2)),
    )
    fees = estimates.estimate_fees(rows, moves, tested, data.settings(FeeSettings))
    comparables = estimates.comparable_moves(rows, moves).assign(season=data.season, as_of=rows["as_of"].iloc[0])
    return Result({FEE_ESTIMATES: fees, FEE_REASONS: fees, FEE_COMPARABLES: comparables})


def _present_clubs(data: Inputs) -> pd.Series:
    """Clubs as of a download, for the players whom it still saw in a squad that season."""
    profiles = data.read(TM_PROFILES).drop_duplicates("player_id", keep="last")
    current = (profiles["last_season"] >= data.season).fillna(False) & ~profiles["club_id"].isin(PSEUDO_CLUBS)
    return profiles[current].set_index("player_id")["club_id"]
