"""The whole demo, from making up its files to printing results, at its own size and at ten times that.

At its own size, it is also asked each question. This needs no real data.
"""

import tempfile

from benchmarks.common import arguments, report
from benchmarks.processes import footval, questions_and_pages


def main() -> None:
    arguments(__doc__)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as larger_home:
        small, unchanged = footval("demo", "--home", home), footval("build", "--home", home)
        large = footval("demo", "--size", 10, "--home", larger_home)
        figures = {"size 1": small, "nothing changed": unchanged, "size 10": large}
        report("The demo", figures | {"times as long": large.seconds / small.seconds})
        questions_and_pages(home)


if __name__ == "__main__":
    main()
