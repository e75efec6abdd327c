"""Reruns every benchmark. Without --home, it first builds the real data in a temporary one."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.common import arguments
from benchmarks.processes import benchmark

scripts = [path for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if '"__main__"' in path.read_text()]
names = [path.stem for path in scripts if path.stem != "builds"]
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--without", nargs="+", default=[], choices=names, metavar="NAME", help="benchmarks to leave out")
options = arguments(parser=parser)
with tempfile.TemporaryDirectory() as scratch:
    data, home = ["--data", options.data], ["--home", options.home or scratch]
    runs = [] if options.home else [["builds", "--main-job", *data], ["builds", *data, *home]]
    runs += [[name, *data, *home] for name in names if name not in options.without]
    failed = [run[0] for run in runs if not benchmark(*run)]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
