"""The whole demo, from making up its files to printing results, at its own size and at ten times that."""

import tempfile

from benchmarks.common import arguments, report
from benchmarks.processes import Cost, footval


def demo(size: int) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        return footval("demo", "--size", size, "--home", home)


def main() -> None:
    arguments(__doc__)
    small, large = demo(1), demo(10)
    report(
        "The demo",
        {
            "size 1": small,
            "size 10": large,
            "times as long": large.seconds / small.seconds,
            "times the CPU": large.cpu_seconds / small.cpu_seconds,
        },
    )


if __name__ == "__main__":
    main()
