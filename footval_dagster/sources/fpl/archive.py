"""The archive's files: gws/gwN.csv, players_raw.csv, fixtures.csv, teams.csv and master_team_list.csv."""

import pandas as pd

from footval_dagster.sources.fpl import records
from footval_dagster.sources.reading import has_columns, read_sheet
from footval_dagster.sources.source import InputFile

# Each kind's telling columns, and how many of them it may lack and still be told, so that `read` can name the rest.
KINDS = {
    "rows": (("element", "fixture", "opponent_team", "was_home", "round", "total_points"), 2),
    "players": (("id", "element_type", "web_name", "team_code", "now_cost"), 1),
    "fixtures": (("event", "team_h", "team_a", "kickoff_time"), 1),
    "teams": (("id", "code", "name", "short_name", "strength"), 1),
    "all_teams": (("season", "team", "team_name"), 0),
}


def kind_of(file: InputFile) -> str | None:
    told = (kind for kind, (names, spare) in KINDS.items() if has_columns(file, *names, at_least=len(names) - spare))
    return next(told, None)


def read(file: InputFile) -> dict[str, pd.DataFrame]:
    kind = kind_of(file) or "rows"
    # A gameweek that was never played has a file with only a header.
    sheet = read_sheet(file, KINDS[kind][0], allow_empty=kind == "rows")
    match kind:
        case "rows":
            return {"rows": records.match_rows(sheet)} if len(sheet) else {}
        case "players":
            return {"players": records.players(sheet, records.season_of(file))}
        case "fixtures":
            return {"fixtures": records.fixtures(sheet)}
        case "teams":
            return {"teams": records.teams(sheet, records.season_of(file))}
    teams = {
        "season": sheet.season("season", required=True),
        "team": sheet.integer("team", required=True),
        "code": float("nan"),
        "name": sheet.text("team_name", required=True),
    }
    return {"teams": pd.DataFrame(teams)}
