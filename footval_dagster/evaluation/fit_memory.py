"""Fitted models as text, by a hash of all that went into them.

A new file for this season changes who is asked about, but seldom what the models learn from.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_fits: ContextVar[tuple[Mapping[str, str], dict[str, str]] | None] = ContextVar("fits", default=None)


@contextmanager
def remembering(earlier: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Within this, `earlier` fits are reused. Yields the fits that were used, old and new."""
    used: dict[str, str] = {}
    token = _fits.set((earlier, used))
    try:
        yield used
    finally:
        _fits.reset(token)


def remembered(fingerprint: Callable[[], str], fit: Callable[[], str]) -> str:
    if not (fits := _fits.get()):
        return fit()
    (earlier, used), key = fits, fingerprint()
    used[key] = earlier.get(key) or fit()
    return used[key]
