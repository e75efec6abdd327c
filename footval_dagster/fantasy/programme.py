"""Several gameweeks of transfers, line-ups and chips as one mixed-integer programme for HiGHS."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import highspy
import numpy as np

from footval_dagster.fantasy.preferences import PlannerSettings
from footval_dagster.fantasy.rules import SQUAD_CHIPS, Rules
from footval_dagster.fantasy.team import Market, Team

# highspy's variables, arrays of them, and expressions mix freely with numbers.
Term = Any


@dataclass(frozen=True)
class Solution:
    squads: list[list[int]]
    chips: list[str | None]
    score: float
    gap: float
    """Points by which some other plan might still be better."""


class Programme:
    """Only squads and chips are whole numbers: given those, the best line-up comes out whole by itself."""

    def __init__(
        self,
        market: Market,
        team: Team,
        rules: Rules,
        settings: PlannerSettings,
        locked: Collection[int],
        banned: Collection[int],
        forced_chips: Mapping[int, str],
    ) -> None:
        self.market, self.team, self.rules, self.settings = market, team, rules, settings
        self.highs = highspy.Highs()
        self.highs.silent()
        self.elements = market.players.index
        self.price = market.players["price"].to_numpy(float)
        self.in_position = [np.flatnonzero(market.players["position"] == p) for p in range(len(rules.squad))]
        self.in_club = list(market.players.groupby("team").indices.values())
        self.locked = np.flatnonzero(self.elements.isin(locked))
        self.banned = np.flatnonzero(self.elements.isin(banned))

        # Prices stand still within a plan, so the team's worth does too. A player who has never been sold ties up
        # only his selling price.
        selling = team.selling_prices(market.players["price"], rules)
        self.worth = team.bank + sum(selling.values())
        discounts = {self.elements.get_loc(e): market.players.at[e, "price"] - price for e, price in selling.items()}
        self.discounted = [place for place, discount in discounts.items() if discount > 0]
        self.discount = np.array([discounts[place] for place in self.discounted], dtype=float)

        self.gains: list[Term] = []
        self.chips = self._add_chips(forced_chips)
        self.squads: list[Term] = []
        self.free_hit_squads: dict[int, Term] = {}
        self._add_weeks()
        self.highs.setObjective(self.highs.qsum(self.gains), highspy.ObjSense.kMaximize)

    def solve(self) -> Solution | None:
        """None if no plan exists. Raises TimeoutError if none was found in time."""
        options = {"mip_rel_gap": 0.0, "mip_abs_gap": self.settings.gap, "time_limit": self.settings.seconds}
        for name, value in options.items():
            self.highs.setOptionValue(name, value)
        self.highs.run()
        info = self.highs.getInfo()
        if info.primal_solution_status != highspy.kSolutionStatusFeasible:
            if self.highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
                raise TimeoutError
            return None
        chips = [next((name for name, on in week.items() if self.highs.val(on) > 0.5), None) for week in self.chips]
        fielded = [self._fielded(week, chip) for week, chip in enumerate(chips)]
        squads = [self.elements[self.highs.vals(squad) > 0.5].tolist() for squad in fielded]
        score = info.objective_function_value
        return Solution(squads, chips, score, max(info.mip_dual_bound - score, 0.0))

    def forbid_opening(self, solution: Solution) -> None:
        """Rule out this solution's squad for the first week, so that the next is a different decision today."""
        held = np.flatnonzero(self.elements.isin(solution.squads[0]))
        on_free_hit = self.chips[0].get("free_hit", 0)
        if solution.chips[0] == "free_hit":
            self.highs.addConstr(self.free_hit_squads[0][held].sum() <= len(held) - 1)
        else:
            self.highs.addConstr(self.squads[0][held].sum() - on_free_hit <= len(held) - 1)

    def _fielded(self, week: int, chip: str | None) -> Term:
        return self.free_hit_squads[week] if chip == "free_hit" else self.squads[week]

    def _add_chips(self, forced: Mapping[int, str]) -> list[dict[str, Term]]:
        """For each week, the chips that it may take, as 0/1 terms."""
        gameweeks = self.market.gameweeks
        weeks: list[dict[str, Term]] = [{} for _ in gameweeks]
        for chip in self.team.chips:
            uses = []
            for week, gameweek in enumerate(gameweeks):
                if chip.covers(gameweek) and self._may_play(chip.name, week, forced):
                    uses.append(self.highs.addBinary())
                    weeks[week][chip.name] = weeks[week].get(chip.name, 0) + uses[-1]
                    self.gains.append(-self.settings.chip_cost(chip, week, self.market) * uses[-1])
            if uses:
                self.highs.addConstr(self.highs.qsum(uses) <= 1)
        for week, gameweek in enumerate(gameweeks):
            if weeks[week]:
                self.highs.addConstr(int(gameweek in forced) <= self.highs.qsum(weeks[week].values()) <= 1)
            if week and "free_hit" in weeks[week] and "free_hit" in weeks[week - 1]:
                self.highs.addConstr(weeks[week]["free_hit"] + weeks[week - 1]["free_hit"] <= 1)
        return weeks

    def _may_play(self, name: str, week: int, forced: Mapping[int, str]) -> bool:
        gameweek = self.market.gameweeks[week]
        if gameweek in forced:
            return forced[gameweek] == name
        if name in SQUAD_CHIPS and self._is_unlimited(week):
            return False
        if week == 0 and name == "free_hit" == self.team.last_chip:
            return False
        return week < self.settings.chip_weeks

    def _is_unlimited(self, week: int) -> bool:
        return (week == 0 and not self.team.paid) or self.rules.is_unlimited(self.market.gameweeks[week])

    def _add_weeks(self) -> None:
        highs, size = self.highs, sum(self.rules.squad)
        before: Term = self.elements.isin(list(self.team.paid)).astype(float)
        never_sold: Term = np.ones(len(self.discounted))
        free: Term = self.team.free_transfers
        for week, chips in enumerate(self.chips):
            on_free_hit = chips.get("free_hit", 0)
            if "free_hit" in chips:
                self.free_hit_squads[week], _ = self._add_squad(never_sold, on_free_hit, on_free_hit)
                self._add_lineup(week, self.free_hit_squads[week], on_free_hit, {})
            squad, never_sold = self._add_squad(never_sold, 1, 1 - on_free_hit)
            self._add_lineup(week, squad, 1 - on_free_hit, chips)
            bought = highs.addVariables(len(self.elements), lb=0, ub=1)
            highs.addConstrs(bought >= squad - before)
            if "free_hit" in chips:
                highs.addConstr(bought.sum() + size * on_free_hit <= size)
            free = self._add_transfers(week, bought.sum(), free)
            self.squads.append(before := squad)
        if self.market.gameweeks[-1] < self.market.last_gameweek:
            self.gains.append(self.settings.weight(len(self.chips)) * self.settings.free_transfer_points * free)

    def _add_squad(self, never_sold: Term, exists: Term, fielded: Term) -> tuple[Term, Term]:
        """A legal, affordable squad where `exists` is 1, and which of its players have still never been sold."""
        highs = self.highs
        squad = highs.addBinaries(len(self.elements))
        for members, count in zip(self.in_position, self.rules.squad, strict=True):
            highs.addConstr(squad[members].sum() == count * exists)
        for members in self.in_club:
            # A team that a real transfer has left with one too many may keep him through a free hit.
            excess = max(self.elements[members].isin(list(self.team.paid)).sum() - self.rules.per_club, 0)
            highs.addConstr(squad[members].sum() <= self.rules.per_club * exists + int(excess) * (exists - fielded))
        for place in self.locked:
            highs.addConstr(squad[place] >= fielded)
        for place in self.banned:
            highs.addConstr(squad[place] <= exists - fielded)
        cost = (self.price * squad).sum()
        if self.discounted:
            kept = highs.addVariables(len(self.discounted), lb=0, ub=1)
            highs.addConstrs(kept <= squad[self.discounted])
            highs.addConstrs(kept <= never_sold)
            cost, never_sold = cost - (self.discount * kept).sum(), kept
        highs.addConstr(cost <= self.worth * exists)
        return squad, never_sold

    def _add_lineup(self, week: int, squad: Term, fielded: Term, chips: Mapping[str, Term]) -> None:
        highs, rules = self.highs, self.rules
        points = self.settings.weight(week) * self.market.points.iloc[:, week].to_numpy(float)

        def share(count: Term, worth: float) -> Term:
            chosen = highs.addVariables(len(points), lb=0, ub=1)
            highs.addConstr(chosen.sum() == count)
            self.gains.append((worth * points * chosen).sum())
            return chosen

        substitutes, boost = sum(rules.squad) - rules.starters, chips.get("bench_boost", 0)
        starts = share(rules.starters * fielded, 1)
        used = starts + share(substitutes * (fielded - boost), self.settings.bench_share)
        if "bench_boost" in chips:
            used = used + share(substitutes * boost, 1)
        highs.addConstrs(used <= squad)
        captain = share(fielded - chips.get("triple_captain", 0), 1)
        if "triple_captain" in chips:
            captain = captain + share(chips["triple_captain"], 2)
        highs.addConstrs(captain <= starts)
        for members, fewest, most in zip(self.in_position, rules.fewest_starters, rules.most_starters, strict=True):
            highs.addConstr(starts[members].sum() >= fewest * fielded)
            highs.addConstr(starts[members].sum() <= most * fielded)

    def _add_transfers(self, week: int, transfers: Term, free: Term) -> Term:
        """Charge for a week's transfers, and return the next week's free ones."""
        highs, rules, most = self.highs, self.rules, self.rules.most_free_transfers
        topped_up = self.market.gameweeks[week] + 1 in rules.top_ups
        if self._is_unlimited(week):
            return most if topped_up else 1
        wildcard, free_hit = (self.chips[week].get(name, 0) for name in SQUAD_CHIPS)
        spent, hits = highs.addVariable(lb=0), highs.addVariable(lb=0)
        highs.addConstr(spent <= free)
        highs.addConstr(transfers <= spent + hits + sum(rules.squad) * wildcard)
        self.gains.append(-self.settings.weight(week) * rules.hit * hits)
        if topped_up:
            return most
        following = highs.addVariable(lb=1, ub=most)
        # With no free transfer left, a chip still leaves one for the week after.
        on_chip = wildcard + free_hit if week or self.team.free_transfers else 0
        highs.addConstr(following <= free - spent + 1 - on_chip)
        if not rules.chips_keep_transfers:
            highs.addConstr(following <= most - (most - 1) * (wildcard + free_hit))
        return following
