"""An expression and a filter over 10^8 floats, beside NumPy and SciPy on the CPU and CuPy on the GPU.

On the CPU both sides start from files in the page cache, which the peer maps. On the GPU both find their
samples resident. The peers work in single precision.
"""

import importlib.util
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.signal

from bench.figures import Bench, Figure, Skipped, best_seconds

SAMPLES = 10**8
MAGNITUDE = "max(sqrt(a^2 + b^2 + c^2))"
# A transition of 310 Hz takes 1003 taps.
BANDPASS = "max(bandpass(a, 2000, 6000, 310))"


def noise_file(bench: Bench, seed: int) -> Path:
    path = bench.scratch / f"noise_{seed}.f32"
    np.random.default_rng(seed).standard_normal(SAMPLES, np.float32).tofile(path)
    return path


def race(bench: Bench, backend: str, files: list[Path], arrays: Any, signal: Any) -> Iterator[Figure]:
    """`arrays` is NumPy or CuPy, and `signal` its signal module."""
    taps = scipy.signal.firwin(1003, [1845, 6155], window=("kaiser", 10.1), pass_zero=False, fs=48000)
    taps = arrays.asarray(taps, np.float32)
    on_gpu = backend == "gpu"
    resident = [arrays.asarray(np.fromfile(path, np.float32)) for path in files if on_gpu]

    def samples(index: int) -> Any:
        return resident[index] if on_gpu else np.memmap(files[index], np.float32, "r")

    def magnitude() -> float:
        return float(arrays.sqrt(samples(0) ** 2 + samples(1) ** 2 + samples(2) ** 2).max())

    def bandpass() -> float:
        return float(signal.oaconvolve(samples(0), taps, "same").max())

    peers = [
        ("magnitude", MAGNITUDE, magnitude, 1 if on_gpu else 2),
        ("bandpass", BANDPASS, bandpass, 1.5 if on_gpu else 2),
    ]
    for what, expression, peer, factor in peers:
        ours = bench.run_json("bench_calculator", backend, expression, *files)
        if not math.isclose(ours["value"], peer(), rel_tol=1e-3):
            raise RuntimeError(f"{what}: the results differ")
        theirs = best_seconds(peer, 20 if on_gpu else 3)
        stages = f"read {1e3 * ours['read']:.3g}, compute {1e3 * ours['compute']:.3g}"
        yield Figure(f"{what}, {backend}: Sidelobe ({stages})", 1e3 * ours["seconds"], "ms")
        yield Figure(
            f"{what}, {backend}: the peer, on {arrays.__name__} {arrays.__version__}", 1e3 * theirs, "ms"
        )
        yield Figure(f"{what}, {backend}: against the peer", theirs / ours["seconds"], "x", at_least=factor)


def measure(bench: Bench) -> Iterator[Figure]:
    files = [noise_file(bench, seed) for seed in range(3)]
    yield from race(bench, "cpu", files, np, scipy.signal)

    chain = "rms(envelope(bandpass(x, 2000, 6000)))"
    for samples in (10**7, 10**9):
        silence = bench.sparse_file("silence.cs8", 2 * samples)
        peak = bench.peak_mebibytes(
            "sidelobe-cli", "eval", chain, f"x={silence}", "--rate", "48k", "--backend", "cpu"
        )
        yield Figure(f"memory of {chain}, {samples:.0e} samples", peak, "MiB", at_most=256)

    status = bench.run_json("sidelobe-cli", "doctor", "--json")["gpu"]
    if not status["usable"] or not importlib.util.find_spec("cupy"):
        raise Skipped("the rest needs a GPU, and PYTHON set to an interpreter that has CuPy")
    import cupy
    import cupyx.scipy.signal

    yield from race(bench, "gpu", files, cupy, cupyx.scipy.signal)
