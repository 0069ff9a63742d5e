"""The receiver of `evm` and the phase-noise analyser on one core; their memory. Times are CPU seconds."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench.figures import Bench, Figure
from bench.parts.sound import cpu_seconds

OPTIONS = ("--format", "cf32", "--rate", "1M", "--backend", "cpu", "--threads", 1, "--json")
SYMBOLS = 2**18
PERIOD = 4


def signal(side: int) -> NDArray[np.complex64]:
    """Square QAM with a roll-off of 0.35 and a MER of 35 dB. It joins up with itself."""
    random = np.random.default_rng(1)
    count = SYMBOLS * PERIOD
    levels = random.integers(0, side, 2 * SYMBOLS) - (side - 1) / 2
    spectrum = np.tile(np.fft.fft(levels.view(complex) / levels.std()), PERIOD) * PERIOD
    past = np.clip((abs(np.fft.fftfreq(count, 1 / PERIOD)) - 0.325) / 0.35, 0, 1)
    wave = np.fft.ifft(np.roll(spectrum * np.cos(np.pi / 2 * past), SYMBOLS // 33))
    noise = random.standard_normal(2 * count).view(complex) * np.sqrt(PERIOD) * 10 ** (-35 / 20)
    return np.asarray(wave + noise, np.complex64)


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.scratch / "modulated.raw"

    def store(samples: NDArray[np.complex64], times: int) -> None:
        with path.open("wb") as file:
            for _ in range(times):
                samples.tofile(file)

    def command(*words: object) -> tuple[object, ...]:
        return ("measure", *words, path, *OPTIONS)

    for name, side in [("qpsk", 2), ("256qam", 16)]:
        store(signal(side), 16)
        evm = command("evm", "--modulation", name, "--symbol-rate", "251k")
        seconds = cpu_seconds(partial(bench.run_json, "sidelobe-cli", *evm))
        yield Figure(f"evm of {name} at 4 samples a symbol", 16 * SYMBOLS / seconds / 1e6, "MBd", at_least=1)
    peak = bench.peak_mebibytes("sidelobe-cli", *evm)
    store(signal(16), 64)
    longer = bench.peak_mebibytes("sidelobe-cli", *evm)
    yield Figure("  its memory, 2^24 symbols", longer, "MiB", at_most=256)
    yield Figure("  against that for 2^22", longer / peak, "x", at_most=1.1)

    count = SYMBOLS * PERIOD
    phase = 2 * np.pi * np.arange(count) / 8 + 1e-3 * np.random.default_rng(1).standard_normal(count)
    store(np.exp(1j * phase).astype(np.complex64), 32)
    seconds = cpu_seconds(partial(bench.run_json, "sidelobe-cli", *command("phase-noise")))
    yield Figure("phase-noise of IQ, all offsets", 32 * count / seconds / 1e6, "MS/s")
    peak = bench.peak_mebibytes("sidelobe-cli", *command("phase-noise"))
    yield Figure("  its memory, 2^25 samples", peak, "MiB", at_most=256)
