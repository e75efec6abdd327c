"""Poisson regression of goals on attack and defence, which both team models use."""

import numpy as np

NEWTON_STEPS = 50


def goal_design(scorer: np.ndarray, opponent: np.ndarray, at_home: np.ndarray, teams: int) -> np.ndarray:
    """A row for each side in a match. Columns: intercept, home effect, attacks, defences."""
    one_hot = np.eye(teams)
    return np.column_stack([np.ones(len(scorer)), at_home, one_hot[scorer], one_hot[opponent]])


def poisson_mode(
    design: np.ndarray, goals: np.ndarray, weights: np.ndarray | float, precision: np.ndarray, start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mode under independent normal priors around zero, and the curvature there."""
    mode = start
    for _ in range(NEWTON_STEPS):
        rates = np.exp(design @ mode)
        curvature = (design.T * (weights * rates)) @ design + np.diag(precision)
        step = np.linalg.solve(curvature, design.T @ (weights * (goals - rates)) - precision * mode)
        longest = np.abs(step).max()
        mode = mode + step / max(longest, 1)
        if longest < 1e-2:
            break
    return mode, curvature
