"""Ids for those whom Transfermarkt does not know."""

from hashlib import blake2b


def own_id(*parts: object) -> int:
    """A negative id that depends on `parts` alone, and is small enough to pass through JSON unchanged."""
    digest = blake2b("\x1f".join(map(str, parts)).encode(), digest_size=8).digest()
    return -1 - (int.from_bytes(digest) >> 12)
