"""Many seasons of a league at once.

Availability is drawn afresh for each match, so fixtures are independent and each needs only its average odds. Each
fixture has random numbers of its own, which are the same whatever the squads, so differences stand out from the noise.
"""

import numpy as np
import pandas as pd

from footval_dagster.errors import FootvalError
from footval_dagster.impact.league import League, Prizes
from footval_dagster.limits import MAX_LEAGUE_CLUBS, MAX_SIMULATED_SEASONS

MEASURES = ("points", "p_title", "p_europe", "p_relegation", "revenue")
MIN_SEASONS = 100
_STEPS = 2**16 - 1
_GOAL_DIFFERENCE_SD = 1.3
"""Of one match. It decides how safe a lead in goal difference is."""


class Seasons:
    """Simulated seasons. Arrays have a row for each club and a column for each season."""

    def __init__(self, league: League, runs: int, seed: int = 0) -> None:
        if not MIN_SEASONS <= runs <= MAX_SIMULATED_SEASONS:
            raise FootvalError(f"Simulate between {MIN_SEASONS} and {MAX_SIMULATED_SEASONS:,} seasons, not {runs:,}.")
        if len(league.clubs) > MAX_LEAGUE_CLUBS:
            raise FootvalError(f"{league.name} has {len(league.clubs)} clubs; the limit is {MAX_LEAGUE_CLUBS}.")
        self.league, self.runs, self._seed = league, runs, seed
        self._tie_break = self._draw_tie_breaks()
        self._limits = self._odds_as_limits(*league.strengths)
        self.points = np.repeat(league.clubs["points"].to_numpy(np.int16)[:, None], runs, axis=1)
        for fixture, (home, away) in enumerate(league.fixtures):
            home_points, away_points = _points(self._draws(fixture), *self._limits[fixture])
            self.points[home] += home_points
            self.points[away] += away_points

    def replayed(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """The points of these same seasons, had the clubs been of other strengths."""
        limits, points = self._odds_as_limits(mean, variance), self.points.copy()
        for fixture in np.flatnonzero((limits != self._limits).any(axis=1)):
            draws = self._draws(fixture)
            before, after = _points(draws, *self._limits[fixture]), _points(draws, *limits[fixture])
            for side, club in enumerate(self.league.fixtures[fixture]):
                points[club] += after[side] - before[side]
        return points

    def places(self, points: np.ndarray, clubs: list[int] | None = None) -> np.ndarray:
        """Final places, from 0, of all clubs or of some."""
        order = points * np.int32(len(points)) + self._tie_break
        wanted = range(len(points)) if clubs is None else clubs
        return np.array([(order > order[club]).sum(axis=0, dtype=np.int8) for club in wanted])

    def _draws(self, fixture: int) -> np.ndarray:
        bits = np.random.SFC64([self._seed, 1, fixture]).random_raw(-(-self.runs // 4))
        return bits.view(np.uint16)[: self.runs]

    def _odds_as_limits(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        home, away = self.league.odds(mean, variance)
        return np.rint(np.column_stack([home, 1 - away]) * _STEPS).astype(np.uint16)

    def _draw_tie_breaks(self) -> np.ndarray:
        """Who wins a tie: goal difference so far, blurred by the matches to come. From a blank table, pure chance."""
        clubs = len(self.league.clubs)
        to_play = np.bincount(self.league.fixtures.ravel(), minlength=clubs)
        # The floor lets chance part clubs that have finished level on goal difference too.
        blur = np.maximum(_GOAL_DIFFERENCE_SD * np.sqrt(to_play), 0.05).astype(np.float32)
        noise = np.random.default_rng([self._seed, 0]).standard_normal((clubs, self.runs), dtype=np.float32)
        final = self.league.clubs["goal_difference"].to_numpy(np.float32)[:, None] + blur[:, None] * noise
        return np.array(
            [
                (final[:club] <= final[club]).sum(axis=0, dtype=np.int8)
                + (final[club + 1 :] < final[club]).sum(axis=0, dtype=np.int8)
                for club in range(clubs)
            ]
        )


def _points(draws: np.ndarray, home_win_below: int, away_win_from: int) -> tuple[np.ndarray, np.ndarray]:
    won, unbeaten = (draws < home_win_below).view(np.int8), (draws < away_win_from).view(np.int8)
    both = won + unbeaten
    return both + won, 3 - both - unbeaten


def _by_place(prizes: Prizes) -> dict[str, np.ndarray]:
    places = len(prizes.europe)
    revenue = np.full(places, np.nan) if prizes.revenue is None else prizes.revenue
    worth = [np.arange(places) == 0, prizes.europe, prizes.relegation, revenue]
    return {name: np.asarray(values, float) for name, values in zip(MEASURES[1:], worth, strict=True)}


def _shares(codes: np.ndarray, kinds: int) -> np.ndarray:
    return np.array([np.bincount(row, minlength=kinds) for row in codes]) / codes.shape[1]


def _mean_and_error(shares: np.ndarray, values: np.ndarray, runs: int) -> tuple[np.ndarray, np.ndarray]:
    mean = shares @ values
    return mean, np.sqrt((shares * (values - mean[:, None]) ** 2).sum(axis=1) / (runs - 1))


def _points_and_error(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return points.mean(axis=1), points.std(axis=1, ddof=1) / np.sqrt(points.shape[1])


def _summary(league: League, points: np.ndarray, shares: np.ndarray) -> pd.DataFrame:
    table = league.clubs[["club_id", "club"]].copy()
    table["points"], table["points_se"] = _points_and_error(points)
    table["place"] = 1 + shares @ np.arange(len(shares))
    for name, values in _by_place(league.prizes).items():
        mean, table[f"{name}_se"] = _mean_and_error(shares, values, points.shape[1])
        table[name] = np.clip(mean, values.min(), values.max())
    return table


def simulate(league: League, runs: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each club's place and MEASURES (errors end in `_se`), and its chance of each place."""
    seasons = Seasons(league, runs, seed)
    clubs = len(league.clubs)
    shares = _shares(seasons.places(seasons.points), clubs)
    places = league.clubs.loc[league.clubs.index.repeat(clubs), ["club_id", "club"]].assign(
        place=np.tile(np.arange(1, clubs + 1), clubs),
        probability=shares.ravel(),
        probability_se=np.sqrt(shares * (1 - shares) / runs).ravel(),
    )
    return _summary(league, seasons.points, shares), places.reset_index(drop=True)


def compare(league: League, squads: pd.DataFrame, runs: int, seed: int = 0) -> pd.DataFrame:
    """For each club and each of MEASURES: X as things are, X_after with other squads, X_change and X_change_se."""
    seasons = Seasons(league, runs, seed)
    clubs = len(league.clubs)
    points_after = seasons.replayed(*league.with_squads(squads).strengths)
    before, after = seasons.places(seasons.points), seasons.places(points_after)
    pairs = _shares(before.astype(np.int16) * clubs + after, clubs**2)
    table = _summary(league, seasons.points, pairs.reshape(clubs, clubs, clubs).sum(axis=2))
    changes = {"points": _points_and_error(points_after - seasons.points)}
    for name, values in _by_place(league.prizes).items():
        changes[name] = _mean_and_error(pairs, (values - values[:, None]).ravel(), runs)
    for name, (change, error) in changes.items():
        table[f"{name}_after"] = table[name] + change
        table[f"{name}_change"], table[f"{name}_change_se"] = change, error
    return table
