"""Fantasy Premier League. Ids of players, clubs and fixtures hold within one season; codes hold across seasons."""

from footval_dagster.tables.shared import CALIBRATION, MODEL_SCORES, SEASON
from footval_dagster.tables.table import Column, Table

FPL_POSITIONS = ("GK", "DEF", "MID", "FWD")

GAMEWEEK = Column("gameweek", "int", "As the game numbers it: 2019-20 jumps from 29 to 39.", ge=1)
ELEMENT = Column("element", "int", "The player's id in that season.")
TEAM = Column("team", "int", "The club's id in that season.")
FIXTURE = Column("fixture", "int", "The match's id in that season.")
POSITION = Column("position", "str", "The game's position.", among=FPL_POSITIONS)
PRICE = Column("price", "int", "Price at the deadline, in tenths of a million pounds.", ge=0)

COUNTS = {
    "minutes": "Minutes played.",
    "goals_scored": "Goals.",
    "assists": "Assists, by the game's definition.",
    "clean_sheets": "1 for an hour or more without conceding.",
    "goals_conceded": "Conceded while he played.",
    "own_goals": "Own goals.",
    "penalties_saved": "Penalties saved.",
    "penalties_missed": "Penalties missed.",
    "yellow_cards": "Yellow cards.",
    "red_cards": "Red cards.",
    "saves": "Saves.",
    "bonus": "Bonus points.",
}
MEASURES = {
    "bps": "Score in the bonus points system.",
    "influence": "The game's influence index.",
    "creativity": "The game's creativity index.",
    "threat": "The game's threat index.",
    "starts": "1 if he started; recorded from late 2022.",
    "expected_goals": "Recorded from late 2022.",
    "expected_assists": "Recorded from late 2022.",
    "defensive_contribution": "Defensive actions that count towards points; recorded from 2025-26.",
}
MARKET = {
    "transfers_in": "Managers who bought him for this gameweek.",
    "transfers_out": "Managers who sold him for this gameweek.",
}
_MARKET = [Column(name, "float", doc, null=True, ge=0) for name, doc in MARKET.items()]

FPL_TEAMS = Table(
    "fpl_teams",
    "The clubs of each fantasy season.",
    [SEASON, TEAM, Column("code", "int", "Follows the club across seasons."), Column("name", "str", "The club.")],
    key=["season", "team"],
)

FPL_PLAYERS = Table(
    "fpl_players",
    "Who was in the game each season. Assistant managers are left out.",
    [
        SEASON,
        ELEMENT,
        Column("code", "int", "Follows the player across seasons; negative where no player list gives it."),
        Column("name", "str", "Full name."),
        Column("web_name", "str", "The short name that the game shows."),
        POSITION,
        Column("start_price", "int", "Price on joining the game, in tenths of a million pounds.", ge=0),
    ],
    key=["season", "element"],
)

FPL_FIXTURES = Table(
    "fpl_fixtures",
    "Each fantasy season's matches, played or not.",
    [
        SEASON,
        FIXTURE,
        Column("gameweek", "int", "Null while a postponed match has no new date.", null=True, ge=1),
        Column("kickoff", "datetime", "In UTC.", null=True),
        Column("home_team", "int", "The home club's id in that season."),
        Column("away_team", "int", "The away club's id in that season."),
        Column("home_goals", "float", "Null until the match is over.", null=True, ge=0),
        Column("away_goals", "float", "Null until the match is over.", null=True, ge=0),
    ],
    key=["season", "fixture"],
)

FPL_MATCHES = Table(
    "fpl_matches",
    "A row for each player in the game and each finished match of his club, whether he played or not.",
    [
        SEASON,
        GAMEWEEK,
        ELEMENT,
        FIXTURE,
        TEAM,
        PRICE,
        Column("total_points", "int", "Fantasy points."),
        *(Column(name, "int", doc, ge=0) for name, doc in COUNTS.items()),
        *(Column(name, "float", doc, null=True) for name, doc in MEASURES.items()),
        Column("selected", "float", "Managers who owned him at the deadline.", null=True, ge=0),
        *_MARKET,
    ],
    key=["season", "gameweek", "element", "fixture"],
)

