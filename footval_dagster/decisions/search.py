"""From a typed name or id to a player."""

import re
from dataclasses import dataclass
from typing import Any

from footval_dagster.decisions.caching import per_version
from footval_dagster.decisions.cards import Card
from footval_dagster.decisions.market import Market, NotFound
from footval_dagster.errors import FootvalError
from footval_dagster.identity.search import NameIndex, find_players
from footval_dagster.store.reader import Snapshot

_ID = re.compile(r"(?:.*#)?(-?\d{1,18})")
"""An id alone, or after a name as the app's suggestions write it."""
_LONGEST_NAME = 120
_LISTED = 10


@dataclass
class Namesakes(FootvalError):
    asked: str
    cards: list[Card]

    def __str__(self) -> str:
        lines = [f"  {card.player_id}: {describe(card)}" for card in self.cards[:_LISTED]]
        more = [f"  and {len(self.cards) - _LISTED} more"] if len(self.cards) > _LISTED else []
        return "\n".join([f"{self.asked} could be any of these. Give the id.", *lines, *more])


def describe(card: Card) -> str:
    born = f"born {card.birth_date.year}" if card.birth_date else None
    return ", ".join(filter(None, [card.name, card.position, born, card.club]))


@per_version(1)
def _names(db: Snapshot) -> tuple[list[dict[str, Any]], NameIndex]:
    rows = db.rows("SELECT player_id, name, full_name FROM players ORDER BY player_id")
    return rows, NameIndex(rows)


def cards_of(market: Market, player_ids: list[int]) -> list[Card]:
    """Their cards, in order. A player with no estimates at this moment gets a bare one; an unknown id gets none."""
    absent = [player_id for player_id in player_ids if player_id not in market.cards]
    sql = "SELECT player_id, name, position, country, birth_date FROM players WHERE player_id IN (SELECT unnest(?))"
    bare = {row["player_id"]: Card(**row) for row in market.db.rows(sql, [absent])} if absent else {}
    found = (market.cards.get(player_id) or bare.get(player_id) for player_id in player_ids)
    return [card for card in found if card]


def search(market: Market, asked: str, close: bool = False) -> list[Card]:
    """Everyone who fits best, the most valuable first; with `close`, some lesser fits after them."""
    if by_id := _ID.fullmatch(asked.strip()):
        return cards_of(market, [int(by_id[1])])
    rows, index = _names(market.db)

    def fits(close: bool) -> list[Card]:
        found = find_players(asked[:_LONGEST_NAME], rows, index, close)
        return cards_of(market, [row["player_id"] for row in found])

    best = sorted(fits(False), key=lambda card: -(card.market_value_eur or 0))
    return list({card.player_id: card for card in [*best, *(fits(True) if close else [])]}.values())


def one_player(market: Market, asked: str | int, active: bool = False) -> Card:
    """With `active`, for a question about a transfer, namesakes who have no estimates on this date are passed over."""
    found = search(market, str(asked))
    if not found:
        raise NotFound(f"No player matches {str(asked)[:_LONGEST_NAME]}.")
    if active:
        found = [card for card in found if card.player_id in market.cards] or found
    if len(found) > 1:
        raise Namesakes(str(asked), found)
    return found[0]
