"""Who would plausibly come."""

from collections.abc import Iterable, Sequence
from datetime import date

from footval_dagster.decisions.cards import Card
from footval_dagster.decisions.market import Club, Market
from footval_dagster.decisions.plan.rules import PlanRules

SETTLING_IN_DAYS = 180
PLAYING_SHARE = 1 / 3
"""A player with less than this share of the minutes that he was fit for may step down to play more."""


def _level(card: Card) -> float:
    """Injury or age can depress the price of a player who would still not step down."""
    return max(card.market_value_eur or 0, card.fair_value_eur or 0)


def just_moved(card: Card, as_of: date) -> bool:
    return bool(card.club_key and card.joined and (as_of - card.joined).days < SETTLING_IN_DAYS)


class Reach:
    """The level above which a club does not attract players."""

    def __init__(
        self, market: Market, club: Club, squad: Iterable[Card], wages: Sequence[float], rules: PlanRules
    ) -> None:
        self.market, self.club, self.rules = market, club, rules
        self.top_value = rules.reach * max(map(_level, squad), default=0)
        self.top_wage = rules.reach * max(wages, default=0)
        rows = market.db.rows(
            "SELECT club_id, arg_max(elo, date) AS elo FROM club_elo WHERE date BETWEEN $day - 365 AND $day GROUP BY 1",
            {"day": market.moment.as_of},
        )
        self.elo = {row["club_id"]: row["elo"] for row in rows}

    def _is_bigger(self, other: Club) -> bool:
        ours, theirs = self.elo.get(self.club.club_id), self.elo.get(other.club_id)
        stronger = bool(ours and theirs and theirs > ours + self.rules.elo_reach)
        return stronger or other.value_eur > self.rules.reach * self.club.value_eur

    def obstacle(self, card: Card, wage: float | None) -> str | None:
        """Why he would not come, or the club would not want him; None if he might."""
        if card.thin:
            return "thin evidence"
        if (card.age or 0) // 1 > self.rules.max_age:
            return f"older than {self.rules.max_age}"
        if just_moved(card, self.market.moment.as_of):
            return "only just moved"
        if self.top_value and _level(card) > self.top_value:
            return "worth far more than anyone in the squad"
        his_club = self.market.clubs.get(card.club_key or "")
        plays = card.minutes_share is None or card.minutes_share >= PLAYING_SHARE * (1 - (card.injured_share or 0))
        if his_club and plays and self._is_bigger(his_club):
            return "playing for a bigger club"
        if wage and self.top_wage and wage > self.top_wage:
            return "paid far more than anyone in the squad"
        return None
