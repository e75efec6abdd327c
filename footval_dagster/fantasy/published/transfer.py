"""The article's decision rule: each week, the one transfer that most raises next week's forecast."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from footval_dagster.fantasy.rules import Rules


def best_single_transfer(
    selling_prices: Mapping[int, int],
    bank: int,
    players: pd.DataFrame,
    points: pd.Series,
    rules: Rules,
    worth: Callable[[list[int]], float],
) -> list[int]:
    """The players held after the best transfer, or as before if none gains.

    `worth` gives the forecast for a set of players, and minus infinity for one that is not allowed.
    """
    held = list(selling_prices)
    on_offer = players.drop(index=held).assign(points=points).sort_values("points", ascending=False, kind="stable")
    best, most = held, worth(held)
    for sold in held:
        kept = [element for element in held if element != sold]
        per_club = players.loc[kept, "team"].value_counts()
        allowed = ~on_offer["team"].isin(per_club.index[per_club >= rules.per_club])
        affordable = on_offer[allowed & (on_offer["price"] <= bank + selling_prices[sold])]
        # Within a position, no one beats the highest forecast.
        for bought in affordable.index[np.unique(affordable["position"], return_index=True)[1]]:
            if (value := worth([*kept, bought])) > most + 1e-9:
                best, most = [*kept, bought], value
    return best
