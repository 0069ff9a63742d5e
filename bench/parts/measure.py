"""What each measurement costs beside the spectrum that it rests on, and the memory of those that stream."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bench.figures import Bench, Figure, best_seconds

SAMPLES = 2**26
COMMON = ["--rate", "48k", "--unit", "g", "--backend", "cpu", "--json"]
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
    "vibration": "",
    "events": "",
    "trend": "--from 1k --to 12k",
    "mask": "--upper 0:0,24k:0",
}


REPORTED = ["peaks", "distortion", "band", "octave", "leq", "vibration"]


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


def report(bench: Bench, source: list[object], alone: dict[str, float]) -> Iterator[Figure]:
    """What six measurements add to a report that only draws, against the slowest of them alone."""
    requests = []
    for name in REPORTED:
        words = [word.removeprefix("--") for word in MEASUREMENTS[name].split()]
        requests.append({"name": name, "parameters": dict(zip(words[::2], words[1::2], strict=True))})
    limits = bench.scratch / "six.json"
    limits.write_text(json.dumps({"format": "sidelobe-limits", "version": 1, "measurements": requests}))
    drawing = ["report", *source, "-o", bench.scratch / "six.html"]
    added = seconds(bench, *drawing, "--limits", limits) - seconds(bench, *drawing)
    slowest = max(alone[name] for name in REPORTED)
    yield Figure("a report's six measurements against the slowest", added / slowest, "x", at_most=2)
    peak = bench.peak_mebibytes("sidelobe-cli", *drawing, "--limits", limits)
    yield Figure("  its memory", peak, "MiB", at_most=256)


def measure(bench: Bench) -> Iterator[Figure]:
    path = recording(bench)
    source: list[object] = [path, "--format", "i16", *COMMON]
    alone = {}
    for name, options in MEASUREMENTS.items():
        command = ["measure", name, *source, *options.split()]
        result = bench.run_json("sidelobe-cli", *command)
        frames = [f"--{key}={result[key]}" for key in ["size", "window", "overlap", "detrend", "precision"]]
        alone[name] = seconds(bench, *command)
        ratio = alone[name] / seconds(bench, "spectrum", *source, *frames)
        yield Figure(f"{name} against a spectrum with the same frames", ratio, "x", at_most=1.5)
    yield from report(bench, source, alone)
    path.unlink()

    long_file = bench.iq_file(2**28)
    for name, options in [("envelope", "--from 5k --to 15k"), ("events", "")]:
        peak = bench.peak_mebibytes("sidelobe-cli", "measure", name, long_file, *COMMON, *options.split())
        yield Figure(f"memory of {name}, 2^28 samples", peak, "MiB", at_most=256)
