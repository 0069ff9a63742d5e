"""A recording on which every analysis gives an answer."""

import numpy as np
from modulated import link, symbols_of
from scipy import signal
from scipy.io import wavfile
from support import noise

RATE = 16000
# An analysis that cannot run on its defaults.
NEEDS = {
    "acpr": {"bandwidth": "200", "carrier": "1k"},
    "band": {"from": "500", "to": "2k"},
    "bits": {"from": "5.5k", "to": "6.5k", "symbol-rate": "100"},
    "calibrator": {"level": "1V"},
    "envelope": {"from": "500", "to": "2k"},
    "evm": {"modulation": "bpsk", "symbol-rate": "500", "carrier": "3k"},
    "impact": {"input": "2", "output": "3"},
    "mask": {"upper": "100:20,4k:20"},
    "noise": {"at": "5k"},
    "orders": {"tacho": "1", "pulses-per-rev": "20"},
}


def write_rig(path):
    time = np.arange(4 * RATE) / RATE
    x = 0.4 * np.sin(2 * np.pi * 1000 * time) + 0.2 * np.sin(2 * np.pi * 1130 * time)
    x += 0.01 * x**3 + 1e-3 * noise(len(time))
    x += 0.05 * np.sin(2 * np.pi * 6000 * time) * (np.abs(time - 2) < 0.1)
    x += 0.01 * link(symbols_of("bpsk", 2001), RATE / 500, 100, 6).real
    y = signal.lfilter([0, 0.3, 0.2], [1, -0.3], x) + 1e-4 * noise(len(time), seed=2)
    force = 0.5 * np.exp(-(((time % 1 - 0.6) / 2e-4) ** 2)) + 1e-4 * noise(len(time), seed=3)
    ringing = signal.lfilter([0.01], [1, -1.96, 0.995], force) + 1e-4 * noise(len(time), seed=4)
    channels = np.column_stack([x, y, force, ringing])
    wavfile.write(path, RATE, channels.astype(np.float32))


def numbers_of(value, key=""):
    """The numbers of a result by the keys that limits take."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for name, inner in members for k, v in numbers_of(inner, f"{key}{name}.").items()}
    return {key[:-1]: value} if type(value) in (int, float) else {}
