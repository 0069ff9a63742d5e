"""What holds only for an installed wheel with its extra `gpu`. installer/python/trial.sh runs it."""

import subprocess
import sys
import warnings

import pytest

import sidelobe

# Each part uses a library of which the other has a copy.
OURS = """
import sidelobe, sidelobe.signal
def ours():
    assert sidelobe.open("a.csv").read().tolist() == [1, 3, 2]
    assert sidelobe.open("a.h5").read().tolist() == list(range(1000))
    assert abs(sidelobe.signal.periodogram([1.0, -1.0] * 300, scaling="spectrum")[1][-1] - 1) < 1e-12
"""
THEIRS = """
import h5py, numpy, pyfftw.builders
from PyQt6 import QtCore
application = QtCore.QCoreApplication([])
def theirs():
    assert QtCore.qVersion().startswith("6.7") and QtCore.QRegularExpression("a+").match("aa").hasMatch()
    QtCore.QTimer.singleShot(0, application.quit)
    application.exec()
    assert abs(pyfftw.builders.fft(numpy.ones(600), threads=2)()[0] - 600) < 1e-9
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("x", data=numpy.arange(1000.0), compression="gzip")
"""


@pytest.mark.parametrize("imports", [OURS + THEIRS, THEIRS + OURS], ids=["ours first", "theirs first"])
def test_it_lives_beside_h5py_pyqt_and_pyfftw(imports, tmp_path):
    (tmp_path / "a.csv").write_text(
        "Time;Volt\n2026-01-01 12:00:00;1\n2026-01-01 12:00:01;3\n2026-01-01 12:00:02;2\n"
    )
    script = imports + "theirs(); ours(); theirs(); ours()"
    # Under Wine, the desktop that Qt starts would keep a pipe open.
    with (tmp_path / "output").open("w") as output:
        done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, stdout=output, stderr=output)
    assert (done.returncode, (tmp_path / "output").read_text()) == (0, "")


def test_the_worker_finds_nvidias_wheels():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        devices = sidelobe.devices()
    # Only a worker that has loaded both libraries can tell that there is no driver.
    assert devices[-1].backend == "gpu" and devices[-1].in_use or "No NVIDIA driver" in str(caught[0].message)
