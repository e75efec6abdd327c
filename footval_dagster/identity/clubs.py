"""The one club linker: names against known clubs, one to one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cdist

from footval_dagster.tables.spelling import fold

_FILLER_WORDS = (
    "fc cf afc sc ac as ss ssc us cd ud sd rc rcd fk sk sv bk if gd cs kv krc kaa rsc ogc vfl vfb tsg fsv bsc club "
    "clube football futbol futebol calcio fussball de del da la le of the and sad spa kulubu associazione"
)
_FILLER = frozenset(_FILLER_WORDS.split())
_SHORT_FORMS = {
    "utd": "united",
    "man": "manchester",
    "nottm": "nottingham",
    "spurs": "tottenham hotspur",
    "wolves": "wolverhampton wanderers",
    "qpr": "queens park rangers",
    "psg": "paris saint germain",
    "st": "saint",
    "ath": "athletic",
    "mgladbach": "monchengladbach",
    "munchen": "munich",
    "internazionale": "inter",
    "kobenhavn": "copenhagen",
    "moskva": "moscow",
    "kyiv": "kiev",
    "lyonnais": "lyon",
    "rennais": "rennes",
    "aab": "aalborg",
}
_RESERVES = frozenset(["ii", "iii", "b", "2", "u17", "u18", "u19", "u20", "u21", "u23", "jong", "youth", "castilla"])
_CLOSE_WORD = 80
_LINK_FROM = 0.6
_ABBREVIATION = 0.7
_MARGIN = 0.05
_VOTES_FOR_FULL_WEIGHT = 4


@cache
def _words(name: str) -> tuple[str, ...]:
    words = " ".join(_SHORT_FORMS.get(word, word) for word in fold(name).split()).split()
    telling = [word for word in words if word in _RESERVES or (word not in _FILLER and not word.isdigit())]
    return tuple(dict.fromkeys(telling or words))


def _likeness(names: list[str], spellings: list[str], uses: Counter[str]) -> np.ndarray:
    """From 0 to 1, the share of two names' words that agree. A word that many clubs use counts for less."""
    bags = [[_words(name) for name in side] for side in (names, spellings)]
    ours, theirs = (sorted({word for bag in side for word in bag}) for side in bags)
    alike = cdist(ours, theirs, scorer=fuzz.ratio, score_cutoff=_CLOSE_WORD)
    alike = (alike / 100) ** 2
    for row, word in enumerate(ours):
        # Sheff and Sheffield, Brom and Bromwich.
        cut = [min(len(word), len(o)) >= 3 and (word.startswith(o) or o.startswith(word)) for o in theirs]
        alike[row] = np.maximum(alike[row], 0.8 * np.array(cut))

    def covered(side: list[tuple[str, ...]], words: list[str], other: np.ndarray) -> np.ndarray:
        place = {word: index for index, word in enumerate(words)}
        weights = np.zeros((len(side), len(words)))
        for row, bag in enumerate(side):
            weights[row, [place[word] for word in bag]] = [1 / np.sqrt(max(uses[word], 1)) for word in bag]
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9) @ other

    def best_in(side: list[tuple[str, ...]], words: list[str], table: np.ndarray) -> np.ndarray:
        place = {word: index for index, word in enumerate(words)}
        return np.stack([table[:, [place[word] for word in bag]].max(axis=1, initial=0) for bag in side], axis=1)

    of_ours = covered(bags[0], ours, best_in(bags[1], theirs, alike))
    of_theirs = covered(bags[1], theirs, best_in(bags[0], ours, alike.T)).T
    # OB is Odense Boldklub.
    initials = np.array(["".join(word[0] for word in fold(name).split()) for name in spellings])
    abbreviated = np.array([fold(name) for name in names])[:, None] == initials
    reserves = [np.array([bool(_RESERVES.intersection(bag)) for bag in side]) for side in bags]
    same_level = reserves[0][:, None] == reserves[1][None, :]
    by_words = 0.55 * np.maximum(of_ours, of_theirs) + 0.45 * np.minimum(of_ours, of_theirs)
    return same_level * np.maximum(by_words, _ABBREVIATION * abbreviated)


def link_clubs(
    names: Iterable[str],
    candidates: pd.DataFrame,
    votes: Mapping[tuple[str, Any], int] | None = None,
    least: float = _LINK_FROM,
) -> dict[str, Any]:
    """Each name's `club_id` among `candidates` (club_id and name, a row for each spelling). An unsure one is left out.

    `votes` counts the players whom both sides put at a (name, club_id). Keep the candidates to one league or country
    where you can; where most names have no partner, raise `least`, the likeness from 0 to 1 that a link needs.
    """
    asked = sorted({name for name in names if isinstance(name, str)})
    known = candidates[["club_id", "name"]].dropna().drop_duplicates()
    if not asked or known.empty:
        return {}
    spellings = known["name"].tolist()
    uses = Counter(word for _, word in {(c, w) for c, name in known.itertuples(index=False) for w in _words(name)})
    by_spelling = pd.DataFrame(_likeness(asked, spellings, uses).T, index=known["club_id"].to_numpy(), columns=asked)
    table = by_spelling.groupby(level=0).max().T
    for (name, club), count in (votes or {}).items():
        if name in table.index and club in table.columns:
            table.loc[name, club] += min(count / _VOTES_FOR_FULL_WEIGHT, 1) * _LINK_FROM

    # Clear pairs go first, which can settle the rest: once Manchester City is taken, Manchester is United.
    scores, clubs = table.to_numpy(copy=True), table.columns.tolist()
    links: dict[str, Any] = {}
    while True:
        taken = len(links)
        for row in np.argsort(-scores.max(axis=1), kind="stable"):
            column = scores[row].argmax()
            rivals = np.concatenate([np.delete(scores[row], column), np.delete(scores[:, column], row)])
            if scores[row, column] >= max(least, rivals.max(initial=0) + _MARGIN):
                links[asked[row]] = clubs[column]
                scores[row] = scores[:, column] = 0
        if len(links) == taken:
            return links
