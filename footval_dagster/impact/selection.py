"""The paper's team selection, averaged exactly over who is available.

A club fields its best goalkeeper, its best three defenders, three midfielders and forward as far as it has them,
then the best other outfield players. Going down the squad from the best, all that matters about earlier players is
which places are still open, so a recursion over those states replaces drawing line-ups.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

QUOTAS = {"D": 3, "M": 3, "F": 1}
FREE_PLACES = 3
ELEVEN = 11


class _States:
    """Open places as (defence, midfield, attack, free, shortfall).

    A quota place that nobody can fill becomes a free one, but that is known only at the end. So each shortfall is
    assumed in turn, and only the line-ups that bear it out are counted.
    """

    def __init__(self) -> None:
        needs = product(*(range(quota + 1) for quota in QUOTAS.values()))
        states = [
            (*need, free, shortfall)
            for need in needs
            for shortfall in range(sum(need) + 1)
            for free in range(FREE_PLACES + shortfall + 1)
        ]
        index = {state: at for at, state in enumerate(states)}
        self.dead_end = len(states)
        self.starts = [index[(*QUOTAS.values(), FREE_PLACES + k, k)] for k in range(sum(QUOTAS.values()) + 1)]
        self.borne_out = np.array([sum(state[:3]) == state[4] for state in states] + [False])
        self.unfilled = np.array([state[3] for state in states] + [0])
        self.after: dict[str | None, tuple[np.ndarray, np.ndarray]] = {}
        """By role: each state's successor, and whether the player is picked in it."""
        for role in (*QUOTAS, None):
            following = [index.get(self._offer(state, role), self.dead_end) for state in states]
            after = np.array([*following, self.dead_end])
            self.after[role] = after, (after != np.arange(len(after))).astype(float)[:, None]

    @staticmethod
    def _offer(state: tuple[int, ...], role: str | None) -> tuple[int, ...]:
        """The state after an available player of this role has been considered."""
        open_places = list(state)
        if role is not None and open_places[quota := list(QUOTAS).index(role)]:
            open_places[quota] -= 1
        elif open_places[3]:
            open_places[3] -= 1
        return tuple(open_places)


_states = cache(_States)


def eleven_strength(
    ratings: np.ndarray, roles: Sequence[str | None], available: np.ndarray, stand_in: float
) -> tuple[np.ndarray, np.ndarray]:
    """Mean and variance, over line-ups, of the eleven's mean rating.

    available: each player's chance of being available, with a row for each version of the squad.
    stand_in: the rating of whoever fills a place when the squad runs out. A player of unknown role plays outfield.
    """
    states = _states()
    versions = len(available)
    # For each state: the chance of a counted line-up, and the first two moments of the ratings still to be added.
    filler = (float(stand_in) * states.unfilled) ** np.arange(3)[:, None]
    moments = np.repeat((states.borne_out * filler)[..., None], versions, axis=2)
    keeper, keeper_squared = np.full(versions, stand_in, float), np.full(versions, stand_in**2, float)
    for player in np.argsort(ratings, kind="stable"):
        fit, rating, role = available[:, player], ratings[player], roles[player]
        if role == "G":
            keeper += fit * (rating - keeper)
            keeper_squared += fit * (rating**2 - keeper_squared)
            continue
        after, picked = states.after[role if role in QUOTAS else None]
        added = rating * picked
        with_him = moments.take(after, axis=1)
        gained = added * with_him[0]
        with_him[2] += added * (2 * with_him[1] + gained)
        with_him[1] += gained
        with_him -= moments
        with_him *= fit
        moments += with_him
    outfield, outfield_squared = moments[1:, states.starts].sum(axis=1)
    variance = outfield_squared - outfield**2 + keeper_squared - keeper**2
    return (outfield + keeper) / ELEVEN, np.maximum(variance, 0) / ELEVEN**2
