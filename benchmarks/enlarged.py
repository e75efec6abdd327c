"""The real files several times over, as further worlds with their own players, clubs, leagues and matches.

A copy has other ids, and names with their letters swapped. Birth dates stay, so ten worlds have ten times as many
players to a birthday, and a hundred times as many pairs for the linker to tell apart.
"""

import csv
import gzip
import random
import re
import shutil
import string
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from anyascii import anyascii

_IDS_PER_WORLD = 10_000_000
_FANTASY_IDS = 1000
_NUMBERED = re.compile(r"(player|player_in|player_assist|club|team|game|match|Wyscout)[_ ]id$")
_CODED = re.compile(r"competition_id$|domestic_league_code|appearance_id|game_event_id")
_LEAGUES = {"Comp", "Competition", "League", "comp_name", "competition", "competition_code", "league"}
_NAMED = re.compile(r"(name|_code|_slug|_team|squad|club|^player|^team|timeframe|joined_from)$", re.IGNORECASE)
_NOT_NAMED = {"country_name", "competition_name"}


def _tag(world: int) -> str:
    return f"Z{string.ascii_uppercase[world]}"


def _swapped_letters(world: int) -> dict[int, int]:
    """Vowels for vowels and consonants for consonants, so that names still look like names."""
    draw, groups = random.Random(world), ["aeiou", "bcdfghjklmnpqrstvwxyz"]
    before, after = "".join(groups), "".join("".join(draw.sample(group, len(group))) for group in groups)
    return str.maketrans(before + before.upper(), after + after.upper())


def _rewriter(file: Path, column: str, world: int):
    tag, letters = _tag(world), _swapped_letters(world)

    def renumbered(text: str) -> str:
        if not re.fullmatch(r"-?\d+", text):
            return tag + text
        return str(int(text) + (-1 if text.startswith("-") else 1) * world * _IDS_PER_WORLD)

    if column == "date":
        # Matches with the same score on the same day would be taken for one match from two providers.
        return lambda text: str(date.fromisoformat(text) - timedelta(days=world))
    if column == "player_url":
        return lambda text: re.sub(r"\d+$", lambda found: renumbered(found[0]), text)
    if column == "Url":
        return lambda text: re.sub(r"(?<=players/)\w{8}", lambda found: f"{int(found[0], 16) ^ world << 28:08x}", text)
    if _CODED.search(column) or (column == "league" and file.name.startswith("club_seasons")):
        return lambda text: tag + text
    if _NUMBERED.search(column):
        return renumbered
    if column in _LEAGUES or (column == "name" and file.name.startswith("competitions")):
        return lambda text: f"{tag} {text}"
    if _NAMED.search(column) and column not in _NOT_NAMED:
        return lambda text: anyascii(text).translate(letters)
    return None


def _as_text(file: Path) -> pa.Table:
    with gzip.open(file, "rt", encoding="utf-8-sig") as lines:
        types = dict.fromkeys(next(csv.reader(lines)), pa.string())
    options = pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
    return pyarrow.csv.read_csv(file, convert_options=options)


def _in_world(file: Path, rows: pa.Table, world: int) -> pa.Table:
    for place, column in enumerate(rows.column_names):
        if rewrite := _rewriter(file, column, world):
            distinct = rows[place].drop_null().unique()
            rewritten = pa.array(map(rewrite, distinct.to_pylist()), pa.string())
            rows = rows.set_column(place, column, rewritten.take(pc.index_in(rows[place], distinct)))
    return rows


def _write(rows: pa.Table, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(file, "wb", compresslevel=1) as packed:
        pyarrow.csv.write_csv(rows, packed)


def enlarge(data: Path, folders: list[str], times: int, into: Path) -> None:
    """A table that is one file stays one, `times` as long. A league's own file gets siblings."""
    for file in (file for folder in folders for file in sorted((data / folder).glob("*.csv.gz"))):
        rows, copy = _as_text(file), into / file.relative_to(data)
        worlds = [rows, *(_in_world(file, rows, world) for world in range(1, times))]
        if file.parent.name != "seasons":
            _write(pa.concat_tables(worlds), copy)
            continue
        for world, its_rows in enumerate(worlds):
            _write(its_rows, copy.with_name(f"{_tag(world)} {copy.name}") if world else copy)


def enlarge_fantasy(data: Path, times: int, into: Path) -> None:
    """The game has one league, so its twenty clubs get `times` as many players."""
    shutil.copytree(data / "fpl", into / "fpl", ignore=shutil.ignore_patterns("*.md"))
    for file in [*into.glob("fpl/*/gws/*.csv"), *into.glob("fpl/*/players_raw.csv")]:
        rows = pd.read_csv(file, encoding_errors="replace")
        steps = {"element": _FANTASY_IDS} if "element" in rows else {"id": _FANTASY_IDS, "code": _IDS_PER_WORLD}
        worlds = (
            rows.assign(**{column: rows[column] + world * step for column, step in steps.items()})
            for world in range(times)
        )
        pd.concat(worlds).to_csv(file, index=False)
