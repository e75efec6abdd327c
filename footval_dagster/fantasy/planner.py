"""The best transfers, line-ups and chips over several gameweeks, and the next-best."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pandas as pd

from footval_dagster.errors import FootvalError
from footval_dagster.fantasy.preferences import PlannerSettings
from footval_dagster.fantasy.programme import Programme, Solution
from footval_dagster.fantasy.rules import Rules, without_chip
from footval_dagster.fantasy.team import Market, Move, Team, make_move
from footval_dagster.tables.fantasy import FPL_POSITIONS


@dataclass(frozen=True)
class Wishes:
    locked: Collection[int] = ()
    """In the squad every week."""
    banned: Collection[int] = ()
    chips: Mapping[int, str] = field(default_factory=dict)
    """Chips to play, by gameweek."""


@dataclass(frozen=True)
class Plan:
    moves: list[Move]
    score: float
    """What was maximised: points with later weeks discounted, plus the worth of bench, transfers and chips kept."""
    gap: float
    candidates: int


def best_plans(
    market: Market, team: Team, rules: Rules, settings: PlannerSettings, wishes: Wishes, count: int = 1
) -> list[Plan]:
    """Up to `count` plans, best first, each with a different squad for the coming gameweek."""
    if team.paid:
        check_squad(team.paid, market, rules)
    _check_wishes(market, team, rules, wishes)
    pool = market.among(_candidates(market, team, rules, settings, wishes))
    programme = Programme(pool, team, rules, settings, wishes.locked, wishes.banned, wishes.chips)
    plans: list[Plan] = []
    while len(plans) < count:
        try:
            solution = programme.solve()
        except TimeoutError:
            if plans:
                break
            raise FootvalError(
                f"No plan was found in {settings.seconds:g} s. Plan fewer weeks, or raise `seconds` in [fpl_planner]."
            ) from None
        if solution is None:
            break
        plans.append(Plan(_moves(solution, team, market, rules), solution.score, solution.gap, len(pool.players)))
        programme.forbid_opening(solution)
    if not plans:
        raise FootvalError(
            f"The budget rule can't be met: no legal squad{' with the locked players' if wishes.locked else ''} "
            f"costs £{programme.worth / 10:.1f}m or less, with at most {rules.per_club} from a club."
        )
    return sorted(plans, key=lambda plan: -plan.score)


def check_squad(squad: Collection[int], market: Market, rules: Rules) -> None:
    """The club limit is not checked: a real transfer can break it, and the plan then mends it."""
    counts = market.players.loc[list(squad), "position"].value_counts()
    held = tuple(int(counts.get(position, 0)) for position in range(len(FPL_POSITIONS)))
    if held != rules.squad:
        needed, given = (
            ", ".join(f"{count} {name}" for count, name in zip(shape, FPL_POSITIONS, strict=True))
            for shape in (rules.squad, held)
        )
        raise FootvalError(f"A squad has {sum(rules.squad)} players: {needed}. This one has {sum(held)}: {given}.")


def _check_wishes(market: Market, team: Team, rules: Rules, wishes: Wishes) -> None:
    locked = market.players.loc[sorted(set(wishes.locked))]
    if both := locked.loc[locked.index.isin(wishes.banned), "name"].tolist():
        raise FootvalError(f"{', '.join(both)} can't be both locked and banned.")
    for _, players in locked.groupby("team"):
        if len(players) > rules.per_club:
            raise FootvalError(
                f"The club rule allows {rules.per_club} players from {players['club'].iloc[0]}, "
                f"but {len(players)} are locked: {', '.join(players['name'])}."
            )
    allowed = market.players.drop(index=list(wishes.banned))
    for position, (name, places) in enumerate(zip(FPL_POSITIONS, rules.squad, strict=True)):
        if (count := (locked["position"] == position).sum()) > places:
            raise FootvalError(f"The squad rule allows {places} {name}, but {count} are locked.")
        if (count := (allowed["position"] == position).sum()) < places:
            raise FootvalError(f"The squad rule needs {places} {name}, but only {count} can be picked.")
    if allowed["team"].value_counts().clip(upper=rules.per_club).sum() < sum(rules.squad):
        raise FootvalError(f"The club rule allows {rules.per_club} from a club, which leaves too few to fill a squad.")
    _check_chips(market, team, wishes.chips)


def _check_chips(market: Market, team: Team, wanted: Mapping[int, str]) -> None:
    chips = team.chips
    for gameweek, name in sorted(wanted.items()):
        if gameweek not in market.gameweeks:
            raise FootvalError(f"The plan covers gameweeks {market.gameweeks}, so it can't play a chip in {gameweek}.")
        if (left := without_chip(chips, name, gameweek)) == chips:
            raise FootvalError(f"The chip rule is broken: the team has no {name} to play in gameweek {gameweek}.")
        if name == "free_hit" == {market.gameweeks[0] - 1: team.last_chip, **wanted}.get(gameweek - 1):
            raise FootvalError("The chip rule is broken: a free hit can't follow a free hit.")
        if name == "free_hit" and not team.paid and gameweek == market.gameweeks[0]:
            raise FootvalError("The chip rule is broken: a free hit needs a squad to go back to.")
        chips = left


def _candidates(market: Market, team: Team, rules: Rules, settings: PlannerSettings, wishes: Wishes) -> set[int]:
    """The players worth a place in the programme: those whom fewest others beat on both price and points."""
    if not settings.candidates:
        return set(market.players.index)
    allowed = market.players.drop(index=list(wishes.banned))
    weighted = market.points.mul([settings.weight(week) for week in range(len(market.gameweeks))])
    views = [weighted.sum(axis=1), *(market.points[week] for week in {market.gameweeks[0], *wishes.chips})]
    chosen = {*team.paid, *wishes.locked}
    for position, players in allowed.groupby("position"):
        places = rules.squad[position]
        beaten_by = pd.concat([_beaten_by(players["price"], view[players.index]) for view in views], axis=1).min(axis=1)
        ranked = players.assign(beaten_by=beaten_by, total=views[0]).sort_values(
            ["beaten_by", "total"], ascending=[True, False], kind="stable"
        )
        chosen.update(ranked.index[: settings.candidates * places])
        # The cheapest, from different clubs, so that a tight budget is not refused for want of candidates.
        cheapest = ranked.sort_values("price", kind="stable").drop_duplicates("team")
        chosen.update(cheapest.index[: places + 1])
    return chosen


def _beaten_by(prices: pd.Series, points: pd.Series) -> pd.Series:
    price, scored = prices.to_numpy(), points.to_numpy()
    return pd.Series(((price <= price[:, None]) & (scored > scored[:, None])).sum(axis=1), index=prices.index)


def _moves(solution: Solution, team: Team, market: Market, rules: Rules) -> list[Move]:
    moves = []
    for gameweek, squad, chip in zip(market.gameweeks, solution.squads, solution.chips, strict=True):
        move, team = make_move(team, squad, chip, gameweek, market, rules)
        moves.append(move)
    return moves
