"""Builds, questions and pages on ten times the real data, beside builds of the same sources at their own size.

MLS and the smaller match providers are left out of both sizes, as they are not enlarged. It takes about an hour.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.builds import MAIN_JOB, MORE_TRANSFERMARKT, latest_export, time_builds
from benchmarks.common import arguments, report
from benchmarks.enlarged import enlarge, enlarge_fantasy
from benchmarks.processes import questions_and_pages

FOLDERS = [*MAIN_JOB, *MORE_TRANSFERMARKT, "fbref", "salaries/fbref_wages", "salaries/davies", "matches/premier-league"]


def club_files(data: Path, times: int, into: Path) -> Path:
    """Writes the files, and returns the one that is added last."""
    enlarge(data, FOLDERS, times, into)
    return into / latest_export(data).relative_to(data)


def fantasy_files(data: Path, times: int, into: Path) -> Path:
    enlarge_fantasy(data, times, into)
    return max(into.glob("fpl/*/gws/gw38.csv"))


PARTS = {"clubs": club_files, "fantasy": fantasy_files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files and homes")
    options = arguments(parser=parser)
    for part in options.only:
        costs = {}
        with tempfile.TemporaryDirectory() as scratch:
            for times in (1, 10):
                files, home = ((options.keep or Path(scratch)) / f"{part}-{times}" / kind for kind in ("files", "home"))
                new_file = PARTS[part](options.data, times, files)
                costs[times] = time_builds(f"Builds for {part} at {times} times the real size", [files], new_file, home)
            report("Times as long", {name: costs[10][name].seconds / small.seconds for name, small in costs[1].items()})
            questions_and_pages(home)


if __name__ == "__main__":
    main()
