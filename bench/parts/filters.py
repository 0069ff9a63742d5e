"""Long filters on the CPU: written to a file or integrated, against the same under rms, and their memory.

Each time is that of the whole command. The file that is written is flushed to the disk.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import scipy.signal

from bench.figures import Bench, Figure, best_seconds

SAMPLES = 2**26
OPTIONS = ("--rate", "48k", "--backend", "cpu", "--json")
# From 35,000 to 2 million taps.
LONG_FILTERS = ("bandpass(x, 20, 20k)", "lowpass(x, 10)", "highpass(x, 1)")


def measure(bench: Bench) -> Iterator[Figure]:
    noise = bench.scratch / "noise.f32"
    np.random.default_rng(1).standard_normal(SAMPLES, np.float32).tofile(noise)
    out = bench.scratch / "filtered.f32"

    def seconds(expression: str, *more: object) -> float:
        arguments = ("eval", expression, f"x={noise}", *OPTIONS, *more)
        times = []
        for _ in range(3):
            # Freeing the last run's file is no part of writing.
            out.unlink(missing_ok=True)
            times.append(best_seconds(partial(bench.run_json, "sidelobe-cli", *arguments), 1))
        return min(times)

    yield Figure("writing the samples unfiltered", seconds("x", "-o", out), "s")

    for text in LONG_FILTERS:
        plain = seconds(f"rms({text})")
        yield Figure(f"rms({text})", plain, "s")
        yield Figure("  written to a file, against that", seconds(text, "-o", out) / plain, "x", at_most=1.5)
        integrated = seconds(f"rms(integrate({text}))")
        yield Figure("  integrated, against that", integrated / plain, "x", at_most=1.5)

    sections = scipy.signal.butter(8, 1000, fs=48000, output="sos")
    peer = best_seconds(lambda: scipy.signal.sosfilt(sections, np.memmap(noise, np.float32, "r")))
    yield Figure("sosfilt of order 8", SAMPLES / peer / 1e6, "MS/s")
    for text in ("butter_lowpass(x, 1k, 8)", "aweight(x)", "notch(x, 50, 1)"):
        yield Figure(f"{text}, one thread", SAMPLES / seconds(f"rms({text})", "--threads", 1) / 1e6, "MS/s")

    for samples in (2**24, 2**28):
        silence = bench.sparse_file("silence.f32", 4 * samples)
        for text in ("integrate(notch(x, 50, 1))", "integrate(lowpass(x, 10))", "integrate(highpass(x, 1))"):
            peak = bench.peak_mebibytes("sidelobe-cli", "eval", text, f"x={silence}", *OPTIONS, "-o", out)
            yield Figure(f"memory to write {text}, {samples:.1e} samples", peak, "MiB", at_most=256)
