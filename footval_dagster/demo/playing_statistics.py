"""Made-up counts of what a player did on the pitch, driven by his position, traits and true skill."""

import numpy as np
import pandas as pd

from footval_dagster.sources.wyscout.export_counts import PERCENTAGES
from footval_dagster.tables.positions import POSITIONS

# Per 90 minutes for GK, FB, CD, CDM, MD, AM, WG and FWD; the gain per point of skill; the trait that adds to it.
_RATES: dict[str, tuple[tuple[float, ...], float, str | None]] = {
    "passes": ((24, 42, 48, 46, 42, 33, 27, 17), 0.14, None),
    "received_pass": ((13, 27, 33, 31, 30, 24, 20, 13), 0.14, None),
    "progressive_passes": ((6, 9, 8, 7, 6, 4, 3.5, 1.6), 0.12, "creating"),
    "passes_to_final_third": ((1.6, 5.5, 5.5, 7, 6, 4, 2.6, 1.4), 0.14, "creating"),
    "passes_to_penalty_area": ((0.1, 2.4, 0.6, 1.6, 2.2, 3, 3.2, 1.4), 0.16, "creating"),
    "through_passes": ((0.05, 0.5, 0.4, 0.8, 0.9, 1.2, 0.8, 0.5), 0.18, "creating"),
    "smart_passes": ((0, 0.2, 0.1, 0.4, 0.6, 1, 0.8, 0.6), 0.2, "creating"),
    "key_passes": ((0, 0.3, 0.05, 0.2, 0.35, 0.6, 0.6, 0.35), 0.22, "creating"),
    "shot_assists": ((0.02, 0.7, 0.15, 0.6, 0.9, 1.4, 1.3, 0.7), 0.2, "creating"),
    "deep_completions": ((0, 0.5, 0.15, 0.5, 0.8, 1.4, 1.3, 0.9), 0.2, "creating"),
    "crosses": ((0, 2.8, 0.2, 0.6, 1, 1.7, 3.2, 0.9), 0.04, "creating"),
    "dribbles": ((0.03, 2.2, 0.4, 1.2, 2, 3.8, 5.5, 2.8), 0.1, None),
    "progressive_run": ((0.02, 1.5, 0.9, 0.9, 1.3, 1.8, 2.5, 1.1), 0.16, None),
    "accelerations": ((0, 0.5, 0.15, 0.3, 0.45, 0.7, 1, 0.45), 0.1, None),
    "touch_in_box": ((0, 0.9, 0.5, 0.6, 1.2, 2.3, 2.9, 4), 0.18, "shooting"),
    "shots": ((0, 0.4, 0.35, 0.8, 1.1, 1.7, 1.8, 2.2), 0.14, "shooting"),
    "offensive_duels": ((0.1, 4.6, 1.3, 4, 6, 9.5, 11, 10), 0.03, None),
    "defensive_duels": ((0.15, 6.8, 5.6, 7.4, 6.8, 5, 4.8, 3), 0, "defending"),
    "aerial_duels": ((0.4, 2.6, 4.8, 3, 2.4, 2.2, 2.2, 6.2), 0, None),
    "interceptions": ((2, 4.6, 5.6, 4.9, 3.8, 2.4, 2.3, 1.3), 0.08, "defending"),
    "sliding_tackles": ((0.02, 0.55, 0.5, 0.5, 0.4, 0.2, 0.2, 0.1), 0, "defending"),
    "shots_blocked": ((0, 0.3, 0.65, 0.3, 0.2, 0.08, 0.06, 0.05), 0, "defending"),
    "fouls": ((0.03, 1, 1, 1.5, 1.4, 1.2, 1.1, 1.4), -0.05, None),
    "fouls_suffered": ((0.2, 0.9, 0.5, 1.2, 1.3, 1.6, 1.6, 1.4), 0.06, None),
    "corners": ((0, 0.2, 0, 0.3, 0.6, 1.2, 0.9, 0.05), 0.1, "creating"),
    "gk_exits": ((1.4, 0, 0, 0, 0, 0, 0, 0), 0.1, None),
}
_SHARES_OF_PASSES = {"forward_passes": 0.35, "back_passes": 0.15, "long_passes": 0.1, "lateral_passes": 0.35}
_USUAL_SUCCESS = {"passes": 0.8, "back_passes": 0.94, "lateral_passes": 0.86, "crosses": 0.32, "shots": 0.35}
_TRAIT_GAIN = 0.15
_SUCCESS_GAIN = 0.16
"""In log odds per point of skill."""


def playing_statistics(spells: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Catalogue counts for rows with a position, skill, traits, minutes, goals, assists and goals `conceded`."""
    position = pd.Index(POSITIONS).get_indexer(spells["position"])
    nineties, skill = spells["minutes"].to_numpy() / 90, spells["skill"].to_numpy()
    counts = {name: spells[name].to_numpy() for name in ("matches", "minutes", "goals", "assists")}
    counts |= {name: spells[name].to_numpy() for name in ("yellow_cards", "red_cards")}
    for name, (rates, gain, trait) in _RATES.items():
        form = gain * skill + (_TRAIT_GAIN * spells[trait].to_numpy() if trait else 0) + rng.normal(0, 0.08, len(skill))
        counts[name] = rng.poisson(np.take(rates, position) * np.exp(form) * nineties)
    counts["shots"] = np.maximum(counts["shots"], counts["goals"])
    counts["duels"] = counts["offensive_duels"] + counts["defensive_duels"] + counts["aerial_duels"]
    counts |= {name: rng.binomial(counts["passes"], share) for name, share in _SHARES_OF_PASSES.items()}
    for name, (attempts, _) in PERCENTAGES.items():
        if attempts in counts:
            usual = _USUAL_SUCCESS.get(attempts, 0.55)
            odds = usual / (1 - usual) * np.exp(_SUCCESS_GAIN * skill)
            counts[name] = rng.binomial(counts[attempts], odds / (1 + odds))
    counts["shots_on_target"] = np.maximum(counts["shots_on_target"], counts["goals"])
    counts["non_penalty_goals"] = counts["goals"]
    counts["xg_shot"] = (0.07 * counts["shots"] + 0.4 * counts["goals"]).round(2)
    counts["xg_assist"] = (0.06 * counts["shot_assists"] + 0.3 * counts["assists"]).round(2)
    counts["successful_defensive_actions"] = counts["interceptions"] + counts["defensive_duels_won"]
    counts["successful_attacking_actions"] = counts["successful_dribbles"] + counts["shots_on_target"]

    in_goal = position == 0
    conceded = spells["conceded"].to_numpy() * in_goal
    saves = rng.poisson(2.8 * np.exp(0.12 * skill) * nineties * in_goal)
    counts |= {"gk_conceded_goals": conceded, "gk_saves": saves, "gk_shots_against": saves + conceded}
    counts["xg_save"] = (0.31 * counts["gk_shots_against"]).round(2)
    counts["gk_clean_sheets"] = spells["clean_sheets"].to_numpy() * in_goal
    return pd.DataFrame(counts, index=spells.index)
