"""A made-up jury that votes on true skill, and a list of nominees for the last year but one."""

from pathlib import Path

import pandas as pd

from footval_dagster.demo.world import World
from footval_dagster.tables.seasons import estimate_date

_NOMINEES = 30
_FINALISTS = 10


def write(world: World, folder: Path) -> None:
    folder = folder / "awards"
    folder.mkdir(parents=True, exist_ok=True)
    votes = _votes(world)
    votes.loc[votes["rank"] <= _FINALISTS, ["year", "rank", "player"]].to_csv(folder / "golden_boy.csv", index=False)
    year = world.seasons[-1]
    nominees = votes.loc[votes["year"] == year, "player"].sort_values()
    nominees.to_csv(folder / f"golden_boy_nominees_{year}.csv", index=False)


def _votes(world: World) -> pd.DataFrame:
    seasons = world.player_seasons.merge(world.players[["player_id", "name", "birth_date"]])
    winners: list[int] = []
    votes = []
    for season, rows in seasons.groupby("season"):
        young = rows["birth_date"] > pd.Timestamp(estimate_date(season)) - pd.DateOffset(years=21)
        field = rows[young & (rows["minutes"] > 0) & ~rows["player_id"].isin(winners)]
        best = field.nlargest(_NOMINEES, "skill").drop_duplicates("name")
        winners += best["player_id"].head(1).tolist()
        votes.append(pd.DataFrame({"year": season + 1, "rank": range(1, len(best) + 1), "player": best["name"]}))
    return pd.concat(votes)
