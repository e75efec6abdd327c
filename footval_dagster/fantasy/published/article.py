"""The article's other figures: its eleven's season, cost per point, and rank correlations."""

import numpy as np
import pandas as pd

from footval_dagster.evaluation.plots import Plot
from footval_dagster.fantasy.game import Game
from footval_dagster.fantasy.published.transfer import best_single_transfer
from footval_dagster.fantasy.rules import Rules
from footval_dagster.fantasy.scoring import is_formation
from footval_dagster.tables.fantasy import COUNTS, FPL_POSITIONS

ARTICLE_SEASON, LAST_GAMEWEEK = 2019, 27
ARTICLE_ELEVEN = (
    "Tim Krul",
    "Virgil van Dijk",
    "César Azpilicueta",
    "Jonny Evans",
    "Mohamed Salah",
    "Kevin De Bruyne",
    "Marc Albrighton",
    "Andros Townsend",
    "Ayoze Pérez",
    "Jordan Ayew",
    "Christian Benteke",
)
POSTPONED = (24, ("West Ham", "Liverpool"))
"""The article counts this match towards team strength, but not towards points."""
ARTICLE_SHAPE = (1, 3, 5, 2)
CORRELATED = [*COUNTS, "bps", "influence", "creativity", "threat", "price", "selected", "home"]


def in_article(rows: pd.DataFrame, game: Game) -> pd.DataFrame:
    """The rows, of one season, that the article's figures count."""
    gameweek, clubs = POSTPONED
    teams = game.teams.loc[game.teams["name"].isin(clubs) & (game.teams["season"] == ARTICLE_SEASON), "team"]
    postponed = (rows["gameweek"] == gameweek) & rows["team"].isin(teams) & rows["opponent"].isin(teams)
    return rows[(rows["gameweek"] <= LAST_GAMEWEEK) & ~postponed]


def starting_eleven(game: Game, gameweek: int, rules: Rules) -> list[int]:
    """The article's own in its season; in another, the most-owned players in the same shape."""
    roster = game.rosters[game.rosters["gameweek"] == gameweek].merge(game.players[["element", "name"]])
    named = roster[roster["name"].isin(ARTICLE_ELEVEN) & (roster["season"] == ARTICLE_SEASON)]
    if len(named) == len(ARTICLE_ELEVEN):
        return named["element"].tolist()
    popular = roster.sort_values(["selected_percent", "price"], ascending=False, kind="stable")
    popular = popular.groupby("team").head(rules.per_club)
    wanted = popular.groupby("position").cumcount() < np.take(ARTICLE_SHAPE, popular["position"])
    return popular.loc[wanted, "element"].tolist()


def eleven_by_week(game: Game, forecasts: pd.DataFrame, method: str, rules: Rules) -> pd.DataFrame:
    """As in the article: no bench or captain, no money beyond the eleven's own, and sales at the full price."""
    names = game.players.set_index("element")["name"]
    eleven, bank = starting_eleven(game, forecasts["gameweek"].min(), rules), 0
    weeks = []
    for gameweek, rows in forecasts.groupby("gameweek"):
        players = game.rosters[game.rosters["gameweek"] == gameweek].set_index("element")
        totals = rows.groupby("element")[[method, "total_points"]].sum().reindex(players.index, fill_value=0)
        after = _after_transfer(eleven, bank, players, totals[method], rules)
        sold, bought = list(set(eleven) - set(after)), list(set(after) - set(eleven))
        bank += players.loc[sold, "price"].sum() - players.loc[bought, "price"].sum()
        weeks.append(
            {
                "method": method,
                "gameweek": gameweek,
                "sold": names[sold[0]] if sold else None,
                "bought": names[bought[0]] if bought else None,
                "gain": max(totals.loc[bought, method].sum() - totals.loc[sold, method].sum(), 0),
                "points": totals.loc[after, "total_points"].sum(),
            }
        )
        eleven = after
    return pd.DataFrame(weeks)


def _after_transfer(eleven: list[int], bank: int, players: pd.DataFrame, points: pd.Series, rules: Rules) -> list[int]:
    position, expected = players["position"].to_dict(), points.to_dict()

    def worth(held: list[int]) -> float:
        return sum(map(expected.get, held)) if is_formation([position[e] for e in held], rules) else -np.inf

    prices = players.loc[eleven, "price"].to_dict()
    return best_single_transfer(prices, bank, players[["position", "team", "price"]], points, rules, worth)


def player_totals(rows: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Mean price in millions and total points, for each player who played and each of his clubs."""
    totals = rows.groupby(["team", "position", "element"], as_index=False).agg(
        cost=("price", "mean"), points=("total_points", "sum"), minutes=("minutes", "sum")
    )
    totals = totals[totals["minutes"] > 0].merge(game.teams[["team", "name"]]).rename(columns={"name": "club"})
    return totals.assign(cost=totals["cost"] / 10, position=np.take(FPL_POSITIONS, totals["position"]))


def cost_per_point(totals: pd.DataFrame) -> pd.DataFrame:
    groups = totals.groupby(["club", "position"], as_index=False)[["cost", "points"]].sum()
    return groups.assign(cost_per_point=groups["cost"] / groups["points"].where(groups["points"] > 0))


def rank_correlations(rows: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of each statistic with the same match's points, among those who played."""
    rows = rows[rows["minutes"] > 0]
    values = rows[["total_points", *CORRELATED]].astype(float).corr("spearman")["total_points"][CORRELATED].dropna()
    return pd.DataFrame({"measure": "spearman", "feature": values.index, "value": values.to_numpy()})


def plots(
    game: Game,
    walked: pd.DataFrame,
    elevens: pd.DataFrame,
    totals: pd.DataFrame,
    costs: pd.DataFrame,
    ranks: pd.DataFrame,
) -> list[Plot]:
    """The article's figures 3 to 8."""
    methods = ["forest", "last_five"]
    squared = (walked[methods].sub(walked["total_points"], axis=0) ** 2).groupby(walked["gameweek"]).sum()
    errors = squared.reset_index().melt("gameweek", var_name="method", value_name="squared error")
    running = elevens.assign(total=elevens.groupby("method")["points"].cumsum().to_numpy())
    by_player = walked.groupby(["element", "gameweek"])[[*methods, "total_points"]].sum()
    names = game.players.set_index("element")["name"]
    players = []
    for element in by_player.groupby("element")["total_points"].sum().nlargest(2).index:
        weekly = by_player.loc[element].reset_index().melt("gameweek", var_name="series", value_name="points")
        players.append(Plot(f"{names[element]}: forecasts and points", "lines", weekly, "gameweek", "points", "series"))
    return [
        Plot("Cost per point, £m", "bars", costs.dropna(), "club", "cost_per_point", "position"),
        Plot("Price, £m, against points", "points", totals, "cost", "points", "position"),
        Plot(
            "What goes with points", "bars", ranks.sort_values("value", ascending=False), "feature", "value", "measure"
        ),
        *players,
        Plot("Sum of squared errors", "lines", errors, "gameweek", "squared error", "method"),
        Plot("The eleven's points each week", "lines", running, "gameweek", "points", "method"),
        Plot("The eleven's points in all", "lines", running, "gameweek", "total", "method"),
    ]
