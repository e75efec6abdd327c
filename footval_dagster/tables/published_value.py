"""The two value papers as published, the Golden Boy ranking and league translation."""

from footval_dagster.tables.catalogue import COUNTS, RATIOS
from footval_dagster.tables.positions import POSITIONS
from footval_dagster.tables.shared import AS_OF, MODEL_SCORES, PLAYER_ID, SEASON
from footval_dagster.tables.table import Column, Table

YOUNG = "young"
"""The segment of the young-player model, which pools the positions."""

SQUARED = ("age", "height_cm", "goals", "assists", "shots")
PAPER_FEATURES = (
    *COUNTS,
    *RATIOS,
    "age",
    "height_cm",
    *(f"{name}_squared" for name in SQUARED),
    "top_academy",
    "log_league_value",
)

_POSITION = Column("position", "str", "One of the eight position groups.", among=POSITIONS)
_SEGMENT = Column("segment", "str", "A position's model, or the young-player model.", among=(*POSITIONS, YOUNG))
_YEAR = Column("year", "int", "The year of the award.")
_NAME = Column("name", "str", "The player's name.")

FUTURE_VALUE_ROWS = Table(
    "future_value_rows",
    "The future-value paper's training rows, one per player and model. Counts are per minute, but for `minutes`.",
    [
        _SEGMENT,
        PLAYER_ID,
        _POSITION,
        Column("valued_on", "date", "The date of the value to be predicted."),
        Column("log_value", "float", "The natural log of that value in euros."),
        *(Column(name, "float", "A feature of the paper.", null=True) for name in PAPER_FEATURES),
    ],
    key=["segment", "player_id"],
)

VALUE_DRIVERS = Table(
    "value_drivers",
    "What drives future value in each position, by the paper's models. These are associations, not causes.",
    [
        _SEGMENT,
        Column("with_league_value", "bool", "Whether the league's average value was among the features."),
        Column(
            "model",
            "str",
            "lasso keeps 10 to 15 features; best_lasso has the best cross-validated lambda.",
            among=("lasso", "best_lasso", "forest"),
        ),
        Column("rank", "int", "1 for the largest weight.", ge=1),
        Column("feature", "str", "The column of `future_value_rows`."),
        Column("label", "str", "The feature in football words."),
        Column("weight", "float", "A Lasso's coefficient on the normalised feature, or the forest's importance."),
    ],
    key=["segment", "with_league_value", "model", "rank"],
)

PUBLISHED_FORECASTS = Table(
    "published_forecasts",
    "The future-value paper's forecasts, fitted on what was known then. They never see the player's own value.",
    [
        SEASON,
        AS_OF,
        PLAYER_ID,
        _SEGMENT,
        Column("horizon_years", "int", "2 for a position's model, 1 for the young-player model."),
        Column("lasso_eur", "float", "The Lasso with the best cross-validated lambda.", ge=0),
        Column("forest_eur", "float", "The random forest; the young-player model has none.", null=True, ge=0),
        Column("training_rows", "int", "How many players the model learnt from.", ge=1),
    ],
    key=["season", "as_of", "player_id", "horizon_years"],
)

PUBLISHED_FAIR_VALUES = Table(
    "published_fair_values",
    "The performance-value paper's estimate, from a model that saw no row and no value of the player's.",
    [
        SEASON,
        AS_OF,
        PLAYER_ID,
        Column("market_value_eur", "float", "His last value, if at most a year old.", null=True, ge=0),
        Column("fair_value_eur", "float", "What that season's performance says he is worth.", ge=0),
    ],
    key=["season", "as_of", "player_id"],
)

GOLDEN_BOY_JURIES = Table(
    "golden_boy_juries",
    "The juries' final orders, from the user's sheet.",
    [
        _YEAR,
        Column("rank", "int", "1 for the winner.", ge=1),
        _NAME,
        Column("player_id", "int", "Where the sheet gives it.", null=True),
    ],
    key=["year", "name"],
)

GOLDEN_BOY_NOMINEES = Table(
    "golden_boy_nominees",
    "The user's lists of nominees. A year with a list ranks only those on it.",
    [_YEAR, _NAME, Column("player_id", "int", "Where the sheet gives it.", null=True)],
    key=["year", "name"],
)

GOLDEN_BOY = Table(
    "golden_boy",
    "Players under 21 on 15 July of each year, or its nominees, by forecast value. Known past winners are left out.",
    [
        _YEAR,
        Column("rank", "int", "By `forecast_eur`.", ge=1),
        PLAYER_ID,
        _NAME,
        Column("forecast_eur", "float", "His value in a year, from `value_forecasts`.", ge=0),
        Column("published_rank", "int", "By the paper's young-player model; null where it has no say.", null=True),
        Column("market_value_rank", "int", "By market value; null if he has none.", null=True),
        Column("jury_rank", "int", "The jury's later verdict, where loaded. No estimate uses it.", null=True),
        Column("market_value_eur", "float", "His value on `as_of`.", null=True, ge=0),
        Column("age", "float", "His age on `as_of`."),
        SEASON,
        AS_OF,
    ],
    key=["year", "rank"],
)

LEAGUE_TRANSLATION = Table(
    "league_translation",
    "How a statistic carries between leagues: moving from A to B multiplies it by exp(B's log_factor - A's).",
    [
        SEASON,
        AS_OF,
        Column("league", "str", "The league's name."),
        Column("statistic", "str", "A count of the catalogue, taken per 90 minutes."),
        Column("log_factor", "float", "Log of the same player's rate here over his rate in an average league."),
        Column("log_factor_sd", "float", "Its standard error.", ge=0),
        Column("movers", "int", "Moves into or out of the league that it rests on.", ge=0),
    ],
    key=["season", "as_of", "league", "statistic"],
)

FUTURE_VALUE_SCORES = MODEL_SCORES.part("future_value_scores")
GOLDEN_BOY_SCORES = MODEL_SCORES.part("golden_boy_scores")
FAIR_VALUE_TEST_SCORES = MODEL_SCORES.part("fair_value_test_scores")
