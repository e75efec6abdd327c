"""The demo's players from season to season: youth intake, ageing, values, contracts, transfers and retirement."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.demo.games import SQUAD
from footval_dagster.tables.seasons import DAYS_IN_YEAR, YEAR

RETIRED, WITHOUT_CLUB, UNKNOWN_CLUB = 123, 515, 75

_PEAK_AGE = 27
_INFLATION = 0.06
_SUB_POSITIONS = {
    "GK": "Goalkeeper",
    "FB": "{side}-Back",
    "CD": "Centre-Back",
    "CDM": "Defensive Midfield",
    "MD": "Central Midfield",
    "AM": "Attacking Midfield",
    "WG": "{side} Winger",
    "FWD": "Centre-Forward",
}
_PRICE_PREMIUM = {"GK": -0.4, "FB": -0.15, "AM": 0.15, "WG": 0.15, "FWD": 0.25}
_EXTRA_HEIGHT = {"GK": 9, "CD": 7, "FWD": 3, "WG": -3}
_TRAITS = ("shooting", "creating", "defending")


def ageing(age: float) -> float:
    """Skill points short of a player's peak."""
    return -(0.014 if age < _PEAK_AGE else 0.02) * (age - _PEAK_AGE) ** 2


def _rounded(euros: float) -> float:
    return float(f"{max(euros, 25_000):.2g}")


@dataclass(eq=False)
class _Player:
    facts: dict[str, Any]
    talent: float
    """His skill at his peak, which drifts."""
    reputation: float
    """What the market takes his talent to be."""
    contract_year: int
    joined: date
    lent_by: int | None = None
    market_value: float = np.nan

    def age(self, season: int) -> float:
        return (date(season, 12, 31) - self.facts["birth_date"]) / YEAR

    def skill(self, season: int) -> float:
        return self.talent + ageing(self.age(season))


