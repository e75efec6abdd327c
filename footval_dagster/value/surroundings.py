"""What a player's team-mates and opponents are worth, with the player himself left out."""

import numpy as np
import pandas as pd

from footval_dagster.value.form import weighted_means

_PRIOR_MINUTES = 1500.0
"""A team with few valued players is taken to be as good as its league: the league counts for this many minutes."""


class Surroundings:
    """spells: player_id, window, team, league, minutes; optionally season, and the spell's weight in its window."""

    def __init__(self, spells: pd.DataFrame) -> None:
        spells = spells.assign(season=spells.get("season", spells["window"]), weight=spells.get("weight", 1.0))
        keys = ["season", "league", "player_id"]
        self._members = spells.groupby([*keys, "team"], as_index=False, dropna=False)["minutes"].max()
        self._team = self._members.groupby(["season", "league", "team"], dropna=False).ngroup().to_numpy()
        self._league = self._members.groupby(["season", "league"]).ngroup().to_numpy()
        self._him_in_league = self._members.groupby(keys).ngroup().to_numpy()
        self._has_team = self._members["team"].notna().to_numpy()
        numbered = self._members[[*keys, "team"]].reset_index(names="member")
        self._spells = spells[[*keys, "team", "window", "weight", "minutes"]].merge(numbered)

    def features(self, log_values: pd.Series) -> pd.DataFrame:
        """By player: the `SURROUNDINGS` features, from the values of the players given."""
        value = self._members["player_id"].map(log_values).to_numpy(dtype=float)
        team_value, league_value, valued_share = self._means(value)
        team_euros, league_euros, _ = self._means(np.exp(value))
        per_member = pd.DataFrame(
            {
                "team_value": team_value,
                "team_top_value": np.log(team_euros) - team_value,
                "team_valued_share": valued_share,
                "league_value": league_value,
                "league_top_value": np.log(league_euros) - league_value,
            }
        )

        def in_window(window: int, columns: list[str]) -> pd.DataFrame:
            spells = self._spells[self._spells["window"] == window]
            levels = per_member[columns].iloc[spells["member"]].set_axis(spells.index)
            return weighted_means(levels, spells["weight"] * spells["minutes"], spells["player_id"])

        now = in_window(0, list(per_member.columns))
        before = in_window(1, ["team_value", "league_value"]).sub(now[["team_value", "league_value"]])
        earlier = in_window(2, ["team_value"]).sub(now[["team_value"]])
        # Rounding removes the trace that adding and then subtracting his own value leaves in the last digits.
        return now.join([before.add_suffix("_before"), earlier.add_suffix("_earlier")]).round(5)

    def _means(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Means by minutes over the others in the team and in the league, and the share of team minutes they cover."""
        minutes = self._members["minutes"].to_numpy(dtype=float)
        weight = np.where(np.isnan(values), 0, minutes)
        weighted = np.nan_to_num(values) * weight

        def in_team(amounts: np.ndarray) -> np.ndarray:
            return (np.bincount(self._team, amounts)[self._team] - amounts) * self._has_team

        def in_league(amounts: np.ndarray) -> np.ndarray:
            own = np.bincount(self._him_in_league, amounts)[self._him_in_league]
            return np.bincount(self._league, amounts)[self._league] - own

        league_weight, team_weight = in_league(weight), in_team(weight)
        league = in_league(weighted) / np.where(league_weight > 0.5, league_weight, np.nan)
        team = (in_team(weighted) + _PRIOR_MINUTES * league) / (team_weight + _PRIOR_MINUTES)
        return team, league, team_weight / np.maximum(in_team(minutes), 1)
