"""What each part of our ratings adds to Premier League forecasts, and how good the simulated tables were."""

from dataclasses import replace

import pandas as pd

from benchmarks.common import arguments, report
from footval_dagster.impact import forecasts
from footval_dagster.impact.plus_minus import FOOTVAL, PUBLISHED, History, PlusMinus
from footval_dagster.store.home import Home
from footval_dagster.store.reader import Store
from footval_dagster.tables.matches import MATCH_PLAYERS, MATCH_SEGMENTS, MATCHES

_TEST_SEASONS = range(2014, 2018)
_RECIPES = {
    "as published": PUBLISHED,
    "+ duration weights, retuned": replace(FOOTVAL, shots_share=0, trait_penalty=None, club_penalty=None),
    "+ club prior": replace(FOOTVAL, shots_share=0, trait_penalty=None),
    "+ value, age and minutes": replace(FOOTVAL, shots_share=0),
    "+ shots": FOOTVAL,
}
_TABLES = """
    SELECT count(*) AS clubs, avg(abs(now.points - now.points_won)) AS simulated,
           avg(abs(before.points_won - now.points_won)) AS "last season's points"
    FROM league_revenue now JOIN league_revenue before
      ON (before.league_id, before.club_id, before.season + 1) = (now.league_id, now.club_id, now.season)
    WHERE now.outlook = 'replay' AND now.season >= 2014 AND 2019 NOT IN (now.season, before.season)
"""


def main() -> None:
    with Store(Home.locate(arguments(__doc__).home)).snapshot() as db:
        tables = [db.table(t).query(f"season <= {_TEST_SEASONS[-1]}") for t in (MATCHES, MATCH_SEGMENTS, MATCH_PLAYERS)]
        report("Mean absolute error in a club's final points, from 2014-15", db.rows(_TABLES)[0])
    history = History(*tables)
    league = forecasts.with_outcomes(tables[0].query("league_id == 'GB1' and season >= 2006"))

    def scored(matches: pd.DataFrame) -> str:
        return ", ".join(f"{name} {loss:.4f}" for name, loss in forecasts.losses(matches).items())

    def walked(matches: pd.DataFrame, covariates: list[str]) -> str:
        return scored(pd.concat(forecasts.forecast(matches, season, covariates) for season in _TEST_SEASONS))

    figures = {"outcome frequencies": walked(league, []), "Elo alone": walked(league, ["elo_gap"])}
    for name, recipe in _RECIPES.items():
        gaps = PlusMinus(history, recipe).gaps(league["date"].min(), league["date"].max())
        matches = league.join(gaps.rename("footval_gap"), on="match_id", how="inner")
        figures[name] = walked(matches, ["footval_gap"])
    figures["+ form and Elo"] = walked(matches, forecasts.COVARIATES["footval"])
    if len(odds := forecasts.bookmaker_chances(matches[matches["season"].isin(_TEST_SEASONS)])):
        figures["Bet365"] = scored(odds)
    report("Premier League, 2014-15 to 2017-18, with the probit fitted on that league alone", figures)


if __name__ == "__main__":
    main()
