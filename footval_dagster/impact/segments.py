"""Cuts matches into segments, in which the players on the pitch stay the same, and finds those that do not add up.

The inputs are one provider's tables (`tables.matches.Provider`). A goal in the minute of a change counts before it,
unless the scorer is the one who came on.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footval_dagster.impact.selection import ELEVEN

_CLOCK = 1000
"""Longer than any match, so that match x _CLOCK + minute orders all moments."""
_CLOCK_SLACK = 10
"""Minutes by which two clocks may differ, one counting stoppage time and the other not."""
_APPEARANCE = ["match", "home", "player", "role", "starter", "minute_on", "minute_off"]
_STINT = ["match", "home", "player", "role", "first_segment", "last_segment", "minutes"]


@dataclass(frozen=True)
class Cut:
    segments: pd.DataFrame
    """match, segment, minutes, home_goals, away_goals, home_reds, away_reds."""
    stints: pd.DataFrame
    """The known players' spells on the pitch: match, home, player, role, first_segment, last_segment, minutes."""
    left_out: pd.Series
    """The reason, by match. One whose elevens are sound keeps them, in a single segment of no minutes."""


def cut_matches(matches: pd.DataFrame, appearances: pd.DataFrame, events: pd.DataFrame, size: int = ELEVEN) -> Cut:
    """`size` is the number of players that start for each team."""
    matches = matches[matches["match"].isin(appearances["match"].unique())].reset_index(drop=True)
    players = _on_the_clock(appearances.filter(_APPEARANCE), matches, ["minute_on", "minute_off"])
    events = _on_the_clock(events, matches, ["minute"])
    players["minute_on"] = players["minute_on"].mask(players["starter"], 0.0)
    players["minute_off"] = players["minute_off"].fillna(players["length"])
    events = events.merge(
        players.loc[players["player"].notna(), ["at", "player", "home", "minute_on", "minute_off"]]
        .drop_duplicates(["at", "player"])
        .rename(columns={"home": "plays_at_home"}),
        how="left",
        on=["at", "player"],
    )
    players = _sent_off(players, events)
    goals = events[events["kind"] != "red_card"]

    bad_elevens = _first_reason(len(matches), _eleven_faults(players, len(matches), size))
    reasons = bad_elevens.fillna(matches["flag"]).fillna(
        _first_reason(len(matches), _event_faults(matches, players, events, goals))
    )
    sound = reasons.isna().to_numpy()
    segments, stints = _segments(matches[sound], players[sound[players["at"]]], goals[sound[goals["at"]]], size)
    wrong_count = segments.loc[segments["miscounted"], "at"]
    reasons.loc[wrong_count] = "substitutions and red cards do not leave the right number of players"

    sound = reasons.isna().to_numpy()
    elevens_only = ~sound & bad_elevens.isna().to_numpy()
    unrated = pd.DataFrame({"at": np.flatnonzero(elevens_only)}).reindex(columns=segments.columns, fill_value=0)
    starters = players[elevens_only[players["at"]] & players["starter"]]
    segments = pd.concat([segments[sound[segments["at"]]], unrated], ignore_index=True)
    stints = pd.concat([stints[sound[stints["at"]]], starters.assign(first_segment=0, last_segment=0, minutes=0.0)])
    return Cut(
        segments.assign(match=matches["match"].to_numpy()[segments["at"]]).drop(columns=["at", "miscounted"]),
        stints.filter(_STINT)[stints["player"].notna()].reset_index(drop=True),
        reasons.set_axis(matches["match"]).dropna(),
    )


def _on_the_clock(rows: pd.DataFrame, matches: pd.DataFrame, times: list[str]) -> pd.DataFrame:
    """The rows of these matches, with `at` (which match) and whole minutes that lie within it."""
    rows = rows.assign(at=pd.Index(matches["match"]).get_indexer(rows["match"]))
    rows = rows[rows["at"] >= 0].reset_index(drop=True)
    rows["length"] = np.ceil(matches["length"].to_numpy(float))[rows["at"]]
    for column in times:
        rows[column] = np.clip(np.ceil(rows[column].to_numpy(float)), 0, rows["length"].to_numpy())
    return rows


def _sent_off(players: pd.DataFrame, events: pd.DataFrame) -> pd.DataFrame:
    """A red card ends a player's match, unless he had already been replaced."""
    reds = events[(events["kind"] == "red_card") & events["player"].notna()]
    players = players.join(reds.groupby(["at", "player"])["minute"].min().rename("red"), on=["at", "player"])
    replaced = pd.MultiIndex.from_frame(players[["at", "home", "minute_off"]]).isin(
        pd.MultiIndex.from_frame(players[["at", "home", "minute_on"]])
    )
    slack = np.where(replaced, 0, _CLOCK_SLACK)
    players["sent_off"] = players["red"] <= players["minute_off"] + slack
    ends = np.maximum(np.minimum(players["red"], players["minute_off"]), players["minute_on"])
    players["minute_off"] = players["minute_off"].mask(players["sent_off"], ends)
    return players


