"""The squad and the players whom the club could get, as options for the optimiser."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import pandas as pd

from footval_dagster.decisions import whatif
from footval_dagster.decisions.cards import Card
from footval_dagster.decisions.market import Club, Market
from footval_dagster.decisions.moments import Moment
from footval_dagster.decisions.pay import wage_estimates
from footval_dagster.decisions.plan.optimiser import Option
from footval_dagster.decisions.plan.reach import Reach, just_moved
from footval_dagster.decisions.plan.request import PlanRequest
from footval_dagster.decisions.plan.rules import LINE_OF, Line, PlanRules
from footval_dagster.decisions.search import cards_of, one_player
from footval_dagster.errors import FootvalError
from footval_dagster.impact.league import League

_LINE_OF_ROLE: dict[str, Line] = {"G": "goalkeepers", "D": "centre_backs", "M": "midfielders", "F": "attackers"}
# Their leagues share an association's training rules.
_SAME_ASSOCIATION = {"England": ["England", "Wales"]}


@dataclass(frozen=True)
class Pool:
    options: list[Option]
    cards: dict[int, Card]
    ratings: pd.DataFrame
    """Each option's row of a squad, by `player_id`."""
    has_wages: bool
    left_out: dict[str, int]
    """How many players each reason kept out."""
    notes: list[str]


def _named(market: Market, request: PlanRequest) -> dict[str, set[int]]:
    named = {
        role: {one_player(market, asked, active=True).player_id for asked in getattr(request, role)}
        for role in ("lock", "ban", "loan", "free")
    }
    if both := named["lock"] & named["ban"]:
        raise FootvalError(f"{cards_of(market, list(both))[0].name} is both locked and banned.")
    return named


def _on_offer(card: Card, named: dict[str, set[int]]) -> Card:
    if card.player_id in named["free"]:
        return replace(card, price_eur=0.0, price_basis="free agent")
    if card.player_id in named["loan"] and card.price_basis != "loan":
        return replace(card, price_eur=0.0, price_basis="loan")
    return card


def _wages(market: Market, club: Club, cards: list[Card]) -> dict[int, float]:
    columns = ["player_id", "market_value_eur", "age"]
    players = pd.DataFrame([[getattr(card, name) for name in columns] for card in cards], columns=columns)
    players = players.astype({"market_value_eur": float, "age": float})
    quoted = wage_estimates(market.db, market.moment.pay_season, players, club.club_id).dropna(subset="wage_eur")
    stated = {card.player_id: card.wage_eur or 0.0 for card in cards if "wage_eur" in card.from_sheet}
    return dict(zip(quoted["player_id"].tolist(), quoted["wage_eur"].tolist(), strict=True)) | stated


def _resale(card: Card, own: bool) -> float:
    """His fee in a year, if it moves with his forecast value. A signing leaves his contract factor behind."""
    if card.price_basis == "loan":
        return 0.0
    fee = (card.fee_eur or 0) / (1 if own else card.contract_factor or 1) or card.market_value_eur or 0
    return fee * (1 + (card.growth or 0))


def _home_countries(market: Market, league: League, rules: PlanRules) -> list[str]:
    rows = market.db.rows("SELECT country FROM tm_competitions WHERE competition_id = ?", [league.league_id])
    country = rows[0]["country"] if rows else None
    return rules.home_countries or _SAME_ASSOCIATION.get(country or "", [country] if country else [])


def _quota_note(home: list[str]) -> str:
    if home:
        return f"Those born in or citizens of {' or '.join(home)} count as home-grown, unless the club sheet says."
    return "The league's country is unknown, so no quota applies. Set home_countries under [plan] in settings.toml."


def _option(card: Card, rated: Any, league: League, home: list[str], rules: PlanRules, own: bool) -> Option:
    domestic = not home or card.country in home
    return Option(
        player_id=card.player_id,
        line=LINE_OF.get(card.position or "") or _LINE_OF_ROLE.get(rated.role, "midfielders"),
        quality=max(rated.rating - league.stand_in, 0.0),
        own=own,
        fee=0.0 if own and card.loan else card.price_eur or 0.0,
        resale=_resale(card, own),
        senior=card.age is None or card.age >= rules.senior_age,
        home_grown=(domestic or card.birth_country in home) if card.home_grown is None else card.home_grown,
        foreign=not domestic and card.country not in rules.not_foreign,
    )


