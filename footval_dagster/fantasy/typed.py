"""Players and chips as a manager types them."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from footval_dagster.errors import FootvalError
from footval_dagster.fantasy.rules import CHIP_NAMES, ChipName
from footval_dagster.identity.search import find_players
from footval_dagster.tables.fantasy import FPL_POSITIONS
from footval_dagster.tables.spelling import fold

_ENTRY = re.compile(r"(?P<name>[^(@]+)(?:\((?P<club>[^)]*)\))?\s*(?:@\s*£?(?P<paid>\d{1,2}(?:\.\d0?)?)m?)?", re.I)
_SEPARATORS = re.compile(r"[,;\n\r\t]")
_DECIMAL_COMMA = re.compile(r"(@\s*£?\d{1,2}),(\d)(?!\d)")
_CHIP_SPELLINGS: dict[str, ChipName] = {name.replace("_", ""): name for name in CHIP_NAMES} | {
    "wc": "wildcard",
    "fh": "free_hit",
    "bb": "bench_boost",
    "bboost": "bench_boost",
    "tc": "triple_captain",
    "3xc": "triple_captain",
}


def entries(typed: Sequence[str | int]) -> list[str]:
    """Each item may itself be a list, split by commas, semicolons or lines. `@7,5` is a price."""
    text = _DECIMAL_COMMA.sub(r"\1.\2", "\n".join(map(str, typed)))
    return [entry.strip() for entry in _SEPARATORS.split(text) if entry.strip()]


def chip_named(typed: str) -> ChipName:
    if chip := _CHIP_SPELLINGS.get(re.sub(r"[\s_-]", "", typed.lower())):
        return chip
    raise FootvalError(f"{typed!r} is no chip. The chips are {', '.join(CHIP_NAMES)}.")


def chips_to_play(typed: Sequence[str], coming: int) -> dict[int, str]:
    """From `wildcard:12`, or `wildcard` for the coming gameweek."""
    chips: dict[int, str] = {}
    for entry in entries(typed):
        name, _, week = (part.strip() for part in entry.partition(":"))
        if week and not re.fullmatch(r"[0-9]{1,2}", week):
            raise FootvalError(f"{entry!r} names no gameweek. Write it as wildcard:12.")
        if (gameweek := int(week or coming)) in chips:
            raise FootvalError(f"The chip rule allows one chip a week, but two are asked for in gameweek {gameweek}.")
        chips[gameweek] = chip_named(name)
    return chips


class Names:
    """Finds the players of one deadline. `guesses` tells of each name that was not an exact match."""

    def __init__(self, players: pd.DataFrame) -> None:
        self._rows = players.reset_index().to_dict("records")
        self.guesses: list[str] = []

    def elements(self, typed: Sequence[str | int]) -> list[int]:
        return [self._read(entry)[0]["element"] for entry in entries(typed)]

    def squad(self, typed: Sequence[str | int]) -> dict[int, int]:
        """Each player with what was paid for him, which is his price today unless given."""
        paid: dict[int, int] = {}
        for player, price in map(self._read, entries(typed)):
            if player["element"] in paid:
                raise FootvalError(f"{_described(player)} is in the squad twice.")
            paid[player["element"]] = price or player["price"]
        return paid

    def _read(self, entry: str) -> tuple[dict[str, Any], int | None]:
        if not (parts := _ENTRY.fullmatch(entry)):
            raise FootvalError(f"{entry!r} can't be read. Write a name or id, perhaps as: Davies (Spurs) @4.5")
        rows = [row for row in self._rows if fold(parts["club"] or "") in fold(row["club"])]
        name = parts["name"].strip()
        found = [row for row in rows if fold(name) in (str(row["element"]), fold(row["name"]), fold(row["full_name"]))]
        surnamed = [row for row in rows if fold(row["name"]).endswith(f" {fold(name)}")]
        if not found and len(found := surnamed or find_players(name, rows)) == 1:
            self.guesses.append(f"{entry!r} was read as {_described(found[0])}.")
        if not found:
            raise FootvalError(f"No one in the game at this deadline fits {entry!r}.")
        if len(found) > 1:
            raise FootvalError(
                f"{entry!r} could be {' or '.join(map(_described, found[:8]))}. Give the id or the club."
            )
        return found[0], round(10 * float(parts["paid"])) if parts["paid"] else None


def _described(player: dict[str, Any]) -> str:
    return f"{player['full_name']} ({player['club']}, {FPL_POSITIONS[player['position']]}, id {player['element']})"
