"""What every benchmark shares: its options, its clock and its output."""

import argparse
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")


def arguments(description: str | None = None, parser: argparse.ArgumentParser | None = None) -> argparse.Namespace:
    parser = parser or argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of real data")
    parser.add_argument("--home", type=Path, help="a home in which the real data is built")
    return parser.parse_args()


def timed(work: Callable[[], T], wall: bool = False) -> tuple[T, float]:
    """The result, and the seconds it took: of CPU over all threads, or on the clock.

    For CPU time, libraries get one thread, as in a build. Their idle threads spin, which would count as work.
    """
    clock = time.perf_counter if wall else time.process_time
    with threadpool_limits(None if wall else 1):
        started = clock()
        result = work()
        return result, clock() - started


def report(title: str, figures: Mapping[str, Any]) -> None:
    print(title)
    for name, value in figures.items():
        print(f"  {name}: {value:,.3f}" if isinstance(value, float) else f"  {name}: {value}", flush=True)
