"""What a player is paid and should be, and what a deal for him would cost in all."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from math import isfinite
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

from footval_dagster.errors import FootvalError
from footval_dagster.limits import MAX_CONTRACT_YEARS
from footval_dagster.pay.settings import PaySettings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from footval_dagster.store.reader import Snapshot

KEEPS_SEASONS = 2
"""How many seasons an older wage or pay curve still stands in for a missing one."""

_DRAWS = 20_000
_Z_80 = NormalDist().inv_cdf(0.9)


@dataclass(frozen=True)
class Amount:
    """Money with its 80% range."""

    value: float
    low: float
    high: float
    currency: str = "EUR"

    @classmethod
    def exactly(cls, value: float, currency: str = "EUR") -> Amount:
        return cls(value, value, value, currency)

    def times(self, factor: float, currency: str | None = None) -> Amount:
        return Amount(self.value * factor, self.low * factor, self.high * factor, currency or self.currency)


@dataclass(frozen=True)
class DealCost:
    years: float
    fee: Amount
    wages: Amount
    """Over the whole contract."""
    resale: Amount | None
    total: Amount | None
    """Fee plus wages less resale. None where the parts are in currencies that no rate joins."""
    note: str


def deal_cost(
    fee: Amount, wage: Amount, years: float, resale: Amount | None = None, rates: Mapping[str, float] | None = None
) -> DealCost:
    """The cost of buying a player, paying him `wage` a year and selling him. `rates` are euros per unit."""
    if not 0 < years <= MAX_CONTRACT_YEARS:
        raise FootvalError(f"A contract runs for more than 0 and at most {MAX_CONTRACT_YEARS} years, not {years}.")
    for name, amount in (("fee", fee), ("wage", wage), ("resale value", resale)):
        if amount and not (0 <= amount.low <= amount.value <= amount.high and isfinite(amount.high)):
            raise FootvalError(f"The {name} must be 0 or more, and inside its range.")
    wages = wage.times(years)
    parts = [fee, wages, resale or Amount.exactly(0, fee.currency)]
    notes = [] if resale else ["No resale value is counted."]
    if len({part.currency for part in parts}) > 1:
        known = {"EUR": 1.0, **(rates or {})}
        foreign = sorted({part.currency for part in parts} - {"EUR"})
        if missing := [currency for currency in foreign if currency not in known]:
            cause = f"No total: give a rate for {' and '.join(missing)} as eur_rates under [pay] in settings.toml."
            return DealCost(years, fee, wages, resale, None, cause)
        parts = [part.times(known[part.currency], "EUR") for part in parts]
        notes += [f"1 {currency} is taken as {known[currency]:.4g} EUR." for currency in foreign]
    return DealCost(years, fee, wages, resale, _net(*parts), " ".join(notes))


def _net(fee: Amount, wages: Amount, resale: Amount) -> Amount:
    """The three errors are taken as independent, so the range is narrower than the sum of the extremes."""
    import numpy as np

    normal = np.random.default_rng(0).standard_normal((3, _DRAWS))
    totals = _draws(fee, normal[0]) + _draws(wages, normal[1]) - _draws(resale, normal[2])
    low, high = np.quantile(totals, [0.1, 0.9]).tolist()
    value = fee.value + wages.value - resale.value
    return Amount(value, min(low, value), max(high, value), fee.currency)


def _draws(amount: Amount, normal: np.ndarray) -> np.ndarray:
    """Outcomes whose median and 80% range are the amount's: log-normal on each side, unless the range reaches 0."""
    import numpy as np

    end, reach = np.where(normal < 0, amount.low, amount.high), np.abs(normal) / _Z_80
    if amount.low == 0:
        return np.maximum(amount.value + (end - amount.value) * reach, 0)
    return amount.value * (end / amount.value) ** reach


