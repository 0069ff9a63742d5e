"""What it costs to draw a report as a PDF, for each channel."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.io import wavfile

from bench.figures import Bench, Figure, Skipped, best_seconds

CHANNELS = 8
RATE = 48000


def measure(bench: Bench) -> Iterator[Figure]:
    if not (bench.programs / "sidelobe").exists():
        raise Skipped("the window, which draws PDFs, is not built")
    # Noise is the worst case: its traces cross the most pixels, and its spectrogram does not compress.
    seconds = np.arange(10 * RATE)[:, np.newaxis] / RATE
    tones = 3000 * np.sin(2 * np.pi * 997 * np.arange(1, CHANNELS + 1) * seconds)
    path = bench.scratch / "report.wav"
    wavfile.write(path, RATE, (tones + np.random.default_rng(7).normal(0, 3000, tones.shape)).astype("<i2"))

    for kind, target in [("html", None), ("pdf", 0.3)]:
        output = bench.scratch / f"report.{kind}"
        command = ["report", path, "-o", output, "--backend", "cpu", "--json"]
        taken = best_seconds(partial(bench.run_json, "sidelobe-cli", *command))
        what = f"report on {CHANNELS} channels as {kind.upper()}, for each channel"
        yield Figure(what, taken / CHANNELS, "s", at_most=target)
        yield Figure("  its size for each channel", output.stat().st_size / CHANNELS / 2**20, "MiB")
