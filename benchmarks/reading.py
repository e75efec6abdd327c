"""The shared reader beside pandas.read_csv on clean files, and how `footval add` grows with their number.

Both readers give every column as a number, a date or text. Only footval's finds the header, drops layout rows and
checks the limits. The large files are the real ones ten times over, with new player ids.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.common import arguments, report, timed
from benchmarks.processes import footval
from footval_dagster.sources.reading import read_sheet

ROUNDS = 3
LONG_TABLES = ("player-scores/player_valuations.csv.gz", "availability/matchday_status.csv.gz")
DATES = ("date", "Birthday")


def with_pandas(path: Path, columns: dict[str, list[str]]) -> int:
    if path.suffix == ".xlsx":
        return len(pd.read_excel(path, engine="calamine"))
    return len(pd.read_csv(path, parse_dates=columns["date"]))


def with_footval(path: Path, columns: dict[str, list[str]]) -> int:
    sheet = read_sheet(path)
    others = [sheet.date(name) for name in columns["date"]] + [sheet.text(name) for name in columns["text"]]
    return max(map(len, [sheet.numbers(columns["number"]), *others]))


def kinds_of(path: Path) -> dict[str, list[str]]:
    top = pd.read_excel(path, engine="calamine") if path.suffix == ".xlsx" else pd.read_csv(path, nrows=10_000)
    numbers, dates = list(top.select_dtypes("number").dropna(axis=1, how="all")), list(top.filter(DATES))
    return {"number": numbers, "date": dates, "text": list(top.drop(columns=numbers + dates))}


def side_by_side(title: str, paths: Sequence[Path], rounds: int = ROUNDS) -> None:
    columns = kinds_of(paths[0])

    def read_all(read: Callable[[Path, dict[str, list[str]]], int]) -> tuple[int, float]:
        return timed(lambda: sum(read(path, columns) for path in paths))

    theirs, ours = zip(*((read_all(with_pandas), read_all(with_footval)) for _ in range(rounds)), strict=True)
    (their_rows, their_seconds), (rows, seconds) = min(theirs), min(ours)
    if rows != their_rows:
        raise RuntimeError(f"{title}: pandas read {their_rows:,} rows and footval {rows:,}")
    figures = {"pandas, CPU s": their_seconds, "footval, CPU s": seconds, "times as fast": their_seconds / seconds}
    report(f"{title}: {len(paths)} files, {rows:,} rows", figures)


def ten_times(path: Path, folder: Path) -> Path:
    rows = "SELECT * EXCLUDE (range) REPLACE (player_id + range * 2000000 AS player_id) FROM range(10), read_csv($path)"
    with duckdb.connect(config={"threads": 1}) as db:
        db.sql(rows, params={"path": str(path)}).write_csv(str(folder / path.name), compression="gzip")
    return folder / path.name


def copies(paths: Sequence[Path], times: int, folder: Path) -> Path:
    for number in range(times):
        (folder / str(number)).mkdir(parents=True)
        for path in paths:
            shutil.copy(path, folder / str(number) / f"({number}) {path.name}")
    return folder


def report_adding(what: str, path: Path, scratch: Path) -> None:
    report(f"footval add: {what}", {"cost": footval("add", path, "--home", tempfile.mkdtemp(dir=scratch))})


def main(data: Path, large: bool, scratch: Path) -> None:
    exports = sorted((data / "wyscout/seasons").glob("*.csv.gz"))
    tables = [data / "transfermarkt" / name for name in LONG_TABLES]
    # Commands come first, as a child's peak memory starts from its parent's.
    report_adding(f"{len(exports)} exports", exports[0].parent, scratch)
    longer = []
    if large:
        report_adding(f"{10 * len(exports):,} exports", copies(exports, 10, scratch / "exports"), scratch)
        longer = [ten_times(table, scratch) for table in tables]
    for table in longer:
        report_adding(f"{table.name}, ten times", table, scratch)
    side_by_side("Wyscout exports", exports)
    side_by_side("A Wyscout workbook", [data / "wyscout/exports/Search results-3.xlsx"])
    for table in tables:
        side_by_side(table.name, [table])
    for table in longer:
        side_by_side(f"{table.name}, ten times", [table], rounds=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-large", action="store_true", help="leave out the files of ten times the real size")
    options = arguments(parser=parser)
    with tempfile.TemporaryDirectory() as folder:
        main(options.data, not options.no_large, Path(folder))
