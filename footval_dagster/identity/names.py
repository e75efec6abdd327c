"""How much two names agree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from footval_dagster.identity.words import Words, sounds, spread

# Familiar forms that spelling does not give away.
_FAMILIAR = (
    "joseph joe joey, thomas tom tommy, william will bill billy, robert bob bobby, james jim jimmy jamie, "
    "michael mike, anthony antonio tony toni, edward ted eddie, andrew andy, charles charlie, oliver ollie, "
    "richard ricky, mohamed mohammed muhammed mo momo, konstantinos kostas, anastasios tasos, "
    "athanasios thanasis, ioannis giannis, georgios giorgos, emmanouil manolis, efstathios stathis, "
    "eleftherios lefteris, evangelos vangelis, francisco chico paco kiko, ignacio nacho, enrique quique kike"
)

_CLOSE_SPELLING = 75
_OTHER_LETTERS = 3
_RAREST_WORD = 1 / 30_000
_COUNTRY_SMOOTHING = 50
# Log-likelihood ratios, in nats.
_MISSPELT = -2.5
_SAME_INITIAL = 2.3
_SAME_CULTURE = 2.0


@dataclass(frozen=True)
class NameAgreement:
    """For each pair of rows."""

    shared: np.ndarray
    """The log-likelihood ratio of the words that agree."""
    clash: np.ndarray
    """Each has a word that the other lacks, as two brothers would."""
    clash_shares_initial: np.ndarray
    unexplained: np.ndarray
    """How many words of the names that they go by are missing from the other's."""


def _formal(words: Words) -> np.ndarray:
    """A code for each word that is the same for Joe and Joseph."""
    family, names = zip(
        *((n, name) for n, line in enumerate(_FAMILIAR.split(",")) for name in line.split()), strict=True
    )
    familiar = sounds(list(names), np.ones(len(names)))
    order = np.argsort(familiar)
    nearest = order[np.searchsorted(familiar[order], words.vocabulary) % len(order)]
    own = np.arange(len(words.vocabulary))
    return np.where(familiar[nearest] == words.vocabulary, -1 - np.array(family)[nearest], own)[words.word]


def _spelt_alike(words: Words, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """For pairs of words of the vocabulary. Only those that have most of their letters in common are compared."""
    alphabet = np.bitwise_or.reduce(np.uint32(1) << (words.letters[:, :12] % 32), axis=1) >> 1
    alike = np.bitwise_count(alphabet[a] ^ alphabet[b]) <= _OTHER_LETTERS
    length = np.strings.str_len(words.vocabulary)
    alike &= np.abs(length[a] - length[b]) <= _OTHER_LETTERS
    ours, theirs = (words.vocabulary[side[alike]].tolist() for side in (a, b))
    alike[alike] = cpdist(ours, theirs, scorer=fuzz.ratio) >= _CLOSE_SPELLING
    return alike


def _rarity(words: Words, country: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How surprising it is that a stranger shares each word: any stranger, and one from the same country."""
    # A true pair accounts for two of a word's uses.
    anywhere = np.maximum(np.bincount(words.word)[words.word] - 2, 0) / len(words.size) + _RAREST_WORD
    home = country[words.row] + 1
    cell = pd.factorize(home * len(words.vocabulary) + words.word)[0]
    compatriots = np.maximum(np.bincount(cell)[cell] - 2, 0) + 0.2
    at_home = (compatriots + _COUNTRY_SMOOTHING * anywhere) / (np.bincount(country + 1)[home] + _COUNTRY_SMOOTHING)
    return -np.log(anywhere), -np.log(np.maximum(at_home, anywhere))


def compare_names(
    words: Words, left: np.ndarray, right: np.ndarray, country: np.ndarray, compatriots: np.ndarray
) -> NameAgreement:
    """Align the words of each pair of rows. A shared word counts for more the rarer it is where they come from."""
    left_pair, left_place = spread(words.size[left])
    right_pair, right_place = spread(words.size[right])
    left_words, right_words = words.start[left][left_pair] + left_place, words.start[right][right_pair] + right_place
    # Every word of one side against every word of the other.
    left_slot, place = spread(words.size[right][left_pair])
    pair = left_pair[left_slot]
    right_slot = (np.cumsum(words.size[right]) - words.size[right])[pair] + place
    a, b = left_words[left_slot], right_words[right_slot]

    length, letter, stem = words.length, words.prefix(1), words.prefix(3)
    same = words.word[a] == words.word[b]
    same_letter = letter[a] == letter[b]
    shorter = np.minimum(length[a], length[b])
    left_free, right_free = (np.bincount(slot, same)[slot] == 0 for slot in (left_slot, right_slot))
    free = left_free & right_free
    formal = _formal(words)
    close = free & (formal[a] == formal[b])
    asked = np.flatnonzero(free & (shorter >= 3))
    # Alex and Alexandros, or Nico and Nicolás.
    short_form = (stem[a[asked]] == stem[b[asked]]) & words.leading[a[asked]] & words.leading[b[asked]]
    close[asked] |= _spelt_alike(words, words.word[a[asked]], words.word[b[asked]]) | short_form

    anywhere, at_home = _rarity(words, country)
    met = np.flatnonzero(same | close)
    x, y = a[met], b[met]
    rarity = np.where(compatriots[pair[met]], np.minimum(at_home[x], at_home[y]), np.minimum(anywhere[x], anywhere[y]))
    gain = np.zeros(len(a))
    gain[met] = np.where(same[met], np.maximum(rarity, 0.1), np.clip(rarity + _MISSPELT, 0.5, 6))
    gain[(shorter == 1) & same_letter & (same | free)] = _SAME_INITIAL

    def side(slot: np.ndarray, pair_of: np.ndarray, shown: np.ndarray) -> tuple[np.ndarray, ...]:
        best = np.zeros(len(pair_of))
        np.maximum.at(best, slot, gain)
        sums = (best, best > _SAME_INITIAL, best == 0, (best == 0) & shown)
        return best, *(np.bincount(pair_of, values, minlength=len(left)) for values in sums)

    left_best, left_gain, left_met, left_missed, left_shown = side(left_slot, left_pair, words.shown[left_words])
    right_best, right_gain, right_met, right_missed, right_shown = side(
        right_slot, right_pair, words.shown[right_words]
    )
    # Nikola goes with Petković: without a country to allow for that, each further word surprises less.
    further = np.maximum(np.minimum(left_met, right_met) - 1, 0)
    both_missed = (left_best[left_slot] == 0) & (right_best[right_slot] == 0)
    return NameAgreement(
        shared=np.minimum(left_gain, right_gain) - np.where(compatriots, 0, further * _SAME_CULTURE),
        clash=(left_missed > 0) & (right_missed > 0),
        clash_shares_initial=np.bincount(pair, both_missed & same_letter, minlength=len(left)) > 0,
        unexplained=left_shown + right_shown,
    )
