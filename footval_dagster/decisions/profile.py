"""How a player's statistics rank within his position, and who plays most like him."""

from dataclasses import dataclass

import numpy as np

from footval_dagster.decisions.caching import per_version
from footval_dagster.decisions.cards import ENOUGH_MINUTES, Card, public_cards
from footval_dagster.decisions.market import Market
from footval_dagster.decisions.moments import Moment
from footval_dagster.errors import FootvalError
from footval_dagster.store.reader import Snapshot
from footval_dagster.tables.positions import POSITION_NAMES
from footval_dagster.tables.value import PROFILE_STATISTICS

FEWEST_PEERS = 15
_GOALKEEPING = ("prevented_goals_per90", "passes_per90", "pass_accuracy", "progressive_passes_per90")
_OUTFIELD = tuple(name for name in PROFILE_STATISTICS if name != "prevented_goals_per90")
_SHARES = ("pass_accuracy", "duels_won", "aerial_duels_won")
_LEVEL_WEIGHT = 0.15
"""How much of a likeness is level of play, by fair value. Raw statistics flatter players in weak leagues."""
_LEVELS = np.log(1000)
"""Being worth a thousandth as much counts like being at the other end of a percentile scale."""


@dataclass(frozen=True)
class Percentile:
    statistic: str
    label: str
    value: float
    is_share: bool
    percentile: float


@dataclass(frozen=True)
class Profile:
    peers: str
    percentiles: list[Percentile]


@dataclass(frozen=True)
class _Position:
    cards: list[Card]
    statistics: tuple[str, ...]
    values: np.ndarray
    regular: np.ndarray

    def row(self, card: Card) -> int | None:
        return next((row for row, other in enumerate(self.cards) if other.player_id == card.player_id), None)


@per_version(16)
def _position(db: Snapshot, moment: Moment, position: str | None) -> _Position:
    cards, statistics = public_cards(db, moment), _GOALKEEPING if position == "GK" else _OUTFIELD
    rows = db.rows(
        f"SELECT player_id, [{', '.join(statistics)}] AS statistics FROM player_profiles "
        "WHERE season = ? AND as_of = ? AND position = ?",
        [moment.season, moment.as_of, position],
    )
    members = [cards[row["player_id"]] for row in rows]
    regular = np.array([(card.minutes or 0) >= ENOUGH_MINUTES for card in members])
    return _Position(members, statistics, np.array([row["statistics"] for row in rows], dtype=float), regular)


def _percentiles(values: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """Mid-ranks from 0 to 1, so that a statistic on which all are level puts nobody on top."""
    peers = np.sort(peers[~np.isnan(peers)])
    if len(peers) < 2:
        return np.full(len(values), np.nan)
    ranks = np.searchsorted(peers, values, "left") + np.searchsorted(peers, values, "right")
    return np.where(np.isnan(values), np.nan, ranks / (2 * len(peers)))


def profile(market: Market, card: Card, across_leagues: bool = False) -> Profile | None:
    """Against his league's regulars in his position, or every league's where those are too few."""
    position = _position(market.db, market.moment, card.position)
    if (row := position.row(card)) is None:
        return None
    league = position.cards[row].played_in
    peers = position.regular & np.array([other.played_in == league for other in position.cards])
    if across_leagues or league is None or peers.sum() < FEWEST_PEERS:
        peers, league = position.regular, "all leagues"
    percentiles = []
    for name, column in zip(position.statistics, position.values.T, strict=True):
        rank = float(_percentiles(column[[row]], column[peers])[0])
        if not np.isnan(rank):
            percentiles.append(Percentile(name, PROFILE_STATISTICS[name], float(column[row]), name in _SHARES, rank))
    who = f"{peers.sum():,} {POSITION_NAMES[card.position or ''].lower()}s with {ENOUGH_MINUTES}+ minutes, {league}"
    return Profile(who, percentiles) if percentiles else None


def likeness(market: Market, card: Card) -> dict[int, float]:
    """For others in his position: 1 less the typical gap between their percentiles and his.

    Where he has no statistics, age stands in for them.
    """
    position = _position(market.db, market.moment, card.position)
    if (row := position.row(card)) is None:
        raise FootvalError(f"{card.name} has no position or no estimates in {market.moment.label} to compare by.")

    def squared_gaps(column: np.ndarray, peers: np.ndarray | slice = slice(None)) -> np.ndarray:
        ranks = _percentiles(column, column[peers])
        return (ranks - ranks[row]) ** 2

    gaps = np.column_stack([squared_gaps(column, position.regular) for column in position.values.T])
    if np.isnan(gaps[row]).all():
        gaps = squared_gaps(np.array([other.age for other in position.cards], dtype=float))[:, None]
    shared = (~np.isnan(gaps)).sum(axis=1)
    level = np.array([other.fair_value_eur or other.market_value_eur or None for other in position.cards], dtype=float)
    level_gaps = np.minimum(np.abs(np.log(level / level[row])) / _LEVELS, 1)
    play = np.nansum(gaps, axis=1) / np.maximum(shared, 1)
    scores = 1 - np.sqrt((1 - _LEVEL_WEIGHT) * play + _LEVEL_WEIGHT * level_gaps**2)
    comparable = np.flatnonzero((shared > shared[row] / 2) & ~np.isnan(scores))
    return {position.cards[other].player_id: float(scores[other]) for other in comparable if other != row}
