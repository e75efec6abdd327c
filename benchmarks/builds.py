"""A full build of the real data, beside one with nothing changed and one after a new Wyscout file.

It leaves the built data in --home, which must not exist yet, for the other benchmarks.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.common import arguments, report
from benchmarks.processes import Cost, footval

MAIN_JOB = ["transfermarkt/player-scores", "wyscout/seasons"]
MORE_TRANSFERMARKT = [
    f"transfermarkt/{folder}"
    for folder in ("availability", "typed-transfers", "champions-league", "academies", "big5-season-values")
]
THE_REST = [*MORE_TRANSFERMARKT, "matches", "salaries", "fbref", "fpl", "reference"]


def latest_export(data: Path) -> Path:
    return max((data / "wyscout/seasons").glob("*24-25*"), key=lambda path: path.stat().st_size)


def time_builds(title: str, folders: list[Path], new_file: Path, home: Path) -> dict[str, Cost]:
    """`new_file` is among the folders' files, and is left out of the full build."""
    costs = {"add": footval("add", *folders, "--home", home)}
    footval("remove", new_file, "--home", home)
    costs["full build"] = full = footval("build", "--home", home)
    costs["nothing changed"] = footval("build", "--home", home)
    footval("add", new_file, "--home", home)
    costs["one new file"] = footval("build", "--home", home)
    report(title, {name: f"{cost}: {cost.seconds / full.seconds:.1%} of a full build" for name, cost in costs.items()})
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--main-job", action="store_true", help="only the Transfermarkt tables and Wyscout's seasons")
    options = arguments(parser=parser)
    folders = [options.data / folder for folder in MAIN_JOB + ([] if options.main_job else THE_REST)]
    with tempfile.TemporaryDirectory() as scratch:
        title = "Builds of the main job" if options.main_job else "Builds of all sources"
        time_builds(title, folders, latest_export(options.data), options.home or Path(scratch))


if __name__ == "__main__":
    main()