def _per_side(rows: pd.DataFrame, count: int) -> np.ndarray:
    """Rows per match, home then away."""
    return np.bincount(rows["at"] * 2 + ~rows["home"].astype(bool), minlength=2 * count).reshape(count, 2)


def _eleven_faults(players: pd.DataFrame, count: int, size: int) -> dict[str, np.ndarray]:
    named = players[players["player"].notna()]
    starters = _per_side(players[players["starter"]], count)
    return {
        "a player is listed twice": named.loc[named.duplicated(["at", "player"]), "at"].to_numpy(),
        "a side does not have eleven starters": np.flatnonzero((starters != size).any(axis=1)),
    }


def _event_faults(
    matches: pd.DataFrame, players: pd.DataFrame, events: pd.DataFrame, goals: pd.DataFrame
) -> dict[str, np.ndarray]:
    score = matches[["home_goals", "away_goals"]].to_numpy()
    scorers = goals[goals["plays_at_home"].notna()]
    wrong_club = (scorers["plays_at_home"] == scorers["home"]) == (scorers["kind"] == "own_goal")
    minute = scorers["minute"]
    off_pitch = (minute < scorers["minute_on"] - _CLOCK_SLACK) | (minute > scorers["minute_off"] + _CLOCK_SLACK)
    matters = (events["kind"] != "red_card") | events["plays_at_home"].notna()
    return {
        "the goals do not add up to the score": np.flatnonzero((_per_side(goals, len(matches)) != score).any(axis=1)),
        "a scorer is listed under the wrong club": scorers.loc[wrong_club, "at"].to_numpy(),
        "a scorer was not on the pitch": scorers.loc[off_pitch, "at"].to_numpy(),
        "a goal or red card has no minute": events.loc[matters & events["minute"].isna(), "at"].to_numpy(),
        "a substitution has no minute": players.loc[players["minute_on"].isna(), "at"].to_numpy(),
        "a player goes off before he comes on": players.loc[
            players["minute_off"] < players["minute_on"], "at"
        ].to_numpy(),
    }


def _first_reason(count: int, faults: dict[str, np.ndarray]) -> pd.Series:
    reasons = pd.Series(None, index=range(count), dtype="str")
    for reason, matches in reversed(faults.items()):
        reasons.loc[matches] = reason
    return reasons


def _segments(
    matches: pd.DataFrame, players: pd.DataFrame, goals: pd.DataFrame, size: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    def moments(rows: pd.DataFrame, minute: pd.Series) -> np.ndarray:
        return (rows["at"] * _CLOCK + minute).to_numpy(np.int64)

    came_on, went_off = moments(players, players["minute_on"]), moments(players, players["minute_off"])
    final_whistles = moments(players, players["length"])
    starts = np.setdiff1d(np.concatenate([came_on, went_off]), final_whistles)
    at = starts // _CLOCK
    kick_off = np.searchsorted(starts, at * _CLOCK)
    ends = np.minimum(np.append(starts[1:], np.iinfo(np.int64).max), at * _CLOCK + np.ceil(matches["length"][at]))
    first, after = np.searchsorted(starts, came_on), np.searchsorted(starts, went_off)
    match_over = np.searchsorted(starts, final_whistles)

    def running_count(begin: np.ndarray, end: np.ndarray) -> np.ndarray:
        size = len(starts) + 1
        return np.cumsum(np.bincount(begin, minlength=size) - np.bincount(end, minlength=size))[:-1]

    just_came_on = (goals["minute"] == goals["minute_on"]) & (goals["minute"] < goals["length"])
    scored_in = np.searchsorted(starts, moments(goals, goals["minute"].clip(lower=1) + just_came_on)) - 1
    segments = pd.DataFrame(
        {"at": at, "segment": np.arange(len(starts)) - kick_off, "minutes": np.asarray(ends - starts, float)}
    ).assign(miscounted=False)
    for side, at_home in (("home", True), ("away", False)):
        own = players["home"].to_numpy(bool) == at_home
        dismissed = own & players["sent_off"].to_numpy()
        segments[f"{side}_goals"] = np.bincount(scored_in[goals["home"] == at_home], minlength=len(starts))
        segments[f"{side}_reds"] = running_count(after[dismissed], match_over[dismissed])
        segments["miscounted"] |= running_count(first[own], after[own]) + segments[f"{side}_reds"] != size

    played = after > first
    stints = players[played].assign(
        first_segment=segments["segment"].to_numpy()[first[played]],
        last_segment=segments["segment"].to_numpy()[after[played] - 1],
        minutes=(went_off - came_on)[played].astype(float),
    )
    return segments, stints
