"""The made-up matches again, as the other providers would have them, and the leagues' revenue rules.

Each repeats matches that are also in the Transfermarkt files, under its own ids and names.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from footval_dagster.demo.world import World
from footval_dagster.tables.matches import ROLE_OF_POSITION
from footval_dagster.tables.seasons import season_label

_ROLE_NAMES = {"G": "Goalkeeper", "D": "Defender", "M": "Midfielder", "F": "Forward"}
_SCORED_OR_SENT_OFF = ["goal", "own_goal", "red_card"]


def _save(rows: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    rows.to_csv(path, index=False)


def _last_season(world: World, tier: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """One league's matches, who played in them, and their events."""
    league = world.leagues.iloc[tier]
    names = world.clubs.set_index("club_id")["name"]
    matches = world.matches.query(f"league_id == '{league['league_id']}' and season == {world.seasons[-1]}")
    matches = matches.assign(
        competition=league["name"],
        home_team=matches["home_club_id"].map(names),
        away_team=matches["away_club_id"].map(names),
    )

    def with_side(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.merge(matches[["game_id", "home_club_id"]])
        return rows.assign(side=np.where(rows["club_id"] == rows["home_club_id"], "home", "away"))

    played = with_side(world.appearances[world.appearances["minutes"] > 0])
    played = played.merge(world.players.drop(columns="position"), on="player_id")
    played = played.assign(starter=played["status"] == "starting", role=played["position"].map(ROLE_OF_POSITION))
    return matches, played, with_side(world.events)


def write_sheets(world: World, folder: Path) -> None:
    matches, played, events = _last_season(world, 0)
    names = {"game_id": "match_id", "name": "player_name", "kind": "type", "role": "position"}
    played = played.drop(columns="position").assign(
        player_id="P" + played["player_id"].astype(str),
        off_reason=np.select([played["red_cards"] > 0, played["minute_off"] < 90], ["sent_off", "substituted"], ""),
    )
    events = events[events["kind"].isin(_SCORED_OR_SENT_OFF)].assign(player_id="P" + events["player_id"].astype(str))
    sheets = {
        "matches": (matches, "match_id date competition season home_team away_team home_goals away_goals"),
        "appearances": (played, "match_id side player_id player_name starter minute_on minute_off off_reason"),
        "events": (events, "match_id minute type side player_id"),
        "players": (played.drop_duplicates("player_id"), "player_id player_name birth_date position"),
    }
    for name, (rows, columns) in sheets.items():
        _save(rows.rename(columns=names)[columns.split()], folder / f"{name}.csv")


def write_wyscout_open(world: World, folder: Path) -> None:
    matches, played, events = _last_season(world, 1)
    starters = played[played["starter"]].groupby(["game_id", "side"])["player_id"].agg(list)
    changes = events[events["kind"] == "substitution"].rename(
        columns={"player_id": "playerOut", "player_in_id": "playerIn"}
    )
    changes = {side: rows[["playerIn", "playerOut", "minute"]] for side, rows in changes.groupby(["game_id", "side"])}

    def team(match: dict[str, Any], side: str) -> dict[str, Any]:
        key = match["game_id"], side
        formation = {
            "lineup": [{"playerId": player} for player in starters[key]],
            "substitutions": changes[key].to_dict("records") if key in changes else "null",
        }
        club = {"side": side, "teamId": match[f"{side}_club_id"], "score": match[f"{side}_goals"], "scoreET": 0}
        return club | {"hasFormation": 1, "formation": formation}

    club_of = played.groupby("player_id")["club_id"].first()
    tags = {"goal": 101, "own_goal": 102, "red_card": 1701}
    files = {
        "matches": [
            {"wyId": m["game_id"], "status": "Played", "duration": "Regular", "competitionId": 9002, "seasonId": 1}
            | {"dateutc": str(m["date"]), "teamsData": {m[f"{s}_club_id"]: team(m, s) for s in ("home", "away")}}
            for m in matches.to_dict("records")
        ],
        "events": [
            {"matchId": e["game_id"], "teamId": int(club_of[e["player_id"]]), "playerId": e["player_id"]}
            | {"matchPeriod": "1H" if e["minute"] <= 45 else "2H", "eventSec": (e["minute"] - 1) % 45 * 60 + 30}
            | {"eventName": "Shot" if e["kind"] == "goal" else "Foul", "tags": [{"id": tags[e["kind"]]}]}
            for e in events[events["kind"].isin(tags)].to_dict("records")
        ],
        "players": [
            {"wyId": p["player_id"], "shortName": p["short_name"], "birthDate": f"{p['birth_date']:%Y-%m-%d}"}
            | {"firstName": p["first_name"] if isinstance(p["first_name"], str) else "", "lastName": p["last_name"]}
            | {"role": {"name": _ROLE_NAMES[p["role"]]}, "currentNationalTeamId": "null"}
            for p in played.drop_duplicates("player_id").to_dict("records")
        ],
        "teams": [
            {"wyId": c["club_id"], "name": c["name"], "officialName": c["legal_name"], "area": {}}
            for c in world.clubs[world.clubs["club_id"].isin(club_of)].to_dict("records")
        ],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in files.items():
        (folder / f"{name}.json").write_text(json.dumps(records), encoding="utf-8")


def write_espn(world: World, folder: Path) -> None:
    matches, played, events = _last_season(world, 2)
    changes = events[events["kind"] == "substitution"].set_index(["game_id", "player_id"])
    played = played.join(changes[["player_in_id", "minute"]], on=["game_id", "player_id"])
    events = events[events["kind"].isin(_SCORED_OR_SENT_OFF)]
    clubs = world.clubs[world.clubs["club_id"].isin(matches["home_club_id"])]
    league = f"{world.seasons[-1]}_XXC.1"
    files = {
        "fixtures": {
            "seasonType": 1,
            "leagueId": 9003,
            "eventId": matches["game_id"],
            "date": matches["date"],
            "homeTeamId": matches["home_club_id"],
            "awayTeamId": matches["away_club_id"],
            "homeTeamScore": matches["home_goals"],
            "awayTeamScore": matches["away_goals"],
            "statusId": 28,
        },
        "teams": {"teamId": clubs["club_id"], "displayName": clubs["name"], "shortDisplayName": clubs["short_name"]},
        f"lineup_{league}": {
            "seasonType": 1,
            "eventId": played["game_id"],
            "homeAway": played["side"],
            "starter": played["starter"].astype(int),
            "athleteId": played["player_id"],
            "athleteDisplayName": played["name"],
            "position": played["role"].map(_ROLE_NAMES).where(played["starter"], "Substitute"),
            "subbedIn": (~played["starter"]).astype(int),
            "subOutAthleteId": played["player_in_id"],
            "subOutClockValue": played["minute"] * 60,
        },
        f"keyEvents_{league}": {
            "seasonType": 1,
            "eventId": events["game_id"],
            "playId": events.index,
            "keyEventTypeId": events["kind"].map({"goal": 70, "own_goal": 97, "red_card": 93}),
            "clockValue": events["minute"] * 60,
            "scoringPlay": (events["kind"] != "red_card").astype(int),
            "teamId": events["club_id"],
            "athleteId": events["player_id"],
        },
    }
    for name, columns in files.items():
        _save(pd.DataFrame(columns), folder / f"{name}.csv")


def _true_chances(matches: pd.DataFrame) -> np.ndarray:
    """Of a home win, a draw and an away win, from the true expected goals."""
    goals = np.arange(15)
    factorials = np.cumprod(np.maximum(goals, 1))
    home, away = (np.exp(-xg) * xg**goals / factorials for xg in np.hsplit(matches[["home_xg", "away_xg"]].values, 2))
    margin = np.sign(goals[:, None] - goals)
    return np.column_stack([((home @ (margin == sign)) * away).sum(axis=1) for sign in (1, 0, -1)])


def write_football_data(world: World, folder: Path) -> None:
    rng, names = np.random.default_rng(world.seed), world.clubs.set_index("club_id")["short_name"]
    matches = world.matches[world.matches["league_id"] == world.leagues["league_id"].iloc[0]]
    rows = pd.DataFrame({"Div": "X0", "Date": matches["date"].dt.strftime("%d/%m/%Y")})
    for letter, side in (("H", "home"), ("A", "away")):
        rows[f"{side.title()}Team"] = matches[f"{side}_club_id"].map(names)
        rows[f"FT{letter}G"] = matches[f"{side}_goals"]
        rows[f"{letter}ST"] = matches[f"{side}_goals"] + rng.poisson(2.2 * matches[f"{side}_xg"])
        rows[f"{letter}S"] = rows[f"{letter}ST"] + rng.poisson(5.5 * matches[f"{side}_xg"])
    rows[["B365H", "B365D", "B365A"]] = np.maximum(0.95 / _true_chances(matches), 1.01).round(2)
    for season, own in rows.groupby(matches["season"]):
        _save(own, folder / f"{season % 100:02d}{(season + 1) % 100:02d}" / "X0.csv")


def write_clubelo(world: World, folder: Path) -> None:
    clubs, first = world.clubs.sort_values("level", ascending=False), world.seasons[0]
    rows = {"Rank": range(1, len(clubs) + 1), "Club": clubs["short_name"], "Level": 1}
    rows |= {"Elo": (1500 + 150 * clubs["level"]).round(), "From": f"{first}-08-01", "To": f"{first}-08-14"}
    _save(pd.DataFrame(rows), folder / f"{first}-08-01.csv")


def write_revenue_rules(world: World, path: Path) -> None:
    """The third league has none, so it gets points and odds alone."""
    rows = []
    for league, scale in zip(world.leagues.to_dict("records"), (1e6, 4e5), strict=False):
        places = int((world.clubs["league_id"] == league["league_id"]).sum())
        for place in range(1, places + 1):
            zone = "europe" if place <= 3 else "relegation" if place > places - 2 else ""
            amount = 30 + 2 * (places - place) + {"europe": 45, "": 25, "relegation": 0}[zone]
            rows.append((league["name"], season_label(world.seasons[0]), place, int(amount * scale), "EUR", zone))
    _save(pd.DataFrame(rows, columns=["league", "season", "place", "revenue", "currency", "zone"]), path)


def write(world: World, folder: Path) -> None:
    write_sheets(world, folder / "match-sheets")
    write_wyscout_open(world, folder / "wyscout-open")
    write_espn(world, folder / "espn")
    write_football_data(world, folder / "football-data")
    write_clubelo(world, folder / "clubelo")
    write_revenue_rules(world, folder / "revenue_rules.csv")