def eur_rates(db: Snapshot, season: int) -> dict[str, float]:
    """Euros to one unit of each currency that has a rate: the user's settings, else the latest that a wage used."""
    used = db.rows(
        """
        SELECT currency, arg_max(eur_rate, season) AS rate FROM (
            SELECT currency, season, eur_rate FROM wages
            UNION ALL SELECT 'GBP', season, round(median(wage / wage_gbp), 4) FROM fbref_wages
            WHERE currency = 'EUR' AND wage_gbp > 0 GROUP BY season)
        WHERE eur_rate IS NOT NULL AND season <= ? GROUP BY currency
        """,
        [season],
    )
    settings = PaySettings.load(db.home.settings_path)
    return {row["currency"]: row["rate"] for row in used} | settings.eur_rates | {"EUR": 1.0}


def wage_season(db: Snapshot, season: int, as_of: date | None) -> int:
    """The season whose wages a replay of `as_of` may see: the one before, if this one's estimates are dated later."""
    dated = db.rows("SELECT max(as_of)::DATE AS day FROM fair_wages WHERE season = ?", [season])[0]["day"]
    return season - 1 if as_of and dated and as_of < dated else season


def player_pay(db: Snapshot, player_id: int, season: int) -> dict[str, Any] | None:
    """His latest pay up to `season`: the columns of `fair_wages`, with `next_wage`, `next_low` and `next_high`.

    Its own `season` says how old it is. The estimates are null where only his wage is known.
    """
    found = db.rows(
        """
        SELECT w.league, w.season, w.player_id, w.name, w.club, w.club_id, w.wage, w.currency, w.eur_rate, w.share,
            w.source AS wage_source, coalesce(f.as_of, n.as_of) AS as_of, f.fair_wage, f.low, f.high,
            f.club_wage, f.club_low, f.club_high, f.minutes, f.goals_added, f.goals_added_basis, f.style,
            f.cost_per_goal_added, n.next_wage, n.low AS next_low, n.high AS next_high
        FROM wages w
        LEFT JOIN fair_wages f USING (season, league, club, player_id)
        LEFT JOIN next_wages n USING (season, league, player_id)
        WHERE w.player_id = ? AND w.season BETWEEN ? AND ? AND coalesce(w.wage, f.fair_wage, f.club_wage) IS NOT NULL
        ORDER BY w.season DESC, w.source = 'payroll' DESC, w.share DESC, w.club LIMIT 1
        """,
        [player_id, season - KEEPS_SEASONS, season],
    )
    return found[0] if found else None


def wage_estimates(db: Snapshot, season: int, players: pd.DataFrame, club_id: int | None = None) -> pd.DataFrame:
    """What each of `players` (player_id, market_value_eur, age) would cost a year, in euros, on the same index.

    A known wage comes first, then the pay curve of `club_id`, or of the market where that club has none. A player
    whom `club_id` would have to buy gets the higher of the two, as few move for a cut. `basis` says which it is;
    where nothing can be said, the amounts are null.
    """
    import pandas as pd

    from footval_dagster.pay.curves import quote

    amounts = ["wage_eur", "low_eur", "high_eur"]
    estimates = pd.DataFrame(float("nan"), index=players.index, columns=amounts).assign(basis=None)
    if curve := _curve(db, season, club_id):
        estimates[amounts] = quote(curve, players["market_value_eur"].where(lambda value: value > 0), players["age"])
        estimates.loc[estimates["wage_eur"].notna(), "basis"] = "club's curve" if curve["club"] else "market's curve"
    known = db.frame(
        """
        SELECT player_id, club_id, wage * eur_rate AS wage_eur FROM wages
        WHERE season BETWEEN ? AND ? AND wage * eur_rate IS NOT NULL
        QUALIFY row_number() OVER (
            PARTITION BY player_id ORDER BY season DESC, source = 'payroll' DESC, share DESC, club) = 1
        """,
        [season - 1, season],
    ).set_index("player_id")
    wage = players["player_id"].map(known["wage_eur"]).astype(float)
    stays = players["player_id"].isin(known.index if club_id is None else known.index[known["club_id"].isin([club_id])])
    keeps = wage.notna() & (stays | ~(estimates["wage_eur"] > wage))
    estimates["low_eur"] = estimates["low_eur"].clip(lower=wage).mask(keeps, wage)
    estimates["high_eur"] = estimates["high_eur"].clip(lower=wage).mask(stays).fillna(wage)
    estimates["wage_eur"] = estimates["wage_eur"].mask(keeps, wage)
    estimates["basis"] = estimates["basis"].mask(keeps, "known wage")
    return players[["player_id"]].join(estimates)


