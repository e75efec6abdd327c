"""Cost per goal added, and which clubs pay less than the market for what they get."""

import numpy as np
import pandas as pd

from footval_dagster.tables.shared import Z_80

_CLUB = ["league", "club", "currency"]


def cost_per_goal_added(pay: pd.Series, goals_added: pd.Series) -> pd.Series:
    """Undefined at or below zero goals added."""
    return pay / goals_added.where(goals_added > 0)


def club_spending(fair_wages: pd.DataFrame) -> pd.DataFrame:
    """One season's clubs. A club that pays in two currencies has a row for each."""
    paid = fair_wages.dropna(subset="wage")
    pay = paid["wage"] * paid["share"]
    log_sd = np.log(paid["high"] / paid["low"]) / (2 * Z_80)
    paid = paid.assign(
        pay=pay,
        fair=paid["fair_wage"] * paid["share"],
        fair_mean=paid["fair_wage"] * paid["share"] * np.exp(log_sd**2 / 2),
        # Keepers and others with no goals added stay out of both sides of the cost.
        measured_pay=pay.where(paid["goals_added"].notna()),
    )
    by_club = paid.groupby(_CLUB)
    clubs = by_club[["pay", "fair", "fair_mean", "measured_pay", "goals_added"]].sum(min_count=1)
    clubs = clubs.join(by_club[["club_id", "eur_rate"]].first()).assign(players=by_club.size()).reset_index()
    fair_bill = (clubs["fair"] * _league_level(clubs)).fillna(clubs["fair_mean"])
    efficiency = fair_bill / clubs["pay"].where(clubs["pay"] > 0)
    in_league = efficiency.groupby(clubs["league"])
    return clubs.assign(
        wage_bill=clubs["pay"],
        fair_bill=fair_bill,
        saving_per_player=(fair_bill - clubs["pay"]) / clubs["players"],
        efficiency=efficiency,
        efficiency_rank=in_league.rank(ascending=False, method="min").where(in_league.transform("count") > 1),
        cost_per_goal_added=cost_per_goal_added(clubs["measured_pay"], clubs["goals_added"]),
    )


def _league_level(clubs: pd.DataFrame) -> pd.Series:
    """How far the league's other clubs' bills lie above their fair wages.

    A fair wage is a median, and medians add up to less than a bill: without this, most clubs would look wasteful.
    Null for a club with no others, whose ranges then tell how far the mean lies above the median.
    """
    rate = clubs["eur_rate"].fillna(1.0)
    comparable = clubs["currency"].mask(clubs["eur_rate"].notna(), "EUR")
    bills = clubs[["pay", "fair"]].mul(rate, axis=0).where(clubs["fair"].notna(), 0.0, axis=0)
    others = bills.groupby([clubs["league"], comparable]).transform("sum") - bills
    return others["pay"] / others["fair"].where(others["fair"] > 0)
