"""The speed of a Welch PSD against its size, beside cuFFT, PyTorch, FFTW and SciPy. It draws speed.png."""

import importlib.util
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import scipy.signal

from bench.figures import Bench, Figure, best_seconds
from bench.peers import PyTorch
from bench.plot import Curves, draw

NUMBERS = 2**31
CPU_SAMPLES = 2**28
SCIPY_SAMPLES = 2**22
KINDS = {"complex": 2, "real": 1}
GPU_SIZES = [2**power for power in range(8, 21)]
CPU_SIZES = GPU_SIZES[::2]
# The least speed against bare cuFFT.
TARGETS = {
    "256,complex,single": 1.2,
    "1024,complex,single": 1.9,
    "4096,complex,single": 1.9,
    "8192,complex,single": 1,
    "16384,complex,single": 1,
    "65536,complex,single": 1.5,
    "1048576,complex,single": 1.5,
    "4096,real,single": 1.7,
    "8192,real,single": 1,
    "65536,real,single": 1,
    "48000,complex,single": 0.6,
    "4096,complex,double": 0.6,
}
OTHER_CASES = ["48000,complex,single", "48000,real,single", "4096,complex,double", "65536,complex,double"]


def on_gpu(bench: Bench, path: Path, curves: Curves) -> Iterator[Figure]:
    cases = [f"{size},{kind},single" for kind in KINDS for size in GPU_SIZES]
    for case, times in bench.run_json("bench_gpu_sizes", path, *cases, *OTHER_CASES).items():
        size, kind, precision = case.split(",")
        samples = NUMBERS / KINDS[kind]
        what = f"{kind} {size}, {precision}, {times['path']}: {samples / times['seconds'] / 1e9:.0f} GS/s"
        yield Figure(f"{what}; against bare cuFFT", times["bare"] / times["seconds"], "x", TARGETS.get(case))
        if case in cases:
            curves[kind, "Sidelobe, GPU", int(size)] = samples / times["seconds"]
            curves[kind, "bare cuFFT", int(size)] = samples / times["bare"]
    if not importlib.util.find_spec("torch"):
        return
    peer = PyTorch(path)
    for kind, parts in KINDS.items():
        leads = []
        for points in GPU_SIZES:
            rate = NUMBERS / parts / peer.resident_seconds(points, kind == "complex")
            curves[kind, "PyTorch", points] = rate
            leads.append(curves[kind, "Sidelobe, GPU", points] / rate)
        yield Figure(f"{kind}, against PyTorch: at least", min(leads), "x")
        yield Figure("  and at most", max(leads), "x")


def scipy_welch(path: Path, size: int, kind: str) -> object:
    numbers = np.fromfile(path, "<i2", KINDS[kind] * SCIPY_SAMPLES).astype(np.float32)
    samples = numbers.view(np.complex64) if kind == "complex" else numbers
    return scipy.signal.welch(samples, nperseg=size, detrend=False, return_onesided=kind == "real")


def on_cpu(bench: Bench, path: Path, curves: Curves) -> Iterator[Figure]:
    for kind in KINDS:
        for size in CPU_SIZES:
            options = ["--format", "ci16" if kind == "complex" else "i16", "--rate", 1, "--end", CPU_SAMPLES]
            options += ["--size", size, "--backend", "cpu", "--threads", 1, "--json"]
            own = CPU_SAMPLES / best_seconds(
                partial(bench.run_json, "sidelobe-cli", "spectrum", path, *options), 2
            )
            bare = size / 2 / bench.run_json("bench_bare_fftw", size, kind)
            peer = SCIPY_SAMPLES / best_seconds(partial(scipy_welch, path, size, kind), 2)
            curves[kind, "Sidelobe, one core", size] = own
            curves[kind, "bare FFTW", size] = bare
            curves[kind, "SciPy", size] = peer
            what = f"{kind} {size}, one core: {own / 1e6:.0f} MS/s, {own / peer:.0f}x SciPy"
            yield Figure(f"{what}; against bare FFTW", own / bare, "x")


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.iq_file(NUMBERS // 2)
    curves: Curves = {}
    if bench.run_json("sidelobe-cli", "doctor", "--json")["gpu"]["usable"]:
        yield from on_gpu(bench, path, curves)
    yield from on_cpu(bench, path, curves)
    picture = bench.programs.parent / "speed.png"
    draw(curves, picture)
    print(f"  The plot is {picture}")
