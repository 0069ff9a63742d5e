"""Recordings of units from a test stand, whose spectra are known."""

from pathlib import Path

import numpy as np
import scipy.io.wavfile

RATE = 48000
SIZE = 4096
# 24 frames that overlap by half.
COUNT = 25 * SIZE // 2
BIN_HZ = RATE / SIZE
NOISE = 1e-3


def amplitude_of(decibels: float) -> float:
    """Of a tone whose density lies that far above the noise's, in Hann frames."""
    return float(np.sqrt(2 * 10 ** (decibels / 10) * 1.5 * BIN_HZ * NOISE**2 / (RATE / 2)))


def tone(hertz: float, decibels: float, count: int = COUNT, rate: int = RATE) -> np.ndarray:
    return amplitude_of(decibels) * np.sin(2 * np.pi * hertz * np.arange(count) / rate + hertz)


def unit(
    seed: int, count: int = COUNT, rate: int = RATE, noise: float = 1, without: int = 0, faster: float = 1
) -> np.ndarray:
    """48 harmonics of 470 Hz, 20 to 44 dB above the noise. Levels differ by 10 %, and speeds by 0.2 %."""
    random = np.random.default_rng(seed)
    speed, gain = 1 + random.uniform(-0.002, 0.002), 1 + random.uniform(-0.1, 0.1)
    turn = np.exp(2j * np.pi * 470 * faster * speed * np.arange(count) / rate)
    phasor, samples = (
        np.ones(count, complex),
        noise * NOISE * np.sqrt(rate / RATE) * random.normal(size=count),
    )
    for order in range(1, 49):
        phasor *= turn
        if order != without and order * 471 < rate / 2:
            samples += amplitude_of(20 + order * 7 % 25) * (phasor.imag if order % 3 else phasor.real)
    return np.asarray(gain * samples)


def save(path: Path, samples: np.ndarray, rate: int = RATE) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scipy.io.wavfile.write(path, rate, samples.astype(np.float32))
