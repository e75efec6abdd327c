"""A fantasy game on the strongest made-up league, in the archive's layout. Its last season is in progress."""

from pathlib import Path

import numpy as np
import pandas as pd

from footval_dagster.demo.world import World
from footval_dagster.fantasy.rules import rules_for
from footval_dagster.fantasy.scoring import HOUR, match_points, position_numbers
from footval_dagster.tables.fantasy import COUNTS, MEASURES
from footval_dagster.tables.seasons import season_label

SEASONS = 2
PLAYED_SO_FAR = 12
# One match of each pair's first gameweek is put off to the second, which makes a blank and a double.
POSTPONEMENTS = ((4, 9), (14, 17))
MANAGERS = 2_000_000
POSITIONS = {"GK": "GK", "FB": "DEF", "CD": "DEF", "CDM": "MID", "MD": "MID", "AM": "MID", "WG": "MID", "FWD": "FWD"}
CHEAPEST, PRICE_RANGE = (40, 40, 45, 45), (15, 25, 70, 75)


def write(world: World, folder: Path) -> None:
    rng = np.random.default_rng(world.seed)
    league = world.leagues["league_id"].iloc[0]
    for season in world.seasons[-SEASONS:]:
        target = folder / "fpl" / season_label(season)
        (target / "gws").mkdir(parents=True, exist_ok=True)
        last = PLAYED_SO_FAR if season == world.seasons[-1] else np.inf
        teams = _teams(world.clubs[world.clubs["league_id"] == league], rng)
        fixtures = _fixtures(
            world.matches[world.matches["league_id"].eq(league) & world.matches["season"].eq(season)], teams
        )
        players = _players(world, season, teams, rng)
        rows = _with_market(_match_rows(world, fixtures, players, season, rng), rng)
        for gameweek, played in rows[rows["round"] <= last].groupby("round"):
            played[_GAMEWEEK_COLUMNS].to_csv(target / "gws" / f"gw{gameweek}.csv", index=False, float_format="%.6g")
        _player_list(players, rows, last).to_csv(target / "players_raw.csv", index=False)
        teams.to_csv(target / "teams.csv", index=False)
        fixtures["finished"] = fixtures["event"] <= last
        scores = {
            name: fixtures[name].astype("Int64").where(fixtures["finished"])
            for name in ("team_h_score", "team_a_score")
        }
        fixtures.assign(**scores).drop(columns="game_id").to_csv(target / "fixtures.csv", index=False)


_GAMEWEEK_COLUMNS = [
    *("name", "position", "element", "fixture", "round", "kickoff_time", "opponent_team", "was_home"),
    *("team_h_score", "team_a_score", "total_points", "value", "selected", "transfers_in", "transfers_out"),
    *COUNTS,
    *(name for name in MEASURES if name != "defensive_contribution"),
]


