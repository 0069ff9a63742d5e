"""The first pass over a 4 GiB ci16 file on the GPU, beside the bus, the CPU, PyTorch and CuPy."""

import importlib.util
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.figures import Bench, Figure, Skipped, best_seconds
from bench.peers import PyTorch, cupy_file_seconds

SAMPLES = 2**30
STAGES = ("plan", "read", "upload", "compute", "download")


def whole_commands(bench: Bench, path: Path) -> Iterator[Figure]:
    """Whether auto picks the faster side. It has learnt this PC's speeds from the runs before."""
    for options in ([], ["--threads", "2"], ["--threads", "6"], ["--size", "48000", "--overlap", "0.9"]):
        command = partial(bench.run_json, "sidelobe-cli", "spectrum", path, "--rate", 1, "--json", *options)
        seconds = {side: best_seconds(partial(command, "--backend", side), 2) for side in ("cpu", "gpu")}
        command()
        side = command()["backend"]
        what = f"{' '.join(options) or 'defaults'}: CPU {seconds['cpu']:.2f} s, GPU {seconds['gpu']:.2f} s"
        yield Figure(
            f"{what}, auto takes the {side}", seconds[side] / min(seconds.values()), "x", at_most=1.2
        )


def measure(bench: Bench) -> Iterator[Figure]:
    status = bench.run_json("sidelobe-cli", "doctor", "--json")["gpu"]
    if not status["usable"]:
        raise Skipped(status["message"])
    start = {
        what: min(bench.run_json("bench_gpu_start", what) for _ in range(3)) for what in ("worker", "context")
    }
    yield Figure("start of the worker, with its self-test", start["worker"], "s")
    yield Figure("  against a bare CUDA context", start["worker"] / start["context"], "x", at_most=1.3)

    path = bench.iq_file(SAMPLES)
    times = bench.run_json("bench_gpu", path)
    seconds = {name: row["seconds"] for name, row in times.items() if isinstance(row, dict)}
    seconds["bus"] = 4 * SAMPLES / times["bus_bytes_per_second"]
    for name in ("file", "resident", "resident_cufft", "spectrogram", "cpu"):
        yield Figure(f"Sidelobe, {name}", SAMPLES / seconds[name] / 1e9, "GS/s")
        stages = ", ".join(f"{stage} {1e3 * times[name][stage]:.2f}" for stage in STAGES)
        yield Figure(f"  {stages}", 1e3 * seconds[name], "ms")
    yield Figure("the pinned bus", SAMPLES / seconds["bus"] / 1e9, "GS/s")
    yield Figure("file against the bus", 100 * seconds["bus"] / seconds["file"], "%", at_least=80)
    yield Figure("transform of 2^24 complex doubles", 1e3 * seconds["transform"], "ms", at_most=100)
    yield from whole_commands(bench, path)

    if not all(importlib.util.find_spec(name) for name in ("torch", "cupy")):
        raise Skipped("for PyTorch and CuPy, set PYTHON to an interpreter that has them")
    peers = {"PyTorch": PyTorch(path).file_seconds(4096), "CuPy": cupy_file_seconds(path)}
    for name, own in peers.items():
        yield Figure(f"{name}, file", SAMPLES / own / 1e9, "GS/s")
    yield Figure("file against the faster peer", min(peers.values()) / seconds["file"], "x", at_least=3.5)
