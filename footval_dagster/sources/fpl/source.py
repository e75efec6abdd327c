"""The fantasy source. The archive's files are the API's replies saved as CSV, so both become the same parts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from footval_dagster.sources.fpl import api, archive
from footval_dagster.sources.fpl.merge import merge
from footval_dagster.sources.source import InputFile, Source
from footval_dagster.tables.fantasy import FPL_FIXTURES, FPL_MATCHES, FPL_NEWS, FPL_PLAYERS, FPL_TEAMS

if TYPE_CHECKING:
    import pandas as pd


def _recognises(file: InputFile) -> bool:
    return bool(archive.kind_of(file) or api.kind_of(file))


def _read(file: InputFile) -> Mapping[str, pd.DataFrame]:
    return archive.read(file) if archive.kind_of(file) else api.read(file)


FPL = Source(
    name="fpl",
    group="fantasy",
    doc="Fantasy Premier League: the archive's gameweek, player, fixture and team files, and the JSON API's replies.",
    tables=[FPL_TEAMS, FPL_PLAYERS, FPL_FIXTURES, FPL_MATCHES, FPL_NEWS],
    recognises=_recognises,
    read=_read,
    combine=merge,
)
