"""The game's record, and who was in it at each deadline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from footval_dagster.fantasy.scoring import position_numbers
from footval_dagster.tables.fantasy import FPL_FIXTURES, FPL_MATCHES, FPL_NEWS, FPL_PLAYERS, FPL_TEAMS

PLAYER = ["season", "element"]
DEADLINE = ["season", "gameweek"]
MARKET = ["selected_percent", "transfers_in", "transfers_out"]
SQUAD_SIZE = 15
FEWEST_TRANSFERS = 100_000
"""A list fetched before the week has seen this many, as in the hours after a deadline, says little of the market."""
SOURCE_TABLES = (FPL_TEAMS, FPL_PLAYERS, FPL_FIXTURES, FPL_MATCHES, FPL_NEWS)


@dataclass(frozen=True)
class Game:
    """SOURCE_TABLES, for one or more seasons."""

    teams: pd.DataFrame
    players: pd.DataFrame
    fixtures: pd.DataFrame
    matches: pd.DataFrame
    news: pd.DataFrame

    @cached_property
    def sides(self) -> pd.DataFrame:
        """Each scheduled match twice, once from each side. `week` counts the gameweeks that have matches."""
        fixtures = self.fixtures.dropna(subset="gameweek").astype({"gameweek": int})
        fixtures["week"] = fixtures.groupby("season")["gameweek"].rank(method="dense").astype(int)
        ours = ["team", "opponent", "scored", "conceded"]
        home = dict(zip(["home_team", "away_team", "home_goals", "away_goals"], ours, strict=True))
        away = dict(zip(["away_team", "home_team", "away_goals", "home_goals"], ours, strict=True))
        sides = pd.concat([fixtures.rename(columns=home).assign(home=1), fixtures.rename(columns=away).assign(home=0)])
        return sides.sort_values([*DEADLINE, "kickoff", "fixture", "home"], ignore_index=True)

    @cached_property
    def calendar(self) -> pd.DataFrame:
        return self.sides[[*DEADLINE, "week"]].drop_duplicates(ignore_index=True)

    @cached_property
    def deadlines(self) -> pd.DataFrame:
        """The gameweeks that have been reached: those played, and the next."""
        calendar = self.calendar
        played, announced = (
            calendar["season"].map(rows.groupby("season")["gameweek"].max()) for rows in (self.matches, self.news)
        )
        previous = calendar.groupby("season")["gameweek"].shift()
        return calendar[(previous.fillna(0) <= played) | (calendar["gameweek"] <= announced)]

    @cached_property
    def played(self) -> pd.DataFrame:
        """The match rows in order of play, with the player's code and position and his side of the fixture."""
        rows = self.matches.merge(self.players[[*PLAYER, "code", "position"]], on=PLAYER)
        rows["position"] = position_numbers(rows["position"])
        rows = rows.merge(self.sides.drop(columns="gameweek"), on=["season", "fixture", "team"])
        return rows.sort_values([*DEADLINE, "kickoff", "fixture", "element"], ignore_index=True)

    @cached_property
    def rosters(self) -> pd.DataFrame:
        """A row for each deadline and player then in the game, with only what was public at that deadline."""
        key = [*DEADLINE, "element"]
        shown = self.played.drop_duplicates(key)
        total = shown.groupby(DEADLINE)["selected"].transform("sum")
        # The archive counts owners and the API gives a rounded share; the models get the same from both.
        shown = shown.assign(selected_percent=(100 * SQUAD_SIZE * shown["selected"] / total).round(1))
        news = self.news.copy()
        too_early = news.groupby(DEADLINE)["transfers_in"].transform("sum") < FEWEST_TRANSFERS
        news.loc[too_early, ["transfers_in", "transfers_out"]] = np.nan
        known = pd.concat([shown[[*key, "team", "price", *MARKET]], news, self._late_starters(shown)])
        known = known.groupby(key, as_index=False).first()

        everyone = self.players[[*PLAYER, "code", "position", "start_price"]].merge(self.deadlines, on="season")
        rosters = everyone.merge(known, how="left", on=key).sort_values(key, ignore_index=True)
        # A player has no row in his club's blank gameweek.
        rosters[["team", "price"]] = rosters.groupby(PLAYER)[["team", "price"]].ffill()
        rosters["position"] = position_numbers(rosters["position"])
        return rosters.dropna(subset="team").astype({"team": int, "price": int}).reset_index(drop=True)

    def _late_starters(self, shown: pd.DataFrame) -> pd.DataFrame:
        """The players of a club whose opening match was put off, at their starting prices."""
        opening = shown.groupby("season")["gameweek"].transform("min")
        first = shown.groupby(["season", "team"])["gameweek"].transform("min")
        late = shown.assign(gameweek=opening)[(shown["gameweek"] == first) & (first > opening)]
        late = late.merge(self.players[[*PLAYER, "start_price"]], on=PLAYER)
        return late[[*DEADLINE, "element", "team"]].assign(price=late["start_price"])


def moment(rows: pd.DataFrame) -> np.ndarray:
    """A number that orders gameweeks across seasons."""
    return (rows["season"] * 1000 + rows["gameweek"]).to_numpy()


def known_before(asked: pd.DataFrame, after_each: pd.DataFrame, rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each asked row, `after_each` as it stood after the last of `rows` in an earlier gameweek."""
    left = asked[by].assign(moment=moment(asked)).sort_values("moment", kind="stable")
    right = rows[by].assign(moment=moment(rows), row=np.arange(len(rows)))
    found = pd.merge_asof(left, right, on="moment", by=by, allow_exact_matches=False)["row"].set_axis(left.index)
    return after_each.reset_index(drop=True).reindex(found[asked.index]).set_axis(asked.index)


def last_five(played: pd.DataFrame, asked: pd.DataFrame, column: str = "total_points") -> pd.Series:
    """The naive forecast for one match: the mean of the player's last five this season, or 0 before his first."""
    by_player = played.groupby(PLAYER)[column]
    total = by_player.cumsum()
    recent = total - total.groupby([played[name] for name in PLAYER]).shift(5, fill_value=0)
    means = (recent / np.minimum(by_player.cumcount() + 1, 5)).to_frame(column)
    return known_before(asked, means, played, PLAYER)[column].fillna(0)
