"""Numbers and money as they are typed. Each parser raises ValueError with the cause."""

import math
import re
import unicodedata
from collections.abc import Iterable

AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
"""1.234 or 1,234: a thousand and more, or one and a bit."""

UNKNOWN = frozenset({"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"})
_UNDISCLOSED = UNKNOWN | {"undisclosed", "tbc", "tbd", "£ -", "€ -", "$ -", "- €"}
_FREE = frozenset({"free", "free transfer", "ablösefrei"})

_CODES = "EUR GBP USD CHF SEK NOK DKK PLN CZK HUF RON RSD TRY BRL MXN ARS CLP COP CAD AUD JPY KRW CNY SAR AED QAR ZAR"
_CURRENCIES = {"€": "EUR", "£": "GBP", "$": "USD", "us$": "USD", "r$": "BRL", "euro": "EUR", "euros": "EUR"} | {
    code.lower(): code for code in _CODES.split()
}
_SCALES = (
    dict.fromkeys(("k", "th", "tsd", "thousand"), 3)
    | dict.fromkeys(("m", "mm", "mn", "mio", "mln", "mill", "million", "millions", "millionen", "millones"), 6)
    | dict.fromkeys(("bn", "mrd", "billion"), 9)
)
_DIGITS = r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>e[+-]?\d{1,3})?"
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_NUMBER = re.compile(rf"=?(?P<sign>[+-]?) ?{_DIGITS} ?(?:%|cm|kg|mins?|'|st|nd|rd|th)?")
_MONEY = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?(?P<inner_sign>-?){_DIGITS}"
    rf" ?(?:(?P<scale>{'|'.join(_SCALES)})\.?)? ?(?P<after>{_CURRENCY})?"
)
# For each decimal mark, how a number is written with it. Groups of two are India's.
_WRITTEN_WITH = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:[{mark}](\d*))?")
    for mark, other in (".,", ",.")
}
_NO_CENTS = re.compile(r"(?<=\d)[.,][-–]{1,2}(?!\d)")
_LONGEST = 64


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().lower().replace("−", "-").replace("’", "'")
    text = _NO_CENTS.sub("", text)
    if text.startswith("(") and text.endswith(")"):
        return f"-{text[1:-1]}"
    return f"{text[-1]}{text[:-1]}" if text.endswith("-") and text[:1].isdigit() else text


def _readings(digits: str) -> dict[str, str]:
    """The plain number that the digits stand for, under each decimal mark that can read them."""
    matches = {mark: pattern.fullmatch(digits) for mark, pattern in _WRITTEN_WITH.items()}
    return {mark: re.sub(r"\D", "", match[1]) + "." + (match[2] or "0") for mark, match in matches.items() if match}


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these cells show, if they show just one."""
    marks: set[str] = set()
    for text in texts:
        if ("." in text or "," in text) and len(text) <= _LONGEST:
            match = _NUMBER.fullmatch(_tidy(text)) or _MONEY.fullmatch(_tidy(text))
            readings = _readings(match["digits"]) if match and not match["digits"].endswith(".") else {}
            if len(readings) == 1:
                marks.update(readings)
    return marks.pop() if len(marks) == 1 else None


def _value(text: str, match: re.Match[str] | None, mark: str | None, whole: bool, scale: int = 0) -> float:
    readings = _readings(match["digits"]) if match else {}
    if not match or not readings:
        raise ValueError("is not a number")
    if len(set(readings.values())) == 1:
        plain = next(iter(readings.values()))
    elif mark:
        plain = readings[mark]
    elif whole:
        plain = max(readings.values(), key=float)
    else:
        as_thousands = re.sub(r"\D", "", match["digits"])
        raise ValueError(f"could have a decimal or a thousands mark; write {as_thousands}, or {match['digits']}0")
    value = float(f"{plain}e{int((match['power'] or 'e0')[1:]) + scale}")
    if not math.isfinite(value):
        raise ValueError("is too large")
    return -value if "-" in text[: match.start("digits")] else value


def parse_number(text: str, mark: str | None = None, *, whole: bool = False) -> float | None:
    """None for a blank. `mark` is the decimal mark, if known; without it, only a `whole` 1.234 is taken as 1234."""
    text = _tidy(text)
    if text in UNKNOWN:
        return None
    return _value(text, _NUMBER.fullmatch(text) if len(text) <= _LONGEST else None, mark, whole)


def parse_money(text: str, mark: str | None = None, power: int = 0) -> float | None:
    """`€200k`, `1.5m`, `1,5 Mio.` or `£12,000` as an amount. Free is 0; blank or undisclosed is None.

    `power` is that of the unit, such as 3 for thousands, in which a cell that names none is written.
    """
    text = _tidy(text)
    if text in _UNDISCLOSED or text in _FREE:
        return 0.0 if text in _FREE else None
    match = _MONEY.fullmatch(text) if len(text) <= _LONGEST else None
    if not match:
        raise ValueError("is not an amount of money such as 1500000, €200k or 1,5 Mio.")
    scale = _SCALES.get(match["scale"], power)
    return _value(text, match, mark, whole=scale == 0, scale=scale)


def has_scale(text: str) -> bool:
    """Whether an amount is written in thousands or millions, as `1.5m` is."""
    match = _MONEY.fullmatch(_tidy(text)) if len(text) <= _LONGEST else None
    return bool(match and match["scale"])


def parse_currency(text: str) -> str | None:
    """The ISO code of the currency that a sign, a code or an amount names, if it names one."""
    text = _tidy(text)
    match = _MONEY.fullmatch(text) if len(text) <= _LONGEST else None
    return _CURRENCIES.get(match["before"] or match["after"] if match else text)


def parse_currency_code(text: str) -> str | None:
    """A cell of a currency column, which may hold any ISO code. None for a blank."""
    if code := parse_currency(text):
        return code
    if _tidy(text) in UNKNOWN:
        return None
    if not re.fullmatch("[a-z]{3}", _tidy(text)):
        raise ValueError("is not a currency such as EUR or £")
    return _tidy(text).upper()
