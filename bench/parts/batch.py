"""A batch of WAV files of 10 s at 48 kHz, beside a SciPy loop, and how it grows to 10,000."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.io.wavfile
import scipy.signal

from bench.figures import Bench, Figure, best_seconds

RATE = 48000


def write_files(folder: Path, count: int) -> None:
    """A hundred different ones, and hard links to those, so that all stay in the page cache."""
    folder.mkdir()
    random = np.random.default_rng(3)
    seconds = np.arange(10 * RATE) / RATE
    for index in range(count):
        path = folder / f"{index:05}.wav"
        if index >= 100:
            os.link(folder / f"{index % 100:05}.wav", path)
            continue
        samples = 0.3 * np.sin(2 * np.pi * (1000 + index) * seconds) + random.normal(0, 0.01, len(seconds))
        scipy.io.wavfile.write(path, RATE, (32767 * samples).astype(np.int16))


def scipy_loop(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        rate, stored = scipy.io.wavfile.read(path)
        samples = stored.astype(np.float32) / 32768
        _, levels = scipy.signal.welch(samples, rate, "hann", 4096, detrend=False)
        scipy.signal.find_peaks(levels, height=10 * np.median(levels))
        np.sqrt(np.mean(samples**2))


def measure(bench: Bench) -> Iterator[Figure]:
    def run(folder: Path, threads: int, *options: str) -> tuple[float, float]:
        """The seconds and the mebibytes of the whole command, into an empty folder."""
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)
        start = time.perf_counter()
        peak = bench.peak_mebibytes(
            "sidelobe-cli", "batch", folder, "-o", bench.scratch / "out", "--threads", threads, *options
        )
        return time.perf_counter() - start, peak

    cores = len(os.sched_getaffinity(0))
    few, many = bench.scratch / "few", bench.scratch / "many"
    write_files(few, 1000)
    write_files(many, 10000)
    one = min(run(few, 1) for _ in range(3))[0]
    peer = best_seconds(lambda: scipy_loop(few), 1)
    seconds, memory = min(run(few, cores) for _ in range(3))
    more_seconds, more_memory = min(run(many, cores) for _ in range(2))
    report_bytes = (bench.scratch / "out/report.html").stat().st_size
    # A shard compares nothing, and writes no summary or report.
    uncompared = min(run(many, cores, "--shard", "0/1") for _ in range(2))[0]
    yield Figure("1000 files, one thread", one, "s")
    yield Figure(f"1000 files, {cores} threads", seconds, "s")
    yield Figure(f"1000 files, SciPy {scipy.__version__}", peer, "s")
    yield Figure("one thread against SciPy", peer / one, "x", at_least=5)
    yield Figure("all cores against SciPy, per core", peer / seconds / cores, "x", at_least=5)
    yield Figure("10,000 files against 1000", more_seconds / seconds, "x", at_most=11)
    yield Figure(
        "10,000 files against the same without the comparison", more_seconds / uncompared, "x", at_most=1.2
    )
    yield Figure("memory, 1000 files", memory, "MiB")
    yield Figure("memory, 10,000 files", more_memory, "MiB", at_most=256)
    yield Figure("report of 10,000 files", report_bytes / 2**20, "MiB")
