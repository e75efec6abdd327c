"""One plain spelling for names and countries, so that providers can be compared."""

import re
from functools import cache

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_NOT_LETTERS = re.compile(r"[^a-z0-9]+")

_SAME_COUNTRY = {
    "turkiye": "turkey",
    "bosnia herzegovina": "bosnia and herzegovina",
    "korea south": "south korea",
    "korea republic": "south korea",
    "korea": "south korea",
    "korea north": "north korea",
    "korea dpr": "north korea",
    "the gambia": "gambia",
    "congo dr": "dr congo",
    "zaire": "dr congo",
    "republic of ireland": "ireland",
    "ireland republic": "ireland",
    "macedonia": "north macedonia",
    "macedonia fyr": "north macedonia",
    "cape verde islands": "cape verde",
    "cabo verde": "cape verde",
    "china pr": "china",
    "ivory coast": "cote divoire",
    "czechia": "czech republic",
    "usa": "united states",
    "uae": "united arab emirates",
    "holland": "netherlands",
    "brasil": "brazil",
    "espana": "spain",
    "italia": "italy",
    "deutschland": "germany",
}


def fold(text: str) -> str:
    """Lower-case ASCII words: `N'Golo Kanté` is `ngolo kante`."""
    plain = text if text.isascii() else anyascii(text)
    return _NOT_LETTERS.sub(" ", _APOSTROPHES.sub("", plain.lower())).strip()


@cache
def country_key(country: str) -> str:
    folded = fold(country)
    return _SAME_COUNTRY.get(folded, folded)
