"""Playing time, injuries and club results from Transfermarkt's matches."""

import pandas as pd

from footval_dagster.value.records import Records
from footval_dagster.value.results import from_both_sides

WINDOWS = ("now", "before", "earlier")
"""The last three seasons' worth of football."""

_LATE_GAMES = 8
_USUAL_MINUTES = {"starting": 83.0, "sub_in": 20.0}
_SPELL_COLUMNS = ["player_id", "window", "team", "league", "minutes"]


class Matches:
    """The last three years of matches, counted back from the last one, as the files may lag behind the valuations."""

    def __init__(self, records: Records, as_of: pd.Timestamp) -> None:
        games = records.games[records.games["date"] <= as_of]
        self.until = games["date"].max()
        if pd.isna(self.until) or (as_of - self.until).days > 365:
            games, self.until = games.iloc[:0], as_of
        # In the close season, a year back from the last match would take in the end of the season before.
        end = min(as_of, self.until + pd.Timedelta(days=45))
        games = games.assign(window=(end - games["date"]).dt.days // 365)
        self.sides = _sides(games[games["window"] < len(WINDOWS)])
        sides = self.sides[["game_id", "club_id", "window", "competition_id", "in_league", "in_europe", "late", "date"]]
        played, listed = (
            rows[rows["date"] >= sides["date"].min()] for rows in (records.appearances, records.availability)
        )
        played = played[["game_id", "club_id", "player_id", "minutes", "goals", "assists"]]
        self.appearances = played.merge(sides, on=["game_id", "club_id"])
        self.parts = _parts(listed, self.appearances, sides[sides["in_league"]])

    def spells(self) -> pd.DataFrame:
        """Minutes per player, club and window. An unused squad member counts for one."""
        keys = ["player_id", "window", "club_id", "competition_id"]
        spells = self.parts.groupby(keys, as_index=False)["minutes"].sum()
        spells = spells.assign(team=spells["club_id"].astype(str), minutes=spells["minutes"].clip(lower=1))
        return spells.rename(columns={"competition_id": "league"})[_SPELL_COLUMNS]

    def clubs(self) -> pd.DataFrame:
        """By player: the club and league of his latest match."""
        now = self.parts[self.parts["window"] == 0].sort_values(["date", "club_id"])
        latest = now.drop_duplicates("player_id", keep="last").set_index("player_id")
        return latest[["club_id", "competition_id"]].rename(columns={"competition_id": "league_id"})

    def player_record(self) -> pd.DataFrame:
        """By player: shares of his clubs' league games, and what he did in all competitions."""
        now, before = (self.parts[self.parts["window"] == window] for window in (0, 1))
        shares = ["started", "benched", "left_out", "injured"]
        recent, late, earlier = (rows.groupby("player_id")[shares].mean() for rows in (now, now[now["late"]], before))
        scored = self.appearances[self.appearances["window"] == 0].groupby("player_id")[["goals", "assists"]].sum()
        european = self.appearances[self.appearances["in_europe"]]
        in_europe = [european[european["window"] == w].groupby("player_id")["minutes"].sum() for w in (0, 1)]
        record = {
            "match_minutes": now.groupby("player_id")["minutes"].sum(),
            "match_minutes_before": before.groupby("player_id")["minutes"].sum(),
            "start_share": recent["started"],
            "bench_share": recent["benched"],
            "left_out_share": recent["left_out"],
            "injured_share": recent["injured"],
            "late_start_share": late["started"],
            "late_injured_share": late["injured"],
            "start_share_before": earlier["started"],
            "injured_share_before": earlier["injured"],
            "match_goals": scored["goals"],
            "match_assists": scored["assists"],
            "european_minutes": in_europe[0],
            "european_minutes_before": in_europe[1],
        }
        return pd.DataFrame(record).astype(float)

    def club_record(self) -> pd.DataFrame:
        """By club: results per league game, and how far it went in continental cups."""
        league = self.sides[self.sides["in_league"]]
        now, before = (league[league["window"] == window].groupby("club_id") for window in (0, 1))
        record = {
            "club_points": now["points"].mean(),
            "club_goal_difference": now["goal_difference"].mean(),
            "club_european_games": self.sides[self.sides["window"] == 0].groupby("club_id")["in_europe"].sum(),
            "club_points_before": before["points"].mean(),
        }
        return pd.DataFrame(record).astype(float)


def _sides(games: pd.DataFrame) -> pd.DataFrame:
    """One row for each club in each game."""
    kind = games["competition_type"]
    games = games.assign(in_league=kind == "domestic_league", in_europe=kind == "international_cup")
    sides = from_both_sides(games, ["game_id", "date", "window", "competition_id", "in_league", "in_europe"])
    sides = sides.sort_values(["date", "game_id"], ignore_index=True)
    return sides.assign(late=sides.groupby(["club_id", "in_league"]).cumcount(ascending=False) < _LATE_GAMES)


def _parts(availability: pd.DataFrame, appearances: pd.DataFrame, sides: pd.DataFrame) -> pd.DataFrame:
    """Each squad member's part in each league game: from availability where it has the game, else from appearances."""
    keys = ["game_id", "club_id", "player_id"]
    status = availability["status"]
    listed = availability[keys].assign(
        started=(status == "starting").astype(float),
        benched=status.isin(["bench", "sub_in"]).astype(float),
        left_out=(status == "not_in_squad").astype(float),
        injured=(status == "injured").astype(float),
        usual_minutes=sum((status == name) * minutes for name, minutes in _USUAL_MINUTES.items()),
    )
    played = appearances.loc[appearances["in_league"], [*keys, "minutes"]]
    listed = listed.merge(sides, on=["game_id", "club_id"]).merge(played, on=keys, how="left")
    listed["minutes"] = listed["minutes"].fillna(listed["usual_minutes"])

    # Appearances don't say who was left out, so a player counts for all his club's games in a year in which he played.
    unlisted = sides[~sides["game_id"].isin(listed["game_id"]) & sides["game_id"].isin(played["game_id"])]
    members = played.merge(unlisted, on=["game_id", "club_id"])[["club_id", "window", "player_id"]].drop_duplicates()
    others = members.merge(unlisted, on=["club_id", "window"]).merge(played, on=keys, how="left")
    others = _while_at_club(others).fillna({"minutes": 0})
    others["started"] = (others["minutes"] > 45).astype(float)
    return pd.concat([listed, others], ignore_index=True)


def _while_at_club(games: pd.DataFrame) -> pd.DataFrame:
    """Drop a missed game if, in that year, the player was at another club by then or still."""
    games = games.sort_values(["player_id", "date", "game_id"])
    seen_at = games["club_id"].where(games["minutes"].notna()).groupby([games["player_id"], games["window"]])
    return games[seen_at.ffill().fillna(seen_at.bfill()) == games["club_id"]]
