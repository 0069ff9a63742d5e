"""Measures the figures of docs/performance.md. Usage: python -m bench PROGRAMS_FOLDER [PART...]

A part is a module in bench/parts whose measure(bench) yields figures.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from bench.figures import Bench, Skipped


def main() -> int:
    known = sorted(path.stem for path in (Path(__file__).parent / "parts").glob("*.py"))
    parts = sys.argv[2:] or known
    if not set(parts) <= set(known):
        print(f"The parts are: {', '.join(known)}", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory(prefix="sidelobe-bench-") as scratch:
        # Each run starts without wisdom, and leaves the user's cache alone.
        os.environ["SIDELOBE_CACHE_DIR"] = str(Path(scratch) / "cache")
        bench = Bench(Path(sys.argv[1]).resolve(), Path(scratch))
        for part in parts:
            print(part, flush=True)
            try:
                for figure in importlib.import_module(f"bench.parts.{part}").measure(bench):
                    print(figure.row(), flush=True)
            except Skipped as reason:
                print(f"  skipped: {reason}", flush=True)
    return 0


sys.exit(main())
