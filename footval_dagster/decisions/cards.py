"""One card per player and date, with every group's headline numbers on it."""

from dataclasses import dataclass
from datetime import date

from footval_dagster.decisions.caching import per_version
from footval_dagster.decisions.moments import Moment
from footval_dagster.store.reader import Snapshot
from footval_dagster.tables.seasons import DAYS_IN_YEAR
from footval_dagster.tables.transfermarkt import PSEUDO_CLUBS

ENOUGH_MINUTES = 450
STALE_DAYS = 365
WITHOUT_CLUB = 515


@dataclass(slots=True)
class Card:
    """A player as he stood on one date. Money is in euros, wages are for a year, and ranges hold 80%."""

    player_id: int
    name: str
    position: str | None = None
    age: float | None = None
    country: str | None = None
    birth_country: str | None = None
    birth_date: date | None = None
    club: str | None = None
    club_id: int | None = None
    league: str | None = None
    league_id: str | None = None
    played_in: str | None = None
    """The league of his minutes and statistics, which is another if he has moved since."""
    played_for: str | None = None
    """The club that he last played for, if he has left it."""
    joined: date | None = None
    """The day of a move since he last played for his old club, unless it only ended a loan."""
    minutes: float | None = None
    """League minutes in the season; in mid-season, with those of the season before."""
    minutes_share: float | None = None
    injured_share: float | None = None
    style: str | None = None
    contract_end: date | None = None
    market_value_eur: float | None = None
    value_date: date | None = None
    forecast_eur: float | None = None
    """One year ahead."""
    forecast_low_eur: float | None = None
    forecast_high_eur: float | None = None
    gain_eur: float | None = None
    growth: float | None = None
    fair_value_eur: float | None = None
    fair_low_eur: float | None = None
    fair_high_eur: float | None = None
    gap_eur: float | None = None
    """Fair value less market value."""
    verdict: str | None = None
    fee_eur: float | None = None
    fee_low_eur: float | None = None
    fee_high_eur: float | None = None
    contract_factor: float | None = None
    price_eur: float | None = None
    """What getting him would cost: the club sheet's word, else the likely fee, else the market value."""
    price_basis: str | None = None
    wage_eur: float | None = None
    fair_wage_eur: float | None = None
    fair_wage_high_eur: float | None = None
    goals_added: float | None = None
    rating: float | None = None
    rating_sd: float | None = None
    rating_basis: str | None = None
    evidence: str | None = None
    thin: str | None = None
    """Why the evidence on him is thin; None if it is not."""
    loan: bool = False
    unavailable: bool = False
    home_grown: bool | None = None
    from_sheet: tuple[str, ...] = ()
    """The fields that the club sheet has overridden."""

    @property
    def likely_wage_eur(self) -> float | None:
        return self.fair_wage_eur if self.wage_eur is None else self.wage_eur

    @property
    def cost_per_goal_eur(self) -> float | None:
        wage, goals = self.likely_wage_eur, self.goals_added
        return wage / goals if wage and goals and goals > 0 else None

    @property
    def club_key(self) -> str | None:
        """Names his club in an address, also where it is not linked to Transfermarkt."""
        if self.club_id in PSEUDO_CLUBS or self.club is None:
            return None
        return f"{self.club} ({self.league})" if self.club_id is None else str(self.club_id)


def valued_players(which_dates: str) -> str:
    """SQL for the value group's view of each player, shared with the track record so that it tests the real list."""
    return f"""
        WITH profiles AS (
            SELECT season, as_of, player_id, name, position, age, club, club_id, league, league_id, minutes_share,
                injured_share, contract_expires AS contract_end, market_value_eur, value_date, evidence,
                CASE WHEN as_of < make_date(season + 1, 6, 1)
                    THEN coalesce(minutes + minutes_before, minutes, minutes_before) ELSE minutes END AS minutes
            FROM player_profiles WHERE {which_dates})
        SELECT profiles.*, forecast_eur, forecast_low_eur, forecast_high_eur,
            forecast_eur - market_value_eur AS gain_eur, forecast_eur / market_value_eur - 1 AS growth,
            fair_value_eur, fair_low_eur, fair_high_eur, fair_value_eur - market_value_eur AS gap_eur, verdict,
            CASE WHEN market_value_eur IS NULL THEN 'no recent market value'
                WHEN as_of - value_date > {STALE_DAYS} THEN 'market value over a year old'
                WHEN minutes < {ENOUGH_MINUTES} THEN 'under {ENOUGH_MINUTES} minutes'
                -- Where hardly anyone has minutes on record, lacking them says nothing about him.
                WHEN minutes IS NULL AND avg((minutes IS NOT NULL)::INT) OVER (PARTITION BY as_of) > 0.2
                    THEN 'no minutes on record' END AS thin
        FROM profiles
        LEFT JOIN (SELECT as_of, player_id, forecast_eur, low_eur AS forecast_low_eur, high_eur AS forecast_high_eur
            FROM value_forecasts WHERE horizon_years = 1 AND {which_dates}) USING (as_of, player_id)
        LEFT JOIN (SELECT as_of, player_id, fair_value_eur, low_eur AS fair_low_eur, high_eur AS fair_high_eur, verdict
            FROM fair_values WHERE {which_dates}) USING (as_of, player_id)"""


