"""A Welch PSD of a 4 GiB ci16 file on the GPU, beside the bus, bare cuFFT, PyTorch and CuPy."""

import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bench.figures import Bench, Figure, Skipped, best_seconds

SAMPLES = 2**30
PIECE = 2**25
STAGES = ("plan", "read", "upload", "compute", "download")


def pytorch_seconds(path: Path) -> tuple[float, float]:
    """From the file, and resident."""
    import torch

    window = torch.hann_window(4096, device="cuda")

    def welch(pairs: Any) -> object:
        total = torch.zeros(4096, device="cuda")
        for piece in pairs.split(PIECE):
            frames = torch.view_as_complex(piece.cuda().float()).unfold(0, 4096, 2048)
            total += torch.view_as_real(torch.fft.fft(frames * window)).square().sum(dim=(0, 2))
        return total.cpu()

    mapped = torch.from_numpy(np.memmap(path, "<i2", "r+").reshape(-1, 2))
    resident = mapped.cuda()
    return best_seconds(lambda: welch(mapped)), best_seconds(lambda: welch(resident))


def cupy_seconds(path: Path) -> float:
    import cupy
    from cupyx.scipy.signal import welch

    mapped = np.memmap(path, "<i2", "r")

    def run() -> object:
        total = cupy.zeros(4096)
        for first in range(0, 2 * SAMPLES, 2 * PIECE):
            piece = cupy.asarray(mapped[first : first + 2 * PIECE]).astype(np.float32).view(np.complex64)
            total += welch(piece, window="hann", nperseg=4096, detrend=False, return_onesided=False)[1]
        return total.get()

    return best_seconds(run)


def measure(bench: Bench) -> Iterator[Figure]:
    status = bench.run_json("sidelobe-cli", "doctor", "--json")["gpu"]
    if not status["usable"]:
        raise Skipped(status["message"])
    path = bench.iq_file(SAMPLES)
    times = bench.run_json("bench_gpu", path)
    seconds = {name: row["seconds"] for name, row in times.items() if isinstance(row, dict)}
    seconds["bus"] = 4 * SAMPLES / times["bus_bytes_per_second"]

    yield Figure("start of the worker, with its self-test", times["startup"], "s")
    for name in ("file", "resident", "resident_cufft", "spectrogram", "cpu"):
        yield Figure(f"Sidelobe, {name}", SAMPLES / seconds[name] / 1e9, "GS/s")
        stages = ", ".join(f"{stage} {1e3 * times[name][stage]:.2f}" for stage in STAGES)
        yield Figure(f"  {stages}", 1e3 * seconds[name], "ms")
    yield Figure("the pinned bus", SAMPLES / seconds["bus"] / 1e9, "GS/s")
    yield Figure("bare cuFFT", SAMPLES / seconds["bare_cufft"] / 1e9, "GS/s")
    yield Figure("file against the bus", 100 * seconds["bus"] / seconds["file"], "%", at_least=80)
    for name, factor in (("resident", 1.5), ("spectrogram", 1)):
        yield Figure(
            f"{name} against bare cuFFT", seconds["bare_cufft"] / seconds[name], "x", at_least=factor
        )
    yield Figure("transform of 2^24 complex doubles", 1e3 * seconds["transform"], "ms", at_most=100)

    if not all(importlib.util.find_spec(name) for name in ("torch", "cupy")):
        raise Skipped("for PyTorch and CuPy, set PYTHON to an interpreter that has them")
    torch_file, torch_resident = pytorch_seconds(path)
    cupy_file = cupy_seconds(path)
    yield Figure("PyTorch, file", SAMPLES / torch_file / 1e9, "GS/s")
    yield Figure("PyTorch, resident", SAMPLES / torch_resident / 1e9, "GS/s")
    yield Figure("CuPy, file", SAMPLES / cupy_file / 1e9, "GS/s")
    yield Figure(
        "file against the faster peer", min(torch_file, cupy_file) / seconds["file"], "x", at_least=3.5
    )
    yield Figure("resident against PyTorch", torch_resident / seconds["resident"], "x", at_least=7)