FPL_NEWS = Table(
    "fpl_news",
    "Prices, clubs and injury news from the last player list downloaded before each deadline.",
    [
        SEASON,
        GAMEWEEK,
        ELEMENT,
        TEAM,
        PRICE,
        Column("status", "str", "a available, d doubtful, i injured, s suspended, u gone, n ineligible."),
        Column("chance", "float", "The game's chance that he can play.", null=True, ge=0, le=1),
        Column("news", "str", "The game's note.", null=True),
        Column("selected_percent", "float", "The share of managers who own him.", null=True, ge=0),
        *_MARKET,
    ],
    key=["season", "gameweek", "element"],
)

FPL_FORECASTS = Table(
    "fpl_forecasts",
    "Expected fantasy points in `gameweek`, from what was known at the deadline of `from_gameweek`.",
    [
        SEASON,
        GAMEWEEK,
        ELEMENT,
        Column("weeks_ahead", "int", "1 is the next gameweek.", ge=1),
        Column("points", "float", "Summed over his club's matches; 0 in a blank gameweek."),
        Column("minutes", "float", "Expected minutes.", ge=0),
        Column("p_play", "float", "Chance that he plays at all.", ge=0, le=1),
        Column("fixtures", "int", "His club's matches in the gameweek.", ge=0),
        Column("from_gameweek", "int", "The gameweek at whose deadline the forecast stands.", ge=1),
        TEAM,
        PRICE,
    ],
    key=["season", "from_gameweek", "element", "weeks_ahead"],
)

FPL_TEAM_STRENGTHS = Table(
    "fpl_team_strengths",
    "The article's Bayesian team model, fitted on the results up to and including each gameweek.",
    [
        SEASON,
        GAMEWEEK,
        TEAM,
        Column("attack", "float", "Posterior mean of log goals scored, against the league's mean."),
        Column("attack_sd", "float", "Its posterior standard deviation.", ge=0),
        Column("defence", "float", "Posterior mean of log goals conceded, against the league's mean."),
        Column("defence_sd", "float", "Its posterior standard deviation.", ge=0),
        Column("home", "float", "Posterior mean of the home effect."),
        Column("intercept", "float", "Posterior mean of log goals by an average away side."),
    ],
    key=["season", "gameweek", "team"],
)

FPL_PUBLISHED_FORECASTS = Table(
    "fpl_published_forecasts",
    "The article's week-by-week walk: its forest and its naive rule, beside what happened.",
    [
        SEASON,
        GAMEWEEK,
        ELEMENT,
        FIXTURE,
        Column("forest", "float", "The random forest's forecast."),
        Column("last_five", "float", "His mean points over his last five matches."),
        Column("total_points", "int", "Points scored."),
    ],
    key=["season", "gameweek", "element", "fixture"],
)

FPL_PUBLISHED_TRANSFERS = Table(
    "fpl_published_transfers",
    "The best single transfer each week for the article's starting eleven, and what the eleven then scored.",
    [
        SEASON,
        Column("method", "str", "The forecast that chose.", among=("forest", "last_five")),
        GAMEWEEK,
        Column("sold", "str", "Null where no transfer gains.", null=True),
        Column("bought", "str", "Null where no transfer gains.", null=True),
        Column("gain", "float", "Forecast gain in points.", ge=0),
        Column("points", "int", "Points of the eleven, with no captain or substitutes."),
    ],
    key=["season", "method", "gameweek"],
)

FPL_COST_PER_POINT = Table(
    "fpl_cost_per_point",
    "What a point cost over the article's gameweeks, by club and position, among those who played.",
    [
        SEASON,
        Column("club", "str", "The club."),
        POSITION,
        Column("cost", "float", "The players' mean prices, summed, in millions of pounds.", ge=0),
        Column("points", "int", "Their points."),
        Column("cost_per_point", "float", "Null at or below zero points.", null=True),
    ],
    key=["season", "club", "position"],
)

FPL_IMPORTANCES = Table(
    "fpl_importances",
    "What goes with points: each match statistic's rank correlation, and each forest input's importance.",
    [
        SEASON,
        Column("measure", "str", "How it was measured.", among=("spearman", "impurity", "permutation")),
        Column("feature", "str", "The statistic or input."),
        Column("value", "float", "The correlation, the share of impurity, or the rise in out-of-bag squared error."),
    ],
    key=["season", "measure", "feature"],
)

FPL_SCORES = MODEL_SCORES.part("fpl_scores")
FPL_PUBLISHED_SCORES = MODEL_SCORES.part("fpl_published_scores")
FPL_CALIBRATION = CALIBRATION.part("fpl_calibration")
