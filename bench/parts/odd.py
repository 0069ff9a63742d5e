"""How often a batch finds a weak new tone, and how often it flags a good unit."""

import shutil
from collections.abc import Iterator

import numpy as np
import scipy.io.wavfile

from bench.figures import Bench, Figure

RATE = 48000
SIZE = 4096
COUNT = 25 * SIZE // 2
BATCHES = 100
UNITS = 30
NOISE = 1e-3


def amplitude_of(decibels: float) -> float:
    """Of a tone whose density lies that far above the noise's, in Hann frames."""
    return float(NOISE * np.sqrt(6 * 10 ** (decibels / 10) / SIZE))


def measure(bench: Bench) -> Iterator[Figure]:
    """Each batch is of another machine, with harmonics 10 to 45 dB above the noise up to 23.5 kHz."""
    random = np.random.default_rng(20)
    folder = bench.scratch / "units"
    folder.mkdir()
    seconds = np.arange(COUNT) / RATE
    found = flagged = 0
    for _ in range(BATCHES):
        shaft_hz = random.uniform(250, 900)
        orders = int(23500 / shaft_hz)
        amplitudes = [amplitude_of(decibels) for decibels in random.uniform(10, 45, orders)]
        new_hz = (random.integers(1, orders) + random.uniform(0.4, 0.6)) * shaft_hz
        # One turn, so finely sampled that the nearest sample will do.
        steps = 2**20
        harmonics = np.array([0, *amplitudes]) * np.exp(2j * np.pi * random.uniform(size=orders + 1))
        turn = np.fft.irfft(harmonics, steps) * steps / 2
        for index in range(UNITS):
            turns = shaft_hz * random.uniform(0.998, 1.002) * seconds + random.uniform()
            samples = turn[(turns * steps).astype(np.int64) % steps] + NOISE * random.normal(size=COUNT)
            samples *= random.uniform(0.9, 1.1)
            if index == 0:
                samples += amplitude_of(10) * np.sin(2 * np.pi * new_hz * seconds)
            scipy.io.wavfile.write(folder / f"{index}.wav", RATE, samples.astype(np.float32))
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)
        outliers = bench.run_json("sidelobe-cli", "batch", folder, "-o", bench.scratch / "out", "--json")[
            "outliers"
        ]
        found += any(
            row["file"] == "units/0.wav"
            and "spectrum" in row["outlier"]
            and abs(row["deviation_hz"] - new_hz) < RATE / SIZE
            for row in outliers
        )
        flagged += any(row["file"] != "units/0.wav" for row in outliers)
    yield Figure(
        f"batches of {UNITS} in which a tone of 10 dB is found", 100 * found / BATCHES, "%", at_least=99
    )
    yield Figure("batches in which a good unit is flagged", 100 * flagged / BATCHES, "%", at_most=1)
