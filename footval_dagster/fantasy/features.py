"""What was known about each player at each deadline. Nothing here looks past one."""

import numpy as np
import pandas as pd

from footval_dagster.fantasy.club_form import side_performances
from footval_dagster.fantasy.game import DEADLINE, PLAYER, Game, known_before
from footval_dagster.fantasy.scoring import HOUR

SELECTION_HALF_LIVES = (1.5, 5, 20)
"""In his club's matches."""
RATE_HALF_LIVES = {"recent": 6, "long": 35}
"""In full matches of his own."""
RATES = ("goals_scored", "assists", "threat", "creativity", "influence", "bps", "bonus", "saves", "yellow_cards")
EXPECTED = ("expected_goals", "expected_assists")
RIVALS = [*DEADLINE, "team", "position"]
THIS_WEEKS_MARKET = [
    "sold",
    "bought",
    "net_bought",
    "sold_jump",
    "bought_jump",
    "rivals_sold",
    "club_sold",
    "sold_against_club",
]
MARKET_SIGNS = [*THIS_WEEKS_MARKET, "owned", "owned_rank", "owned_of_peak", "sold_before", "net_bought_before"]


def player_features(game: Game) -> pd.DataFrame:
    """`game.rosters`, with each player's record in earlier gameweeks and seasons, his standing and his market."""
    played, rosters = game.played, game.rosters
    after_each = pd.concat([_selection(played), _rates(game)], axis=1).astype("float32")
    after_each[["last_season", "last_club"]] = played[["season"]].assign(club=_club_codes(game, played))
    record = known_before(rosters, after_each, played, ["code"])
    this_season = record.pop("last_season") == rosters["season"]
    record["new_club"] = record.pop("last_club") != _club_codes(game, rosters)
    for column in ("season_matches", "season_yellows", "season_minutes"):
        record[column] = record[column].where(this_season, 0)
    rows = pd.concat([rosters, record], axis=1)
    return pd.concat([rows, _standing(rows), _market(rows)], axis=1)


def fading_sums(values: pd.DataFrame, kept: np.ndarray | float, player: pd.Series) -> pd.DataFrame:
    """Each player's running sums, of which the share `kept` survives each new row of his."""
    numbers, players = pd.factorize(player)
    added, kept = np.nan_to_num(values.to_numpy(dtype=float)), np.broadcast_to(kept, len(values))
    state, sums = np.zeros((len(players), added.shape[1])), np.empty_like(added)
    for rows in player.groupby(player.groupby(numbers).cumcount()).indices.values():
        sums[rows] = state[numbers[rows]] = state[numbers[rows]] * kept[rows, None] + added[rows]
    return pd.DataFrame(sums, columns=values.columns, index=values.index)


def _club_codes(game: Game, rows: pd.DataFrame) -> np.ndarray:
    return rows[["season", "team"]].merge(game.teams, how="left")["code"].to_numpy()


def _selection(played: pd.DataFrame) -> pd.DataFrame:
    minutes, code = played["minutes"], played["code"]
    used = pd.DataFrame({"count": 1, "played": minutes > 0, "hour": minutes >= HOUR, "minutes": minutes / 90})
    columns = {f"minutes_{back + 1}_ago": minutes.groupby(code).shift(back) for back in range(4)}
    for half_life in SELECTION_HALF_LIVES:
        sums = fading_sums(used, 0.5 ** (1 / half_life), code)
        columns |= {f"{name}_{half_life}": sums[name] / sums["count"] for name in ("played", "hour", "minutes")}
    # Absences leave these alone, so they tell an injured regular from a reserve.
    when_used = fading_sums(used.drop(columns="count"), np.where(used["played"], 0.8, 1), code)
    by_season = played.groupby(PLAYER)
    return pd.DataFrame(
        columns
        | {
            "hour_if_used": when_used["hour"] / when_used["played"],
            "minutes_if_used": when_used["minutes"] / when_used["played"],
            "minutes_last_used": minutes.where(used["played"]).groupby(code).ffill(),
            "matches_missed": fading_sums(~used[["played"]], np.where(used["played"], 0, 1), code)["played"],
            "matches_known": code.groupby(code).cumcount().clip(upper=40) + 1,
            "season_matches": by_season.cumcount() + 1,
            "season_minutes": by_season["minutes"].cumsum() / (by_season.cumcount() + 1),
            "season_yellows": by_season["yellow_cards"].cumsum(),
            "last_red": played["red_cards"],
            "last_yellow": played["yellow_cards"],
            "last_points": played["total_points"],
            "last_bps": played["bps"],
            "last_conceded": played["conceded"],
        }
    )