def _why_no_fee(card: Card, club: Club, moment: Moment, rules: PlanRules) -> str | None:
    """Why the club can't count on selling this member of its squad."""
    if card.club_id not in (None, club.club_id) or (card.contract_end and card.contract_end <= moment.as_of):
        return "they are on record elsewhere or out of contract"
    vouched_for = card.contract_end or "price_eur" in card.from_sheet
    if not (moment.mid_season or vouched_for) and (card.age or 0) >= rules.sale_needs_contract_from:
        return f"they are {rules.sale_needs_contract_from} or older with no contract on record, and may have left"
    return None


def gather(market: Market, league: League, club: Club, request: PlanRequest, rules: PlanRules) -> Pool:
    named, squad = _named(market, request), league.squad(club.club_id or 0)
    own = {row.player_id: Card(row.player_id, row.name) for row in squad.itertuples()}
    own |= {card.player_id: card for card in cards_of(market, list(own))}
    no_fee = defaultdict(list)
    for card in own.values():
        if card.price_eur is not None and (reason := _why_no_fee(card, club, market.moment, rules)):
            own[card.player_id] = replace(card, price_eur=None, price_basis=None)
            no_fee[reason].append(card.name)
    passed_over = own.keys() | named["ban"]
    others = [_on_offer(card, named) for card in market.cards.values() if card.player_id not in passed_over]
    wages = _wages(market, club, [*own.values(), *others])
    own_wages = [wages[player_id] for player_id in own if player_id in wages]
    if request.wage_ceiling is not None and len(own_wages) < len(own) / 2:
        raise FootvalError(f"A wage ceiling needs {club.name}'s wages. Add a wages file, a payroll or the club sheet.")

    reach = Reach(market, club, own.values(), own_wages, rules)
    wanted = named["lock"] | named["loan"] | named["free"] | set(market.sheet.terms())
    targets, left_out = {}, Counter[str]()
    for card in others:
        obstacle = _no_deal(card, wages.get(card.player_id), request, club)
        if not (obstacle or request.anyone or card.player_id in wanted):
            obstacle = reach.obstacle(card, wages.get(card.player_id))
        if obstacle and card.player_id in named["lock"]:
            raise FootvalError(f"{card.name} is locked but can't be signed: {obstacle}. The club sheet can fix that.")
        if obstacle:
            left_out[obstacle] += 1
        else:
            targets[card.player_id] = card
    cards = own | targets
    if unknown := named["lock"] - cards.keys():
        raise FootvalError(f"{cards_of(market, list(unknown))[0].name} is locked but has no estimates on this date.")

    rising = [card for card in own.values() if request.aim == "points" and (card.growth or 0) >= rules.keep_rising]
    staying = [card for card in own.values() if card.loan or card.unavailable or card.price_eur is None]
    staying += [card for card in own.values() if just_moved(card, market.moment.as_of)]
    fixed = dict.fromkeys([*(card.player_id for card in rising + staying), *named["lock"]], True)
    fixed |= dict.fromkeys(named["ban"], False)
    ratings = pd.concat([squad, whatif.rated_players(market.db, league, list(targets))])
    ratings = ratings.drop_duplicates("player_id").set_index("player_id", drop=False)
    home = _home_countries(market, league, rules)
    # Leaving a squad member's unknown wage at nothing would understate the bill.
    usual_wage = median(own_wages) if own_wages else 0.0
    options = [
        replace(
            _option(cards[row.player_id], row, league, home, rules, row.player_id in own),
            wage=wages.get(row.player_id, usual_wage),
            must_have=fixed.get(row.player_id),
        )
        for row in ratings.itertuples()
    ]
    notes = [_quota_note(home)]
    notes += [
        f"No fee is counted for {', '.join(names)}: {reason}. The club sheet can correct that."
        for reason, names in no_fee.items()
    ]
    if kept := [card.name for card in rising if fixed[card.player_id]]:
        notes.append(
            f"Not for sale, as they are forecast to rise by {rules.keep_rising:.0%} or more: {', '.join(kept)}."
        )
    if own_wages:
        notes.append("A wage that is not on record is estimated from market value and age. No signing takes a cut.")
    else:
        notes.append("No wages are loaded, so the plan leaves them out.")
    return Pool(options, cards, ratings, bool(own_wages), dict(left_out.most_common()), notes)


def _no_deal(card: Card, wage: float | None, request: PlanRequest, club: Club) -> str | None:
    """What rules a player out even when anyone may come."""
    if card.unavailable:
        return "unavailable"
    if card.club_id == club.club_id:
        return "already at the club"
    if card.price_eur is None or card.position is None:
        return "no price or position"
    return "no wage estimate" if wage is None and request.wage_ceiling is not None else None
