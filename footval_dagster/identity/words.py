"""Names as bags of words, each spelt as it sounds."""

import re
import string
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

_PARTICLES = ("de", "da", "do", "dos", "das", "di", "del", "la", "le", "van", "von", "der", "den", "el", "al", "jr")
_MAX_WORDS = 12
_MAX_LETTERS = 24
_SILENT = bytes(set(range(256)) - set(f"{string.ascii_lowercase}{string.digits}?\n".encode()))

# Spellings that providers swap, mostly in transliteration: Đurić and Djuric, Sørensen and Soerensen, Hodia and Godya.
_SAME_SOUND = (
    # A word must still begin as its initial does.
    (b"\nkh", b"\nk"),
    (b"\nph", b"\np"),
    (b"\nou", b"\no"),
    (b"\nx", b"\ns"),
    (b"dj", b"d"),
    (b"kh", b"h"),
    (b"ph", b"f"),
    (b"ou", b"u"),
    (b"oe", b"o"),
    (b"ae", b"a"),
    (b"ue", b"u"),
    (b"x", b"cs"),
)
_SAME_LETTER = bytes.maketrans(b"gkwyz", b"hcvis")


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
    """Fixed-width bytes."""
    start: np.ndarray
    """Where each row's words start."""
    size: np.ndarray

    @cached_property
    def letters(self) -> np.ndarray:
        """The vocabulary as a row of character codes for each word, padded with zeros."""
        return self.vocabulary.view(np.uint8).reshape(-1, _MAX_LETTERS)

    @cached_property
    def length(self) -> np.ndarray:
        return np.strings.str_len(self.vocabulary)[self.word]

    def prefix(self, letters: int) -> np.ndarray:
        """Each word's first few letters as one number, with eight bits to a letter."""
        return (self.vocabulary.view("<i8")[:: _MAX_LETTERS // 8] & (256**letters - 1))[self.word]


def _mend(text: bytes, uses: np.ndarray) -> bytes:
    """Windows-1252 saves `ć` as `?`. Such a word becomes the commonest intact one that fits."""
    words = text.split(b"\n")
    intact = b" ".join([b"", *(words[index] for index in np.argsort(-uses, kind="stable")), b""])

    def mend(word: bytes) -> bytes:
        fits = re.search(b" " + word.replace(b"?", b"(?:dj|[a-z])") + b" ", intact) if word.strip(b"?") else None
        return fits.group().strip() if fits else word.replace(b"?", b"")

    return b"\n".join(mend(word) if b"?" in word else word for word in words)


def sounds(written: list[str], uses: np.ndarray) -> np.ndarray:
    """Each word as it sounds, or empty if it says nothing. They are handled as one string, for speed."""
    text = "\n".join([word if word.isascii() else anyascii(word) for word in written]).lower().encode()
    text = text.translate(None, _SILENT)
    text = b"\n" + (_mend(text, uses) if b"?" in text else text) + b"\n"
    text = re.sub(f"\n(?:{'|'.join(_PARTICLES)})(?=\n)".encode(), b"\n", text)
    for spelling, sound in _SAME_SOUND:
        text = text.replace(spelling, sound)
    letters = np.frombuffer(text.translate(_SAME_LETTER), dtype=np.uint8)
    doubled = np.append(False, (letters[1:] == letters[:-1]) & (letters[1:] >= ord("a")))
    return np.array(letters[~doubled].tobytes().split(b"\n")[1:-1], dtype=f"S{_MAX_LETTERS}")


def _written_words(names: pd.Series) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """For each word in turn, the position of its name and its index in the list of distinct words."""
    texts = pa.chunked_array(pa.array(names.fillna(""), pa.large_string())).combine_chunks()
    for separator in ".-":
        texts = pc.replace_substring(texts, separator, " ")
    split = pc.utf8_split_whitespace(texts)
    distinct = split.flatten().dictionary_encode()
    return pc.list_parent_indices(split).to_numpy(), distinct.indices.to_numpy(), distinct.dictionary.to_pylist()


def split_names(names: pd.Series, full_names: pd.Series) -> Words:
    """Each row's two names as one bag. An initial gives way to the word that it stands for."""
    name, written, spellings = _written_words(pd.concat([names.astype("str"), full_names.astype("str")]))
    spoken = sounds(spellings, np.bincount(written))
    encoded = pa.FixedSizeBinaryArray.from_buffers(pa.binary(_MAX_LETTERS), len(spoken), [None, pa.py_buffer(spoken)])
    sound = encoded.dictionary_encode().indices.to_numpy()
    vocabulary = np.empty(sound.max() + 1, dtype=spoken.dtype)
    vocabulary[sound] = spoken
    says_something = (spoken != b"")[written]
    name, word = name[says_something], sound[written[says_something]]
    leading = np.diff(name, prepend=-1) > 0
    row, shown = name % len(names), name < len(names)

    letters = vocabulary.view(np.uint8).reshape(-1, _MAX_LETTERS)
    initial, letter = (letters[:, 1] == 0)[word], np.int64(1) << (letters[:, 0] % 64)[word]

    def row_has_letter(among: np.ndarray) -> np.ndarray:
        seen = np.zeros(len(names), dtype=np.int64)
        np.bitwise_or.at(seen, row[among], letter[among])
        return seen[row] & letter != 0

    spelt_out = initial & row_has_letter(~initial & ~shown)
    expands = ~shown & ~initial & row_has_letter(spelt_out)
    expands[expands] = ~pd.Series(row * 256 + letters[:, 0][word])[expands].duplicated().to_numpy()
    shown, leading = shown | expands, leading | expands

    row_word = row * len(vocabulary) + word
    order = np.flatnonzero(~spelt_out)
    order = order[np.argsort(row_word[order], kind="stable")]
    first = np.flatnonzero(np.diff(row_word[order], prepend=-1))
    shown, leading = (np.logical_or.reduceat(flag[order], first) for flag in (shown, leading))
    row, word = row[order[first]], word[order[first]]
    size = np.bincount(row, minlength=len(names))
    return Words(row, word, shown, leading, vocabulary, np.cumsum(size) - size, np.minimum(size, _MAX_WORDS))


def spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end, each item's group and its place in it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]
