"""Opening a large CSV file: beside pandas, a second time, and at ten times the size."""

import importlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.figures import Bench, Figure, best_seconds

ROWS_IN_A_BLOCK = 100_000


def write_table(path: Path, megabytes: int) -> None:
    """A time column at 100 kHz and three channels, as a logger writes them."""
    values = np.random.default_rng(7).normal(0, 1, (ROWS_IN_A_BLOCK, 3))
    rows = [f".{row:05d},{a:.6f},{b:.6f},{c:.6f}\n" for row, (a, b, c) in enumerate(values)]
    with path.open("w") as out:
        out.write("Time (s),X (g),Y (g),Z (g)\n")
        second = 0
        while out.tell() < megabytes * 1e6:
            out.write(str(second).join(["", *rows]))
            second += 1
        # Otherwise the disk would still be busy with this file while the cache is written.
        out.flush()
        os.fsync(out.fileno())


def measure(bench: Bench) -> Iterator[Figure]:
    pandas = importlib.import_module("pandas")
    cache = bench.scratch / "csv-cache"
    path = bench.scratch / "table.csv"
    log = bench.scratch / "csv-peak.txt"

    def open_file() -> None:
        command = [
            "time",
            "-f",
            "%M",
            "-o",
            str(log),
            str(bench.programs / "sidelobe-cli"),
            "info",
            str(path),
        ]
        environment = {**os.environ, "SIDELOBE_CACHE_DIR": str(cache)}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)

    def first_open() -> tuple[float, float]:
        """The best time of three, and the memory in MiB."""
        seconds = []
        for _ in range(3):
            shutil.rmtree(cache, ignore_errors=True)
            seconds.append(best_seconds(open_file, runs=1))
        return min(seconds), int(log.read_text()) / 1024

    write_table(path, 150)
    cores = len(os.sched_getaffinity(0))
    peer = best_seconds(lambda: pandas.read_csv(path))
    seconds, memory = first_open()
    yield Figure("150 MB CSV, pandas.read_csv", peer, "s")
    yield Figure(f"150 MB CSV, first open on {cores} cores", seconds, "s")
    yield Figure("  speed per core against pandas", peer / (seconds * cores), "x", at_least=2)
    yield Figure("  memory", memory, "MiB", at_most=256)
    yield Figure("150 MB CSV, opened again", best_seconds(open_file), "s", at_most=0.2)

    write_table(path, 1500)
    large_seconds, large_memory = first_open()
    yield Figure("1.5 GB CSV, first open, time against 150 MB", large_seconds / seconds, "x", at_most=12)
    yield Figure("  memory against 150 MB", large_memory / memory, "x", at_most=1.1)
    path.unlink()
    shutil.rmtree(cache)
