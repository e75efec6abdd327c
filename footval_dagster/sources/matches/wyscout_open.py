"""Wyscout's open data (Pappalardo et al., 2019): matches, events, teams and players, as JSON lists."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.errors import BadInput
from footval_dagster.sources.matches.common import (
    EXTRA_TIME,
    NORMAL_TIME,
    is_league,
    newest,
    part,
    role_of,
    season_from_july,
)
from footval_dagster.sources.reading import has_columns, peek_json, read_sheet
from footval_dagster.sources.source import InputFile, Source
from footval_dagster.tables.matches import WYSCOUT_OPEN
from footval_dagster.tables.table import Table

Records = list[dict[str, Any]]

_COMPETITIONS = {
    364: "Premier League",
    412: "Ligue 1",
    426: "Bundesliga",
    524: "Serie A",
    795: "LaLiga",
    102: "UEFA Euro",
    28: "World Cup",
}
_GOAL, _OWN_GOAL, _RED_CARDS = 101, 102, {1701, 1703}
_SCORING_EVENTS = ("Shot", "Free Kick")
_PERIODS = {"1H": (0, 45), "2H": (45, 90), "E1": (90, 105), "E2": (105, 120)}
_PERIOD_ENDS = ("matchId", "matchPeriod", "lastEventSec")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_APPEARANCE = ["match", "home", "player", "starter", "minute_on", "minute_off"]
_EVENT = ["match", "team", "period", "second", "kind", "player"]
_PLAYER = ["player", "name", "full_name", "birth_date", "role"]


def _text(escaped: str) -> str:
    """The names were escaped twice."""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), escaped).strip()


def _id(number: int | None) -> str | None:
    return str(number) if number else None


def _formation(match: str, home: bool, formation: dict[str, Any]) -> list[tuple[Any, ...]]:
    changes = formation["substitutions"] if isinstance(formation.get("substitutions"), list) else []
    went_off = {change["playerOut"]: float(change["minute"]) for change in changes if change["playerOut"]}
    came_on = [(player["playerId"], True, 0.0) for player in formation["lineup"]]
    came_on += [(change["playerIn"], False, float(change["minute"])) for change in changes]
    return [(match, home, _id(player), starts, on, went_off.get(player, np.nan)) for player, starts, on in came_on]


def _matches(records: Records) -> dict[str, pd.DataFrame]:
    matches, appearances = [], []
    for record in records:
        if record.get("status", "Played") != "Played":
            continue
        extra_time = record.get("duration", "Regular") != "Regular"
        competition = _COMPETITIONS.get(record["competitionId"], f"Wyscout competition {record['competitionId']}")
        match = {"match": str(record["wyId"]), "date": record["dateutc"][:10], "competition": competition}
        labelled = _text(record.get("label", "")).rpartition(",")[0].partition(" - ")[::2]
        for team in record["teamsData"].values():
            side, at_home = team["side"], team["side"] == "home"
            match[f"{side}_id"], match[f"{side}_team"] = str(team["teamId"]), labelled[not at_home] or None
            match[f"{side}_goals"] = team["scoreET"] if extra_time else team["score"]
            if team.get("hasFormation", 1):
                appearances += _formation(match["match"], at_home, team["formation"])
        matches.append(match | {"stage": record.get("seasonId", 0), "extra_time": extra_time})
    frame = pd.DataFrame(matches)
    return {
        "matches": frame.assign(date=pd.to_datetime(frame["date"], format="%Y-%m-%d").dt.as_unit("us")),
        "appearances": pd.DataFrame(appearances, columns=_APPEARANCE),
    }


def _kind(event: dict[str, Any]) -> str | None:
    tags = {tag["id"] for tag in event["tags"]}
    # The goal's tag is also on the beaten goalkeeper's attempt to save it.
    if _GOAL in tags and event["eventName"] in _SCORING_EVENTS:
        return "goal"
    return "own_goal" if _OWN_GOAL in tags else "red_card" if tags & _RED_CARDS else None


def _events(records: Records) -> dict[str, pd.DataFrame]:
    rows = [
        (str(e["matchId"]), str(e["teamId"]), e["matchPeriod"], float(e["eventSec"]), _kind(e), _id(e["playerId"]))
        for e in records
        if e["matchPeriod"] in _PERIODS
    ]
    events = pd.DataFrame(rows, columns=_EVENT)
    ends = events.groupby(["match", "period"], as_index=False)["second"].max()
    return {"events": events.dropna(subset="kind"), "ends": ends}


def _players(records: Records) -> dict[str, pd.DataFrame]:
    rows = [
        (
            str(player["wyId"]),
            _text(player["shortName"]),
            _text(f"{player.get('firstName', '')} {player.get('lastName', '')}") or None,
            player["birthDate"],
            role_of(player.get("role", {}).get("name", "")),
        )
        for player in records
    ]
    players = pd.DataFrame(rows, columns=_PLAYER)
    born = pd.to_datetime(players["birth_date"], format="%Y-%m-%d", errors="coerce").dt.as_unit("us")
    return {"players": players.assign(birth_date=born)}


def _teams(records: Records) -> dict[str, pd.DataFrame]:
    return {"teams": pd.DataFrame([(str(t["wyId"]), _text(t["name"])) for t in records], columns=["team", "name"])}


_LAYOUTS: dict[Callable[[Records], dict[str, pd.DataFrame]], set[str]] = {
    _matches: {"wyId", "teamsData", "dateutc"},
    _events: {"matchId", "matchPeriod", "eventSec", "tags"},
    _players: {"wyId", "shortName", "birthDate", "currentNationalTeamId"},
    _teams: {"wyId", "officialName", "area"},
}


def _records(file: InputFile) -> Records:
    content = peek_json(file)
    # One match's events, with its teams and players beside them.
    if isinstance(content, dict) and "teams" in content:
        content = content.get("events")
    return content if isinstance(content, list) and content and isinstance(content[0], dict) else [{}]


def _parser(file: InputFile) -> Callable[[Records], dict[str, pd.DataFrame]] | None:
    first = _records(file)[0]
    return next((parse for parse, telling in _LAYOUTS.items() if telling <= first.keys()), None)


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    if parse := _parser(file):
        try:
            return parse(_records(file))
        except KeyError as error:
            raise BadInput(file.name, f"a record has no {error}") from error
    sheet = read_sheet(file, expect=_PERIOD_ENDS)
    ends = {
        "match": sheet.integer("matchId", required=True).astype("str"),
        "period": sheet.text("matchPeriod", required=True).str.upper(),
        "second": sheet.number("lastEventSec", required=True),
    }
    return {"ends": pd.DataFrame(ends)}


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    if "matches" not in parts:
        return {}
    matches = newest(parts["matches"], ["match"]).drop_duplicates("match").set_index("match", drop=False)
    names = newest(part(parts, "teams", ["team", "name"]), ["team"]).groupby("team")["name"].first()
    for side in ("home", "away"):
        name = matches[f"{side}_id"].map(names).astype("str").fillna(matches[f"{side}_team"])
        matches[f"{side}_team"] = name.fillna("Wyscout team " + matches[f"{side}_id"])
    ends = part(parts, "ends", ["match", "period", "second"]).query("period == '2H'").groupby("match")["second"].max()
    # Substitutions are timed on a clock that runs on past 90.
    full_time = (45 + ends.reindex(matches.index).astype(float) / 60).fillna(NORMAL_TIME).clip(lower=NORMAL_TIME)
    matches = matches.assign(
        season=season_from_july(matches.groupby(["competition", "stage"])["date"].transform("min")),
        is_league=is_league(matches["competition"]),
        neutral=~is_league(matches["competition"]),
        length=full_time.mask(matches["extra_time"], EXTRA_TIME),
    )

    events = newest(part(parts, "events", _EVENT), ["match"])
    events = events[events["match"].isin(matches.index)]
    match = matches.loc[events["match"]].set_axis(events.index)
    begins, period_ends = (events["period"].map({p: times[n] for p, times in _PERIODS.items()}) for n in (0, 1))
    runs_on = (events["period"] == "2H") & ~match["extra_time"]
    events = events.assign(
        minute=np.minimum(begins + events["second"] / 60, period_ends.mask(runs_on, np.inf)),
        home=(events["team"] == match["home_id"]) != (events["kind"] == "own_goal"),
    )
    people = newest(part(parts, "players", _PLAYER), ["player"]).drop_duplicates("player").set_index("player")
    appearances = newest(parts["appearances"], ["match"])
    return {
        WYSCOUT_OPEN.matches: matches,
        WYSCOUT_OPEN.appearances: appearances.assign(**{c: appearances["player"].map(people[c]) for c in _PLAYER[1:]}),
        WYSCOUT_OPEN.events: events,
    }


WYSCOUT_OPEN_FILES = Source(
    name="wyscout_open",
    group="impact",
    doc="Wyscout's open matches, events, teams and players.",
    tables=WYSCOUT_OPEN[1:],
    recognises=lambda file: _parser(file) is not None or has_columns(file, *_PERIOD_ENDS),
    read=_read,
    combine=_combine,
)
