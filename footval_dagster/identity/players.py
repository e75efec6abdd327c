"""The one player linker: any source's people against any list of known players, one to one, with a confidence."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footval_dagster.identity.corrections import player_decisions
from footval_dagster.identity.evidence import weigh
from footval_dagster.identity.ids import own_id
from footval_dagster.identity.records import as_records, likely_pairs
from footval_dagster.tables.identity import LINK_REVIEW

LINK_FROM = 0.8
REVIEW_BETWEEN = (0.2, 0.95)

_ROUNDS = 8
_NEGLIGIBLE, _CERTAIN = -7.0, 30.0
_FACTS = ("name", "birth", "club", "country", "height", "foot", "position")
_REVIEW_COLUMNS = [name for name in LINK_REVIEW.names if name != "season"]


@dataclass(frozen=True)
class Links:
    players: pd.DataFrame
    """One row per `source_player_id`: its `player_id`, and a `link_confidence` that is null if the id is our own."""
    review: pd.DataFrame
    """Rows of `link_review`, less the season."""


def _chances(pairs: pd.DataFrame, league: np.ndarray) -> np.ndarray:
    """The chance of each pair, given its rivals on both sides and the share of its league that has any partner.

    The rivals are weighed by belief propagation over one-to-one matchings, and the shares are learnt alongside.
    """
    person, candidate = pairs["person"].to_numpy(), pairs["candidate"].to_numpy()
    log_odds = pairs[["log_odds", "ceiling"]].to_numpy().min(axis=1, initial=_CERTAIN)
    headcount = np.bincount(league)
    share = np.full(len(headcount), 0.5)
    still_free = np.ones(len(pairs))
    for _ in range(_ROUNDS):
        prior = np.log(share / (1 - share))[league[person]]
        odds = np.exp(log_odds + prior)
        offers = odds * still_free
        all_offers = np.bincount(person, offers)[person]
        chance = offers / (1 + all_offers)
        claims = odds / (1 + (all_offers - offers))
        still_free = 1 / (1 + (np.bincount(candidate, claims)[candidate] - claims))
        # Five people either way keep a short list near even odds.
        share = (np.bincount(league[person], chance, minlength=len(headcount)) + 5) / (headcount + 10)
    return chance


def _scored_pairs(people: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """Each plausible pair of a person and a candidate, by the two of their rows that agree best."""
    person, _ = pd.factorize(people["source_player_id"], sort=True)
    candidate, ids = pd.factorize(candidates["player_id"], sort=True)
    records = as_records(people, candidates)
    left, right = likely_pairs(records)
    pairs = weigh(records, left, right).assign(row=left, candidate_row=right - len(people))
    pairs["log_odds"] = sum(pairs[fact] for fact in _FACTS) - np.log(len(ids))
    pairs = pairs[pairs["log_odds"] > _NEGLIGIBLE]
    pairs = pairs.assign(person=person[pairs["row"]], candidate=candidate[pairs["candidate_row"]])
    pairs = pairs.sort_values(["person", "candidate", "log_odds"]).drop_duplicates(["person", "candidate"], keep="last")
    pairs["source_player_id"] = people["source_player_id"].array.take(pairs["row"].to_numpy())
    pairs["player_id"] = ids[pairs["candidate"]]
    return pairs


def _leagues(people: pd.DataFrame) -> np.ndarray:
    """A code for each person's league, in the order of their ids."""
    codes = pd.factorize(people["league"], sort=True)[0] + 1 if "league" in people else np.zeros(len(people), int)
    return pd.Series(codes).groupby(pd.factorize(people["source_player_id"], sort=True)[0]).min().to_numpy()


def _reason(weights: pd.Series) -> str:
    agree = ", ".join(fact for fact in _FACTS if weights[fact] > 0)
    differ = ", ".join(fact for fact in _FACTS if weights[fact] < 0)
    parts = [
        f"Agree: {agree}." if agree else "",
        f"Differ: {differ}." if differ else "",
        "Only part of the name agrees." if np.isfinite(weights["ceiling"]) else "",
        "Another pairing fits too." if weights["contested"] else "",
    ]
    return " ".join(filter(None, parts))


def _review(pairs: pd.DataFrame, people: pd.DataFrame, candidates: pd.DataFrame, source: str) -> pd.DataFrame:
    pairs = pairs[pairs["confidence"] >= REVIEW_BETWEEN[0]]
    contested = pairs.duplicated("person", keep=False) | pairs.duplicated("candidate", keep=False)
    pairs = pairs.assign(contested=contested)[pairs["confidence"] < REVIEW_BETWEEN[1]].reset_index(drop=True)
    who = people.iloc[pairs["row"]].reindex(columns=["name", "team", "birth_date"]).reset_index(drop=True)
    whom = candidates.iloc[pairs["candidate_row"]].reindex(columns=["name", "birth_date"]).reset_index(drop=True)
    return pairs.assign(
        source=source,
        source_name=who["name"],
        team=who["team"].astype("str"),
        source_birth_date=pd.to_datetime(who["birth_date"]),
        candidate_id=pairs["player_id"],
        candidate_name=whom["name"],
        candidate_birth_date=pd.to_datetime(whom["birth_date"]),
        reason=[_reason(weights) for weights in pairs.to_dict("records")],
    )[_REVIEW_COLUMNS]


def link_players(
    people: pd.DataFrame, candidates: pd.DataFrame, corrections: pd.DataFrame | None = None, source: str = ""
) -> Links:
    """Find each person among the candidates, or give him `own_id(source, source_player_id)`.

    `people` has source_player_id and name, and `candidates` has player_id and name. Whatever else both have counts
    as evidence: full_name; birth_date, birth_year, or born_from and born_to; club (any key that is the same on both
    sides); country (several with commas between); birth_country; height_cm; foot; position. People may also have a
    `league` and a `team` to show. An id may have several rows, one for each spelling or club.
    """
    accepted, rejected = player_decisions(people, corrections, source)
    ids = pd.Index(people["source_player_id"].unique(), name="source_player_id").sort_values()
    linked = accepted.assign(confidence=1.0)
    review = LINK_REVIEW.empty()[_REVIEW_COLUMNS]
    if len(people) and len(candidates):
        pairs = _scored_pairs(people, candidates)
        refused = (
            pairs[["source_player_id", "player_id"]].reset_index().merge(rejected.dropna().astype(linked.dtypes[:2]))
        )
        closed = pd.concat([accepted, rejected[rejected["player_id"].isna()]])["source_player_id"]
        pairs = pairs.drop(index=refused["index"].unique())
        pairs = pairs[~pairs["source_player_id"].isin(closed) & ~pairs["player_id"].isin(accepted["player_id"])]
        pairs = pairs.assign(confidence=_chances(pairs, _leagues(people)).round(4))
        sure = pairs[pairs["confidence"] >= LINK_FROM].sort_values("confidence", ascending=False, kind="stable")
        sure = sure.drop_duplicates("person").drop_duplicates("candidate")
        linked = pd.concat([linked, sure[linked.columns]])
        review = _review(pairs.assign(linked=pairs.index.isin(sure.index)), people, candidates, source)

    found = linked.astype({"player_id": "Int64"}).set_index("source_player_id").reindex(ids)
    unlinked = found["player_id"].isna().to_numpy()
    player_id = found["player_id"].fillna(0).to_numpy(dtype=np.int64, copy=True)
    player_id[unlinked] = [own_id(source, key) for key in ids[unlinked].tolist()]
    confidence = found["confidence"].to_numpy(dtype=float)
    return Links(pd.DataFrame({"source_player_id": ids, "player_id": player_id, "link_confidence": confidence}), review)
