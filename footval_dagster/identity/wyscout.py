"""Linking one season of Wyscout's rows to Transfermarkt's players."""

import pandas as pd

from footval_dagster.identity.ages import birth_windows
from footval_dagster.identity.players import Links, link_players

SOURCE = "wyscout"

_EVIDENCE = ["name", "full_name", "birth_date", "country", "birth_country", "height_cm", "foot", "position"]


def link_season(
    rows: pd.DataFrame, candidates: pd.DataFrame, corrections: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each row's player_id, link_confidence, birth_date and birth_date_estimated; and the pairs to review.

    `rows` are one season's, each with its `career`. The birth date is Transfermarkt's for a linked player.
    """
    people = rows[["league", "team", *_EVIDENCE]].assign(
        source_player_id=rows["career"], given_id=rows["source_player_id"]
    )
    birth_dates = candidates.drop_duplicates("player_id").set_index("player_id")["birth_date"]

    def per_row(links: Links) -> pd.DataFrame:
        linked = links.players.set_index("source_player_id").reindex(rows["career"]).set_axis(rows.index)
        return linked.assign(birth_date=birth_dates.reindex(linked["player_id"]).to_numpy())

    witnessed = rows["birth_date"]
    if witnessed.isna().groupby(rows["league"]).mean().max() > 0.5:
        witnessed = witnessed.fillna(per_row(link_players(people, candidates, corrections, SOURCE))["birth_date"])
    undated = rows["league"].isin(rows.loc[rows["birth_date"].isna(), "league"])
    windows = birth_windows(rows[undated], witnessed).reindex(rows.index)
    links = link_players(people.join(windows), candidates, corrections, SOURCE)

    linked = per_row(links)
    exact = linked["birth_date"].fillna(rows["birth_date"])
    estimate = windows["born"].groupby(rows["career"]).transform("first")
    linked = linked.assign(birth_date=exact.fillna(estimate), birth_date_estimated=exact.isna() & estimate.notna())
    given_ids = rows.drop_duplicates("career").set_index("career")["source_player_id"]
    return linked, links.review.assign(source_player_id=links.review["source_player_id"].map(given_ids))
