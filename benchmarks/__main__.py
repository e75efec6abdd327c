"""Reruns every benchmark. Without --home, it first builds the real data in a temporary one."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import arguments

options = arguments(__doc__)
scripts = [path for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if '"__main__"' in path.read_text()]
names = [path.stem for path in scripts if path.stem != "builds"]
with tempfile.TemporaryDirectory() as scratch:
    shared = ["--data", str(options.data), "--home", str(options.home or scratch)]
    failed = [
        name
        for name in (names if options.home else ["builds", *names])
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *shared]).returncode
    ]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