def _curve(db: Snapshot, season: int, club_id: int | None) -> dict[str, Any] | None:
    found = db.rows(
        "SELECT * FROM wage_curves WHERE season BETWEEN ? AND ? AND (club IS NULL OR club_id = ?) "
        "ORDER BY club IS NULL, season DESC LIMIT 1",
        [season - KEEPS_SEASONS, season, club_id],
    )
    return found[0] if found else None


def player_deal(
    db: Snapshot,
    player_id: int,
    season: int,
    years: float = 3,
    fee: Amount | None = None,
    wage: Amount | None = None,
    as_of: date | None = None,
) -> DealCost | None:
    """What buying him after `season` would cost. A `fee` or `wage` that is given replaces the estimate.

    Nothing known after `as_of` is used. None where there is no fee or no wage to go on.
    """
    who = [player_id, season, as_of or date.max]
    paid_in = wage_season(db, season, as_of)
    fee = fee or _estimate(db, "fee_estimates", "fee_eur", who)
    wage, wage_note = (wage, "") if wage else _new_wage(db, who, paid_in)
    if fee is None or wage is None:
        return None
    horizon = min(max(round(years), 1), 3)
    resale = _estimate(db, "value_forecasts", "forecast_eur", who, f"AND horizon_years = {horizon}")
    cost = deal_cost(fee, wage, years, resale, eur_rates(db, paid_in))
    resale_note = f"Resale is his forecast value in {horizon} year{'s' * (horizon > 1)}." if resale else ""
    note = " ".join(filter(None, [wage_note, resale_note, cost.note]))
    return DealCost(years, cost.fee, cost.wages, cost.resale, cost.total, note)


def _estimate(db: Snapshot, table: str, column: str, who: list[Any], only: str = "") -> Amount | None:
    found = db.rows(
        f"SELECT {column} AS value, low_eur AS low, high_eur AS high FROM {table} "
        f"WHERE player_id = ? AND season = ? AND as_of <= ? {only} ORDER BY as_of DESC LIMIT 1",
        who,
    )
    return Amount(**found[0]) if found else None


def _new_wage(db: Snapshot, who: list[Any], season: int) -> tuple[Amount | None, str]:
    """The wage of a new contract, and the words that say where it is from."""
    pay = player_pay(db, who[0], season) or {}
    if pay.get("next_wage"):
        expected = Amount(pay["next_wage"], pay["next_low"], pay["next_high"], pay["currency"])
        return expected, "The wage is that expected in his next contract."
    if pay.get("fair_wage"):
        floor = pay["wage"] or 0
        fair = Amount(max(pay["fair_wage"], floor), max(pay["low"], floor), max(pay["high"], floor), pay["currency"])
        return fair, "The wage is his fair wage, or his present one if that is higher."
    if pay.get("wage"):
        return Amount.exactly(pay["wage"], pay["currency"]), "The wage is his present one."
    profile = db.frame(
        "SELECT player_id, market_value_eur, age FROM player_profiles WHERE player_id = ? AND season = ? "
        "AND as_of <= ? ORDER BY as_of DESC LIMIT 1",
        who,
    )
    quoted = wage_estimates(db, season, profile).dropna(subset="wage_eur")
    if quoted.empty:
        return None, ""
    note = "The wage is what the leagues with known wages pay for his market value and age."
    return Amount(*quoted[["wage_eur", "low_eur", "high_eur"]].iloc[0].tolist()), note
