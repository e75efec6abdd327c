"""A season of the demo's matches, minute by minute, driven by the true skill of whoever is on the pitch.

Arrays are indexed by matchday, club and place in the squad.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

# For each position: places in a squad, starters, and a player's share of goals and of assists.
_POSITIONS = {
    "GK": (2, 1, 1e-9, 0.02),
    "FB": (4, 2, 0.25, 1.0),
    "CD": (4, 2, 0.35, 0.2),
    "CDM": (2, 1, 0.35, 0.6),
    "MD": (3, 1, 0.8, 1.2),
    "AM": (2, 1, 1.6, 2.2),
    "WG": (4, 2, 1.9, 1.9),
    "FWD": (3, 1, 3.8, 1.2),
}
SQUAD = tuple(position for position, (places, *_) in _POSITIONS.items() for _ in range(places))

_GOALS_A_MATCH, _HOME_ADVANTAGE, _PER_SKILL_POINT, _PER_MAN_DOWN = 1.25, 0.13, 0.037, 0.45
_BENCH = 7
_MINUTES = np.arange(1, 91)


@dataclass(frozen=True)
class _Sides:
    status: np.ndarray
    on: np.ndarray
    off: np.ndarray
    replaced_by: np.ndarray
    """The place of the substitute who came on for him, or -1."""
    sent_off: np.ndarray


def play_season(
    rng: np.random.Generator, season: int, leagues: pd.DataFrame, squads: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Matches, appearances and events."""
    squad = {name: column.to_numpy().reshape(-1, len(SQUAD)) for name, column in squads.items()}
    club_ids = squad["club_id"][:, 0]
    opponent, at_home = _fixtures(rng, len(leagues), len(club_ids) // len(leagues))
    rounds, clubs = np.indices(opponent.shape)
    host = np.where(at_home, clubs, opponent)
    game_ids = (season * 100 + rounds) * 10_000 + host
    days = _days(season, leagues, opponent.shape) + (host % 2).astype("timedelta64[D]")
    sides = _pick_sides(rng, squad["skill"], absent=squad["joined"] > days[..., None])

    playing = (sides.on[..., None] < _MINUTES) & (sides.off[..., None] >= _MINUTES)
    strength = np.einsum("rcpm,cp->rcm", playing, _PER_SKILL_POINT * (squad["skill"] - squad["skill"].mean()))
    strength += _PER_MAN_DOWN * playing.sum(axis=2)
    edge = strength - strength[rounds, opponent] + np.where(at_home, _HOME_ADVANTAGE, -_HOME_ADVANTAGE)[..., None]
    chance = _GOALS_A_MATCH / 90 * np.exp(edge)
    scored = rng.random(chance.shape) < chance
    booked = (rng.random(sides.on.shape) < (sides.off - sides.on) / 90 * 0.14) & ~sides.sent_off

    events = pd.concat([_goals(rng, scored, squad, sides, opponent), *_changes(rng, squad, sides, booked)])
    events = events.assign(game_id=game_ids[events["round"], events["club"]], club_id=club_ids[events["club"]])
    events = events.sort_values(["game_id", "minute"], kind="stable").drop(columns=["round", "club"])
    events = events.astype({"player_in_id": "Int64", "assist_player_id": "Int64"})

    goals, expected = scored.sum(axis=2), chance.sum(axis=2)
    by_club = {
        "game_id": game_ids,
        "league_id": squad["league_id"][clubs, 0],
        "season": np.full(opponent.shape, season),
        "matchday": rounds + 1,
        "date": days,
        "home_club_id": club_ids[clubs],
        "away_club_id": club_ids[opponent],
        "home_goals": goals,
        "away_goals": goals[rounds, opponent],
        "home_xg": expected,
        "away_xg": expected[rounds, opponent],
    }
    by_place = {name: by_club[name][..., None] for name in ("game_id", "season", "date")} | {
        "club_id": squad["club_id"],
        "player_id": squad["player_id"],
        "position": squad["position"],
        "status": sides.status,
        "minute_on": sides.on,
        "minute_off": sides.off,
        "minutes": sides.off - sides.on,
        "yellow_cards": booked.astype(int),
        "red_cards": sides.sent_off.astype(int),
    }
    present = sides.status != "not_at_club"
    appearances = pd.DataFrame(
        {name: np.broadcast_to(cells, present.shape)[present] for name, cells in by_place.items()}
    )
    matches = pd.DataFrame({name: cells[at_home] for name, cells in by_club.items()})
    return matches, _with_returns(appearances, events), events


def _fixtures(rng: np.random.Generator, leagues: int, clubs: int) -> tuple[np.ndarray, np.ndarray]:
    """Each club's opponent and whether it is at home, in a double round robin drawn by the circle method."""
    opponent, at_home = np.zeros((clubs - 1, clubs), dtype=int), np.zeros((clubs - 1, clubs), dtype=bool)
    draw = rng.permutation(clubs)
    for matchday in range(clubs - 1):
        circle = np.r_[draw[0], np.roll(draw[1:], matchday)]
        opponent[matchday, circle] = circle[::-1]
        at_home[matchday, circle] = (np.arange(clubs) < clubs // 2) ^ bool(matchday % 2)
    opponent, at_home = np.vstack([opponent, opponent]), np.vstack([at_home, ~at_home])
    return np.hstack([opponent + league * clubs for league in range(leagues)]), np.tile(at_home, leagues)


def _days(season: int, leagues: pd.DataFrame, shape: tuple[int, ...]) -> np.ndarray:
    rounds, clubs = shape
    openings = np.array([f"{season}-03-10" if calendar else f"{season}-08-12" for calendar in leagues["calendar_year"]])
    first = np.repeat(openings.astype("datetime64[us]"), clubs // len(leagues))
    return first + np.linspace(0, 266, rounds).astype(int).astype("timedelta64[D]")[:, None]


def _pick_sides(rng: np.random.Generator, skill: np.ndarray, absent: np.ndarray) -> _Sides:
    shape = absent.shape
    injured = rng.random(shape) < 0.035
    for matchday in range(1, shape[0]):
        injured[matchday] |= injured[matchday - 1] & (rng.random(shape[1:]) < 0.65)
    # A coach has his favourites, and rotates. The injured play only if nobody else can.
    favour = skill + rng.normal(0, 0.25, shape[1:]) + rng.normal(0, 0.45, shape) - 50 * injured - 100 * absent
    starts, replaced_by = np.zeros(shape, dtype=bool), np.full(shape, -1)
    on, off = np.zeros(shape, dtype=int), np.zeros(shape, dtype=int)
    changed = rng.random((*shape[:2], len(_POSITIONS) - 1)).argsort(axis=2) < 3
    rounds, clubs = np.mgrid[: shape[0], : shape[1]]
    for number, (position, (places, starters, *_)) in enumerate(_POSITIONS.items()):
        first = SQUAD.index(position)
        ranked = first + (-favour[..., first : first + places]).argsort(axis=2)
        np.put_along_axis(starts, ranked[..., :starters], True, axis=2)
        np.put_along_axis(off, ranked[..., :starters], 90, axis=2)
        if position != "GK":
            swap = changed[..., number - 1] & ~(injured | absent)[rounds, clubs, ranked[..., starters]]
            leaving, coming = ((rounds[swap], clubs[swap], ranked[swap][:, rank]) for rank in (starters - 1, starters))
            on[coming] = off[leaving] = rng.integers(46, 87, swap.sum())
            off[coming], replaced_by[leaving] = 90, coming[2]

    may_be_sent_off = starts & (off == 90) & (np.array(SQUAD) != "GK")
    culprit = (rng.random(shape) * may_be_sent_off).argmax(axis=2)
    sent_off = (np.arange(len(SQUAD)) == culprit[..., None]) & (rng.random(shape[:2]) < 0.07)[..., None]
    off[sent_off] = rng.integers(15, 89, sent_off.sum())
    named = (-(favour + 500 * (off > 0))).argsort(axis=2).argsort(axis=2) < 11 + _BENCH
    status = np.select(
        [starts, on > 0, absent, injured, named],
        ["starting", "sub_in", "not_at_club", "injured", "bench"],
        "not_in_squad",
    )
    return _Sides(status, on, off, replaced_by, sent_off)


def _goals(
    rng: np.random.Generator, scored: np.ndarray, squad: dict[str, np.ndarray], sides: _Sides, opponent: np.ndarray
) -> pd.DataFrame:
    rounds, clubs, minute = np.nonzero(scored)
    minute += 1
    own_goal = rng.random(len(minute)) < 0.03
    by = np.where(own_goal, opponent[rounds, clubs], clubs)
    on, off = sides.on[rounds, by], sides.off[rounds, by]
    on_pitch = (on < minute[:, None]) & ((minute[:, None] < off) | (off == 90))

    def drawn(share: int, trait: str, among: np.ndarray) -> np.ndarray:
        weight = (
            np.log([_POSITIONS[position][share] for position in SQUAD]) + 0.45 * squad["skill"] + 0.3 * squad[trait]
        )
        return np.where(among, weight[by] + rng.gumbel(size=among.shape), -np.inf).argmax(axis=1)

    scorer = drawn(2, "shooting", on_pitch)
    maker = drawn(3, "creating", on_pitch & (np.arange(len(SQUAD)) != scorer[:, None]))
    assisted = ~own_goal & (rng.random(len(minute)) < 0.75)
    return pd.DataFrame(
        {
            "round": rounds,
            "club": clubs,
            "minute": minute,
            "kind": np.where(own_goal, "own_goal", "goal"),
            "player_id": squad["player_id"][by, scorer],
            "assist_player_id": np.where(assisted, squad["player_id"][by, maker], np.nan),
        }
    )


def _changes(
    rng: np.random.Generator, squad: dict[str, np.ndarray], sides: _Sides, booked: np.ndarray
) -> list[pd.DataFrame]:
    def events(kind: str, happened: np.ndarray, minute: np.ndarray) -> pd.DataFrame:
        rounds, clubs, places = np.nonzero(happened)
        who = squad["player_id"][clubs, places]
        return pd.DataFrame(
            {"round": rounds, "club": clubs, "minute": minute[happened], "kind": kind, "player_id": who}
        )

    replaced = sides.replaced_by >= 0
    swaps = events("substitution", replaced, sides.off)
    booked_at = sides.on + 1 + (rng.random(booked.shape) * (sides.off - sides.on - 1)).astype(int)
    return [
        swaps.assign(player_in_id=squad["player_id"][swaps["club"], sides.replaced_by[replaced]]),
        events("yellow_card", booked, booked_at),
        events("red_card", sides.sent_off, sides.off),
    ]


def _with_returns(appearances: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    goals = events[events["kind"] == "goal"]
    rows = pd.MultiIndex.from_frame(appearances[["game_id", "player_id"]])
    return appearances.assign(
        **{
            name: goals.groupby(["game_id", column]).size().reindex(rows, fill_value=0).to_numpy()
            for name, column in (("goals", "player_id"), ("assists", "assist_player_id"))
        }
    )
