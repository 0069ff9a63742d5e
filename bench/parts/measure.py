"""What each measurement costs beside the spectrum that it rests on, and the memory of those that stream."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bench.figures import Bench, Figure, best_seconds

SAMPLES = 2**26
COMMON = ["--rate", "48k", "--backend", "cpu", "--json"]
MEASUREMENTS = {
    "peaks": "",
    "distortion": "",
    "imd": "",
    "band": "--from 1k --to 12k",
    "obw": "",
    "acpr": "--carrier 9k --bandwidth 2k",
    "noise": "--at 5k",
    "octave": "--weighting A",
    "leq": "",
    "vibration": "--unit g",
    "events": "",
    "trend": "--from 1k --to 12k",
    "mask": "--upper 0:0,24k:0",
}


def recording(bench: Bench) -> Path:
    """Two steady tones in noise, as 16-bit samples, with a burst in each 2^22 of them."""
    piece = 2**22
    turns = 2 * np.pi * np.arange(piece) / piece
    block = 8000 * np.cos(795001 * turns) + 800 * np.cos(830003 * turns)
    block[100000:110000] += 300 * np.cos(1500000 * turns[:10000])
    block += np.random.default_rng(7).normal(0, 30, piece)
    path = bench.scratch / "measure.raw"
    np.tile(block.astype("<i2"), SAMPLES // piece).tofile(path)
    return path


def seconds(bench: Bench, *arguments: object) -> float:
    """Of the whole command, from its start to its exit."""
    return best_seconds(partial(bench.run_json, "sidelobe-cli", *arguments))


def measure(bench: Bench) -> Iterator[Figure]:
    path = recording(bench)
    source = [path, "--format", "i16", *COMMON]
    for name, options in MEASUREMENTS.items():
        command = ["measure", name, *source, *options.split()]
        result = bench.run_json("sidelobe-cli", *command)
        frames = [f"--{key}={result[key]}" for key in ["size", "window", "overlap", "detrend", "precision"]]
        ratio = seconds(bench, *command) / seconds(bench, "spectrum", *source, *frames)
        yield Figure(f"{name} against a spectrum with the same frames", ratio, "x", at_most=1.5)
    path.unlink()

    long_file = bench.iq_file(2**28)
    for name, options in [("envelope", "--from 5k --to 15k"), ("events", "")]:
        peak = bench.peak_mebibytes("sidelobe-cli", "measure", name, long_file, *COMMON, *options.split())
        yield Figure(f"memory of {name}, 2^28 samples", peak, "MiB", at_most=256)
