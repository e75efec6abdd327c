import numpy as np
import pandas as pd
import pytest

from footval_dagster.tables.pay import PAY_FEATURES


@pytest.fixture(scope="session")
def market():
    """`pay_features` of 16 made-up clubs over four seasons, with each row's `true_wage` before club and luck.

    Club 0 pays double, and every tenth player changes club each summer.
    """
    random = np.random.default_rng(0)
    players = np.arange(16 * 26)
    skill = random.normal(0, 0.7, len(players)) + 0.06 * (players % 16)
    born = random.integers(1988, 2000, len(players))
    habit = np.log(2) * (np.arange(16) == 0) + random.normal(0, 0.1, 16)
    seasons = []
    for season in range(2019, 2023):
        club = (players + (season - 2019) * (players % 10 == 3)) % 16
        form = skill + random.normal(0, 0.2, len(players))
        minutes = np.clip(1700 + 600 * form + random.normal(0, 500, len(players)), 0, 3400)
        true_wage = np.exp(13.5 + skill + 0.04 * (season - born - 26))
        rows = pd.DataFrame(
            {
                "season": season,
                "player_id": players,
                "name": [f"Player {player}" for player in players],
                "club": [f"Club {number}" for number in club],
                "club_id": club,
                "line": np.where(players // 16 < 2, "GK", "MF"),
                "age": season - born,
                "minutes": minutes,
                "goals_added": minutes / 90 * (0.17 + 0.04 * form),
                "above_style": minutes / 90 * 0.04 * form,
                "log_value": 15 + 1.3 * form,
                "log_value_mean": 15 + 1.3 * form,
                "true_wage": true_wage,
                "wage": true_wage * np.exp(habit[club] + random.normal(0, 0.2, len(players))),
            }
        )
        seasons.append(rows.assign(squad_value=rows.groupby("club")["log_value"].transform("mean")))
    rows = pd.concat(seasons, ignore_index=True)
    rows = rows.assign(league="North", currency="EUR", eur_rate=1.0, source="fbref", share=1.0)
    return PAY_FEATURES.conform(rows).assign(true_wage=rows["true_wage"])
