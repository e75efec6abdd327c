"""Linking a source's leagues, and the clubs in them, to Transfermarkt's."""

import re
from dataclasses import dataclass

import pandas as pd

from footval_dagster.identity.clubs import link_clubs
from footval_dagster.identity.corrections import named_decisions
from footval_dagster.tables.leagues import LEAGUES, find_league, is_youth
from footval_dagster.tables.spelling import country_key, fold

_SURE_OF_CLUB = 0.85
"""The likeness of names that links a club which is not known to play in that league."""
_CLUBS_THAT_TELL_A_LEAGUE = 0.6
_BY_ID = {league.league_id: league for league in LEAGUES.values() if league.league_id}


@dataclass(frozen=True)
class KnownClubs:
    """Transfermarkt's side, for one season."""

    competitions: pd.DataFrame
    clubs: pd.DataFrame
    """Rows of `tm_clubs`."""
    members: pd.DataFrame
    """The club_id and league_id of each club that played league matches in that season."""

    def spellings(self, chosen: pd.Series) -> pd.DataFrame:
        clubs = self.clubs[chosen]
        names = [column for column in ("name", "short_name", "common_name") if column in clubs]
        return pd.concat([pd.DataFrame({"club_id": clubs["club_id"], "name": clubs[column]}) for column in names])


def _league_id(league: str, teams: pd.Series, known: KnownClubs) -> str | None:
    """By our list of leagues, else by its name in Transfermarkt's, else by where most of its clubs play."""
    if listed := find_league(league):
        return listed.league_id
    competitions = known.competitions[known.competitions["type"].fillna("domestic_league") == "domestic_league"]
    names = competitions["name"].map(fold)
    with_country = competitions["country"].fillna("").map(fold) + " " + names if len(names) else names
    named = competitions.loc[(names == fold(league)) | (with_country == fold(league)), "competition_id"]
    if len(named) == 1:
        return str(named.iloc[0])
    if is_youth(league):
        return None
    playing = known.spellings(known.clubs["club_id"].isin(known.members["club_id"]))
    clubs = link_clubs(teams, playing, least=_SURE_OF_CLUB)
    where = known.members.loc[known.members["club_id"].isin(clubs.values()), "league_id"].value_counts()
    most = len(where) and where.iloc[0] >= max(_CLUBS_THAT_TELL_A_LEAGUE * teams.nunique(), 3)
    return str(where.index[0]) if most else None


def link_leagues(rows: pd.DataFrame, known: KnownClubs, corrections: pd.DataFrame, source: str) -> pd.DataFrame:
    """For each league of `rows` (league, team): its league_id, league_country, tier and youth flag."""
    corrected = named_decisions(corrections, source, "league", "league_id")
    countries = known.competitions.set_index("competition_id")["country"]
    linked = []
    for league, teams in rows.groupby("league")["team"]:
        league_id = corrected[fold(league)] if fold(league) in corrected else _league_id(league, teams, known)
        if listed := _BY_ID.get(league_id) or find_league(league):
            country, tier = listed.country, listed.tier
        else:
            # Transfermarkt's league ids end in their tier.
            digit = re.search(r"[1-9]$", str(league_id))
            country, tier = countries.get(league_id), (int(digit[0]) if digit else 1) if league_id else None
        youth = is_youth(league)
        linked.append((league, league_id, country, None if youth else tier, youth))
    frame = pd.DataFrame(linked, columns=["league", "league_id", "league_country", "tier", "youth"])
    return frame.astype({"league": "str", "league_id": "str", "league_country": "str", "tier": "Int64"})


def link_teams(
    rows: pd.DataFrame, known: KnownClubs, sightings: pd.DataFrame, corrections: pd.DataFrame, source: str
) -> pd.Series:
    """The club_id of each of `rows` (league, league_id, league_country, youth, team, player_id), or null.

    `sightings` (player_id, club_id) says where Transfermarkt saw players in that season; each is a vote.
    """
    corrected = named_decisions(corrections, source, "team", "club_id")
    votes = rows[["team", "player_id"]].merge(sightings).groupby(["team", "club_id"]).size().to_dict()
    countries = known.clubs["country"].map(country_key, na_action="ignore")
    found: dict[tuple[str, str], object] = {}
    teams = rows.dropna(subset="team").drop_duplicates(["league", "team"])
    for league, listed in teams[~teams["youth"]].groupby("league"):
        league_id, country = listed["league_id"].iloc[0], listed["league_country"].iloc[0]
        members = known.members[known.members["league_id"] == league_id]
        elsewhere = known.clubs["club_id"].isin(known.members["club_id"])
        if len(members):
            links = link_clubs(
                listed["team"], known.spellings(known.clubs["club_id"].isin(members["club_id"])), votes, 0.4
            )
        else:
            nearby = countries == country_key(country) if pd.notna(country) else countries.notna()
            links = link_clubs(listed["team"], known.spellings(nearby & ~elsewhere), votes, _SURE_OF_CLUB)
        found |= {(league, team): club for team, club in links.items()}
    for league, team in zip(teams["league"], teams["team"], strict=True):
        if fold(team) in corrected:
            found[league, team] = corrected[fold(team)]
    clubs = [found.get(key) for key in zip(rows["league"].tolist(), rows["team"].tolist(), strict=True)]
    return pd.Series(clubs, index=rows.index, dtype="Int64")
