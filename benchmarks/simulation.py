"""The league simulation beside a literal, vectorised one that draws every line-up of every match."""

import argparse
from datetime import date
from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd

from benchmarks.common import arguments, report, timed
from footval_dagster.impact.league import OPENING_DOUBT, League, Prizes, Probit
from footval_dagster.impact.selection import ELEVEN, QUOTAS
from footval_dagster.impact.simulation import compare, simulate
from footval_dagster.impact.worth import marginal_worth

SQUAD = "GGG" + "D" * 8 + "M" * 9 + "F" * 5


def made_up_league(
    clubs: int = 20, roles: str = SQUAD, unavailable: float = 0.1, seed: int = 0, doubt: float = 0.0
) -> League:
    rng, places, size = np.random.default_rng(seed), np.arange(clubs), clubs * len(roles)
    squads = {
        "player_id": np.arange(size),
        "name": "Player",
        "club_id": np.repeat(places, len(roles)),
        "role": list(roles) * clubs,
        "rating": rng.normal(0, 0.07, size) + np.repeat(rng.normal(0, 0.05, clubs), len(roles)),
        "rating_sd": 0.05,
        "basis": "matches",
    }
    return League(
        name="Made up",
        league_id="X",
        season=2014,
        outlook="replay",
        start=date(2014, 8, 1),
        ratings_as_of=date(2014, 7, 15),
        clubs=pd.DataFrame({"club_id": places, "club": places.astype(str), "points": 0, "goal_difference": 0}),
        fixtures=np.array(list(permutations(places, 2))),
        squads=pd.DataFrame(squads),
        probit=Probit(-0.595, 0.107, 5.836),
        prizes=Prizes(
            places < clubs / 5, places >= clubs * 0.85, 1e6 * (clubs - places) + 6e7 * (places < clubs * 0.85)
        ),
        stand_in=-0.15,
        unavailable=unavailable,
        doubt=doubt,
    )


def pick_elevens(ratings: np.ndarray, roles: np.ndarray, available: np.ndarray, stand_in: float) -> np.ndarray:
    """The mean rating of the eleven picked from each column of `available`. Players are in order, best first."""

    def best(candidates: np.ndarray, places: np.ndarray | int) -> np.ndarray:
        return candidates & (np.cumsum(candidates, axis=0, dtype=np.int8) <= places)

    picked = np.zeros_like(available)
    for role, places in {"G": 1, **QUOTAS}.items():
        picked[roles == role] = best(available[roles == role], places)
    outfield = roles != "G"
    places_left = ELEVEN - 1 - picked[outfield].sum(axis=0, dtype=np.int8)
    picked[outfield] |= best(available[outfield] & ~picked[outfield], places_left)
    return (ratings @ picked + stand_in * (ELEVEN - picked.sum(axis=0, dtype=np.int8))) / ELEVEN


def simulate_literally(league: League, runs: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Points and places (from 0), with a row for each club and a column for each season."""
    rng = np.random.default_rng(seed)
    squads = [league.squad(club).sort_values("rating", ascending=False) for club in league.clubs["club_id"]]
    squads = [(squad["rating"].to_numpy(np.float32), squad["role"].to_numpy()) for squad in squads]
    points = np.repeat(league.clubs[["points"]].to_numpy(), runs, axis=1)

    def strength(club: int) -> np.ndarray:
        available = rng.random((len(squads[club][0]), runs), dtype=np.float32) >= league.unavailable
        return pick_elevens(*squads[club], available, league.stand_in)

    for home, away in league.fixtures:
        showing = league.probit.gamma * (strength(home) - strength(away)) + rng.standard_normal(runs)
        won, lost = showing > league.probit.theta2, showing < league.probit.theta1
        points[home] += 1 + 2 * won - lost
        points[away] += 1 + 2 * lost - won
    return points, (-points + rng.random(points.shape) / 2).argsort(axis=0).argsort(axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000)
    runs = arguments(parser=parser).runs
    # A league keeps its clubs' strengths once they are worked out, so each try gets a new one.
    tries = [timed(partial(simulate, made_up_league(), runs)) for _ in range(5)]
    (table, _), ours = sorted(tries, key=lambda result: result[1])[2]
    league = made_up_league()
    (points, _), literal = timed(lambda: simulate_literally(league, runs))
    apart = np.abs(points.mean(axis=1) - table["points"]) / (np.sqrt(2) * table["points_se"])
    doubting = [timed(partial(simulate, made_up_league(doubt=OPENING_DOUBT), runs))[1] for _ in range(5)]
    league = made_up_league(doubt=OPENING_DOUBT)
    figures = {
        "literal, s": literal,
        "footval with the paper's fixed strengths, median of 5, s": ours,
        "times faster (target 200)": literal / ours,
        "largest difference in points, in standard errors": float(apart.max()),
        "with doubt about strengths, median of 5, s": sorted(doubting)[2],
        "with doubt, times faster": literal / sorted(doubting)[2],
        "one what-if, s": timed(lambda: compare(league, league.squads[1:], runs))[1],
        "every player's marginal worth, s": timed(lambda: marginal_worth(league, runs))[1],
        "ten times the seasons, times the time": timed(partial(simulate, made_up_league(), 10 * runs))[1] / ours,
    }
    report(f"{runs:,} seasons of 20 clubs with 25 players each", figures)


if __name__ == "__main__":
    main()
