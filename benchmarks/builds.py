"""A full build of the real data, beside one with nothing changed and one after a new Wyscout file.

It leaves the built data in --home, which must not exist yet, for the other benchmarks.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.common import arguments, report
from benchmarks.processes import footval

MAIN_JOB = ["transfermarkt/player-scores", "wyscout/seasons"]
THE_REST = [
    *(f"transfermarkt/{folder}" for folder in ("availability", "typed-transfers", "champions-league", "academies")),
    *("transfermarkt/big5-season-values", "matches", "salaries", "fbref", "fpl", "reference"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--main-job", action="store_true", help="only the Transfermarkt tables and Wyscout's seasons")
    options = arguments(parser=parser)
    folders = [options.data / folder for folder in MAIN_JOB + ([] if options.main_job else THE_REST)]
    latest = max((options.data / "wyscout/seasons").glob("*24-25*"), key=lambda path: path.stat().st_size)
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch)
        adding = footval("add", *folders, "--home", home)
        footval("remove", latest.name, "--home", home)
        full = footval("build", "--home", home)
        unchanged = footval("build", "--home", home)
        footval("add", latest, "--home", home)
        one_file = footval("build", "--home", home)
    report(
        "Builds of the real data",
        {
            "add": adding,
            "full build": full,
            "nothing changed": f"{unchanged}: {unchanged.seconds / full.seconds:.1%} of a full build",
            f"after adding {latest.name}": f"{one_file}: {one_file.seconds / full.seconds:.1%} of a full build",
        },
    )


if __name__ == "__main__":
    main()