def _rates(game: Game) -> pd.DataFrame:
    """Figures per 90 minutes, and his club's goals per 90 over the same minutes."""
    played = game.played
    share = played["minutes"] / 90
    club = played[["season", "fixture", "team"]].merge(side_performances(game), how="left")["performance"]
    totals = played[[*RATES, *EXPECTED]].assign(
        club_goals=club * share, nineties=share, expected_nineties=share * played["expected_goals"].notna()
    )
    spans = []
    for span, half_life in RATE_HALF_LIVES.items():
        sums = fading_sums(totals, 0.5 ** (share.to_numpy() / half_life), played["code"])
        # Half a match more keeps a cameo's figures within reason.
        rates = sums[[*RATES, "club_goals"]].div(sums["nineties"] + 0.5, axis=0)
        measured = sums["expected_nineties"]
        rates[list(EXPECTED)] = sums[list(EXPECTED)].div(measured.where(measured > 0) + 0.5, axis=0)
        spans.append(rates.join(sums[["nineties", "expected_nineties"]]).add_suffix(f"_{span}"))
    return pd.concat(spans, axis=1)


def _standing(rows: pd.DataFrame) -> pd.DataFrame:
    """Where he stands among the club-mates who want his place."""
    rivals = rows.groupby(RIVALS)
    recent = rows["minutes_1.5"].fillna(0)
    return pd.DataFrame(
        {
            "price_rank": rivals["price"].rank(ascending=False),
            "price_gap": rows["price"] - rivals["price"].transform("median"),
            "price_change": rows["price"] - rows["start_price"],
            "minutes_rank": rivals["minutes_5"].rank(ascending=False),
            "rivals_minutes": rivals["minutes_1.5"].transform("sum") - recent,
        }
    )


def _market(rows: pd.DataFrame) -> pd.DataFrame:
    """Managers sell on news that the archive does not hold. All is measured against the week's total, so a list
    fetched days before the deadline is on the same scale."""
    player = [rows[name] for name in PLAYER]
    totals = rows.groupby(DEADLINE)[["transfers_in", "transfers_out"]].transform("sum")
    shares = 100 * rows[["transfers_in", "transfers_out"]] / totals.where(totals > 0)
    owned = rows["selected_percent"].groupby(player).ffill()
    bought, sold = (15 * shares[side] / (owned + 0.03) for side in ("transfers_in", "transfers_out"))
    net = (shares["transfers_in"] - shares["transfers_out"]) / (shares.sum(axis=1) + 1e-4)
    before = pd.DataFrame({"sold": sold, "net": net, "owned": owned}).join(shares).groupby(player).shift()
    weight = rows["minutes_1.5"].fillna(0)
    rivals, club = [rows[name] for name in RIVALS], [rows[name] for name in RIVALS[:-1]]
    leaving = weight * sold.clip(upper=6)
    club_sold = leaving.groupby(club).transform("sum") / (weight.groupby(club).transform("sum") + 0.1)
    return pd.DataFrame(
        {
            "owned": owned,
            "owned_rank": owned.groupby(rivals).rank(ascending=False),
            "owned_of_peak": (owned + 0.03) / (owned.groupby(player).cummax() + 0.03),
            "sold": sold,
            "bought": bought,
            "net_bought": net,
            "sold_jump": (shares["transfers_out"] + 1e-4) / (before["transfers_out"] + 1e-4),
            "bought_jump": (shares["transfers_in"] + 1e-4) / (before["transfers_in"] + 1e-4),
            "rivals_sold": leaving.groupby(rivals).transform("sum") - leaving,
            "club_sold": club_sold.where(sold.notna()),
            "sold_against_club": sold / (club_sold + 0.05),
            "sold_before": before["sold"],
            "net_bought_before": before["net"],
        }
    )
