"""A seeded, made-up football world whose truth is known. Each provider's files are written from it."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from footval_dagster.demo import names
from footval_dagster.demo.careers import Careers
from footval_dagster.demo.games import play_season

SEASONS = tuple(range(2017, 2024))
CLUBS_PER_LEAGUE = 12

# Each tier's league name, level in skill points, and whether it plays within a calendar year.
_TIERS = (("Premier", 0.7, False), ("Liga", 0.0, False), ("Elite", -0.7, True))
_COUNTRIES = ("Avalonia", "Borealia", "Cascadora")


@dataclass(frozen=True)
class World:
    """Ids are the ones in the Transfermarkt files. A player has one club a season, and clubs keep their league.

    `skill` is the truth: a point adds about 0.1 to his side's goal difference in a match.
    """

    seed: int
    seasons: tuple[int, ...]
    today: date
    """When the files were "downloaded": just after the last season."""
    leagues: pd.DataFrame
    """league_id, name, country, level, calendar_year. The first is the strongest."""
    clubs: pd.DataFrame
    """club_id, name, legal_name, short_name, league_id, level (the skill that it can afford)."""
    players: pd.DataFrame
    """player_id, name, first_name, last_name, full_name, short_name, birth_date, country, position, sub_position,
    foot, height_cm, weight_kg, and lasting traits in standard deviations: shooting, creating, defending."""
    player_seasons: pd.DataFrame
    """player_id, season, club_id, league_id, position, age, skill, on_loan, contract_until, true_value_eur,
    market_value_eur (at the season's end), wage_eur (a year), matches, starts, minutes, goals, assists."""
    valuations: pd.DataFrame
    """player_id, date, market_value_eur, club_id. The market is noisy, and slow to learn."""
    transfers: pd.DataFrame
    """player_id, date, season (that he moves for), from_club_id, to_club_id, kind (fee, free, loan, loan_return or
    unknown), fee_eur, market_value_eur. Leavers go to Transfermarkt's pseudo-clubs."""
    matches: pd.DataFrame
    """game_id, league_id, season, matchday, date, home_club_id, away_club_id, home_goals, away_goals, and the true
    expected goals home_xg and away_xg."""
    appearances: pd.DataFrame
    """A row per squad member and match: game_id, season, date, club_id, player_id, position, status (starting,
    sub_in, bench, not_in_squad or injured), minute_on and minute_off (0 to 90; both 0 if he didn't play), minutes,
    goals, assists, yellow_cards, red_cards."""
    events: pd.DataFrame
    """game_id, minute, kind (goal, own_goal, substitution, yellow_card or red_card), club_id (for an own goal, the
    club credited), player_id (in a substitution, who goes off), player_in_id, assist_player_id."""


def make_world(seed: int = 0, size: int = 1) -> World:
    """Three leagues for each unit of `size`."""
    rng = np.random.default_rng(seed)
    leagues = _leagues(rng, size)
    clubs = _clubs(rng, leagues)
    careers = Careers(rng, clubs.merge(leagues.drop(columns=["name", "level"]), on="league_id"), SEASONS[0])
    played = []
    for season in SEASONS:
        if season > SEASONS[0]:
            careers.start_season(season)
        played.append(play_season(rng, season, leagues, careers.squads()))
        careers.end_season()
    matches, appearances, events = (pd.concat(frames, ignore_index=True) for frames in zip(*played, strict=True))
    totals = (
        appearances.assign(matches=appearances["minutes"] > 0, starts=appearances["status"] == "starting")
        .groupby(["player_id", "season"])[["matches", "starts", "minutes", "goals", "assists"]]
        .sum()
    )
    return World(
        seed=seed,
        seasons=SEASONS,
        today=date(SEASONS[-1] + 1, 6, 30),
        leagues=leagues,
        clubs=clubs,
        players=_named(rng, careers.players()),
        player_seasons=pd.concat(careers.seasons, ignore_index=True).join(totals, on=["player_id", "season"]),
        valuations=pd.concat(careers.valuations, ignore_index=True),
        transfers=pd.DataFrame(careers.transfers).astype({"date": "datetime64[us]"}),
        matches=matches,
        appearances=appearances,
        events=events,
    )


def _leagues(rng: np.random.Generator, size: int) -> pd.DataFrame:
    countries = [*_COUNTRIES, *names.places(rng, len(_TIERS) * (size - 1))]
    return pd.DataFrame(
        [
            (f"X{number + 1}L", f"{country} {name}", country, level, calendar_year)
            for number, (country, (name, level, calendar_year)) in enumerate(zip(countries, _TIERS * size, strict=True))
        ],
        columns=["league_id", "name", "country", "level", "calendar_year"],
    )


def _clubs(rng: np.random.Generator, leagues: pd.DataFrame) -> pd.DataFrame:
    count = CLUBS_PER_LEAGUE * len(leagues)
    towns = pd.Series(names.places(rng, count))
    name = towns + " " + rng.choice(names.CLUB_SUFFIXES, count)
    standing = np.tile(np.linspace(0.6, -0.6, CLUBS_PER_LEAGUE), len(leagues))
    return pd.DataFrame(
        {
            "club_id": 900_001 + np.arange(count),
            "name": name,
            "legal_name": name + " Football Club",
            "short_name": towns,
            "league_id": np.repeat(leagues["league_id"].to_numpy(), CLUBS_PER_LEAGUE),
            "level": np.repeat(leagues["level"].to_numpy(), CLUBS_PER_LEAGUE) + standing,
        }
    )


def _named(rng: np.random.Generator, players: pd.DataFrame) -> pd.DataFrame:
    count = len(players)
    # One player in fifty takes another's name.
    name_of = np.where(rng.random(count) < 0.02, rng.integers(count, size=count), np.arange(count))
    first, last = (pd.Series(np.array(draw(rng, count))[name_of]) for draw in (names.given_names, names.family_names))
    middle = (pd.Series(names.given_names(rng, count)) + " ").where(rng.random(count) < 0.4, "")
    return players.assign(
        name=first + " " + last,
        first_name=first,
        last_name=last,
        full_name=first + " " + middle + last,
        short_name=first.str[0] + ". " + last,
    )
