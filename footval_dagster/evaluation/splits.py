"""Which rows a model may learn from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def fold_of(player_ids: ArrayLike, folds: int) -> np.ndarray:
    """A player's fold, from his id alone, so that adding or deleting other rows never moves him."""
    return (pd.util.hash_array(np.asarray(player_ids)) % np.uint64(folds)).astype(int)


def at_most(rows: int, player_ids: ArrayLike) -> np.ndarray:
    """A mask of all the rows or, if there are more than this many, of about this many: whole players, drawn by id."""
    ids = np.asarray(player_ids)
    return pd.util.hash_array(ids) / 2**64 * len(ids) <= rows


def player_folds(player_ids: ArrayLike, folds: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(train, test) masks that keep all of a player's rows on one side."""
    fold = fold_of(player_ids, folds)
    for held_out in np.unique(fold):
        yield fold != held_out, fold == held_out


def walk_forward(
    asked_on: pd.Series, answered_on: pd.Series | None = None
) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
    """(moment, train, test) for each distinct date or season in `asked_on` that has something to learn from.

    A row is trained on once its outcome is known: from `answered_on` on or, without that, at any later moment.
    """
    for moment in asked_on.dropna().drop_duplicates().sort_values():
        train = asked_on < moment if answered_on is None else (asked_on < moment) & (answered_on <= moment)
        if train.any():
            yield moment, train.to_numpy(), (asked_on == moment).to_numpy()
