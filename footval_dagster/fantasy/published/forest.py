"""The article's walk: each week, refit the team model and a random forest, and forecast the next gameweek."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from footval_dagster.fantasy.game import Game, last_five
from footval_dagster.fantasy.published.team_model import fit_team_model

FIRST_GAMEWEEK = 6
INPUTS = ["form", "price", "position", "home", "attack", "defence", "opponent_attack", "opponent_defence"]
ROWS_PER_TREE = 1500


@dataclass(frozen=True)
class Walk:
    forecasts: pd.DataFrame
    strengths: pd.DataFrame


def new_forest(rows: int) -> RandomForestRegressor:
    """R's defaults (a third of the inputs at each split, five rows a leaf), but each tree draws only some rows.

    Points are mostly noise, so small samples lose no accuracy, and a week's fit no longer grows with the season.
    """
    sample = min(max(rows // 3, 1), ROWS_PER_TREE)
    return RandomForestRegressor(60, max_features=3, min_samples_leaf=5, max_samples=sample, random_state=0)


def team_strengths(game: Game, last_gameweek: int) -> pd.DataFrame:
    results = game.fixtures[game.fixtures["gameweek"] <= last_gameweek].dropna(subset="home_goals")
    return fit_team_model(results, game.teams["team"].to_numpy(), draws=2000).summary().assign(gameweek=last_gameweek)


def with_form(game: Game) -> pd.DataFrame:
    return game.played.assign(form=last_five(game.played, game.played))


def forest_inputs(rows: pd.DataFrame, strengths: pd.DataFrame) -> np.ndarray:
    by_team = strengths.set_index("team")[["attack", "defence"]]
    own = rows[INPUTS[:4]].to_numpy(float)
    return np.hstack([own, by_team.loc[rows["team"]], by_team.loc[rows["opponent"]]]).astype(np.float32)


def walk(
    game: Game,
    last_gameweek: int | None = None,
    forest: Callable[[int], RandomForestRegressor] = new_forest,
    strengths_after: Callable[[Game, int], pd.DataFrame] = team_strengths,
) -> Walk:
    """For a game of one season, with at least one gameweek before FIRST_GAMEWEEK and one from it on."""
    rows = with_form(game)
    forecasts, strengths = [], []
    for gameweek, asked in rows[rows["gameweek"].between(FIRST_GAMEWEEK, last_gameweek or np.inf)].groupby("gameweek"):
        past = rows[rows["gameweek"] < gameweek]
        strengths.append(strengths_after(game, past["gameweek"].max()))
        fitted = forest(len(past)).fit(forest_inputs(past, strengths[-1]), past["total_points"].to_numpy())
        forecasts.append(asked.assign(forest=fitted.predict(forest_inputs(asked, strengths[-1]))))
    return Walk(pd.concat(forecasts).rename(columns={"form": "last_five"}), pd.concat(strengths))


def importances(rows: pd.DataFrame, strengths: pd.DataFrame) -> pd.DataFrame:
    """Each input's share of the fall in impurity, and the rise in out-of-bag error when it is shuffled."""
    inputs, points = forest_inputs(rows, strengths), rows["total_points"].to_numpy()
    forest = new_forest(len(rows)).fit(inputs, points)
    random = np.random.default_rng(0)
    rises = np.zeros(len(INPUTS))
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.setdiff1d(np.arange(len(rows)), drawn)
        error = np.mean((tree.predict(inputs[unseen]) - points[unseen]) ** 2)
        for column in range(len(INPUTS)):
            shuffled = inputs[unseen]
            shuffled[:, column] = random.permutation(shuffled[:, column])
            rises[column] += np.mean((tree.predict(shuffled) - points[unseen]) ** 2) - error
    table = {"feature": INPUTS, "impurity": forest.feature_importances_, "permutation": rises / len(forest.estimators_)}
    return pd.DataFrame(table).melt("feature", var_name="measure")
