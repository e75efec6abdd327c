"""How well the linker does, beside the published rule, where the right links are known or can be hidden."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.evaluation.scores import score_rows
from footval_dagster.identity.careers import COLUMNS, careers
from footval_dagster.identity.players import link_players
from footval_dagster.identity.published import published_links
from footval_dagster.identity.wyscout import link_season
from footval_dagster.tables.spelling import fold

WRONG_DATES = 0.05
_PAIR = ["source_player_id", "player_id"]

Scores = list[dict[str, Any]]


def _score(variant: str, segment: str, season: int | None, links: pd.DataFrame, truth: pd.DataFrame) -> Scores:
    links = links[_PAIR].drop_duplicates()
    right = len(links.merge(truth[_PAIR]))
    metrics = {
        "precision": right / len(links) if len(links) else np.nan,
        "recall": right / len(truth) if len(truth) else np.nan,
    }
    # Nothing is fitted to these links, but the weights were set with such files in view.
    return score_rows("linking", variant, "in_sample", segment, season, len(truth), metrics)


def _linked(players: pd.DataFrame) -> pd.DataFrame:
    return players[players["link_confidence"].notna()]


def _without_half(candidates: pd.DataFrame, truth: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    gone = truth["player_id"].drop_duplicates().sort_values().sample(frac=0.5, random_state=0)
    return candidates[~candidates["player_id"].isin(gone)], truth[~truth["player_id"].isin(gone)]


def _with_wrong_dates(people: pd.DataFrame) -> pd.DataFrame:
    """Some birth dates are out by a day, a month, a year, or anything up to five years."""
    person, ids = pd.factorize(people["source_player_id"], sort=True)
    rng = np.random.default_rng(0)
    kind = np.where(rng.random(len(ids)) < WRONG_DATES, rng.integers(4, size=len(ids)), -1)[person]
    born, days = people["birth_date"], pd.to_timedelta(rng.integers(-1826, 1826, len(ids))[person], unit="D")
    for number, shift in enumerate([pd.DateOffset(days=1), pd.DateOffset(months=1), pd.DateOffset(years=1), days]):
        born = born.mask(kind == number, people["birth_date"] + shift)
    return people.assign(birth_date=born)


def _by_birth_date(
    segment: str, season: int | None, people: pd.DataFrame, candidates: pd.DataFrame, truth: pd.DataFrame
) -> Scores:
    return [
        *_score("footval", segment, season, _linked(link_players(people, candidates).players), truth),
        *_score("published", segment, season, published_links(people, candidates), truth),
    ]


def score_known_links(segment: str, people: pd.DataFrame, candidates: pd.DataFrame, truth: pd.DataFrame) -> Scores:
    """For people with a name and birth date, against someone else's links: as they are, and made harder."""
    truth = truth[truth["source_player_id"].isin(people["source_player_id"])]
    truth = truth[truth["player_id"].isin(candidates["player_id"])]
    harder = _with_wrong_dates(people), *_without_half(candidates, truth)
    return [
        *_by_birth_date(segment, None, people, candidates, truth),
        *_by_birth_date(f"{segment}_hard", None, *harder),
    ]


def _by_short_name(rows: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """The naive rule for stock exports: the only candidate with that initial and last name."""

    def short(names: pd.Series) -> list[str]:
        return [f"{name[:1]} {name.rpartition(' ')[2]}" for name in map(fold, names.tolist())]

    only = candidates.assign(short=short(candidates["name"])).drop_duplicates("short", keep=False)
    return rows[["source_player_id"]].assign(short=short(rows["name"])).merge(only[["short", "player_id"]])


def as_stock(rows: pd.DataFrame) -> pd.DataFrame:
    """A season of wide rows as stock exports would give it: no id, full name, birth date or download."""
    hidden = rows.assign(full_name=None, birth_date=None, downloaded=None).astype(rows.dtypes)
    hidden["source_player_id"] = [f"row|{number:07}" for number in range(len(rows))]
    return hidden.assign(career=careers(hidden[COLUMNS])["career"])


def _stock_scores(
    segment: str, season: int, stock: pd.DataFrame, candidates: pd.DataFrame, truth: pd.DataFrame
) -> Iterator[dict[str, Any]]:
    ours = _linked(link_season(stock, candidates)[0]).join(stock["source_player_id"])
    yield from _score("footval", segment, season, ours, truth)
    yield from _score("baseline", segment, season, _by_short_name(stock, candidates), truth)


def score_wyscout(rows: pd.DataFrame, linked_to: pd.Series, candidates: pd.DataFrame) -> Scores:
    """For one season of wide rows. The truth is `linked_to`: the player_id that each got with all of its columns."""
    season = int(rows["season"].iloc[0])
    truth = rows.assign(player_id=linked_to)[linked_to > 0].drop_duplicates(_PAIR)
    stock = as_stock(rows)
    stock_truth = stock.assign(player_id=linked_to)[linked_to > 0]
    harder = _with_wrong_dates(rows), *_without_half(candidates, truth)
    return [
        *_score("published", "wyscout", season, published_links(rows, candidates), truth),
        *_by_birth_date("wyscout_hard", season, *harder),
        *_stock_scores("wyscout_stock", season, stock, candidates, stock_truth),
        *_stock_scores("wyscout_stock_hard", season, stock, *_without_half(candidates, stock_truth)),
    ]
