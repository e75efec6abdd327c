"""Moves as people type them: players, clubs and leagues by name."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from footval_dagster.decisions.whatif import Move, leagues, rated_players
from footval_dagster.errors import FootvalError
from footval_dagster.identity.clubs import link_clubs
from footval_dagster.identity.search import find_players
from footval_dagster.impact.league import League
from footval_dagster.store.reader import Snapshot
from footval_dagster.tables.seasons import season_label
from footval_dagster.tables.spelling import fold

_EVERYONE = """
    SELECT player_id, coalesce(players.name, rated.name) AS name, full_name, birth_date
    FROM players FULL JOIN (SELECT DISTINCT ON (player_id) player_id, name FROM plus_minus) rated USING (player_id)
    ORDER BY player_id
"""


def find_club(db: Snapshot, league: League, typed: str) -> int:
    """The `club_id` of one of the league's clubs, by id or any spelling."""
    clubs = league.clubs.rename(columns={"club": "name"})[["club_id", "name"]]
    spellings = "SELECT club_id, unnest([name, short_name, common_name]) AS name FROM tm_clubs WHERE club_id IN ?"
    names = pd.concat([clubs, db.frame(spellings, [clubs["club_id"].tolist()]).dropna()])
    exact = names.loc[(names["name"].map(fold) == fold(typed)) | (names["club_id"].astype(str) == typed), "club_id"]
    found = exact.iloc[0] if len(exact) else link_clubs([typed], names).get(typed)
    if found is None:
        title = f"{league.name} {season_label(league.season)}"
        raise FootvalError(f"{typed!r} is not clearly one club of {title}. Choose: {', '.join(sorted(clubs['name']))}.")
    return int(found)


def find_player(db: Snapshot, league: League, typed: str) -> int:
    """A `player_id`, by id or name. Of namesakes, one who plays in the league is meant."""
    if typed.strip().removeprefix("-").isdecimal():
        return int(typed)
    exactly = f"FROM ({_EVERYONE}) WHERE lower(strip_accents(name)) = lower(strip_accents(?)) ORDER BY player_id"
    found = db.rows(exactly, [typed.strip()]) or find_players(typed, db.rows(_EVERYONE))
    in_league = set(league.squads["player_id"])
    found = [row for row in found if row["player_id"] in in_league] or found
    if not found:
        raise FootvalError(f"No player is called {typed!r}.")
    if len(found) > 1:
        choices = "; ".join(
            f"{row['player_id']} ({row['name']}, born {row['birth_date'] or '?'})" for row in found[:10]
        )
        raise FootvalError(f"Several players fit {typed!r}. Give one's id: {choices}.")
    return int(found[0]["player_id"])


def _halves(typed: str) -> tuple[str, str]:
    first, _, second = typed.partition(":")
    return first.strip(), second.strip()


@dataclass(frozen=True)
class TypedMoves:
    joins: Sequence[str] = ()
    """PLAYER:CLUB, or PLAYER for a move to `club`."""
    leaves: Sequence[str] = ()
    swaps: Sequence[str] = ()
    """PLAYER:PLAYER. One of them may be from outside the league."""
    club: str | None = None

    @property
    def players(self) -> list[str]:
        swapped = [player for typed in self.swaps for player in _halves(typed) if player]
        return [*self.leaves, *swapped, *(_halves(typed)[0] for typed in self.joins)]

    @property
    def clubs(self) -> list[str]:
        return [club for club in (self.club, *(_halves(typed)[1] for typed in self.joins)) if club]

    def resolved(self, db: Snapshot, league: League) -> list[Move]:
        moves = [Move(find_player(db, league, player), None) for player in self.leaves]
        for player, club in map(_halves, self.joins):
            if not (destination := club or self.club):
                raise FootvalError(f"Say which club {player} joins: '{player}:CLUB', or --club CLUB.")
            moves.append(Move(find_player(db, league, player), find_club(db, league, destination)))
        club_of = dict(zip(league.squads["player_id"].tolist(), league.squads["club_id"].tolist(), strict=True))
        for typed in self.swaps:
            if not all(_halves(typed)):
                raise FootvalError(f"A swap needs two players, as in '{_halves(typed)[0]}:PLAYER'.")
            one, other = (find_player(db, league, player) for player in _halves(typed))
            moves += [Move(one, club_of.get(other)), Move(other, club_of.get(one))]
        return moves


def league_meant(db: Snapshot, season: int | None, clubs: Sequence[str], players: Sequence[str]) -> str:
    """The id of the only simulated league, or of the one that has the first club named, or else the first player."""
    simulated = {row["league_id"]: row["league"] for row in leagues(db)}
    if not simulated:
        raise FootvalError("No league is simulated. Add matches with line-ups, then run `footval build impact`.")
    newest = "FROM marginal_worth WHERE season <= ? QUALIFY season = max(season) OVER (PARTITION BY league_id)"
    squads, found = db.frame(newest, [season or 9999]), set(simulated)
    if len(found) > 1 and clubs:
        club_id = link_clubs(clubs[:1], squads[["club_id", "club"]].rename(columns={"club": "name"})).get(clubs[0])
        found = set(squads.loc[squads["club_id"] == club_id, "league_id"])
    elif len(found) > 1 and players:
        rows = squads[["name", "player_id", "league_id"]].to_dict("records")
        by_id = [row for row in rows if str(row["player_id"]) == players[0]]
        found = {row["league_id"] for row in by_id or find_players(players[0], rows)}
    if len(found) != 1:
        raise FootvalError(f"Say which league, with --league: {', '.join(sorted(simulated.values()))}.")
    return str(found.pop())


def in_words(db: Snapshot, league: League, moves: Sequence[Move], only_ratings: bool = False) -> list[str]:
    """Each mover's rating and what it rests on, and where he goes."""
    players = rated_players(db, league, [move.player_id for move in moves]).set_index("player_id")
    clubs = league.clubs.set_index("club_id")["club"]
    origins = league.squads.set_index("player_id")["club_id"].map(clubs)
    lines = []
    for move in moves:
        he = players.loc[move.player_id]
        route = f" From {origins.get(move.player_id, 'outside')} to {clubs.get(move.to_club_id, 'outside')}."
        rating = f"{he['name']}: {he['rating']:+.3f} ± {he['rating_sd']:.3f} goals per 90 ({he['basis']})."
        lines.append(rating if only_ratings else rating + route)
    return lines
