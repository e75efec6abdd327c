"""A player's club and league on a date, from evidence that was known on that date."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from footval_dagster.sources.transfermarkt.matches import by_side
from footval_dagster.tables.seasons import seasons_known_in
from footval_dagster.tables.transfermarkt import EVIDENCE, TM_CLUB_SEASONS, TM_SIGHTINGS

# Until a new season is this old, a club that has yet to play is still taken to be in its league.
_FIRST_ROUNDS = pd.Timedelta(days=45)


def club_seasons(games: pd.DataFrame) -> pd.DataFrame:
    sides = by_side(games).rename(columns={"competition_id": "league_id"})
    return sides.sort_values("date").drop_duplicates(list(TM_CLUB_SEASONS.key))


def match_sightings(rosters: Sequence[pd.DataFrame], games: pd.DataFrame, competitions: pd.DataFrame) -> pd.DataFrame:
    """A player's first match of each spell and season. National teams are not clubs."""
    named = [frame[["game_id", "competition_id"]] for frame in (games, *rosters) if "competition_id" in frame]
    played_in = pd.concat(named).drop_duplicates("game_id")
    types = games.groupby("competition_id")["competition_type"].first()
    kind = played_in["competition_id"].map(types.combine_first(competitions.set_index("competition_id")["type"]))
    leagues = played_in["competition_id"].where(kind == "domestic_league").set_axis(played_in["game_id"])
    leagues = leagues[(kind != "national_team_competition").to_numpy()]
    seen = pd.concat([roster.filter(["game_id", "player_id", "club_id", "date", "season"]) for roster in rosters])
    seen = seen.iloc[np.lexsort([seen[column] for column in ("game_id", "club_id", "date", "player_id")])]
    seen = seen[seen["game_id"].isin(leagues.index)].reset_index(drop=True)
    seen = seen[_changes(seen, ["player_id", "date"])]
    starts_spell = _changes(seen, ["player_id", "club_id", "season"])
    # A spell that opens with a cup match is noted again at its first league match.
    in_league = seen["game_id"].isin(leagues.dropna().index)
    seen = seen[starts_spell | (in_league & (in_league.groupby(starts_spell.cumsum()).cumsum() == 1))]
    return TM_SIGHTINGS.conform(seen.assign(league_id=seen["game_id"].map(leagues), evidence="match"))


def _changes(rows: pd.DataFrame, columns: list[str]) -> np.ndarray:
    """Whether each row differs from the one before."""
    return np.any([rows[column] != rows[column].shift() for column in columns], axis=0)


def transfer_sightings(transfers: pd.DataFrame) -> pd.DataFrame:
    """Where each day's moves left him: a loan can end and the next begin on one day."""
    departures = pd.MultiIndex.from_frame(transfers[["player_id", "date", "from_club_id"]])
    moved_on = pd.MultiIndex.from_frame(transfers[["player_id", "date", "to_club_id"]]).isin(departures)
    ordered = transfers.assign(moved_on=moved_on, club_id=transfers["to_club_id"]).sort_values(["moved_on", "club_id"])
    return TM_SIGHTINGS.conform(ordered.drop_duplicates(["player_id", "date"]).assign(evidence="transfer"))


def squad_sightings(squads: pd.DataFrame) -> pd.DataFrame:
    """Nothing says which of a season's two squads came last, so the club, and perhaps the league, is then null."""
    his = squads.groupby(["player_id", "date"])
    seen = squads.assign(
        club_id=squads["club_id"].where(his["club"].transform("nunique") == 1),
        league_id=squads["league_id"].where(his["league_id"].transform("nunique") == 1),
        evidence="season_squad",
    )
    return TM_SIGHTINGS.conform(seen.drop_duplicates(["player_id", "date"]))


def clubs_on(
    asked: pd.DataFrame, sightings: pd.DataFrame, club_seasons: pd.DataFrame, evidence: Collection[str] = EVIDENCE
) -> pd.DataFrame:
    """`club_id`, `league_id` and `evidence` for each `player_id` and `date` asked, on its index; null if unknown.

    A transfer holds until the next sighting. A match or a squad holds until the next season is over.
    """
    rows = _by_date(asked[["player_id", "date"]].astype({"player_id": "int64"}).assign(row=range(len(asked))))
    found = []
    for kind in EVIDENCE:
        seen = sightings[(sightings["evidence"] == kind) & (kind in evidence)]
        last = pd.merge_asof(rows, _by_date(seen.assign(seen_on=seen["date"])), on="date", by="player_id")
        holds = seasons_known_in(last["date"] + pd.Timedelta(days=1)) <= last["season"] + 1
        last = last[last["season"].notna() & (holds | (kind == "transfer"))]
        found.append(last.assign(dated=kind != "season_squad"))
    best = pd.concat(found).sort_values(["season", "dated", "seen_on", "evidence"]).drop_duplicates("row", keep="last")
    best = best.set_index("row")
    stated = best["league_id"].where(best["season"] == seasons_known_in(best["date"]))
    best["league_id"] = leagues_on(best, club_seasons).fillna(stated)
    answers = best[["club_id", "league_id", "evidence"]].reindex(range(len(asked)))
    return answers.astype({"club_id": "Int64", "league_id": "str", "evidence": "str"}).set_axis(asked.index)


def leagues_on(asked: pd.DataFrame, club_seasons: pd.DataFrame) -> pd.Series:
    """The league of each `club_id` on its `date`, on the index asked; null once a season has begun without it."""
    rows = asked[["club_id", "date"]].assign(row=range(len(asked))).dropna().astype({"club_id": "int64"})
    own = pd.merge_asof(_by_date(rows), _by_date(club_seasons), on="date", by="club_id").dropna(subset="league_id")
    starts = club_seasons.groupby(["league_id", "competition_season"], as_index=False)["date"].min()
    starts = starts.rename(columns={"competition_season": "running"}).assign(began=starts["date"])
    own = pd.merge_asof(own, _by_date(starts), on="date", by="league_id")
    just_begun = own["date"] - own["began"] < _FIRST_ROUNDS
    still_in = own[own["running"] - own["competition_season"] <= just_begun.astype(int)]
    return still_in.set_index("row")["league_id"].reindex(range(len(asked))).astype("str").set_axis(asked.index)


def _by_date(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.dropna(subset="date").astype({"date": "datetime64[us]"}).sort_values("date", kind="stable")
