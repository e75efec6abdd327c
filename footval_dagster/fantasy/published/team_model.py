"""The hierarchical Poisson model of goals: log rate = home effect + the scorer's attack + the opponent's defence.

Attacks and defences are normal around means of their own, with gamma priors on their two precisions. Only the sum of
those means can be told from results, so it is fitted as one intercept.

No chain is run. For each pair of precisions on a grid, the rest of the posterior is close to normal. Independent
draws from that mixture are then weighted by the true posterior, which corrects the approximation.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footval_dagster.fantasy.poisson import goal_design, poisson_mode

VAGUE_PRECISION = 1e-4
GAMMA_SHAPE, GAMMA_RATE = 0.01, 0.001
LOG_PRECISIONS = np.arange(-1.5, 9.1, 0.75)


@dataclass(frozen=True)
class Posterior:
    """Weighted draws, one a row. Attack and defence are measured from each draw's league mean."""

    teams: np.ndarray
    intercept: np.ndarray
    home: np.ndarray
    attack: np.ndarray
    defence: np.ndarray
    weights: np.ndarray

    @property
    def effective_draws(self) -> float:
        return float(1 / np.sum(self.weights**2))

    def summary(self) -> pd.DataFrame:
        table = {"team": self.teams, "home": self.weights @ self.home, "intercept": self.weights @ self.intercept}
        for name, draws in (("attack", self.attack), ("defence", self.defence)):
            table[name] = self.weights @ draws
            table[f"{name}_sd"] = np.sqrt(self.weights @ (draws - table[name]) ** 2)
        return pd.DataFrame(table)

    def goal_rates(self, home_team: int, away_team: int) -> tuple[np.ndarray, np.ndarray]:
        """Each draw's expected goals for the home and the away side."""
        home, away = np.searchsorted(self.teams, [home_team, away_team])
        return (
            np.exp(self.intercept + self.home + self.attack[:, home] + self.defence[:, away]),
            np.exp(self.intercept + self.attack[:, away] + self.defence[:, home]),
        )


def fit_team_model(results: pd.DataFrame, teams: np.ndarray, draws: int = 4000, seed: int = 0) -> Posterior:
    """`results` has home_team, away_team, home_goals and away_goals. A team with no result gets the prior."""
    teams = np.unique(teams)
    count = len(teams)
    home, away = (np.searchsorted(teams, results[side]) for side in ("home_team", "away_team"))
    design = goal_design(np.r_[home, away], np.r_[away, home], np.repeat([1, 0], len(home)), count)
    goals = np.r_[results["home_goals"], results["away_goals"]].astype(float)

    def log_posterior(effects: np.ndarray, precision: np.ndarray) -> np.ndarray:
        """Up to a constant, as a density over the effects and the two log precisions."""
        log_rates = effects @ design.T
        taus = precision[:, [2, -1]]
        priors = ((count / 2 + GAMMA_SHAPE) * np.log(taus) - GAMMA_RATE * taus).sum(axis=1)
        return log_rates @ goals - np.exp(log_rates).sum(axis=1) - (precision * effects**2).sum(axis=1) / 2 + priors

    taus = np.exp(LOG_PRECISIONS)
    # Row by row, turning at each end, so that each fit starts from its neighbour's answer.
    grid = [(attack, defence) for row, attack in enumerate(taus) for defence in taus[:: (-1) ** row]]
    precisions = np.array(
        [np.repeat([VAGUE_PRECISION / 2, VAGUE_PRECISION, *pair], [1, 1, count, count]) for pair in grid]
    )
    fits = [(np.zeros(design.shape[1]), np.empty(0))]
    for precision in precisions:
        fits.append(poisson_mode(design, goals, 1.0, precision, fits[-1][0]))
    modes = np.array([mode for mode, _ in fits[1:]])
    roots = np.linalg.cholesky(np.array([curvature for _, curvature in fits[1:]]))
    log_peak = log_posterior(modes, precisions)
    shares = _normalised(log_peak - np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1))

    random = np.random.default_rng(seed)
    cells = np.searchsorted(np.cumsum(shares), (np.arange(draws) + 0.5) / draws)
    noise = random.standard_normal((draws, design.shape[1]))
    noise[1::2] = -noise[: draws - 1 : 2]
    effects = modes[cells]
    for cell in np.unique(cells):
        effects[cells == cell] += np.linalg.solve(roots[cell].T, noise[cells == cell].T).T
    weights = _normalised(log_posterior(effects, precisions[cells]) - log_peak[cells] + (noise**2).sum(axis=1) / 2)

    attack, defence = effects[:, 2 : 2 + count], effects[:, 2 + count :]
    mean_attack, mean_defence = attack.mean(axis=1, keepdims=True), defence.mean(axis=1, keepdims=True)
    intercept = effects[:, 0] + (mean_attack + mean_defence)[:, 0]
    return Posterior(teams, intercept, effects[:, 1], attack - mean_attack, defence - mean_defence, weights)


def _normalised(log_weights: np.ndarray) -> np.ndarray:
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()
