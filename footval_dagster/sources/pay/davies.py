"""DAVIES tables: the 2021 edition with the DePo outputs, and the later one as totals or per 90 minutes."""

from collections.abc import Mapping

import pandas as pd

from footval_dagster.sources.reading import Sheet, has_columns, read_sheet
from footval_dagster.sources.source import InputFile, Source, newest_last
from footval_dagster.tables.pay_sources import DAVIES_SEASONS
from footval_dagster.tables.table import Table

STYLES = {
    "Finisher": "Finisher",
    "Dribbler": "Dribbler",
    "Creator": "Creator",
    "Midfielder": "Midfielder",
    "Deep Midfielder": "Deep midfielder",
    "Wide Def": "Wide defender",
    "Central Def": "Central defender",
    "Playmaker": "Creator",
    "AttackingCentralProgressor": "Midfielder",
    "DefensiveCentralProgressor": "Deep midfielder",
    "OffensiveWideProgressor": "Wide defender",
    "DefensiveWideProgressor": "Wide defender",
    "PossessionOrientedCentralDefender": "Central defender",
    "LowBlockCentralDefender": "Central defender",
}
_COLUMNS = ("Player", "Season", "Team", "League", "Min", "DAVIES")
_ALIASES = {"style": ["Gen. Role", "PlayStyle"], "age": ["Season Age", "AgeDuringSeason"]}
_ATTACK = ["Box Activity", "Shooting", "Final Ball", "Dribbles and Carries"]
_DEPO = {
    "davies": "DAVIES",
    "davies_per_90": "DAVIESPer90",
    "goals_added": "xGoalsAdded",
    "team_elo": "TeamElo",
    "depo_wage": "Salary($)",
    "depo_expected_wage": "xSalary($)",
    "depo_expected_value_eur": "xMarketValue(€)",
}
# The totals and the rates have the same headers. Rates stay within about 0.5 of zero; totals spread ten times as wide.
_LARGEST_RATE = 0.8


def is_davies(file: InputFile) -> bool:
    return has_columns(file, "Player", "DAVIES")


def _read(file: InputFile) -> dict[str, pd.DataFrame]:
    sheet = read_sheet(file, expect=_COLUMNS, aliases=_ALIASES)
    sheet.require_filled(*_COLUMNS)
    league = sheet.text("League", required=True)
    women = sheet.text("League Gender").str.upper().isin(["F", "W"]) & ~league.str.endswith((" F", " W"))
    rows = pd.DataFrame(
        {
            "league": league.str.removesuffix(" M").mask(women, league + " W"),
            "season": sheet.season("Season", required=True),
            "team": sheet.text("Team", required=True),
            "name": sheet.text("Player", required=True),
            "country": sheet.text("Nation"),
            "age": sheet.number("age"),
            "minutes": sheet.integer("Min").astype(float),
            "style": sheet.choice("style", STYLES, strict=False),
        }
    )
    sheet.refuse(rows["minutes"] < 0, "'Min' is negative")
    return {"rows": rows.assign(**_figures(sheet))}


def _figures(sheet: Sheet) -> dict[str, pd.Series | str]:
    if sheet.has("xGoalsAdded"):
        return {"edition": "depo", **{name: sheet.number(column) for name, column in _DEPO.items()}}
    davies = sheet.number("DAVIES")
    if davies.abs().quantile(0.99) <= _LARGEST_RATE:
        return {"edition": "roles", "davies_per_90": davies}
    return {"edition": "roles", "davies": davies, "attack": sheet.numbers(_ATTACK).sum(axis=1, skipna=False)}


def _combine(parts: Mapping[str, pd.DataFrame]) -> dict[Table, pd.DataFrame]:
    rows = newest_last(parts["rows"], "minutes")
    return {DAVIES_SEASONS: rows.groupby(list(DAVIES_SEASONS.key), as_index=False).last()}


DAVIES = Source("davies", "pay", "DAVIES player values and play styles.", [DAVIES_SEASONS], is_davies, _read, _combine)
