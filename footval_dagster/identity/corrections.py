"""What the user's corrections say about one source's players, clubs and leagues."""

import pandas as pd

from footval_dagster.tables.identity import CORRECTIONS
from footval_dagster.tables.spelling import fold


def _about(corrections: pd.DataFrame | None, source: str) -> pd.DataFrame:
    if corrections is None:
        return CORRECTIONS.empty()
    return corrections[corrections["source"].isna() | (corrections["source"].fillna("").map(fold) == fold(source))]


def _folded(texts: pd.Series) -> pd.Series:
    return texts.astype("str").fillna("").map(fold).astype("str")


def player_decisions(
    people: pd.DataFrame, corrections: pd.DataFrame | None, source: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The accepted and the rejected pairs of source_player_id and player_id. A later correction overrules an earlier.

    One that names a player but fits several people is ignored: it needs his team or id.
    """
    about = _about(corrections, source).dropna(subset=["source_player_id", "source_name"], how="all")
    decided = about[["decision", "player_id"]].assign(person=-1)
    if len(about):
        rows = people.reindex(columns=["name", "full_name", "team"]).apply(_folded)
        given_ids = people.get("given_id", people["source_player_id"]).astype("str")
        first_row = pd.Series(range(len(people))).groupby(people["source_player_id"].to_numpy()).transform("min")
        for index, correction in about.iterrows():
            if pd.notna(correction["source_player_id"]):
                fits = given_ids == correction["source_player_id"]
            else:
                fits = (rows[["name", "full_name"]] == fold(correction["source_name"])).any(axis=1)
                if pd.notna(correction["team"]):
                    fits &= rows["team"] == fold(correction["team"])
            meant = first_row[fits.to_numpy()].unique()
            decided.loc[index, "person"] = meant[0] if len(meant) == 1 else -1
    decided = decided[decided["person"] >= 0].drop_duplicates(["person", "player_id"], keep="last")
    decided["source_player_id"] = people["source_player_id"].array.take(decided["person"].to_numpy())
    final = decided[(decided["decision"] == "accept") | decided["player_id"].isna()]
    final = final.drop_duplicates("person", keep="last")
    columns = ["source_player_id", "player_id"]
    accepted = final.loc[final["decision"] == "accept", columns].astype({"player_id": "int64"})
    return accepted, decided.loc[decided["decision"] == "reject", columns]


def named_decisions(corrections: pd.DataFrame | None, source: str, name: str, target: str) -> dict[str, object]:
    """Folded club or league names with the id that the user gave each, or None where he refused any link."""
    about = _about(corrections, source)
    about = about[about["source_player_id"].isna() & about["source_name"].isna() & about[name].notna()]
    about = about[about[target].notna() | (about["decision"] == "reject")]
    return {
        fold(text): value if decision == "accept" else None
        for text, value, decision in zip(about[name], about[target], about["decision"], strict=True)
    }
