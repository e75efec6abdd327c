"""A manager's public record shows no selling prices, free transfers or chips left. They follow from the rules."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from footval_dagster.fantasy.rules import Rules, without_chip
from footval_dagster.fantasy.team import Team


class Purchase(NamedTuple):
    gameweek: int
    element: int
    price: int


@dataclass(frozen=True)
class Manager:
    season: int
    gameweeks: Sequence[int]
    """Those whose deadline the team has passed."""
    squad: Sequence[int]
    bank: int
    purchases: Sequence[Purchase]
    """Oldest first."""
    chips: Mapping[int, str]
    """Those played, by gameweek."""

    def team_at(self, gameweek: int, first_prices: Mapping[int, int], rules: Rules) -> Team:
        """`first_prices` are those of the team's first gameweek, at which its first squad was bought."""
        bought = {p.element: p.price for p in self.purchases if self.chips.get(p.gameweek) != "free_hit"}
        paid = {element: bought.get(element) or first_prices[element] for element in self.squad}
        transfers = Counter(purchase.gameweek for purchase in self.purchases)
        free, chips = 0, rules.chips
        for week in range(self.gameweeks[0], gameweek):
            free = rules.free_transfers_after(week, free, transfers[week], self.chips.get(week))
            chips = without_chip(chips, self.chips.get(week), week)
        return Team(self.bank, paid, free, chips, self.chips.get(gameweek - 1))
