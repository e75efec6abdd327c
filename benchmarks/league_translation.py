"""Whether league factors predict what later movers did, beside expecting the same rates as before."""

import numpy as np
import pandas as pd

from benchmarks.common import arguments, report, timed
from footval_dagster.store.home import Home
from footval_dagster.store.reader import Store
from footval_dagster.tables.published_value import LEAGUE_TRANSLATION
from footval_dagster.tables.wyscout import WYSCOUT_SEASONS
from footval_dagster.value import translation


def deviance(actual, expected):
    """Poisson deviance, which suits both goals and passes."""
    return 2 * (actual * np.log(actual.clip(lower=1e-9) / expected) - actual + expected).sum()


def main():
    with Store(Home.locate(arguments(__doc__).home)).snapshot() as db:
        seasons, stored = db.table(WYSCOUT_SEASONS), db.table(LEAGUE_TRANSLATION)
    _, seconds = timed(lambda: translation.translate_leagues(seasons))
    moves = translation.league_moves(seasons)
    # Each move is judged by the last factors that were stored before its second season.
    moves["season"] = moves["season_end_after"].dt.year - 1 - (moves["season_end_after"].dt.month < 12)

    gains = {}
    for statistic, factors in stored.groupby("statistic"):
        factor = factors.set_index(["season", "league"])["log_factor"]
        rows = moves[(moves["position"] == "GK") == (statistic in translation.GOALKEEPING_STATISTICS)]
        before, after = (
            factor.reindex(pd.MultiIndex.from_frame(rows[["season", league]])).to_numpy()
            for league in ("league", "league_after")
        )
        rows = rows.assign(change=after - before).dropna(subset=["change", statistic, f"{statistic}_after"])
        # Both rules shrink a season's rate a little towards the position's, or no goals would predict no goals.
        totals = rows.groupby("position")[[statistic, "minutes"]].transform("sum")
        usual = totals[statistic] / totals["minutes"]
        same = (rows[statistic] + 450 * usual) / (rows["minutes"] + 450) * rows["minutes_after"]
        actual = rows[f"{statistic}_after"]
        gain = 1 - deviance(actual, same * np.exp(rows["change"])) / deviance(actual, same)
        gains[statistic] = f"{gain:.1%} on {len(rows):,} moves"
    report("Error (Poisson deviance) removed by translating, out of time", gains)
    report("Cost", {"seconds to fit all statistics": seconds})


if __name__ == "__main__":
    main()
