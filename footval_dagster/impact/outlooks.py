"""Sets a league season up for simulation: its clubs, fixtures, squads and prizes."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from footval_dagster.errors import NotEnoughData
from footval_dagster.impact.league import SQUAD_COLUMNS, League, Prizes, Probit, doubt_after
from footval_dagster.impact.settings import SimulationSettings
from footval_dagster.limits import MAX_LEAGUE_CLUBS, MAX_MATCHES_PER_CLUB
from footval_dagster.tables.seasons import season_label
from footval_dagster.tables.spelling import fold

LEAST_SQUAD = 11
_LEAST_CLUBS = 2
_STAND_IN_QUANTILE = 0.1
_LONGEST_BREAK = pd.Timedelta(days=100)
_LAST_PAUSE = pd.Timedelta(days=21)
_FEW_MATCHES = 0.05
_EVEN_SCHEDULE = 0.75
_MOST_IN_HAND = 8
"""A wider gap in matches played means that the data follows some clubs only, so there is no table to start from."""
_WINDOW_STAYS_OPEN = pd.Timedelta(days=25)
_UNTIL_NEXT_WINDOW = pd.Timedelta(days=135)


@dataclass(frozen=True, eq=False)
class Ratings:
    """The rows of `plus_minus` and one row of `match_models`, for one `as_of`."""

    players: pd.DataFrame
    model: pd.Series

    def of(self, people: pd.DataFrame) -> pd.DataFrame:
        """Squad rows for people with a player_id, name, club_id and role. The unknown are rated as newcomers."""
        rating = "published_rating" if self.model["variant"] == "published" else "rating"
        asked = self.players["player_id"].isin(people["player_id"])
        known = self.players.loc[asked, ["player_id", rating, "rating_sd", "basis"]].dropna(subset=rating)
        rows = people[SQUAD_COLUMNS[:4]].merge(known.rename(columns={rating: "rating"}), how="left")
        unknown = {"rating": self.model["newcomer_rating"], "rating_sd": self.model["newcomer_sd"]}
        return rows.fillna(unknown | {"basis": "prior: newcomer"})


def league_table(matches: pd.DataFrame, until: pd.Timestamp) -> pd.DataFrame:
    """club_id, club, points and goal_difference after the matches up to that day. Play-off guests are left out."""
    margin = (matches["home_goals"] - matches["away_goals"]).where(matches["date"] <= until)
    sides = pd.concat(
        pd.DataFrame({"club_id": matches[f"{side}_club_id"], "club": matches[f"{side}_team"], "margin": sign * margin})
        for side, sign in (("home", 1), ("away", -1))
    )
    sides["points"] = 3 * (sides["margin"] > 0) + (sides["margin"] == 0)
    table = sides.groupby(["club_id", "club"], as_index=False).agg(
        points=("points", "sum"), goal_difference=("margin", "sum"), matches=("points", "size")
    )
    return table[table["matches"] >= table["matches"].median() / 4].reset_index(drop=True)


def _fixtures_left(matches: pd.DataFrame, clubs: pd.DataFrame, start: pd.Timestamp, over: bool) -> np.ndarray:
    """Everyone at home and away to everyone, unless the season is `over` and shows another schedule."""
    ids = pd.Index(clubs["club_id"])
    seen = np.column_stack([ids.get_indexer(matches[f"{side}_club_id"]) for side in ("home", "away")])
    counted, played = (seen >= 0).all(axis=1), (matches["date"] <= start).to_numpy()
    pairs = np.array(list(permutations(range(len(ids)), 2)))
    even = clubs["matches"].min() >= _EVEN_SCHEDULE * clubs["matches"].max()
    usual = clubs["matches"].max() <= MAX_MATCHES_PER_CLUB
    if over and even and usual and abs(counted.sum() / len(pairs) - 1) > _FEW_MATCHES:
        return seen[counted & ~played]
    met = np.zeros((len(ids), len(ids)), bool)
    met[tuple(seen[counted & played].T)] = True
    return pairs[~met[tuple(pairs.T)]]


def _repeats_fixtures(matches: pd.DataFrame) -> bool:
    return bool(matches.duplicated(["home_club_id", "away_club_id"]).any())


def is_running(matches: pd.DataFrame, day: pd.Timestamp) -> bool:
    """Whether a double round robin has matches to come. A few that stay unplayed for weeks are missing, not to come."""
    played = league_table(matches, day)["matches"]
    if _repeats_fixtures(matches) or played.max() - played.min() > _MOST_IN_HAND:
        return False
    left = 1 - len(matches) / max(len(played) * (len(played) - 1), 1)
    pause = _LONGEST_BREAK if left > _FEW_MATCHES else _LAST_PAUSE
    return left > 0 and day - matches["date"].max() < pause


def season_squads(stints: pd.DataFrame, opening: pd.Timestamp, before: pd.DataFrame) -> pd.DataFrame:
    """player_id and club_id of the squads once the first window had closed, from a season's league appearances.

    He belongs to the first club that he played for after it closed. Mid-season signings are left out: those who first
    play once the next window is open, for a club that `before` (player_id, club_id) doesn't give as theirs.
    """
    early = stints["date"] < opening + _WINDOW_STAYS_OPEN
    ranked = stints.assign(early=early, wait=(stints["date"] - opening - _WINDOW_STAYS_OPEN).abs())
    ranked["late"] = stints["date"] > opening + _UNTIL_NEXT_WINDOW
    first = ranked.sort_values(["late", "early", "wait"]).drop_duplicates("player_id")
    stayed = pd.MultiIndex.from_frame(first[["player_id", "club_id"]]).isin(
        pd.MultiIndex.from_frame(before[["player_id", "club_id"]].dropna().astype(int))
    )
    return first.loc[~first["late"] | stayed, ["player_id", "club_id"]]


def prizes(rules: pd.DataFrame, names: list[str], season: int, clubs: int, settings: SimulationSettings) -> Prizes:
    """By the newest rules for the league, under any of its `names`, that are for its size and not for later seasons.

    `rules` has a column `own`; the user's own come before the shipped ones.
    """
    places = np.arange(clubs)
    europe = places < round(clubs * settings.europe_share)
    relegation = places >= clubs - round(clubs * settings.relegation_share)
    rules = rules[rules["league"].map(fold).isin(map(fold, names)) & (rules["from_season"] <= season)]
    sets = [rows for _, rows in rules.groupby(["own", "from_season", "league"]) if len(rows) == clubs]
    if not sets:
        return Prizes(europe, relegation)
    chosen = sets[-1].sort_values("place")
    if chosen["zone"].notna().any():
        europe, relegation = ((chosen["zone"] == zone).to_numpy() for zone in ("europe", "relegation"))
    first = chosen.iloc[0]
    return Prizes(europe, relegation, chosen["revenue"].to_numpy(float), first["currency"], int(first["from_season"]))


def set_up(
    matches: pd.DataFrame,
    season: int,
    outlook: str,
    start: pd.Timestamp,
    people: pd.DataFrame,
    ratings: Ratings,
    rules: pd.DataFrame,
    settings: SimulationSettings,
) -> League:
    """matches: one league season's, of which those after `start` only name its clubs. people: as for `Ratings.of`."""
    name, league_id = matches["league"].iloc[0], matches["league_id"].iloc[0]
    clubs = league_table(matches, start)
    squads = ratings.of(people[people["club_id"].isin(clubs["club_id"])]).astype({"club_id": "int64"})
    known = squads["club_id"].value_counts().reindex(clubs["club_id"], fill_value=0)
    if not _LEAST_CLUBS <= len(clubs) <= MAX_LEAGUE_CLUBS:
        raise NotEnoughData(f"{name} {season_label(season)} has {len(clubs)} clubs; the limit is {MAX_LEAGUE_CLUBS}")
    if known.median() < LEAST_SQUAD:
        raise NotEnoughData(f"most squads of {name} {season_label(season)} are unknown; add that league's line-ups")
    # Results that the ratings have not seen change the table, but say nothing more of the clubs' strengths.
    rated = 2 * (matches["date"] <= min(start, ratings.model["as_of"])).sum() / len(clubs)
    return League(
        name=name,
        league_id=league_id,
        season=season,
        outlook=outlook,
        start=start.date(),
        ratings_as_of=ratings.model["as_of"].date(),
        clubs=clubs,
        fixtures=_fixtures_left(
            matches, clubs, start, outlook in ("replay", "hindsight") or _repeats_fixtures(matches)
        ),
        squads=squads.sort_values(["club_id", "player_id"], ignore_index=True),
        probit=Probit(*ratings.model[["theta1", "theta2", "gamma"]]),
        prizes=prizes(rules, [name, league_id], season, len(clubs), settings),
        stand_in=float(squads["rating"].quantile(_STAND_IN_QUANTILE)),
        unavailable=settings.unavailable,
        variant=ratings.model["variant"],
        doubt=0.0 if ratings.model["variant"] == "published" else doubt_after(rated, outlook == "preview"),
    )


