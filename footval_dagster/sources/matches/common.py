"""What the match providers share."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

NORMAL_TIME, EXTRA_TIME = 90, 120

_NOT_A_LEAGUE = re.compile(
    r"\b(cup|copa|coppa|coupe|pokal|ta[cç]a|beker|trophy|shield|friendl\w+|play-?offs?|euro|uefa|champions|europa)\b",
    re.IGNORECASE,
)
_ROLE_WORDS = {"G": "goal|keeper|^gk?$", "M": "mid|wing(?!.?back)|^mf?$|^md$", "D": "def|back|sweeper|^df?$"}
_ROLE_WORDS["F"] = "forward|striker|attack|^fw?d?$"


def is_league(competitions: pd.Series) -> pd.Series:
    return competitions.map({name: not _NOT_A_LEAGUE.search(name) for name in competitions.unique()}).astype(bool)


def role_of(position: str) -> str | None:
    """G, D, M or F, from a letter or a position in English words."""
    return next((role for role, words in _ROLE_WORDS.items() if re.search(words, position.strip().lower())), None)


def season_from_july(days: pd.Series) -> pd.Series:
    return days.dt.year - (days.dt.month < 7)


def newest(rows: pd.DataFrame, key: Sequence[str]) -> pd.DataFrame:
    """For each key, the rows of one file: the latest download, else the one that has most of them."""
    rows = rows.assign(size=rows.groupby([*key, "file_id"], dropna=False)["file_id"].transform("size"))
    ranked = rows.sort_values(["downloaded", "size", "file_id"], na_position="first")
    chosen = ranked.drop_duplicates(list(key), keep="last")[[*key, "file_id"]]
    return rows.merge(chosen).drop(columns="size")


def part(parts: Mapping[str, pd.DataFrame], name: str, columns: Sequence[str]) -> pd.DataFrame:
    """A part, or an empty one where no file gave it."""
    return parts.get(name, pd.DataFrame(columns=[*columns, "file_id", "downloaded"]))
