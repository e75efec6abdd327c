"""Builds, questions and pages on ten times the real data, beside builds of the same sources at their own size.

The fantasy game, MLS and the smaller match providers are left out of both sizes, as they are not enlarged.
It takes about 45 minutes and 10 GB of disk.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.builds import MAIN_JOB, MORE_TRANSFERMARKT, latest_export, time_builds
from benchmarks.common import arguments, report
from benchmarks.enlarged import enlarge
from benchmarks.processes import questions_and_pages

FOLDERS = [*MAIN_JOB, *MORE_TRANSFERMARKT, "fbref", "salaries/fbref_wages", "salaries/davies", "matches/premier-league"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files and homes")
    options = arguments(parser=parser)
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            files, home = ((options.keep or Path(scratch)) / f"{kind}-{times}" for kind in ("files", "home"))
            enlarge(options.data, FOLDERS, times, files)
            new_file = files / latest_export(options.data).relative_to(options.data)
            costs[times] = time_builds(f"Builds at {times} times the real size", [files], new_file, home)
        report("Times as long", {name: costs[10][name].seconds / small.seconds for name, small in costs[1].items()})
        questions_and_pages(home)


if __name__ == "__main__":
    main()
