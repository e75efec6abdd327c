"""Saved replies of bootstrap-static, event/N/live and element-summary/ID. That of fixtures is a plain table."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from footval_dagster.errors import BadInput
from footval_dagster.sources.fpl import records
from footval_dagster.sources.reading import Sheet, peek_json
from footval_dagster.sources.source import InputFile
from footval_dagster.tables.fantasy import COUNTS, MEASURES


def kind_of(file: InputFile) -> str | None:
    match peek_json(file):
        case {"elements": list(), "events": list()}:
            return "bootstrap"
        case {"elements": [] | [{"stats": _}, *_]}:
            return "live"
        case {"history": list(), "history_past": _}:
            return "summary"
    return None


def read(file: InputFile) -> dict[str, pd.DataFrame]:
    reply, kind = peek_json(file), kind_of(file)
    try:
        if kind == "bootstrap":
            return _bootstrap(file, reply)
        if kind == "live":
            return _live(file, reply)
        return {"rows": records.match_rows(_sheet(file, reply["history"]))} if reply["history"] else {}
    except (KeyError, TypeError, AttributeError) as error:
        raise BadInput(file.name, f"is not a whole reply of the fantasy API ({error!r})") from error


def _sheet(file: InputFile, rows: list[dict[str, Any]]) -> Sheet:
    if not rows:
        raise BadInput(file.name, "has an empty list of players, clubs or gameweeks")
    names = dict.fromkeys(name for row in rows for name in row)
    cells = {name: [None if row.get(name) in (None, "") else str(row[name]) for row in rows] for name in names}
    table = pa.table({name: pa.array(column, pa.string()) for name, column in cells.items()})
    return Sheet(file, table, np.arange(len(rows)) + 1, {})


def _bootstrap(file: InputFile, reply: dict[str, Any]) -> dict[str, pd.DataFrame]:
    events = _sheet(file, reply["events"])
    season = records.season_of(file, events.moment("deadline_time"))
    numbers = events.integer("id", required=True)
    awaited = numbers[events.boolean("is_next", required=True)]
    gameweek = int(awaited.min() if len(awaited) else numbers.max() + 1)
    return {
        "players": records.players(_sheet(file, reply["elements"]), season, gameweek),
        "teams": records.teams(_sheet(file, reply["teams"]), season),
    }


def _live(file: InputFile, reply: dict[str, Any]) -> dict[str, pd.DataFrame]:
    rows = [row for element in reply["elements"] for row in _by_fixture(element)]
    if not rows:
        return {}
    sheet = _sheet(file, rows)
    ids = {name: sheet.integer(name, required=True) for name in ("element", "fixture")}
    return {"live": records.statistics(sheet).assign(season=float(records.stated_season(file) or "nan"), **ids)}


def _by_fixture(element: dict[str, Any]) -> list[dict[str, Any]]:
    """`stats` sums a double gameweek. What earned points is given by match; the rest is shared by minutes played."""
    totals, matches = element["stats"], element["explain"]
    explained = [{line["identifier"]: line["value"] for line in match["stats"]} for match in matches]
    rows = [
        {"element": element["id"], "fixture": match["fixture"]}
        | {"total_points": sum(line["points"] + line.get("points_modification", 0) for line in match["stats"])}
        for match in matches
    ]
    minutes = np.array([lines.get("minutes", 0) for lines in explained], dtype=float)
    for name in (name for name in (*COUNTS, *MEASURES) if totals.get(name) is not None and matches):
        given = np.array([lines.get(name, 0) for lines in explained], dtype=float)
        open_minutes = minutes * [name not in lines for lines in explained] + 1e-9
        running = (float(totals[name]) - given.sum()) * open_minutes.cumsum() / open_minutes.sum()
        shared = np.diff(running.round(0 if name in COUNTS else 2), prepend=0)
        for row, value in zip(rows, given + shared, strict=True):
            row[name] = round(float(value), 2)
    return rows
