"""Modulated signals and noisy carriers whose figures are known."""

import numpy as np
import scipy.fft
import scipy.ndimage
from support import noise


def points_of(modulation):
    if modulation in ("bpsk", "8psk"):
        count = 2 if modulation == "bpsk" else 8
        return np.exp(2j * np.pi * np.arange(count) / count)
    side = 2 if modulation == "qpsk" else round(int(modulation[:-3]) ** 0.5)
    levels = 2 * np.arange(side) - side + 1
    points = (levels + 1j * levels[:, None]).ravel()
    return points / np.sqrt(np.mean(abs(points) ** 2))


def symbols_of(modulation, count, seed=1):
    return np.random.default_rng(seed).choice(points_of(modulation), count)


def shaped(symbols, times, rolloff=0.35):
    """Root-raised-cosine pulses at those times, in symbols. Their mean power is that of the symbols."""
    lead, fine = 200, 8
    size = scipy.fft.next_fast_len(len(symbols) + 2 * lead)
    impulses = np.zeros(size * fine, complex)
    impulses[lead * fine : (lead + len(symbols)) * fine : fine] = symbols * fine
    past = np.clip((abs(np.fft.fftfreq(size * fine, 1 / fine)) - (1 - rolloff) / 2) / rolloff, 0, 1)
    wave = scipy.fft.ifft(scipy.fft.fft(impulses) * np.cos(np.pi / 2 * past))
    return scipy.ndimage.map_coordinates(wave, [(times + lead) * fine], order=3)


def link(symbols, period, mer_db, carrier=0.0, rolloff=0.35, seed=2):
    """IQ with `period` samples to a symbol, white noise for that MER, and a carrier in symbol rates."""
    times = np.arange(int((len(symbols) - 1) * period)) / period + 0.3
    wave = shaped(symbols, times, rolloff) * np.exp(2j * np.pi * carrier * times + 1j * seed)
    return wave + noise(len(wave), True, seed) * np.sqrt(period / 2) * 10 ** (-mer_db / 20)


def noise_of(density, count, rate, seed=1):
    """Real noise whose two-sided density is that function of frequency. As a phase, that is L(f)."""
    frequencies = np.fft.rfftfreq(count, 1 / rate)
    shape = np.sqrt(density(np.maximum(frequencies, frequencies[1])) * rate)
    return np.fft.irfft(np.fft.rfft(noise(count, seed=seed)) * shape, count)
