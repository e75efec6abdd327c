"""What a club would have to pay, why, and the past transfers that support it."""

from footval_dagster.tables.positions import POSITIONS
from footval_dagster.tables.shared import AS_OF, CALIBRATION, MODEL_SCORES, PLAYER_ID, SEASON
from footval_dagster.tables.table import Column, Table

FEE_FACTORS = {
    "market": "What buyers are paying at present",
    "price_level": "How high he is valued already",
    "age": "Age",
    "role": "Position and physique",
    "value_history": "The course of his value so far",
    "form": "Playing time and performance",
    "club": "His club as a seller",
    "league": "His league and country",
    "contract": "Contract",
}
"""The columns of `fee_reasons`, in football words."""

_FEATURES_BY_FACTOR = {
    "market": "year day_of_year",
    "price_level": "log_value peer_premium",
    "age": "age",
    "role": "position_rank height_cm left_footed",
    "value_history": """days_since_valued last_change change_6m change_1y change_2y below_peak years_since_peak
        days_since_change valuations_1y years_valued rise_since_first""",
    "form": "season_minutes minutes_share season_output minutes_share_before start_share injured_share",
    "club": "club_premium club_fee_level above_club_fees club_sales seller_goal_difference team_value above_team",
    "league": "league_premium league_fee_level country_premium country_fee_level league_value",
}
FEE_FEATURES = {name: factor for factor, names in _FEATURES_BY_FACTOR.items() for name in names.split()}
"""What the model sees, and the factor that each belongs to."""

_WHO = [SEASON, AS_OF, PLAYER_ID]
_KEY = ["as_of", "player_id"]

PAID_MOVES = Table(
    "paid_moves",
    "Permanent transfers with a known fee, with what was known 30 days before each.",
    [
        SEASON,
        Column("date", "date", "The day of the move."),
        PLAYER_ID,
        Column("name", "str", "The player's name.", null=True),
        Column("position", "str", "One of the eight position groups.", null=True, among=POSITIONS),
        Column("country", "str", "His citizenship.", null=True),
        Column("club_id", "int", "The seller's id."),
        Column("league_id", "str", "The seller's league, if Transfermarkt's games cover it.", null=True),
        Column("from_club", "str", "The seller.", null=True),
        Column("to_club", "str", "The buyer, whom no model sees.", null=True),
        Column("fee_eur", "float", "The fee.", ge=0),
        Column("market_value_eur", "float", "His market value 30 days before.", ge=0),
        *(Column(name, "float", "A feature of the fee model.", null=True) for name in FEE_FEATURES),
    ],
    key=["player_id", "date"],
    known="date",
)

FEE_BACKTESTS = Table(
    "fee_backtests",
    "Each paid move's fee as estimated by a model fitted before the 1 June that preceded it.",
    [
        SEASON,
        Column("date", "date", "The day of the move."),
        PLAYER_ID,
        Column("estimate_eur", "float", "With the seller known.", ge=0),
        Column("without_seller_eur", "float", "Had his club not been known.", ge=0),
    ],
    key=["player_id", "date"],
    known="date",
)

FEE_ESTIMATES = Table(
    "fee_estimates",
    "The likely fee if the player is sold for good, for money, a month after `as_of`, to an unknown buyer.",
    [
        *_WHO,
        Column("market_value_eur", "float", "His market value; if null, his fair value stood in.", null=True, ge=0),
        Column("fee_eur", "float", "The central estimate, with the contract factor applied.", ge=0),
        Column("low_eur", "float", "Lower end of the 80% range.", ge=0),
        Column("high_eur", "float", "Upper end of the 80% range.", ge=0),
        Column("contract_years", "float", "Years left on his contract; null unless known on `as_of`.", null=True),
        Column("contract_factor", "float", "What the fee and range were multiplied by; 1 if unknown.", ge=0),
    ],
    key=_KEY,
    known="as_of",
)

FEE_REASONS = Table(
    "fee_reasons",
    "Why each likely fee is what it is: fee_eur = start_eur x exp(sum of the factors).",
    [
        *_WHO,
        Column("start_eur", "float", "His market value or, if he has none, his fair value.", ge=0),
        *(Column(name, "float", f"{words}: effect on log fee.") for name, words in FEE_FACTORS.items()),
    ],
    key=_KEY,
    known="as_of",
)

FEE_COMPARABLES = Table(
    "fee_comparables",
    "The most similar paid moves before `as_of`. Join to `paid_moves` for their clubs, fees and values.",
    [
        *_WHO,
        Column("rank", "int", "1 is the most similar.", ge=1),
        Column("comparable_id", "int", "`paid_moves.player_id`."),
        Column("comparable_date", "date", "`paid_moves.date`."),
    ],
    key=[*_KEY, "rank"],
    known="as_of",
)

FEE_SCORES = MODEL_SCORES.part("fee_scores")
FEE_CALIBRATION = CALIBRATION.part("fee_calibration")
