"""The paper's ratings at the paper's size, refitted month by month, beside scikit-learn's sparse Ridge."""

import resource

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import Ridge

from benchmarks.common import arguments, report, timed
from footval_dagster.impact import traits
from footval_dagster.impact.plus_minus import PUBLISHED, TOLERANCE, History, PlusMinus

_CLUBS, _SQUAD, _SEASONS, _SIGNINGS = 20, 28, 6, 15
_PAPERS_LEAGUES = 12
_FIRST_DAY = pd.Timestamp("2009-08-01")
MONTHS = pd.date_range("2010-07-01", "2015-07-01", freq="MS")


def made_up_tables(leagues: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """`matches`, `match_segments` and `match_players` of six seasons, with substitutions and transfers."""
    rng, clubs = np.random.default_rng(seed), leagues * _CLUBS
    squads = [np.arange(clubs * _SQUAD).reshape(clubs, _SQUAD)]
    for _ in range(1, _SEASONS):
        squad = rng.permuted(squads[-1], axis=1)
        squad[:, -2:] = rng.permuted(squad[:, -2:], axis=0)
        squad[:, :_SIGNINGS] = squad.max() + 1 + np.arange(clubs * _SIGNINGS).reshape(clubs, -1)
        squads.append(rng.permuted(squad, axis=1))
    season, matchday, pair = np.indices((_SEASONS, 36, clubs // 2)).reshape(3, -1)
    draw = rng.random((_SEASONS, 36, leagues, _CLUBS)).argsort(axis=-1) + np.arange(leagues)[:, None] * _CLUBS
    sides, count = draw.reshape(-1, 2), len(season)
    matches = pd.DataFrame({"match_id": np.arange(count), "league_id": pair * 2 // _CLUBS, "season": season})
    matches = matches.assign(date=_FIRST_DAY + pd.to_timedelta(season * 365 + matchday * 8, "D"), is_league=True)

    picks = (np.arange(_SQUAD) + rng.normal(0, 7, (count, 2, _SQUAD))).argsort(axis=-1)[..., :14]
    players = np.stack(squads)[season[:, None, None], sides[..., None], picks]
    length = 6 + (rng.random(count) < 0.26)
    changed = 1 + rng.random((count, 6)).argsort(axis=1).reshape(count, 2, 3) % (length[:, None, None] - 1)
    first, last = np.zeros(players.shape, int), np.broadcast_to(length[:, None, None] - 1, players.shape).copy()
    first[..., 11:], last[..., 8:11] = changed, changed - 1
    match, side, _ = np.indices(players.shape).reshape(3, -1)
    stints = {"match_id": match, "player_id": players.ravel(), "club_id": sides[match, side], "home": side == 0}
    stints |= {"first_segment": first.ravel(), "last_segment": last.ravel()}

    segments = matches.loc[matches.index.repeat(length), ["match_id", "date"]].assign(home_reds=0, away_reds=0)
    segments["segment"] = segments.groupby("match_id").cumcount()
    segments["minutes"] = np.where(segments["segment"] == 0, 55, rng.integers(1, 13, len(segments)))
    segments["home_goals"], segments["away_goals"] = rng.poisson(np.outer([1.5, 1.1], segments["minutes"] / 90))
    return matches.assign(neutral=False), segments, pd.DataFrame(stints)


def ours(history: History) -> np.ndarray:
    model = PlusMinus(history, PUBLISHED)
    return [model.fit(day).players for day in MONTHS][-1]


def with_scikit_learn(history: History) -> tuple[np.ndarray, float]:
    """The last ratings, and the time inside `Ridge.fit` alone. Building its matrices is not counted."""
    model, seconds = PlusMinus(history, PUBLISHED), 0.0
    design = model.design.running_sum @ model.design.changes
    design.eliminate_zeros()
    players = model.design.players
    for day in MONTHS:
        rows = history.rows_before(day)
        tournaments = model.groups[0][0].members(history.stints_before(rows))
        decay = np.exp(-PUBLISHED.decay * (traits.years_since_2000(pd.Series([day])) - history.years[:rows]))
        x = sparse.diags_array(decay) @ sparse.hstack([design[:rows], design[:rows, :players] @ tournaments], "csr")
        ridge = Ridge(PUBLISHED.penalty, fit_intercept=False, solver="sparse_cg", tol=TOLERANCE)
        seconds += timed(lambda: ridge.fit(x, decay * model.target[:rows]))[1]  # noqa: B023
    return ridge.coef_[:players] + tournaments @ ridge.coef_[design.shape[1] :], seconds


def main() -> None:
    arguments(__doc__)
    history = History(*made_up_tables(_PAPERS_LEAGUES))
    ratings, seconds = timed(lambda: ours(history))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    theirs, peer_seconds = with_scikit_learn(history)
    size = f"{len(history.segments):,} segments x {len(history.player_ids):,} players, {len(MONTHS)} monthly fits"
    figures = {
        "scikit-learn, s": peer_seconds,
        "footval, s": seconds,
        "times faster (target 2)": peer_seconds / seconds,
        "largest difference in a rating": f"{np.abs(ratings - theirs).max():.1e}",
        "peak memory, GiB (target 2)": peak,
    }
    report(size, figures)
    history = History(*made_up_tables(10 * _PAPERS_LEAGUES))
    report("Ten times the size", {"times the time (target 12)": timed(lambda: ours(history))[1] / seconds})


if __name__ == "__main__":
    main()
