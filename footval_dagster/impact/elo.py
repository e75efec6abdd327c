"""Club strength from results alone: Elo, and a quicker measure of form that also reads shots."""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pandas as pd

_K = 20
_HOME_POINTS = 65
_FIRST_RATING = 1500.0
_CUP_ONLY_RATING = 1300.0
_PROMOTED_POINTS = 100
_FORM_STEP = 0.04
_FORM_HOME_GOALS = 0.35
_PROMOTED_GOALS = 0.4
_SHOTS_SHARE = 0.6
_RECENT_MATCHES = 200


def shot_margins(matches: pd.DataFrame) -> pd.Series:
    """Goal difference at the league's recent goals per shot, which absorbs changes in how shots are counted."""
    margins = []
    for what in ("shots", "on_target"):
        # Only some providers count shots.
        counted = matches.reindex(columns=["league_id", "home_goals", "away_goals", f"home_{what}", f"away_{what}"])
        counted = counted.dropna(subset=[f"home_{what}", f"away_{what}"])
        home, away = counted[f"home_{what}"], counted[f"away_{what}"]
        totals = pd.DataFrame({"goals": counted["home_goals"] + counted["away_goals"], "shots": home + away})
        recent = totals.groupby(counted["league_id"]).rolling(_RECENT_MATCHES, min_periods=1).sum().droplevel(0)
        margins.append((home - away) * recent["goals"] / recent["shots"].where(recent["shots"] > 0))
    return pd.concat(margins, axis=1).mean(axis=1).reindex(matches.index)


def published_elo(matches: pd.DataFrame, clubelo: pd.DataFrame, side: str) -> np.ndarray:
    """ClubElo's rating of that side before each match, or NaN. `clubelo` has club_id, elo, valid_from, valid_to."""
    asked = pd.DataFrame({"club_id": matches[f"{side}_club_id"].astype("int64"), "date": matches["date"]})
    found = pd.merge_asof(asked, clubelo.sort_values("valid_from"), left_on="date", right_on="valid_from", by="club_id")
    return found["elo"].where(found["date"] <= found["valid_to"]).to_numpy(float)


def with_elo_and_form(matches: pd.DataFrame, clubelo: pd.DataFrame) -> pd.DataFrame:
    """Adds shot_margin, form_gap, and for each side its elo before the match, elo_after and elo_source.

    Matches are in date order. A ClubElo rating replaces ours wherever there is one, so the others follow its scale.
    """
    matches = matches.assign(shot_margin=shot_margins(matches))
    margin = (matches["home_goals"] - matches["away_goals"]).to_numpy(float)
    steadied = margin + _SHOTS_SHARE * np.nan_to_num(matches["shot_margin"].to_numpy(float) - margin)
    given = np.column_stack([published_elo(matches, clubelo, side) for side in ("home", "away")])
    fixtures = matches[["league_id", "season", "is_league", "neutral", "home_club_id", "away_club_id"]]

    elo: dict[int, float] = {}
    form: dict[int, float] = defaultdict(float)
    members: dict[tuple[str, int], set[int]] = defaultdict(set)
    last_league_season: dict[int, int] = {}
    rows = np.empty((len(matches), 5))
    for (league, season, is_league, neutral, *clubs), goals, signal, known, row in zip(
        fixtures.itertuples(index=False, name=None), margin.tolist(), steadied.tolist(), given, rows, strict=True
    ):
        for club, rating in zip(clubs, known.tolist(), strict=True):
            if is_league and club not in members[league, season]:
                last_season = members[league, season - 1]
                # A club that was seen last season, in any league, keeps its own rating.
                if last_season and last_league_season.get(club, 0) < season - 1:
                    elo[club] = fmean(elo[other] for other in last_season) - _PROMOTED_POINTS
                    form[club] = fmean(form[other] for other in last_season) - _PROMOTED_GOALS
                members[league, season].add(club)
                last_league_season[club] = season
            if not np.isnan(rating):
                elo[club] = rating
            elo.setdefault(club, _FIRST_RATING if is_league else _CUP_ONLY_RATING)
        home, away = clubs
        expected = 1 / (1 + 10 ** ((elo[away] - elo[home] - (0 if neutral else _HOME_POINTS)) / 400))
        moved = _K * max(abs(goals), 1) ** 0.5 * ((goals > 0) + (goals == 0) / 2 - expected)
        row[:] = elo[home], elo[away], elo[home] + moved, elo[away] - moved, form[home] - form[away]
        elo[home], elo[away] = elo[home] + moved, elo[away] - moved
        surprise = _FORM_STEP * (signal - form[home] + form[away] - (0 if neutral else _FORM_HOME_GOALS))
        form[home], form[away] = form[home] + surprise, form[away] - surprise

    columns = ["home_elo", "away_elo", "home_elo_after", "away_elo_after", "form_gap"]
    sources = np.where(np.isnan(given), "results", "clubelo")
    return matches.join(pd.DataFrame(rows, matches.index, columns)).assign(
        home_elo_source=sources[:, 0], away_elo_source=sources[:, 1]
    )


def club_elo(matches: pd.DataFrame) -> pd.DataFrame:
    """Rows of `club_elo`, from the result of `with_elo_and_form`."""
    names = {"club_id": "club_id", "team": "club", "elo_after": "elo", "elo_source": "source"}
    sides = [
        matches[["league_id", "date", "season"]].assign(**{new: matches[f"{side}_{old}"] for old, new in names.items()})
        for side in ("home", "away")
    ]
    return pd.concat(sides).sort_values(["date", "club_id"], kind="stable")
