"""The article's 22-week walk over 2019-20, beside the same pipeline done plainly. Needs --home.

Plainly means R's forest as scikit-learn gives it (100 trees on full bootstrap samples) and, if `jags` is on the PATH,
the team model by Gibbs sampling as in the article. Without JAGS the plain side is charged nothing for its team model.
"""

import shutil

from sklearn.ensemble import RandomForestRegressor

from benchmarks.common import arguments, report, timed
from benchmarks.fantasy_common import article_season, sample_with_jags
from footval_dagster.evaluation.scores import rmse
from footval_dagster.fantasy.published.article import LAST_GAMEWEEK
from footval_dagster.fantasy.published.forest import walk


def main() -> None:
    game = article_season(arguments(__doc__))
    ours, seconds = timed(lambda: walk(game, LAST_GAMEWEEK))
    strengths = dict(list(ours.strengths.groupby("gameweek")))
    naive = rmse(ours.forecasts["total_points"], ours.forecasts["last_five"])
    figures = {"ours, team model and forests, s": seconds}
    figures["ours, RMSE / last five"] = rmse(ours.forecasts["total_points"], ours.forecasts["forest"]) / naive
    team_seconds = 0.0
    if shutil.which("jags"):
        weeks = (game.fixtures[game.fixtures["gameweek"] <= gameweek] for gameweek in strengths)
        team_seconds = sum(sample_with_jags(results, draws=2000)[1] for results in weeks)
        figures["JAGS team models, s"] = team_seconds
    else:
        figures["JAGS team models"] = "skipped, and counted as free: `jags` is not on the PATH"
    for name, settings in {
        "scikit-learn's defaults": {},
        "R's splits": {"max_features": 3, "min_samples_leaf": 5},
    }.items():
        forest = RandomForestRegressor(random_state=0, **settings)
        plain, forest_seconds = timed(
            lambda f=forest: walk(game, LAST_GAMEWEEK, lambda _: f, lambda _, w: strengths[w])
        )
        figures[f"{name}, forests alone, s"] = forest_seconds
        figures[f"{name}, RMSE / last five"] = rmse(plain.forecasts["total_points"], plain.forecasts["forest"]) / naive
        figures[f"{name}, times slower in all"] = (forest_seconds + team_seconds) / seconds
    report("The article's walk, gameweeks 6-27 of 2019-20 (target: 5 times faster)", figures)


if __name__ == "__main__":
    main()
