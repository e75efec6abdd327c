"""The team model after gameweek 26 of 2019-20: its posterior beside JAGS's, and its speed beside penaltyblog's.

Needs --home. `jags` must be on the PATH, and penaltyblog installed here or in the Python that --peer-python names; a
comparison whose program is absent is skipped.
"""

import argparse
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import arguments, report, timed
from benchmarks.fantasy_common import article_season, run_timed, sample_with_jags
from footval_dagster.fantasy.published.team_model import fit_team_model

# The fit's own CPU time, without the imports, goes into its table.
PEER = """
import os, pandas as pd
from penaltyblog.models import HierarchicalBayesianGoalModel

results = pd.read_csv("results.csv", dtype={"home_team": str, "away_team": str})
columns = (results[name].to_numpy(copy=True) for name in ("home_goals", "away_goals", "home_team", "away_team"))
model = HierarchicalBayesianGoalModel(*columns)
before = sum(os.times()[:4])
model.fit(n_chains=1, n_cores=1)
seconds = sum(os.times()[:4]) - before
means = {name: [model.trace_dict[f"{key}_{team}"].mean() for team in model.teams]
         for name, key in (("attack", "attack"), ("defence", "defense"))}
pd.DataFrame(means).assign(team=list(model.teams), seconds=seconds).to_csv("peer.csv")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", type=Path, default=sys.executable if find_spec("penaltyblog") else None)
    options = arguments(parser=parser)
    game = article_season(options)
    results, teams = game.fixtures[game.fixtures["gameweek"] <= 26], game.teams.set_index("name")["team"]
    posterior, seconds = timed(lambda: fit_team_model(results, teams.to_numpy()))
    ours = posterior.summary().set_index("team")
    figures = {"seconds": seconds, "effective draws": posterior.effective_draws}
    for club in ("Liverpool", "West Ham"):
        figures |= {f"{club} {side}": ours.at[teams[club], side] for side in ("attack", "defence")}
    home, away = (posterior.weights @ rates for rates in posterior.goal_rates(teams["Liverpool"], teams["West Ham"]))
    report("Ours", figures | {"Liverpool v West Ham": f"{home:.2f} to {away:.2f}"})

    if shutil.which("jags"):
        draws, jags_seconds = sample_with_jags(results, 20_000)
        figures = {"seconds": jags_seconds, "home effect, difference": abs(draws["home"].mean() - ours["home"].iloc[0])}
        for side in ("attack", "defence"):
            figures[f"{side}, largest difference in mean"] = np.abs(draws[side].mean(axis=0) - ours[side]).max()
            figures[f"{side}, largest difference in sd"] = np.abs(draws[side].std(axis=0) - ours[f"{side}_sd"]).max()
        report("JAGS, 20,000 draws", figures)
    else:
        report("JAGS", {"skipped": "`jags` is not on the PATH"})

    if options.peer_python:
        with tempfile.TemporaryDirectory() as folder:
            results.astype({"home_goals": int, "away_goals": int}).to_csv(Path(folder, "results.csv"))
            run_timed([options.peer_python.absolute(), "-c", PEER], folder)
            peer = pd.read_csv(Path(folder, "peer.csv"), index_col="team")
        figures = {"seconds": peer["seconds"].iloc[0], "times slower": peer["seconds"].iloc[0] / seconds}
        for side in ("attack", "defence"):
            figures[f"{side}, largest difference"] = (peer[side] - peer[side].mean() - ours[side]).abs().max()
        report("penaltyblog, one chain of its default four (target: 2 times faster)", figures)
    else:
        report("penaltyblog", {"skipped": "it is not installed, and no --peer-python was given"})


if __name__ == "__main__":
    main()
