"""Names as bags of words, and how much two of them agree."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from anyascii import anyascii
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

_PARTICLES = {"de", "da", "do", "dos", "das", "di", "del", "la", "le", "van", "von", "der", "den", "el", "al", "jr"}
_MAX_WORDS = 12

# Spellings that providers swap, mostly in transliteration: Đurić and Djuric, Sørensen and Soerensen, Yuriy and Jurij.
_SAME_SOUND = (
    # A word must still begin as its initial does.
    ("\nkh", "\nk"),
    ("\nph", "\np"),
    ("\nou", "\no"),
    ("\nx", "\ns"),
    ("dj", "d"),
    ("kh", "h"),
    ("g", "h"),
    ("ph", "f"),
    ("ou", "u"),
    ("oe", "o"),
    ("ae", "a"),
    ("ue", "u"),
    ("x", "cs"),
    ("k", "c"),
    ("w", "v"),
    ("y", "i"),
    ("z", "s"),
)
_DOUBLED = re.compile(r"([a-z])\1+")

# Familiar forms that spelling does not give away.
_FAMILIAR = (
    "joseph joe joey, thomas tom tommy, william will bill billy, robert bob bobby, james jim jimmy jamie, "
    "michael mike, anthony antonio tony toni, edward ted eddie, andrew andy, charles charlie, oliver ollie, "
    "richard ricky, mohamed mohammed muhammed mo momo, konstantinos kostas, anastasios tasos, "
    "athanasios thanasis, ioannis giannis, georgios giorgos, emmanouil manolis, efstathios stathis, "
    "eleftherios lefteris, evangelos vangelis, francisco chico paco kiko, ignacio nacho, enrique quique kike"
)

_CLOSE_SPELLING = 75
_RAREST_WORD = 1 / 30_000
_COUNTRY_SMOOTHING = 50
# Log-likelihood ratios, in nats.
_MISSPELT = -2.5
_SAME_INITIAL = 2.3
_SAME_CULTURE = 2.0


@dataclass(frozen=True)
class Words:
    """Every row's distinct words, flat and in row order."""

    row: np.ndarray
    word: np.ndarray
    """Indexes `vocabulary`."""
    shown: np.ndarray
    """Whether it is in the name that he goes by, not only in the full one."""
    leading: np.ndarray
    """Whether it starts either name."""
    vocabulary: np.ndarray
    start: np.ndarray
    size: np.ndarray

    def prefix(self, letters: int) -> np.ndarray:
        """A code for the first letters of each word."""
        return pd.factorize(self.vocabulary.astype(f"S{letters}").astype("S8").view(np.int64))[0][self.word]

    @property
    def length(self) -> np.ndarray:
        return np.strings.str_len(self.vocabulary.astype("S20"))[self.word]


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


def _mend(words: list[str], counts: np.ndarray) -> list[str]:
    """Windows-1252 saves `ć` as `?`. Such a word becomes the commonest intact one that fits."""
    if not any("?" in word for word in words):
        return words
    intact = " ".join(words[index] for index in np.argsort(-counts, kind="stable") if "?" not in words[index])
    padded = f" {intact} "

    def mend(word: str) -> str:
        fits = re.search(" " + word.replace("?", "(?:dj|[a-z])") + " ", padded) if word.strip("?") else None
        return fits.group().strip() if fits else word.replace("?", "")

    return [mend(word) if "?" in word else word for word in words]


def _sounds(written: Sequence[str], counts: np.ndarray) -> list[str]:
    """Each word as it sounds, or empty if it says nothing. They are handled as one string, for speed."""
    text = "\n".join(written)
    text = text.translate({ord(letter): anyascii(letter).replace("\n", "") for letter in set(text) - {"\n"}})
    plain = _mend(re.sub(r"[^a-z0-9?\n]", "", text.lower()).split("\n"), counts)
    text = "".join("\n" if word in _PARTICLES else f"\n{word}" for word in plain)
    for spelling, sound in _SAME_SOUND:
        text = text.replace(spelling, sound)
    return _DOUBLED.sub(r"\1", text).split("\n")[1:]


