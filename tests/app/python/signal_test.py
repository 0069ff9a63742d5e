"""sidelobe.signal against scipy.signal, on seeded random arguments."""

import inspect
import subprocess
import sys
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sidelobe import _frames, signal

scipy_signal = pytest.importorskip("scipy.signal")

WINDOWS = "hann hamming blackman blackmanharris nuttall flattop boxcar bartlett triang tukey".split()
WINDOWS += [
    ("kaiser", 7.5),
    ("tukey", 0.25),
    ("tukey", 0),
    ("tukey", 1.5),
    ("gaussian", 20),
    ("general_cosine", [1, 0.4]),
]


def case(name, seed):
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    lanes = pick((), (), (3,), (2, 1), (300,))
    length = pick(600, 1024, 5000) if lanes != (300,) else 600
    axis = random.integers(-len(lanes) - 1, len(lanes) + 1)
    is_complex = pick(False, False, True)
    dtype = pick("c8", "c16") if is_complex else pick("f4", "f8", "i2", "i4", ">f8")

    def array():
        x = (
            1000
            + 100 * random.normal(size=(*lanes, length))
            + (100j * random.normal(size=length) if is_complex else 0)
        )
        return np.moveaxis(x, -1, axis).astype(dtype, order=pick("C", "K"))

    size = pick(64, 255, 256, 512)
    options = {
        "fs": pick(1.0, 48000),
        "window": pick(*WINDOWS),
        "nperseg": size,
        "noverlap": pick(None, 0, size - 30, -5),
        "nfft": pick(None, None, None, 513, 1024),
        "detrend": pick("constant", "constant", False, "linear", np.negative),
        "return_onesided": pick(True, False),
        "scaling": pick("density", "spectrum"),
        "axis": axis,
        "average": pick("mean", "mean", "median"),
        "mode": pick("psd", "psd", "complex", "magnitude"),
    }
    known = inspect.signature(getattr(signal, name)).parameters
    return [array() for key in "xy" if key in known], {key: options[key] for key in options if key in known}


def widened(x):
    return x.astype(np.result_type(x, np.float64))


@pytest.mark.filterwarnings("ignore:Input data is complex")
@pytest.mark.parametrize("name", signal.__all__)
def test_it_gives_what_scipy_gives(name, backend, monkeypatch):
    monkeypatch.setattr(_frames, "_PIECE_POINTS", 1 << 11)
    for seed in range(40):
        arrays, options = case(name, seed)
        *axes, ours = getattr(signal, name)(*arrays, **options)
        *their_axes, theirs = getattr(scipy_signal, name)(*map(widened, arrays), **options)
        is_single = np.result_type(arrays[0], np.complex64) == np.complex64
        assert np.finfo(ours.dtype).bits == (32 if is_single else 64)
        assert (ours.shape, ours.dtype.kind) == (theirs.shape, theirs.dtype.kind), options
        if name == "coherence":
            # Without its mean, a frame may hold nothing but rounding at 0 Hz.
            ours, theirs = (np.delete(values, 0, options["axis"]) for values in (ours, theirs))
        limit = 1e-11 if not is_single else 1e-3 if name == "coherence" else 1e-5
        assert_allclose(ours, theirs, rtol=0, atol=limit * np.abs(theirs).max(), err_msg=f"{seed}: {options}")
        for own, their in zip(axes, their_axes, strict=True):
            assert_allclose(own, their)


@pytest.mark.parametrize("name", signal.__all__)
def test_the_signatures_are_the_same(name):
    def defaults(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        # Later SciPys spell the same windows otherwise.
        return [(p.name, p.kind, str(p.default).replace("_periodic", "")) for p in parameters]

    assert defaults(signal) == defaults(scipy_signal)


@pytest.mark.parametrize("mode", ["angle", "phase"])
@pytest.mark.parametrize("axis", [0, -1])
def test_phases(mode, axis):
    x = np.random.default_rng(1).normal(size=(300, 300, 2)).view(complex)[..., 0]
    options = {"nperseg": 32, "mode": mode, "axis": axis, "return_onesided": False}
    assert_allclose(signal.spectrogram(x, **options)[2], scipy_signal.spectrogram(x, **options)[2], atol=1e-8)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_frame_with_nan_is_not_passed_over(bad, backend):
    x = np.random.default_rng(1).normal(size=(2, 2048))
    x[1, 1000] = bad
    for values in (signal.welch(x)[1], signal.csd(x, x[0])[1], signal.coherence(x[0], x)[1]):
        assert np.isfinite(values[0]).all() and np.isnan(values[1]).all()
    lost = np.isnan(signal.spectrogram(x[1], nperseg=256, noverlap=0)[2]).all(axis=0)
    assert np.flatnonzero(lost).tolist() == [3]


def test_inputs_of_two_lengths_and_kinds(backend):
    random = np.random.default_rng(1)
    x, y = random.normal(size=(2, 3000)), random.normal(size=(2, 2500))
    assert_allclose(signal.coherence(x, y)[1], scipy_signal.coherence(x, y)[1])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert_allclose(signal.csd(x, y + 1j * y[::-1])[1], scipy_signal.csd(x, y + 1j * y[::-1])[1])


def test_a_small_signal_on_a_large_offset(backend):
    x = (1e4 + np.random.default_rng(1).normal(size=1 << 14)).astype(np.float32)
    for options in ({}, {"nfft": 512}):
        assert_allclose(
            signal.welch(x, **options)[1], scipy_signal.welch(widened(x), **options)[1], rtol=1e-4
        )


def test_it_does_not_load_scipy():
    script = "import sys, sidelobe.signal as s; s.spectrogram(range(999)); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-B", "-c", script]).returncode == 0
