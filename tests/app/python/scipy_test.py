"""SciPy's own tests of the five functions, from the installed SciPy, with ours in their place."""

import pytest

from sidelobe import signal

theirs = pytest.importorskip("scipy.signal.tests.test_spectral")
globals().update(
    {
        f"Test{name}": getattr(theirs, f"Test{name}")
        for name in "Periodogram Welch CSD Coherence Spectrogram".split()
    }
)


@pytest.fixture(autouse=True)
def ours_in_their_place(monkeypatch, backend):
    for name in signal.__all__:
        monkeypatch.setattr(theirs, name, getattr(signal, name))
