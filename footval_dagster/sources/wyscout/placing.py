"""Which league and season an export is of. No column says: it comes from the options or the path."""

from pathlib import PurePosixPath

import pandas as pd

from footval_dagster.errors import BadInput, NeedsOption
from footval_dagster.sources.reading import league_in_path, season_in_path
from footval_dagster.sources.source import InputFile
from footval_dagster.tables.leagues import find_league, is_known_country
from footval_dagster.tables.seasons import FIRST_SEASON

_HOME_PLAYERS = 100
"""With this many players from one country, and none commoner, a league is taken to be that country's."""


def league_name(given: str, country: str | None = None) -> str:
    """Our name for a league that we know, else the given one."""
    league = find_league(given, country)
    return league.name if league else " ".join(given.split())


def _home_country(birth_countries: pd.Series) -> str | None:
    counts = birth_countries.value_counts()
    return str(counts.index[0]) if len(counts) and counts.iloc[0] >= _HOME_PLAYERS else None


def league_by_path(given_as: str, home: str | None = None) -> str | None:
    """From names and folders such as `Serie A 21-22.csv`, `2021/Italy/export.xlsx` or `Brazil/Serie A/2021.csv`."""
    path = PurePosixPath(given_as)
    parts = [path.name.removesuffix(".gz").rsplit(".", 1)[0], *reversed(path.parts[:-1])]
    country = next(filter(is_known_country, parts), None)
    names = [name for name in [league_in_path(given_as), *parts] if name and not is_known_country(name)]
    for name in names:
        if league := find_league(f"{country} {name}") if country else find_league(name, home):
            return league.name
        if name == league_in_path(given_as):
            return f"{country}. {name}" if country else name
    beside_season = league_in_path(given_as)
    return league_name(country or beside_season) if country or beside_season else None


def league_and_season(file: InputFile, birth_countries: pd.Series) -> tuple[str, int]:
    home = _home_country(birth_countries)
    league = league_name(file.league, home) if file.league else league_by_path(file.given_as, home)
    season = file.season or season_in_path(file.given_as)
    if not league or not season:
        missing = [name for name, value in (("league", league), ("season", season)) if not value]
        options = " and ".join(f"--{name}" for name in missing)
        raise NeedsOption(
            file.name,
            f"neither the export nor its path tells its {' or '.join(missing)}; "
            f"add it with {options}, or name it like 'Serie A 2023-24.xlsx'",
        )
    if season < FIRST_SEASON:
        raise BadInput(file.name, f"season {season} is before {FIRST_SEASON}; give the right one with --season")
    if file.downloaded and file.downloaded.year < season:
        raise BadInput(file.name, f"was downloaded before season {season} began; check --season and --downloaded")
    return league, season
