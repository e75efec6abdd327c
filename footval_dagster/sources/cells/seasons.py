"""Seasons as they are written, and the season and league that a file's path names."""

import re
import unicodedata
from pathlib import PurePosixPath

from footval_dagster.sources.cells.numbers import UNKNOWN

_SEASON = re.compile(r"(?<!\d)(?:((?:19|20)?\d\d) ?[-/_–] ?((?:19|20)?\d\d)|((?:19|20)\d\d))(?!\d)")
_DAY = re.compile(r"(?<!\d)(?:\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-_.]\d\d[-_.]\d{4})(?!\d)")
_EXTENSIONS = re.compile(r"(\.(csv|tsv|txt|xlsx?|ods|json|parquet|gz|zip))+$", re.IGNORECASE)
_NO_LEAGUE = re.compile(
    r"\(\d+\)|\b(search results?|wyscout|exports?|downloads?|data|players?|stats|seasons?|files|inbox|copy|part \d+)\b",
    re.IGNORECASE,
)


def _start(match: re.Match[str]) -> int | None:
    if match[3]:
        return int(match[3])
    start = int(match[1]) + (0 if len(match[1]) == 4 else 2000 if int(match[1]) < 50 else 1900)
    return start if str(start + 1).endswith(match[2]) else None


def parse_season(text: str) -> int | None:
    """The year that `2023`, `2023-24`, `2023/2024` or `23/24` starts; None for a blank."""
    text = unicodedata.normalize("NFKC", text).strip().removesuffix(".0")
    if text.lower() in UNKNOWN:
        return None
    match = _SEASON.fullmatch(re.sub(r"^(\d)[,. ](\d{3})$", r"\1\2", text))
    start = _start(match) if match else None
    if start is None:
        raise ValueError("is not a season such as 2023 or 2023-24")
    return start


def _parts(given_as: str) -> list[str]:
    """The file's name, then its folders from the nearest outwards, without the days on which they were saved."""
    parts = PurePosixPath(unicodedata.normalize("NFC", given_as)).parts
    return [_DAY.sub("", _EXTENSIONS.sub("", part)) for part in reversed(parts)]


def _seasons_in(part: str) -> dict[int, re.Match[str]]:
    return {start: match for match in _SEASON.finditer(part) if (start := _start(match))}


def season_in_path(given_as: str) -> int | None:
    """The season in the name or the nearest folder that has one; None if there is none, or it names two."""
    seasons = next(filter(None, map(_seasons_in, _parts(given_as))), {})
    return next(iter(seasons)) if len(seasons) == 1 else None


def league_in_path(given_as: str) -> str | None:
    """The words beside the season, as in `Serie A 21-22.csv`, `2021/Italy/x.csv` or `Serie A/2021/x.csv`.

    A name that stands nowhere near a season could be anything, so it is not taken for a league.
    """
    if season_in_path(given_as) is None:
        return None
    parts = _parts(given_as)
    for depth, part in enumerate(parts):
        for match in _seasons_in(part).values():
            inside, outside = parts[max(depth - 1, 0) : depth], parts[depth + 1 : depth + 2]
            nearby = [part[: match.start()], part[match.end() :], *inside, *outside]
            names = (" ".join(_NO_LEAGUE.sub("", words.replace("_", " ")).split()).strip(" -,") for words in nearby)
            return next((name for name in names if re.search(r"[^\W\d]", name)), None)
    return None
