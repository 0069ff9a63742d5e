"""`bits`, `pulses` and `edges` on long recordings, against the spectrum of each; their memory.

Times are the CPU seconds of the whole command. The signals fill the recordings, at 20 dB above the noise.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench.figures import Bench, Figure
from bench.parts.sound import cpu_seconds

BYTES = 2**32
PIECE = 2**22
TIME = np.arange(PIECE)


def symbols() -> NDArray[np.float64]:
    """Of 128 samples each."""
    return np.repeat(np.random.default_rng(1).integers(0, 2, PIECE // 128).astype(float), 128)


def signals() -> Iterator[tuple[str, str, NDArray[np.float64] | NDArray[np.complex128]]]:
    """Bursts of 192 symbols and pulses of 256 samples take three quarters and a quarter of the time."""
    in_burst = TIME % 2**15 < 192 * 128
    yield "bits", "OOK", in_burst * symbols() * np.exp(2j * np.pi * 0.125 * TIME)
    yield "bits", "FSK", in_burst * np.exp(2j * np.pi * np.cumsum(0.125 + (symbols() - 0.5) / 128))
    since = TIME % 1024 - 300
    yield "pulses", "chirps", (np.abs(since) < 128) * np.exp(1j * np.pi * since**2 / 1024)
    yield "edges", "a clock of 128 samples", np.tanh(8 * np.sin(2 * np.pi * TIME / 128))


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.scratch / "timing.raw"
    for name, what, signal in signals():
        values = signal.view(np.float64)
        block = (8000 * (values + np.random.default_rng(2).normal(0, 0.07, len(values)))).astype("<i2")
        with path.open("wb") as out:
            for _ in range(BYTES // block.nbytes):
                block.tofile(out)
        options = (
            path,
            "--format",
            "ci16" if np.iscomplexobj(signal) else "i16",
            "--backend",
            "cpu",
            "--json",
        )
        spectrum = cpu_seconds(partial(bench.run_json, "sidelobe-cli", "spectrum", *options), 2)
        ours = cpu_seconds(partial(bench.peak_mebibytes, "sidelobe-cli", "measure", name, *options), 2)
        yield Figure(f"{name} of {what}, against the time of the spectrum", ours / spectrum, "x", at_most=3)
        peak = bench.peak_mebibytes("sidelobe-cli", "measure", name, *options)
        yield Figure(f"  its memory, {BYTES / 2**30:g} GiB", peak, "MiB", at_most=256)
    path.unlink()