def eve_of(matches: pd.DataFrame) -> pd.Timestamp:
    return matches["date"].min() - pd.Timedelta(days=1)


def season_outlook(
    matches: pd.DataFrame,
    stints: pd.DataFrame,
    day: pd.Timestamp,
    before: Ratings | None,
    now: Ratings,
    rules: pd.DataFrame,
    settings: SimulationSettings,
) -> League:
    """One league season as seen on `day`. `stints` are that season's, in all leagues; `before` is from its start."""
    season, eve = int(matches["season"].iloc[0]), eve_of(matches)
    if is_running(matches, day):
        return set_up(matches, season, "running", day, now.players, now, rules, settings)
    members = (before or now).players
    has_lineups = stints["match_id"].isin(matches["match_id"]).any()
    if has_lineups:
        at_its_clubs = stints["club_id"].isin(matches[["home_club_id", "away_club_id"]].stack().unique())
        stints = stints[stints["player_id"].isin(stints.loc[at_its_clubs, "player_id"])]
        members = season_squads(stints, eve, members[members["player_id"].isin(stints["player_id"])])
        members = members.merge(now.players[["player_id", "name", "role"]])
    if before:
        league = set_up(matches, season, "replay" if has_lineups else "preview", eve, members, before, rules, settings)
        if (league.squads["basis"] != "prior: newcomer").mean() >= 0.5:
            return league
    return set_up(matches, season, "hindsight", eve, members, now, rules, settings)
