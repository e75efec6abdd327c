"""The game's four kinds of record, read alike from a CSV file or a JSON reply."""

import pandas as pd

from footval_dagster.errors import BadInput
from footval_dagster.sources.reading import Sheet, season_in_path
from footval_dagster.sources.source import InputFile
from footval_dagster.tables.fantasy import COUNTS, FPL_POSITIONS, MARKET, MEASURES

MANAGER = "AM"
POSITION_NAMES = {name: name for name in (*FPL_POSITIONS, MANAGER)} | {"GKP": "GK", "MNG": MANAGER}
POSITION_NUMBERS = {str(number): name for number, name in enumerate((*FPL_POSITIONS, MANAGER), start=1)}
# 2019-20 ran to the end of July, and no season has begun before August.
FIRST_MONTH = 8


def stated_season(file: InputFile) -> int | None:
    return file.season or season_in_path(file.given_as)


def season_of(file: InputFile, moments: pd.Series | None = None) -> int:
    if season := stated_season(file):
        return season
    if moments is None or moments.isna().all():
        raise BadInput(file.name, "its season can't be told; keep it in a folder such as 2024-25, or give --season")
    return int(moments.min().year - (moments.min().month < FIRST_MONTH))


def statistics(sheet: Sheet) -> pd.DataFrame:
    counts = ["total_points", *COUNTS]
    sheet.require(*counts)
    values = sheet.numbers([*counts, *MEASURES])
    wrong = values[counts].isna() | (values[counts] % 1 > 0) | (values[counts] < 0) & [n in COUNTS for n in counts]
    for name in wrong.columns[wrong.any()]:
        sheet.refuse(wrong[name], f"{name!r} is blank, negative or not a whole number")
    return values


def match_rows(sheet: Sheet) -> pd.DataFrame:
    sheet.require("team_h_score", "team_a_score")
    kickoff = sheet.moment("kickoff_time", day_first=True)
    ids = {
        "gameweek": "round",
        "element": "element",
        "fixture": "fixture",
        "opponent": "opponent_team",
        "price": "value",
    }
    rows = pd.DataFrame(
        {
            "season": sheet.season("season_x").fillna(season_of(sheet.file, kickoff)).astype(int),
            **{ours: sheet.integer(theirs, required=True) for ours, theirs in ids.items()},
            "was_home": sheet.boolean("was_home", required=True),
            "kickoff": kickoff,
            "home_goals": sheet.number("team_h_score"),
            "away_goals": sheet.number("team_a_score"),
            "name": sheet.text("name").str.replace(r"_\d+$", "", regex=True).str.replace("_", " "),
            "position": sheet.choice("position", POSITION_NAMES),
            "club": sheet.text("team"),
        }
    )
    market = sheet.numbers(["selected", *MARKET])
    sheet.refuse((rows["gameweek"] < 1) | (rows["price"] < 0), "'round' or 'value' is out of range")
    sheet.refuse((market < 0).any(axis=1), "a count of owners or transfers is negative")
    return pd.concat([rows, statistics(sheet), market], axis=1)


def players(sheet: Sheet, season: int, gameweek: int | None = None) -> pd.DataFrame:
    """`gameweek` is the deadline that the list was awaiting, where that is known."""
    price = sheet.integer("now_cost", required=True)
    chance = sheet.number("chance_of_playing_next_round")
    sheet.refuse((chance < 0) | (chance > 100), "'chance_of_playing_next_round' must be from 0 to 100")
    name = (sheet.text("first_name").fillna("") + " " + sheet.text("second_name").fillna("")).str.strip()
    return pd.DataFrame(
        {
            "season": season,
            "gameweek": float(gameweek or "nan"),
            "element": sheet.integer("id", required=True),
            "code": sheet.number("code"),
            "name": name.where(name != "", sheet.text("web_name")),
            "web_name": sheet.text("web_name"),
            "position": sheet.choice("element_type", POSITION_NUMBERS, required=True),
            "team": sheet.integer("team", required=True),
            "team_code": sheet.number("team_code"),
            "price": price,
            "start_price": price - sheet.number("cost_change_start").fillna(0),
            "status": sheet.text("status").str.lower().fillna("a"),
            "chance": chance / 100,
            "news": sheet.text("news"),
            "minutes": sheet.number("minutes"),
            "selected_percent": sheet.number("selected_by_percent"),
            **{name: sheet.number(f"{name}_event") for name in MARKET},
        }
    )


def fixtures(sheet: Sheet) -> pd.DataFrame:
    sheet.require("event")
    kickoff = sheet.moment("kickoff_time", day_first=True)
    scored = sheet.number("team_h_score").notna() & sheet.number("team_a_score").notna()
    over = sheet.boolean("finished").fillna(True) | sheet.boolean("finished_provisional").fillna(False)
    return pd.DataFrame(
        {
            "season": season_of(sheet.file, kickoff),
            "fixture": sheet.integer("id", required=True),
            "gameweek": sheet.number("event"),
            "kickoff": kickoff,
            "home_team": sheet.integer("team_h", required=True),
            "away_team": sheet.integer("team_a", required=True),
            "home_goals": sheet.number("team_h_score").where(scored & over),
            "away_goals": sheet.number("team_a_score").where(scored & over),
            "in_play": (scored & ~over).astype(bool),
        }
    )


def teams(sheet: Sheet, season: int) -> pd.DataFrame:
    ids, names = sheet.integer("id", required=True), sheet.text("name", required=True)
    return pd.DataFrame({"season": season, "team": ids, "code": sheet.number("code"), "name": names})
