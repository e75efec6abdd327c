"""The "ESPN Soccer Data" layout: fixtures and teams, and line-ups and key events for each league and year."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from footval_dagster.sources.matches.common import EXTRA_TIME, NORMAL_TIME, newest, part, role_of
from footval_dagster.sources.reading import Sheet, has_columns, read_sheet
from footval_dagster.sources.source import InputFile, Source
from footval_dagster.tables.matches import ESPN
from footval_dagster.tables.table import Table

_LEAGUES = {
    "ENG.1": "Premier League",
    "ESP.1": "LaLiga",
    "FRA.1": "Ligue 1",
    "GER.1": "Bundesliga",
    "ITA.1": "Serie A",
    "NOR.1": "Eliteserien",
    "SWE.1": "Allsvenskan",
    "USA.1": "Major League Soccer",
}
_LEAGUE_CODES = {770: "USA.1", 3945: "SWE.1", 3960: "NOR.1"}
_FILE_NAME = re.compile(r"_(\d{4})_(.+?)(\.(csv|gz|xlsx|parquet))*$", re.IGNORECASE)
_FULL_TIME, _AFTER_EXTRA_TIME, _GOLDEN_GOAL, _AFTER_PENALTIES = 28, 45, 46, 47
_KINDS = {76: "substitution", 93: "red_card", 97: "own_goal"}
_LINEUP = ["match", "home", "team", "player", "name", "role", "starter", "came_on", "minute_on", "minute_off"]
_LINEUP += ["replaced_by", "updated", "year", "code"]
_EVENT = ["match", "play", "team", "minute", "kind", "player"]


def _id(sheet: Sheet, name: str, required: bool = False) -> pd.Series:
    ids = sheet.integer(name, required).astype("Int64")
    return ids.where(ids > 0).astype("str")


def _fixtures(sheet: Sheet) -> pd.DataFrame:
    status = sheet.integer("statusId", required=True)
    sheet = sheet.where(status.isin([_FULL_TIME, _AFTER_EXTRA_TIME, _GOLDEN_GOAL, _AFTER_PENALTIES]))
    rows = {
        "match": _id(sheet, "eventId", required=True),
        "stage": sheet.integer("seasonType", required=True),
        "league": sheet.integer("leagueId", required=True),
        "date": sheet.date("date", required=True),
        "extra_time": sheet.integer("statusId", required=True) == _AFTER_EXTRA_TIME,
    }
    for side in ("home", "away"):
        rows[f"{side}_id"] = _id(sheet, f"{side}TeamId", required=True)
        rows[f"{side}_goals"] = sheet.integer(f"{side}TeamScore", required=True)
    return pd.DataFrame(rows)


def _teams(sheet: Sheet) -> pd.DataFrame:
    return pd.DataFrame({"team": _id(sheet, "teamId", required=True), "name": sheet.text("displayName")})


def _lineups(sheet: Sheet) -> pd.DataFrame:
    sheet.require("athleteId", "subbedIn", "subOutClockValue", "subOutAthleteId")
    named = _FILE_NAME.search(sheet.file.name)
    rows = {
        "match": _id(sheet, "eventId", required=True),
        "home": sheet.choice("homeAway", {"home": True, "away": False}, required=True).astype(bool),
        "player": _id(sheet, "athleteId"),
        "name": sheet.text("athleteDisplayName"),
        "role": sheet.parsed("position", role_of, "str"),
        "starter": sheet.boolean("starter", required=True),
        "came_on": sheet.boolean("subbedIn").fillna(False).astype(bool),
        "minute_on": sheet.number("subInClockValue") / 60,
        "minute_off": sheet.number("subOutClockValue") / 60,
        "replaced_by": _id(sheet, "subbedOutForAthleteId").fillna(_id(sheet, "subOutAthleteId")),
        "updated": sheet.moment("updateTime"),
    }
    return pd.DataFrame(rows).assign(
        year=float(named[1] if named else "nan"), code=pd.Series(named and named[2].upper(), range(len(sheet)), "str")
    )


def _events(sheet: Sheet) -> pd.DataFrame:
    kind = sheet.integer("keyEventTypeId", required=True)
    scores = sheet.boolean("scoringPlay", required=True) & ~sheet.boolean("shootout").fillna(False).astype(bool)
    rows = {
        "match": _id(sheet, "eventId", required=True),
        "play": sheet.integer("playId", required=True),
        "team": _id(sheet, "teamId"),
        "minute": sheet.number("clockValue") / 60,
        "kind": kind.map(_KINDS).fillna("goal"),
        "player": _id(sheet, "athleteId"),
        "updated": sheet.moment("updateDateTime"),
    }
    # The first participant is the scorer, or the player who comes on.
    first = sheet.number("participantOrder").fillna(1) == 1
    return pd.DataFrame(rows)[(scores | (kind.isin(_KINDS) & (rows["kind"] != "own_goal"))) & first].sort_values(
        "updated", kind="stable"
    )


def _code_list(sheet: Sheet) -> pd.DataFrame:
    """The codes are fixed, so these lists add nothing."""
    return pd.DataFrame({"row": sheet.rows})


_LAYOUTS: dict[str, tuple[Callable[[Sheet], pd.DataFrame], tuple[str, ...]]] = {
    "fixtures": (_fixtures, ("eventId", "homeTeamId", "seasonType")),
    "lineups": (_lineups, ("eventId", "homeAway", "seasonType")),
    "events": (_events, ("eventId", "keyEventTypeId", "seasonType")),
    "teams": (_teams, ("teamId", "displayName", "shortDisplayName")),
    "event_codes": (_code_list, ("keyEventTypeId", "keyEventName")),
    "status_codes": (_code_list, ("statusId", "state", "description")),
}


def _layout(file: InputFile) -> str | None:
    return next((name for name, (_, telling) in _LAYOUTS.items() if has_columns(file, *telling)), None)


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    name = str(_layout(file))
    parse, telling = _LAYOUTS[name]
    return {name: parse(read_sheet(file, expect=telling))}


def _appearances(lineups: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """Rows repeat, so the last update counts. A change is timed by either player's row, or else by its event."""
    ordered = lineups.sort_values(["updated", "minute_off", "minute_on"], na_position="first", kind="stable")
    rows = ordered[ordered["player"].isna() | ~ordered.duplicated(["match", "player"], keep="last")]

    def minute_of(who: str, among: pd.DataFrame, by: str, minute: str) -> pd.Series:
        known = among.dropna(subset=by).groupby(["match", by])[minute].min().astype(float)
        return known.reindex(pd.MultiIndex.from_frame(rows[["match", who]])).set_axis(rows.index)

    went_off = rows["minute_off"].astype(float).fillna(minute_of("replaced_by", rows, "player", "minute_on"))
    rows = rows.assign(minute_off=went_off.fillna(minute_of("replaced_by", changes, "player", "minute")))
    came_on = minute_of("player", rows, "replaced_by", "minute_off").fillna(rows["minute_on"].astype(float))
    rows = rows.assign(minute_on=came_on)
    return rows[rows["starter"].astype(bool) | rows["came_on"].astype(bool) | came_on.notna()]


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    if "fixtures" not in parts:
        return {}
    matches = newest(parts["fixtures"], ["match"]).drop_duplicates("match")
    lineups = newest(part(parts, "lineups", _LINEUP), ["match"])
    events = newest(part(parts, "events", _EVENT), ["match"])
    changes = events[events["kind"] == "substitution"]
    events = events.drop(changes.index).drop_duplicates(["match", "play"], keep="last")
    names = newest(part(parts, "teams", ["team", "name"]), ["team"]).drop_duplicates("team").set_index("team")["name"]
    names = names.dropna().astype("str")
    names = names.mask(names.duplicated(keep=False), names + " (" + names.index.astype("str") + ")")

    from_files = lineups.groupby("match")[["year", "code"]].first().reindex(matches["match"]).set_axis(matches.index)
    code = from_files["code"].groupby(matches["league"]).transform("first").astype("str")
    code = matches["league"].map(_LEAGUE_CODES).astype("str").fillna(code)
    code = code.fillna("ESPN league " + matches["league"].astype("str"))
    by_stage = matches.groupby("stage")
    season = from_files["year"].astype(float).groupby(matches["stage"]).transform("first")
    matches["season"] = season.fillna(by_stage["date"].transform("min").dt.year)
    # A league's season is its largest stage; the others are play-offs.
    size = by_stage["match"].transform("size")
    main_stage = size == size.groupby([matches["league"], matches["season"]]).transform("max")
    extra_time = matches["extra_time"] | matches["match"].isin(events.loc[events["minute"] > NORMAL_TIME, "match"])
    matches = matches.assign(
        competition=code.replace(_LEAGUES),
        is_league=main_stage & code.str.fullmatch(r"[A-Z]{3}\.\d"),
        neutral=False,
        length=extra_time.map({True: EXTRA_TIME, False: NORMAL_TIME}),
        home_team=matches["home_id"].map(names).fillna("ESPN team " + matches["home_id"]),
        away_team=matches["away_id"].map(names).fillna("ESPN team " + matches["away_id"]),
    )
    events["home"] = events["team"] == events["match"].map(matches.set_index("match")["home_id"])
    return {ESPN.matches: matches, ESPN.appearances: _appearances(lineups, changes), ESPN.events: events}


ESPN_FILES = Source(
    name="espn",
    group="impact",
    doc="Fixtures, line-ups and key events in the ESPN Soccer Data layout.",
    tables=ESPN[1:],
    recognises=lambda file: _layout(file) is not None,
    read=_read,
    combine=_combine,
)
