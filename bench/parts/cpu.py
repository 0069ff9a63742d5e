"""A Welch PSD of a ci16 file on the CPU, beside SciPy and bare FFTW, and the memory that it takes."""

import os
from collections.abc import Iterator

import numpy as np
import scipy.signal

from bench.figures import Bench, Figure, best_seconds

SAMPLES = 2**28
SCIPY_SAMPLES = 2**24


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.iq_file(SAMPLES)

    def sidelobe_rate(threads: int) -> float:
        """Of the whole command, from its start to its exit."""
        options = ["--rate", "1M", "--backend", "cpu", "--threads", threads, "--json"]
        return SAMPLES / best_seconds(lambda: bench.run_json("sidelobe-cli", "spectrum", path, *options), 5)

    def with_scipy() -> object:
        samples = np.fromfile(path, "<i2", 2 * SCIPY_SAMPLES).astype(np.float32).view(np.complex64)
        return scipy.signal.welch(samples, window="hann", nperseg=4096, detrend=False, return_onesided=False)

    cores = len(os.sched_getaffinity(0))
    one, every = sidelobe_rate(1), sidelobe_rate(cores)
    bare = 2048 / bench.run_json("bench_bare_fftw", 4096, "complex")
    peer = SCIPY_SAMPLES / best_seconds(with_scipy)
    yield Figure("Sidelobe, one thread", one / 1e6, "MS/s")
    yield Figure(f"Sidelobe, {cores} threads", every / 1e6, "MS/s")
    yield Figure("bare FFTW, one thread", bare / 1e6, "MS/s")
    yield Figure(f"scipy.signal.welch {scipy.__version__}", peer / 1e6, "MS/s")
    yield Figure("one thread against SciPy", one / peer, "x", at_least=18)
    yield Figure("one thread against bare FFTW", 100 * one / bare, "%", at_least=70)
    yield Figure("all cores against linear scaling", 100 * every / one / cores, "%", at_least=70)

    long_file = bench.sparse_file("long.cs8", 2 * (2**32 + 2**20))
    for what, file in [("2^28 samples", path), ("more than 2^32 samples", long_file)]:
        peak = bench.peak_mebibytes("sidelobe-cli", "spectrum", file, "--backend", "cpu", "--rate", "1M")
        yield Figure(f"memory of spectrum, {what}", peak, "MiB", at_most=256)
    long_file.unlink()
