"""What the time left on a contract did to fees after the main Transfermarkt tables were downloaded."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from benchmarks.common import arguments, report
from footval_dagster.tables.seasons import YEAR
from footval_dagster.value.fees.contract import FeeSettings

LATER = ("2025-01-15", "2025-09-30")


def main():
    folder = arguments(__doc__).data / "transfermarkt"
    dates = ["date_of_birth", "contract_expiration_date"]
    players = pd.read_csv(folder / "player-scores/players.csv.gz", parse_dates=dates).query("last_season == 2024")
    moves = pd.read_csv(folder / "typed-transfers/player_histories.csv.gz", parse_dates=["transfer_date"])
    moves = moves[moves["transfer_date"].between(*LATER)].query("fee_type == 'fee' and fee_eur > 0")
    moves = moves.sort_values("transfer_date").drop_duplicates("player_id").merge(players, on="player_id")
    moves = moves.assign(
        years_left=(moves["contract_expiration_date"] - moves["transfer_date"]) / YEAR,
        age=(moves["transfer_date"] - moves["date_of_birth"]) / YEAR,
        premium=np.log(moves["fee_eur"] / moves["market_value_eur"]),
    ).query("from_club_id == current_club_id and years_left > 0 and market_value_eur > 0")
    moves["unexplained"] = smf.ols("premium ~ age + np.log(market_value_eur)", moves).fit().resid

    figures = {}
    for _, rows in moves.groupby(pd.cut(moves["years_left"], [0, 0.7, 1.3, 2.3, 10])):
        years = rows["years_left"].mean()
        seen, default = np.exp(rows["unexplained"].mean()), FeeSettings().contract_factor(years)
        figures[f"{years:.1f} years left"] = f"{seen:.2f} in {len(rows)} moves; the default is {default:.2f}"
    report("Fee against that of players of the same age and value", figures)


if __name__ == "__main__":
    main()
