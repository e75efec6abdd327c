"""Fitted models as text, or their predictions, by a hash of all that went into them.

A new file for this season changes who is asked about, but seldom what the models learn from.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_fits: ContextVar[tuple[Mapping[str, Any], dict[str, Any]] | None] = ContextVar("fits", default=None)


@contextmanager
def remembering(earlier: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Within this, `earlier` fits are reused. Yields the fits that were used, old and new."""
    used: dict[str, Any] = {}
    token = _fits.set((earlier, used))
    try:
        yield used
    finally:
        _fits.reset(token)


def remembered(fit: Callable[[], T], *inputs: object) -> T:
    """What `fit` gives, which JSON must be able to hold. `inputs` are its arrays, settings and library version."""
    if not (fits := _fits.get()):
        return fit()
    (earlier, used), key = fits, _fingerprint(inputs)
    used[key] = earlier[key] if key in earlier else fit()
    return used[key]


def _fingerprint(inputs: tuple[object, ...]) -> str:
    content = hashlib.sha256()
    for given in inputs:
        if isinstance(given, np.ndarray):
            content.update(given.tobytes("F"))
            given = given.shape, given.dtype
        content.update(repr(given).encode())
    return content.hexdigest()
