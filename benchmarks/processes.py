"""Runs the `footval` command as a user would, and measures it."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gib: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.peak_gib:.2f} GiB"


def footval(*arguments: object) -> Cost:
    command = [sys.executable, "-m", "footval_dagster", *map(str, arguments)]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{' '.join(command[3:])} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)


def benchmark(name: str, *arguments: object) -> bool:
    """Runs another benchmark, and says whether it succeeded."""
    return not subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]).returncode


def questions_and_pages(home: object) -> None:
    if not (benchmark("questions", "--home", home) and benchmark("web", "--only", "pages", "--home", home)):
        raise RuntimeError(f"asking {home} failed")