def split_names(names: pd.Series, full_names: pd.Series) -> Words:
    """Each row's two names as one bag. An initial gives way to the word that it stands for."""
    both = pd.concat([names, full_names]).fillna("").astype(str).str.replace("\0", "")
    text = " \0 ".join(both.tolist())
    for separator in ".-,–":
        text = text.replace(separator, " ")
    codes, written = pd.factorize(np.array([*text.split(), "\0"], dtype=object))
    name = np.cumsum(codes == codes[-1])
    sounds, vocabulary = pd.factorize(np.array(_sounds(written.tolist(), np.bincount(codes)), dtype=object))
    spoken = (vocabulary != "")[sounds[codes]]
    name, word = name[spoken], sounds[codes[spoken]]
    leading = np.diff(name, prepend=-1) > 0
    row, shown = name % len(names), name < len(names)

    letters = vocabulary.astype("S2").view(np.uint8).reshape(-1, 2)
    initial = (letters[:, 1] == 0)[word]
    row_letter = pd.Series(row * 256 + letters[:, 0][word])
    spelt_out = initial & row_letter.isin(row_letter[~initial & ~shown]).to_numpy()
    expands = ~shown & ~initial & row_letter.isin(row_letter[spelt_out]).to_numpy()
    expands[expands] = ~row_letter[expands].duplicated().to_numpy()
    shown, leading = shown | expands, leading | expands

    row_word = row * len(vocabulary) + word
    order = np.flatnonzero(~spelt_out)
    order = order[np.argsort(row_word[order], kind="stable")]
    first = np.flatnonzero(np.diff(row_word[order], prepend=-1))
    shown, leading = (np.logical_or.reduceat(flag[order], first) for flag in (shown, leading))
    row, word = row[order[first]], word[order[first]]
    size = np.bincount(row, minlength=len(names))
    return Words(row, word, shown, leading, vocabulary, np.cumsum(size) - size, np.minimum(size, _MAX_WORDS))


def _formal(vocabulary: np.ndarray) -> np.ndarray:
    """A code for each word that is the same for Joe and Joseph."""
    families = [(-1 - code, name) for code, family in enumerate(_FAMILIAR.split(",")) for name in family.split()]
    sounds = _sounds([name for _, name in families], np.ones(len(families)))
    codes = {sound: code for sound, (code, _) in zip(sounds, families, strict=True)}
    return np.array([codes.get(word, index) for index, word in enumerate(vocabulary)])


def _spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end, each item's group and its place in it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


def matching(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of every pair of equal keys."""
    order = np.argsort(right, kind="stable")
    start, end = (np.searchsorted(right[order], left, side) for side in ("left", "right"))
    ours, place = _spread(end - start)
    return ours, order[start[ours] + place]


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
    left_pair, left_place = _spread(words.size[left])
    right_pair, right_place = _spread(words.size[right])
    left_words, right_words = words.start[left][left_pair] + left_place, words.start[right][right_pair] + right_place
    # Every word of one side against every word of the other.
    left_slot, place = _spread(words.size[right][left_pair])
    pair = left_pair[left_slot]
    right_slot = (np.cumsum(words.size[right]) - words.size[right])[pair] + place
    a, b = left_words[left_slot], right_words[right_slot]

    length, letter, stem = words.length, words.prefix(1), words.prefix(3)
    same = words.word[a] == words.word[b]
    same_letter = letter[a] == letter[b]
    shorter = np.minimum(length[a], length[b])
    left_free, right_free = (np.bincount(slot, same)[slot] == 0 for slot in (left_slot, right_slot))
    free = left_free & right_free
    formal = _formal(words.vocabulary)[words.word]
    close = free & (formal[a] == formal[b])
    asked = np.flatnonzero(free & (shorter >= 3))
    likeness = cpdist(words.vocabulary[words.word[a[asked]]], words.vocabulary[words.word[b[asked]]], scorer=fuzz.ratio)
    # Alex and Alexandros, or Nico and Nicolás.
    short_form = (stem[a[asked]] == stem[b[asked]]) & words.leading[a[asked]] & words.leading[b[asked]]
    close[asked] |= (likeness >= _CLOSE_SPELLING) | short_form

    anywhere, at_home = _rarity(words, country)
    rarity = np.where(compatriots[pair], np.minimum(at_home[a], at_home[b]), np.minimum(anywhere[a], anywhere[b]))
    gain = np.where(same, np.maximum(rarity, 0.1), np.where(close, np.clip(rarity + _MISSPELT, 0.5, 6), 0))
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