_CARDS = f"""
    WITH valued AS ({valued_players("season = $season AND as_of = $as_of")}),
    paid AS (
        SELECT player_id, w.season, w.name, w.club, w.club_id, league, w.wage * w.eur_rate AS wage_eur,
            fair_wage * w.eur_rate AS fair_wage_eur, high * w.eur_rate AS fair_wage_high_eur, minutes
        FROM wages w LEFT JOIN (FROM fair_wages WHERE as_of <= $until) USING (season, league, club, player_id)
        LEFT JOIN (SELECT player_id, arg_max(to_club_id, date) AS moved_to FROM tm_transfers WHERE date <= $as_of
            GROUP BY player_id) USING (player_id)
        WHERE w.season BETWEEN $finished - 1 AND $finished
        QUALIFY row_number() OVER (PARTITION BY player_id ORDER BY w.season DESC, w.source = 'payroll' DESC,
            coalesce(w.club_id = moved_to, false) DESC, w.share DESC, w.club) = 1),
    added AS (
        SELECT player_id, sum(goals_added) AS goals_added, arg_max(style, minutes) AS style
        FROM goals_added WHERE season BETWEEN $finished - 1 AND $finished GROUP BY player_id, season
        QUALIFY row_number() OVER (PARTITION BY player_id ORDER BY season = $last_whole DESC, season DESC) = 1),
    rated AS (
        SELECT player_id, name, rating, rating_sd, basis AS rating_basis FROM plus_minus
        WHERE season >= $season - 1 AND as_of = (SELECT max(as_of) FROM plus_minus WHERE as_of <= $until)),
    fees AS (
        SELECT player_id, fee_eur, low_eur AS fee_low_eur, high_eur AS fee_high_eur, contract_factor
        FROM fee_estimates WHERE season = $season AND as_of = $as_of),
    everyone AS (
        SELECT player_id FROM valued UNION SELECT player_id FROM paid WHERE season = $finished
        UNION SELECT player_id FROM rated WHERE NOT EXISTS (FROM valued))
    SELECT player_id, coalesce(players.name, valued.name, paid.name, rated.name) AS name, country, birth_date,
        coalesce(valued.position, players.position) AS position,
        coalesce(valued.age, ($as_of - birth_date) / $days_in_year) AS age,
        coalesce(valued.club, paid.club) AS club, coalesce(valued.minutes, paid.minutes) AS minutes,
        if(valued.club IS NULL, paid.club_id, valued.club_id) AS club_id,
        if(valued.club IS NULL, paid.league, valued.league) AS league, valued.league AS played_in,
        if(valued.player_id IS NULL, 'no recent market value', thin) AS thin,
        valued.* EXCLUDE (season, as_of, player_id, name, position, age, club, club_id, league, minutes, thin),
        fees.* EXCLUDE (player_id), added.* EXCLUDE (player_id), rated.* EXCLUDE (player_id, name),
        birth_country, wage_eur, fair_wage_eur, fair_wage_high_eur, coalesce(fee_eur, market_value_eur) AS price_eur,
        CASE WHEN fee_eur IS NOT NULL THEN 'likely fee' WHEN market_value_eur > 0 THEN 'market value' END AS price_basis
    FROM everyone LEFT JOIN valued USING (player_id) LEFT JOIN paid USING (player_id) LEFT JOIN added USING (player_id)
    LEFT JOIN rated USING (player_id) LEFT JOIN fees USING (player_id) LEFT JOIN players USING (player_id)
    LEFT JOIN (SELECT player_id, birth_country FROM tm_players) USING (player_id)
    ORDER BY player_id"""

_RECENT_MOVES = """
    SELECT player_id, date, to_club_id AS club_id, to_club_name AS club,
        list(from_club_id) FILTER (date >= $as_of - 365) OVER his AS just_left,
        -- Most files don't mark loans, but a free move back to a club that he lately left ends one.
        kind = 'loan_return' OR (kind = 'free_or_loan' AND list_contains(list(from_club_id) OVER his, to_club_id))
            AS returned
    FROM tm_transfers WHERE date BETWEEN $as_of - 800 AND $as_of WINDOW his AS (PARTITION BY player_id)
    QUALIFY date >= $as_of - 365
        AND row_number() OVER (his ORDER BY date DESC, kind = 'loan_return', to_club_id) = 1"""


@per_version(4)
def public_cards(db: Snapshot, moment: Moment) -> dict[int, Card]:
    """Everyone's card from the built tables alone. Shared between callers, who must not change it."""
    dates = {"season": moment.season, "as_of": moment.as_of, "until": moment.known_until}
    seasons = {"finished": moment.pay_season, "last_whole": moment.season - moment.mid_season}
    cards = {row["player_id"]: Card(**row) for row in db.rows(_CARDS, dates | seasons | {"days_in_year": DAYS_IN_YEAR})}
    _follow_moves(cards, db.rows(_RECENT_MOVES, {"as_of": moment.as_of}))
    return cards


def _follow_moves(cards: dict[int, Card], moves: list[dict]) -> None:
    """The models place a player where he last played. A meeting in July needs to know that he has moved since."""
    clubs = {card.club_id: (card.club, card.league, card.league_id) for card in cards.values() if card.league}
    for move in moves:
        card = cards.get(move["player_id"])
        if card is None or card.club_id == move["club_id"]:
            continue
        if card.club is None or card.club_id is None or card.club_id in move["just_left"]:
            card.played_for = card.club if card.club_id else None
            card.club, card.league, card.league_id = clubs.get(move["club_id"], (move["club"], None, None))
            card.club_id, card.joined = move["club_id"], None if move["returned"] else move["date"]
            if card.club_id == WITHOUT_CLUB:
                card.price_eur, card.price_basis = 0.0, "free agent"
            elif card.club_id in PSEUDO_CLUBS:
                card.unavailable = True