class Careers:
    """Every club has the same places in its squad (`SQUAD`); a place that falls empty is filled that summer."""

    def __init__(self, rng: np.random.Generator, clubs: pd.DataFrame, season: int) -> None:
        self._rng, self._first_season, self._season = rng, season, season
        self._clubs: list[dict[str, Any]] = clubs.to_dict("records")
        self._countries = list(clubs["country"].unique())
        self._everyone: list[_Player] = []
        self.seasons: list[pd.DataFrame] = []
        self.valuations: list[pd.DataFrame] = []
        self.transfers: list[dict[str, Any]] = []
        self._places: dict[tuple[int, int], _Player] = {}
        for club in range(len(clubs)):
            for slot in range(len(SQUAD)):
                self._newcomer(club, slot, age=rng.triangular(18, 24, 35))
        self._value_everyone(date(season - 1, 12, 12), season - 1)

    def players(self) -> pd.DataFrame:
        return pd.DataFrame([player.facts for player in self._everyone]).astype({"birth_date": "datetime64[us]"})

    def squads(self) -> pd.DataFrame:
        """This season's players, in order of club and place."""
        return pd.DataFrame(
            {name: player.facts[name] for name in ("player_id", "position", *_TRAITS)}
            | {name: self._clubs[club][name] for name in ("club_id", "league_id")}
            | {"skill": player.skill(self._season), "joined": np.datetime64(player.joined)}
            for (club, _), player in sorted(self._places.items())
        )

    def end_season(self) -> None:
        season = self._season
        self._value_everyone(date(season, 12, 12), season)
        self._value_everyone(date(season + 1, 6, 8), season)
        rows = []
        for (club, _), player in sorted(self._places.items()):
            # Pay follows present skill and the club's means, not promise.
            log_wage = 12.9 + 0.55 * player.skill(season) + 0.5 * self._clubs[club]["level"]
            log_wage += 0.04 * (min(player.age(season), 30) - 25) + self._rng.normal(0, 0.25)
            rows.append(
                {
                    "player_id": player.facts["player_id"],
                    "season": season,
                    "club_id": self._clubs[club]["club_id"],
                    "league_id": self._clubs[club]["league_id"],
                    "position": player.facts["position"],
                    "age": player.age(season),
                    "skill": player.skill(season),
                    "on_loan": player.lent_by is not None,
                    "contract_until": date(player.contract_year, 6, 30),
                    "true_value_eur": self._worth(player, player.talent, club, player.age(season) + 0.5),
                    "market_value_eur": player.market_value,
                    "wage_eur": _rounded(np.exp(log_wage)),
                }
            )
        self.seasons.append(pd.DataFrame(rows).astype({"contract_until": "datetime64[us]"}))

    def start_season(self, season: int) -> None:
        self._season = season
        for player in self._places.values():
            player.talent += self._rng.normal(0, 0.25 if player.age(season) < 24 else 0.15)
        self._end_loans()
        self._let_go()
        # The richest choose first, and each sale leaves a place at a poorer club to fill in turn.
        for club in sorted(range(len(self._clubs)), key=lambda club: -self._clubs[club]["level"]):
            for slot in range(len(SQUAD)):
                if (club, slot) not in self._places:
                    self._fill(club, slot)
        for player in self._places.values():
            if player.contract_year <= season + (self._rng.random() < 0.5):
                player.contract_year = self._new_contract()

    def _new_contract(self) -> int:
        return self._season + int(self._rng.integers(2, 6))

    def _newcomer(self, club: int, slot: int, age: float) -> _Player:
        rng, position = self._rng, SQUAD[slot]
        side = "Left" if slot % 2 else "Right"
        height = round(rng.normal(179 + _EXTRA_HEIGHT.get(position, 0), 5))
        facts = {
            "player_id": 9_000_001 + len(self._everyone),
            "birth_date": date(self._season, 12, 31) - timedelta(days=round(age * DAYS_IN_YEAR)),
            "country": self._clubs[club]["country"] if rng.random() < 0.7 else str(rng.choice(self._countries)),
            "position": position,
            "sub_position": _SUB_POSITIONS[position].format(side=side),
            "foot": "left" if rng.random() < (0.4 if side == "Left" else 0.1) else "right",
            "height_cm": height,
            "weight_kg": round(rng.normal(height - 105, 4)),
        } | dict(zip(_TRAITS, rng.normal(size=len(_TRAITS)), strict=True))
        talent = rng.normal(0.8 * self._clubs[club]["level"] + 0.3, 0.65)
        player = _Player(facts, talent, talent + rng.normal(0, 0.5), self._new_contract(), date(self._season, 1, 1))
        self._everyone.append(player)
        self._places[club, slot] = player
        return player

    def _worth(self, player: _Player, talent: float, club: int, age: float) -> float:
        # Buyers pay for half of the growth to come, and mark down the years that are left.
        expected_skill = talent + ageing(age) * (0.5 if age < _PEAK_AGE else 1)
        premium = 0.35 * self._clubs[club]["level"] + _PRICE_PREMIUM.get(player.facts["position"], 0)
        premium += _INFLATION * (self._season - self._first_season)
        return float(np.exp(14.6 + 0.9 * expected_skill - 0.09 * max(age - 26, 0) + premium))

    def _value_everyone(self, day: date, season: int) -> None:
        rows = []
        for (club, _), player in self._places.items():
            player.reputation += 0.25 * (player.talent - player.reputation) + self._rng.normal(0, 0.12)
            worth = self._worth(player, player.reputation, club, player.age(season) + 0.5 * (day.year - season))
            player.market_value = _rounded(worth * np.exp(self._rng.normal(0, 0.08)))
            valued_on = day + timedelta(days=club % 10)
            rows.append((player.facts["player_id"], valued_on, player.market_value, self._clubs[club]["club_id"]))
        frame = pd.DataFrame(rows, columns=["player_id", "date", "market_value_eur", "club_id"])
        self.valuations.append(frame.astype({"date": "datetime64[us]"}))

    def _window_day(self, club: int) -> date:
        """Nobody leaves before his league's season is over."""
        opens = date(self._season, 1 if self._clubs[club]["calendar_year"] else 7, 1)
        return opens + timedelta(days=int(self._rng.integers(35)))

    def _record(self, player: _Player, day: date, origin: int, to: int, kind: str, fee: float = np.nan) -> None:
        player.joined = day
        self.transfers.append(
            {
                "player_id": player.facts["player_id"],
                "date": day,
                "season": self._season,
                "from_club_id": origin,
                "to_club_id": to,
                "kind": kind,
                "fee_eur": 0.0 if kind == "free" else fee,
                "market_value_eur": player.market_value,
            }
        )

    def _release(self, place: tuple[int, int], to: int) -> None:
        player = self._places.pop(place)
        day = max(self._window_day(place[0]), player.joined + timedelta(days=1))
        self._record(player, day, self._clubs[place[0]]["club_id"], to, "unknown")

    def _end_loans(self) -> None:
        returning = [(at, player, player.lent_by) for at, player in self._places.items() if player.lent_by is not None]
        for place, _, _ in returning:
            del self._places[place]
        for place, player, owner in returning:
            player.lent_by = None
            borrower, lender = (self._clubs[club]["club_id"] for club in (place[0], owner))
            self._record(player, date(self._season, 6, 30), borrower, lender, "loan_return")
            own = [(owner, slot) for slot, position in enumerate(SQUAD) if position == SQUAD[place[1]]]
            room = min(own, key=lambda at: self._places[at].reputation if at in self._places else -np.inf)
            if room in self._places:
                self._release(room, WITHOUT_CLUB)
            self._places[room] = player

    def _let_go(self) -> None:
        for place, player in list(self._places.items()):
            age = player.age(self._season)
            shortfall = self._clubs[place[0]]["level"] - player.skill(self._season)
            if self._rng.random() < (age - 32) / 5:
                self._release(place, RETIRED)
            elif age > 22 and self._rng.random() < 0.04 + 0.15 * max(shortfall, 0):
                self._release(place, WITHOUT_CLUB)

    def _fill(self, club: int, slot: int) -> None:
        rng, season, level = self._rng, self._season, self._clubs[club]["level"]
        like = [other for other, position in enumerate(SQUAD) if position == SQUAD[slot]]
        scouted = [
            (place, player)
            for seller in rng.integers(len(self._clubs), size=8).tolist()
            for place in ((seller, other) for other in like)
            if self._clubs[seller]["level"] < level
            and (player := self._places.get(place))
            and player.joined < date(season, 1, 1)
            and player.age(season) < 31
        ]
        buyer = self._clubs[club]["club_id"]
        if not scouted or rng.random() < 0.3:
            youth = self._newcomer(club, slot, age=rng.uniform(17.5, 20.5))
            self._record(youth, self._window_day(club), UNKNOWN_CLUB, buyer, "unknown")
            return
        place, player = min(scouted, key=lambda pair: abs(pair[1].skill(season) + rng.normal(0, 0.3) - level - 0.4))
        seller, years_left = place[0], player.contract_year - season
        self._places[club, slot] = self._places.pop(place)
        day, origin = self._window_day(seller), self._clubs[seller]["club_id"]
        if years_left > 1 and rng.random() < 0.12:
            player.lent_by = seller
            self._record(player, day, origin, buyer, "loan")
            return
        player.contract_year = self._new_contract()
        if years_left <= 0:
            self._record(player, day, origin, buyer, "free")
        elif rng.random() < 0.1:
            self._record(player, day, origin, buyer, "unknown")
        else:
            # Clubs see more of the truth than the market does, and a long contract costs more.
            worth = np.sqrt(player.market_value * self._worth(player, player.talent, seller, player.age(season)))
            fee = worth * (0.55 + 0.2 * years_left) * np.exp(rng.normal(0, 0.25))
            self._record(player, day, origin, buyer, "fee", _rounded(fee))
