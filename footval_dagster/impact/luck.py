"""The random numbers of simulated seasons: one for each fixture and season. Low ones favour the home side."""

from functools import cache
from statistics import NormalDist

import numpy as np

from footval_dagster.impact.league import League

STEPS = 2**16 - 1
_UNIT = 2**12
"""Steps to a standard deviation, which leaves room for eight in sixteen bits."""


def sixteen_bit_draws(bits: np.random.BitGenerator, count: int) -> np.ndarray:
    return bits.random_raw(-(-count // 4)).view(np.uint16)[:count]


@cache
def _normal_quantiles() -> np.ndarray:
    """For each sixteen-bit draw."""
    return np.fromiter(map(NormalDist().inv_cdf, ((np.arange(STEPS + 1) + 0.5) / (STEPS + 1)).tolist()), float)


class MatchLuck:
    """The paper's: strengths are known, so fixtures are independent."""

    def __init__(self, league: League, runs: int, rng: np.random.Generator) -> None:
        self._runs, self._bits = runs, np.random.SFC64(0)
        self._streams = rng.bit_generator.random_raw((len(league.fixtures), 4))

    def draws(self, fixture: int) -> np.ndarray:
        """The same each time they are asked for."""
        self._bits.state = self._bits.state | {"state": {"state": self._streams[fixture]}}
        return sixteen_bit_draws(self._bits, self._runs)

    def limits(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        """For these chances of each side's win: the draw below which the hosts win, and from which they lose."""
        return np.rint(np.column_stack([home, 1 - away]) * STEPS).astype(np.uint16)


class SeasonLuck(MatchLuck):
    """Each club is also better or worse than its ratings for a whole season.

    Match odds are fitted on real results, which already hold that error. So it takes the place of some of a match's
    luck: each fixture keeps its odds and each club its expected points, but a club's results go together.
    """

    def __init__(self, league: League, runs: int, rng: np.random.Generator) -> None:
        super().__init__(league, runs, rng)
        self._fixtures = league.fixtures
        errors = np.rint(_normal_quantiles() * league.doubt * _UNIT).astype(np.int16)
        self._better_by = [errors.take(sixteen_bit_draws(rng.bit_generator, runs)) for _ in range(len(league.clubs))]
        self._on_the_day = np.floor(_normal_quantiles() * np.sqrt(1 - 2 * league.doubt**2) * _UNIT).astype(np.int16)

    def draws(self, fixture: int) -> np.ndarray:
        home, away = self._fixtures[fixture]
        draws = self._on_the_day.take(super().draws(fixture))
        draws -= self._better_by[home]
        draws += self._better_by[away]
        return draws

    def limits(self, home: np.ndarray, away: np.ndarray) -> np.ndarray:
        return np.rint(_normal_quantiles()[super().limits(home, away)] * _UNIT).astype(np.int16)