def _teams(clubs: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Ids are dealt afresh each season, as promotion shifts the real ones."""
    short = clubs["short_name"].str[:3].str.upper()
    teams = {
        "code": clubs["club_id"],
        "id": rng.permutation(len(clubs)) + 1,
        "name": clubs["name"],
        "short_name": short,
    }
    return pd.DataFrame(teams).assign(strength=3).sort_values("id")


def _fixtures(matches: pd.DataFrame, teams: pd.DataFrame) -> pd.DataFrame:
    team_of = teams.set_index("code")["id"]
    matches = matches.sort_values(["matchday", "game_id"], ignore_index=True)
    for due, played in POSTPONEMENTS:
        new_date = matches.loc[matches["matchday"] == played, "date"].max() + pd.Timedelta(days=3)
        matches.loc[matches["matchday"].eq(due).idxmax(), ["matchday", "date"]] = [played, new_date]
    return pd.DataFrame(
        {
            "game_id": matches["game_id"],
            "id": matches.index + 1,
            "event": matches["matchday"],
            "kickoff_time": matches["date"].dt.strftime("%Y-%m-%dT15:00:00Z"),
            "team_h": matches["home_club_id"].map(team_of),
            "team_a": matches["away_club_id"].map(team_of),
            "team_h_score": matches["home_goals"],
            "team_a_score": matches["away_goals"],
        }
    )


def _players(world: World, season: int, teams: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    squads = world.player_seasons.loc[
        world.player_seasons["season"] == season, ["player_id", "club_id", "position", "skill"]
    ]
    players = squads.merge(teams[["code", "id"]].set_axis(["club_id", "team"], axis=1))
    players = players.merge(world.players[["player_id", "name", "first_name", "last_name"]])
    players = players.sort_values(["team", "player_id"], ignore_index=True)
    players["position"] = players["position"].map(POSITIONS)
    line = position_numbers(players["position"])
    repute = (players["skill"] + rng.normal(0, 0.3, len(players))).groupby(line).rank(pct=True) ** 3
    price = np.take(CHEAPEST, line) + 5 * (np.take(PRICE_RANGE, line) * repute / 5).round().astype(int)
    return players.assign(element=players.index + 1, line=line, repute=repute, start_price=price)


def _match_rows(
    world: World, fixtures: pd.DataFrame, players: pd.DataFrame, season: int, rng: np.random.Generator
) -> pd.DataFrame:
    rows = world.appearances.drop(columns="position").merge(fixtures).merge(players)
    rows = rows.rename(columns={"id": "fixture", "event": "round", "goals": "goals_scored"})
    rows = rows.sort_values(["round", "kickoff_time", "element"], ignore_index=True)
    rows["was_home"] = rows["team"] == rows["team_h"]
    rows["opponent_team"] = rows["team_a"].where(rows["was_home"], rows["team_h"])
    goals = rows.reset_index().merge(
        world.events[world.events["kind"].isin(["goal", "own_goal"])], on="game_id", suffixes=("", "_scoring")
    )
    against = (goals["club_id"] != goals["club_id_scoring"]) & goals["minute"].between(
        goals["minute_on"], goals["minute_off"], "right"
    )
    own = (goals["kind"] == "own_goal") & (goals["player_id"] == goals["player_id_scoring"])
    for name, counted in (("goals_conceded", against), ("own_goals", own)):
        rows[name] = counted.groupby(goals["index"]).sum().reindex(rows.index, fill_value=0)

    share, attacking = rows["minutes"] / 90, np.take([0.0, 0.04, 0.14, 0.3], rows["line"]) * (0.6 + rows["repute"])
    rows["clean_sheets"] = ((rows["minutes"] >= HOUR) & (rows["goals_conceded"] == 0)).astype(int)
    rows["saves"] = rng.poisson(3 * share * (rows["line"] == 0))
    rows["starts"] = (rows["status"] == "starting").astype(int)
    rows["expected_goals"] = (0.3 * rows["goals_scored"] + share * attacking * rng.exponential(0.7, len(rows))).round(2)
    rows["expected_assists"] = (0.2 * rows["assists"] + share * attacking * rng.exponential(0.4, len(rows))).round(2)
    rows["threat"], rows["creativity"] = (
        (120 * rows["expected_goals"]).round(),
        (150 * rows["expected_assists"]).round(),
    )
    rows = rows.assign(penalties_saved=0, penalties_missed=0, bonus=0, defensive_contribution=np.nan)
    points = match_points(rows, rows["line"].to_numpy(), rules_for(season))
    rows["bps"] = 4 * points + rng.poisson(5 * share)
    rows["influence"] = rows["bps"].clip(lower=0)
    rows["bonus"] = (4 - rows.groupby("fixture")["bps"].rank(method="min", ascending=False)).clip(lower=0).astype(int)
    return rows.assign(total_points=points + rows["bonus"])


def _with_market(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Managers chase last week's points and sell the injured, and prices follow them."""
    weeks = rows.drop_duplicates(["round", "element"]).copy()
    last_points = weeks.groupby("element")["total_points"].shift(fill_value=0).clip(lower=0)
    noise = rng.lognormal(0, 0.4, (2, len(weeks)))
    buying = (0.02 + 0.015 * last_points) * noise[0] * (weeks["round"] > 1)
    selling = np.where(weeks["status"] == "injured", 0.2, 0.05) * noise[1] * (weeks["round"] > 1)
    growth = (buying - selling).groupby(weeks["element"]).cumsum()
    owners = MANAGERS * (0.01 + 0.15 * weeks["repute"]) * np.exp(growth.clip(upper=1.5))
    counts = {"selected": owners, "transfers_in": owners * buying, "transfers_out": owners * selling}
    market = pd.DataFrame(counts).assign(value=weeks["start_price"] + 4 * growth.clip(lower=-1)).round().astype(int)
    return rows.merge(market.join(weeks[["round", "element"]]))


def _player_list(players: pd.DataFrame, rows: pd.DataFrame, last: float) -> pd.DataFrame:
    """As it stood at the deadline after gameweek `last`."""
    now = rows[rows["round"] <= last + 1].groupby("element").last().reindex(players["element"])
    injured = (now["status"] == "injured").to_numpy()
    return pd.DataFrame(
        {
            "id": players["element"],
            "code": players["player_id"],
            "first_name": players["first_name"],
            "second_name": players["last_name"],
            "web_name": players["last_name"],
            "element_type": players["line"] + 1,
            "team": players["team"],
            "team_code": players["club_id"],
            "now_cost": now["value"].to_numpy(),
            "cost_change_start": now["value"].to_numpy() - players["start_price"],
            "minutes": players["element"].map(rows[rows["round"] <= last].groupby("element")["minutes"].sum()),
            "status": np.where(injured, "i", "a"),
            "chance_of_playing_next_round": np.where(injured, "0", "None"),
            "news": np.where(injured, "Knock - Unknown return date", ""),
            "selected_by_percent": (1500 * now["selected"] / now["selected"].sum()).round(1).to_numpy(),
            "transfers_in_event": now["transfers_in"].to_numpy(),
            "transfers_out_event": now["transfers_out"].to_numpy(),
        }
    )
