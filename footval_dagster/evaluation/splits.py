"""Which rows a model may learn from."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def fold_of(player_ids: ArrayLike, folds: int) -> np.ndarray:
    """A player's fold, from his id alone, so that adding or deleting other rows never moves him."""
    return (pd.util.hash_array(np.asarray(player_ids)) % np.uint64(folds)).astype(int)


def player_folds(player_ids: ArrayLike, folds: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(train, test) masks that keep all of a player's rows on one side."""
    fold = fold_of(player_ids, folds)
    for held_out in np.unique(fold):
        yield fold != held_out, fold == held_out
