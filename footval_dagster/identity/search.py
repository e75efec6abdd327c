"""Finding a player by a typed name. Light to import."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from rapidfuzz import fuzz, process

from footval_dagster.tables.spelling import fold

Row = TypeVar("Row", bound=Mapping[str, Any])

_DOUBLED = re.compile(r"([a-z])(?=\1)")
_SHORTLIST = 400
_LEAST_LIKENESS = 72
_AS_GOOD = 4
_EXTRA_WORDS = 5


def _plain(name: str) -> str:
    """A doubled letter is the commonest typo, and must not let a lesser-known Haland hide Haaland."""
    return _DOUBLED.sub("", f"{fold(name)} ".replace(" jr ", " junior ")).strip()


def _word_likeness(typed: str, word: str) -> float:
    if len(typed) == 1 or len(word) == 1:
        return 85 * (typed[0] == word[0])
    return max(fuzz.ratio(typed, word), 85 * (len(typed) >= 3 and word.startswith(typed)))


def _likeness(query: str, name: str) -> float:
    """100 for the very name; less for typos and initials, and for a name of which only part was typed."""
    typed, words = query.split(), name.split()
    spelt_out = [word for word in words if len(word) > 1]
    if not any(_word_likeness(part, word) >= _LEAST_LIKENESS for part in typed if len(part) > 1 for word in spelt_out):
        return fuzz.ratio(query, name)
    by_word = sum(max(_word_likeness(part, word) for word in words) for part in typed) / len(typed)
    return max(by_word - _EXTRA_WORDS * (len(words) > len(typed)), fuzz.ratio(query, name))


class NameIndex:
    """Folded names, to keep between searches of the same rows."""

    def __init__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        named = [(index, row.get(key)) for index, row in enumerate(rows) for key in ("name", "full_name")]
        self.rows = [index for index, name in named if name]
        self.names = [_plain(name) for _, name in named if name]


def find_players(query: str, rows: Sequence[Row], index: NameIndex | None = None, close: bool = False) -> list[Row]:
    """The rows whose `name` or `full_name` fits best, whatever the accents, word order or a typo.

    Namesakes all come back, in the order given. With `close`, so do the lesser fits, after them.
    """
    index, typed = index or NameIndex(rows), _plain(query)
    if not typed:
        return []
    longest = max(typed.split(), key=len)
    nearest = process.extract(typed, index.names, scorer=fuzz.ratio, limit=_SHORTLIST)
    nearest += process.extract(longest, index.names, scorer=fuzz.partial_ratio, score_cutoff=75, limit=None)
    likeness: dict[int, float] = {}
    for name, _, place in nearest:
        row = index.rows[place]
        likeness[row] = max(likeness.get(row, 0), _likeness(typed, name))
    least = _LEAST_LIKENESS if close else max(_LEAST_LIKENESS, max(likeness.values(), default=0) - _AS_GOOD)
    return [rows[row] for row in sorted(likeness, key=lambda row: (-likeness[row], row)) if likeness[row] >= least]
