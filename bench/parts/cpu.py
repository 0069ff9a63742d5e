"""Welch PSDs of a 16-bit file on the CPU, beside SciPy and bare FFTW, and the memory that they take.

Sidelobe is timed as a whole command, from its start to its exit. Frames overlap by half.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.signal

from bench.figures import Bench, Figure, best_seconds

SAMPLES = 2**28
ALL_SAMPLES = 2**30
SCIPY_SAMPLES = 2**24
LARGE_FRAME = 2**25
CLI = "sidelobe-cli"
# The least share of bare FFTW's speed on one thread.
ONE_THREAD = [
    (CLI, 1024, "complex", 0.8),
    (CLI, 4096, "complex", 1),
    ("bench_avx2_cli", 4096, "complex", 0.85),
    (CLI, 65536, "complex", 0.8),
    (CLI, 4096, "real", 1),
]


def recording(bench: Bench) -> Path:
    """A ci16 tone in noise. Noise that repeated would give a long frame thousands of peaks to fit."""
    piece = 2**20
    phase = 2 * np.pi * 198915 * np.arange(piece) / piece
    tone = (4000 * np.stack([np.cos(phase), np.sin(phase)], axis=1)).astype("<i2").ravel()
    bits = np.random.SFC64(7)
    path = bench.scratch / "cpu.cs16"
    with path.open("wb") as out:
        for _ in range(ALL_SAMPLES // piece):
            (tone + (np.asarray(bits.random_raw(piece // 2)).view("<i2") >> 6)).tofile(out)
        # Writing back must not disturb the timing.
        out.flush()
        os.fsync(out.fileno())
    return path


def spectrum(path: Path, samples: int, *options: object) -> list[object]:
    return ["spectrum", path, "--rate", 1, "--end", samples, "--backend", "cpu", "--json", *options]


def rate(
    bench: Bench, path: Path, samples: int, *options: object, program: str = CLI, runs: int = 3
) -> float:
    return samples / best_seconds(lambda: bench.run_json(program, *spectrum(path, samples, *options)), runs)


def one_thread(bench: Bench, path: Path) -> Iterator[Figure]:
    for program, size, kind, least in ONE_THREAD:
        options = ["--threads", 1, "--size", size, "--format", "ci16" if kind == "complex" else "i16"]
        own = rate(bench, path, SAMPLES, *options, program=program)
        # On a shared machine, the best of short runs would beat the best of long ones.
        bare = size / 2 / bench.run_json("bench_bare_fftw", size, kind, SAMPLES / own)
        what = f"{kind} {size}" + ("" if program == CLI else " without AVX-512")
        yield Figure(f"one thread, {what}", own / 1e6, "MS/s")
        yield Figure("  against bare FFTW", own / bare, "x", at_least=least)
    general = rate(bench, path, SAMPLES, "--threads", 1, "--cpu-path", "fftw", runs=2)
    yield Figure("one thread, complex 4096 with --cpu-path fftw", general / 1e6, "MS/s")


def measure(bench: Bench) -> Iterator[Figure]:
    path = recording(bench)
    yield from one_thread(bench, path)

    def with_scipy() -> object:
        samples = np.fromfile(path, "<i2", 2 * SCIPY_SAMPLES).astype(np.float32).view(np.complex64)
        return scipy.signal.welch(samples, window="hann", nperseg=4096, detrend=False, return_onesided=False)

    one = {samples: rate(bench, path, samples, "--threads", 1, runs=2) for samples in (SAMPLES, ALL_SAMPLES)}
    peer = SCIPY_SAMPLES / best_seconds(with_scipy, 2)
    yield Figure(f"scipy.signal.welch {scipy.__version__}", peer / 1e6, "MS/s")
    yield Figure("one thread against SciPy", one[SAMPLES] / peer, "x", at_least=18)

    cores = len(os.sched_getaffinity(0))
    yield Figure("the command on one frame", 1000 * 4096 / rate(bench, path, 4096), "ms")
    every = {samples: rate(bench, path, samples) for samples in one}
    for samples, own in every.items():
        yield Figure(f"{cores} threads, {samples // 2**28} GiB", own / 1e6, "MS/s")
        yield Figure("  against linear scaling", 100 * own / one[samples] / cores, "%", at_least=75)
    large = rate(bench, path, ALL_SAMPLES, "--size", 2**20)
    yield Figure(f"{cores} threads, 4 GiB, 2^20 points", large / 1e6, "MS/s")
    yield Figure("  against 4096 points", large / every[ALL_SAMPLES], "x", at_least=0.333)

    peak = bench.peak_mebibytes(CLI, *spectrum(path, LARGE_FRAME, "--size", LARGE_FRAME))
    yield Figure("memory of one frame of 2^25 points", peak * 2**20 / LARGE_FRAME, "B/point", at_most=32)
    long_file = bench.sparse_file("long.cs8", 2 * (2**32 + 2**20))
    for what, file in [("2^30 samples", path), ("more than 2^32 samples", long_file)]:
        peak = bench.peak_mebibytes(CLI, "spectrum", file, "--backend", "cpu", "--rate", "1M")
        yield Figure(f"memory of spectrum, {what}", peak, "MiB", at_most=256)
        file.unlink()
