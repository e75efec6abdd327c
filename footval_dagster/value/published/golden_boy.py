"""The Golden Boy ranking, and how well it agrees with the juries."""

from typing import Any

import pandas as pd
from rapidfuzz import fuzz, process

from footval_dagster.evaluation.scores import score_rows
from footval_dagster.tables.spelling import fold

ELIGIBLE_UNDER = 21
RANKINGS = {"footval": "rank", "published": "published_rank", "baseline": "market_value_rank"}

_LISTED_AGES = (14, 22.5)
_SAME_NAME = 90
_CLEARLY_BETTER_KNOWN = 3


def _called(name: str, names: pd.Series) -> list[int]:
    """The rows with this very name; else misspelt; else with a middle name; else as Wyscout shortens it."""
    words = name.split()
    alike = process.extract(name, names, scorer=fuzz.token_sort_ratio, score_cutoff=_SAME_NAME, limit=None)
    return (
        [row for _, likeness, row in alike if likeness == 100]
        or [row for _, _, row in alike]
        or [row for row, known in names.items() if words and set(words) <= set(known.split())]
        or list(names.index[names == " ".join([name[:1], *words[1:]])])
    )


def identify(listed: pd.DataFrame, players: pd.DataFrame, year: int) -> pd.Series:
    """The `player_id` of each row of a sheet, among `players` as they stood in `year`; null if in doubt.

    A sheet has only names, but its players were young and famous: of several namesakes of the right age, it means
    the one who is worth several times the others.
    """
    players = players[players["age"] < _LISTED_AGES[1] + year - listed["year"].min()]
    names = players["name"].map(fold)

    def best_known(name: str, listed_in: int) -> int | None:
        of_age = names[(players["age"] - (year - listed_in)).between(*_LISTED_AGES)]
        worth = players.loc[_called(fold(name), of_age), "forecast_eur"].sort_values(ascending=False)
        if worth.empty or (len(worth) > 1 and worth.iloc[0] < _CLEARLY_BETTER_KNOWN * worth.iloc[1]):
            return None
        return int(players.loc[worth.index[0], "player_id"])

    found = [best_known(name, listed_in) for name, listed_in in zip(listed["name"], listed["year"], strict=True)]
    return listed["player_id"].fillna(pd.Series(found, index=listed.index, dtype="Int64"))


def rank_talent(
    players: pd.DataFrame, juries: pd.DataFrame, nominees: pd.DataFrame, year: int
) -> tuple[pd.DataFrame, list[str]]:
    """The year's ranking, and the names on its sheets that match no one player.

    players: player_id, name, age, forecast_eur, market_value_eur and published_eur, as of that year's 15 July.
    """
    winners = juries[(juries["year"] < year) & (juries["rank"] == 1)]
    verdict, shortlist = juries[juries["year"] == year], nominees[nominees["year"] == year]
    winners, verdict, shortlist = (
        sheet.assign(player_id=identify(sheet, players, year)) for sheet in (winners, verdict, shortlist)
    )
    eligible = players["player_id"].isin(shortlist["player_id"]) if len(shortlist) else players["age"] < ELIGIBLE_UNDER
    field = players[eligible & ~players["player_id"].isin(winners["player_id"])].dropna(subset="age")
    # Market values come in round steps. Ties go to the younger player, so that no ranking leans on another.
    field = field.sort_values(["age", "player_id"])

    def places(column: str) -> pd.Series:
        return field[column].rank(ascending=False, method="first")

    ranking = field.assign(
        year=year,
        rank=places("forecast_eur"),
        published_rank=places("published_eur"),
        market_value_rank=places("market_value_eur"),
        jury_rank=field["player_id"].map(verdict.groupby("player_id")["rank"].min()),
    )
    listed = pd.concat([winners[winners["year"] == year - 1], verdict, shortlist])
    return ranking.sort_values("rank"), sorted(set(listed.loc[listed["player_id"].isna(), "name"]))


def jury_scores(rankings: pd.DataFrame, juries: pd.DataFrame) -> list[dict[str, Any]]:
    """For each year with a verdict: how many of the jury's ten each ranking has on top, and whether in their order."""
    listed = juries[juries["rank"] <= 10].groupby("year").size()
    scores = []
    for year, ranking in rankings[rankings["year"].isin(listed.index)].groupby("year"):
        chosen = ranking[ranking["jury_rank"].le(10).fillna(False)]
        for variant, column in RANKINGS.items():
            if ranking[column].isna().all():
                continue
            ours, theirs = chosen[column].astype(float), chosen["jury_rank"].astype(float)
            metrics = {
                "top10_overlap": float((ours <= 10).sum()),
                "top13_overlap": float((ours <= 13).sum()),
                "kendall": ours.corr(theirs, method="kendall", min_periods=3),
            }
            scores += score_rows("young_talent", variant, "out_of_time", "jury", year - 1, listed[year], metrics)
    return scores
