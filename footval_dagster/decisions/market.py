"""Everything known on one date: where every question starts."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rapidfuzz import fuzz, process

from footval_dagster.decisions.caching import per_version
from footval_dagster.decisions.cards import Card, public_cards
from footval_dagster.decisions.club_sheet import ClubSheet, club_sheet, overridden
from footval_dagster.decisions.moments import Moment, When, find_moment
from footval_dagster.errors import FootvalError
from footval_dagster.store.reader import Snapshot
from footval_dagster.tables.spelling import fold


class NotFound(FootvalError):
    """No such player or club."""


@dataclass(frozen=True)
class Club:
    key: str
    name: str
    club_id: int | None
    league: str | None
    league_id: str | None
    players: int
    value_eur: float


class Market:
    """The players and clubs of one moment, with the club sheet laid over the public data."""

    def __init__(self, db: Snapshot, when: When = None) -> None:
        self.db, self.moment = db, find_moment(db, when)

    @cached_property
    def sheet(self) -> ClubSheet:
        return club_sheet(self.db, self.moment)

    @cached_property
    def cards(self) -> dict[int, Card]:
        public = public_cards(self.db, self.moment)
        return public | overridden(self.db, self.moment, public, self.sheet.terms().values())

    @cached_property
    def clubs(self) -> dict[str, Club]:
        """By key, the most valuable first."""
        return _clubs(self.db, self.moment)

    @property
    def leagues(self) -> list[str]:
        """The most valuable first."""
        values: dict[str, float] = defaultdict(float)
        for club in self.clubs.values():
            if club.league:
                values[club.league] += club.value_eur
        return sorted(values, key=lambda league: -values[league])

    def squad(self, club: Club) -> list[Card]:
        return [card for card in self.cards.values() if card.club_id == club.club_id and card.club_key == club.key]

    def clubs_called(self, name: str) -> list[Club]:
        """The best fits, the most valuable first."""
        return [self.clubs[key] for key in dict.fromkeys(closest(name, _club_names(self.db, self.moment)))]

    def club(self, asked: str | int) -> Club:
        """By id or by name, allowing for typos."""
        if str(asked) in self.clubs:
            return self.clubs[str(asked)]
        found = self.clubs_called(str(asked))
        # "Palace" means the first team, not its youth side or a namesake worth a fraction of it.
        if found and all(other.value_eur < found[0].value_eur / 10 for other in found[1:]):
            return found[0]
        if not found:
            raise NotFound(f"No club is called {asked} in {self.moment.label}.")
        options = "; ".join(f"{club.name} ({club.club_id or club.league})" for club in found[:8])
        raise FootvalError(f"{asked} could be {options}. Give the full name or the id.")


def closest(asked: str, names: list[tuple[str, Any]]) -> list[Any]:
    """The owners of the folded names that match best: exactly, else by whole words, else with a typo."""
    asked = fold(asked)
    words = set(asked.split())
    exact = [owner for name, owner in names if name == asked]
    partial = [owner for name, owner in names if words and words <= set(name.split())]
    if exact or partial:
        return exact or partial
    near = process.extract(asked, [name for name, _ in names], scorer=fuzz.ratio, score_cutoff=80)
    return [names[index][1] for _, score, index in near if score == near[0][1]]


@per_version(4)
def _clubs(db: Snapshot, moment: Moment) -> dict[str, Club]:
    squads = defaultdict(list)
    for card in public_cards(db, moment).values():
        if key := card.club_key:
            squads[key].append(card)
    clubs = []
    for key, squad in squads.items():
        member = max(squad, key=lambda card: (card.league is not None, card.minutes or 0))
        value = sum(card.market_value_eur or 0 for card in squad)
        clubs.append(Club(key, member.club or key, member.club_id, member.league, member.league_id, len(squad), value))
    return {club.key: club for club in sorted(clubs, key=lambda club: (-club.value_eur, club.key))}


@per_version(4)
def _club_names(db: Snapshot, moment: Moment) -> list[tuple[str, str]]:
    """Every folded spelling of every club, with its key, the most valuable club first."""
    rows = db.rows("SELECT club_id, [name, short_name, common_name] AS names FROM tm_clubs")
    spellings = {row["club_id"]: row["names"] for row in rows}
    return [
        (fold(name), club.key)
        for club in _clubs(db, moment).values()
        for name in {club.name, *spellings.get(club.club_id, [])}
        if name
    ]
