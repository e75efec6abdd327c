"""Names that belong to nobody, with the accents and short forms that make real ones hard to link."""

import numpy as np

_SYLLABLES = (
    *("bra", "dov", "eln", "fyr", "gal", "hob", "isk", "jor", "kev", "lum", "mox", "nur", "olv", "pim"),
    *("quil", "rud", "syl", "tev", "ulb", "vex", "wyn", "yar", "zub", "žel", "čam", "mül", "søv", "ťor"),
)
_GIVEN_ENDINGS = ("o", "an", "ík", "us", "el", "ar", "é", "im")
_FAMILY_ENDINGS = ("ić", "sen", "ez", "ão", "ini", "wick", "oğlu", "berg", "escu", "ópol", "ard", "ski")
_PLACE_ENDINGS = ("ford", "haven", "mouth", "stad", "polis", "ville", "grad", "bury")
CLUB_SUFFIXES = ("United", "Rovers", "Athletic", "Wanderers", "City", "Albion")


def _words(rng: np.random.Generator, count: int, syllables: int, endings: tuple[str, ...]) -> list[str]:
    pieces = [*rng.choice(_SYLLABLES, (syllables, count)), rng.choice(endings, count)]
    return ["".join(word).capitalize() for word in zip(*pieces, strict=True)]


def given_names(rng: np.random.Generator, count: int) -> list[str]:
    return _words(rng, count, 1, _GIVEN_ENDINGS)


def family_names(rng: np.random.Generator, count: int) -> list[str]:
    return _words(rng, count, 2, _FAMILY_ENDINGS)


def places(rng: np.random.Generator, count: int) -> list[str]:
    """Distinct names for towns and countries."""
    found: dict[str, None] = {}
    while len(found) < count:
        found.update(dict.fromkeys(_words(rng, count, 2, _PLACE_ENDINGS)))
    return list(found)[:count]
