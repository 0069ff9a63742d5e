"""What becomes of an open recording when its file, or the cache, changes under it."""

import os
import shutil
import signal
import subprocess
import time
from ctypes import byref, c_void_p
from pathlib import Path
from unittest import mock

import numpy as np
from binding import BUILD, CPU, GPU, INPUT, LibraryTest, SpectrumInfo, noise
from scipy import signal as scipy_signal
from scipy.io import wavfile


def readers():
    children = [
        child for path in Path("/proc/self/task").glob("*/children") for child in path.read_text().split()
    ]
    return [
        int(child) for child in children if Path("/proc", child, "comm").read_text() == "sidelobe-reader\n"
    ]


class FilesTest(LibraryTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, SIDELOBE_CACHE_DIR=str(self.folder / "cache")))
        self.samples = noise(20000).real.copy()
        self.path = self.folder / "a.wav"
        wavfile.write(self.path, 8000, self.samples)
        os.utime(self.path, (1e9, 1e9))

    def levels(self, recording, backend, **expected):
        levels = np.empty(129)
        options = "size=256; precision=double; end=2"
        self.call("spectrum", recording, 0, options, None, levels, 129, SpectrumInfo(), backend, **expected)
        return levels

    def assert_is_the_original(self, recording):
        expected = scipy_signal.welch(self.samples[:16000], 8000, nperseg=256, detrend=False)[1]
        for backend in [CPU, GPU]:
            np.testing.assert_allclose(self.levels(recording, backend), expected, rtol=1e-9)

    def packed(self, name):
        np.savez_compressed(self.folder / name, x=self.samples)
        return self.open(self.folder / name, "rate=8000")

    def test_a_file_that_is_renamed_replaced_or_removed_stays_as_it_was(self):
        recording = self.open(self.path)
        self.path.chmod(0o600)
        self.path.rename(self.folder / "b.wav")
        self.assert_is_the_original(recording)
        wavfile.write(self.path, 8000, 3 * self.samples)
        (self.folder / "b.wav").unlink()
        self.assert_is_the_original(recording)

    def test_a_file_that_is_written_over_is_refused(self):
        def one_sample():
            with self.path.open("r+b") as file:
                file.seek(70002)
                file.write(bytes(8))

        def all_under_the_old_date():
            wavfile.write(self.path, 8000, 3 * self.samples)
            os.utime(self.path, (1e9, 1e9))

        def longer():
            wavfile.write(self.path, 8000, np.tile(5 * self.samples, 2))

        for change in [one_sample, all_under_the_old_date, longer]:
            for backend in [CPU, GPU]:
                with self.subTest(change.__name__, backend=backend):
                    wavfile.write(self.path, 8000, self.samples)
                    os.utime(self.path, (1e9, 1e9))
                    # The change time may count in ticks of some milliseconds.
                    time.sleep(0.02)
                    recording = self.open(self.path)
                    change()
                    self.levels(recording, backend, status=INPUT, saying="a.wav: was changed")

    def test_a_log_may_grow_and_update_its_header(self):
        recording = self.open(self.path)
        with self.path.open("r+b", buffering=0) as log:
            for _ in range(2):
                log.seek(0, os.SEEK_END)
                log.write(bytes(800))
                self.assert_is_the_original(recording)
                log.seek(4)
                log.write((self.path.stat().st_size - 8).to_bytes(4, "little"))
                self.assert_is_the_original(recording)

    def test_the_cache_keeps_what_is_in_use(self):
        os.environ["SIDELOBE_CACHE_BYTES"] = "1"
        np.savez_compressed(self.folder / "closed.npz", x=self.samples)
        closed = c_void_p()
        self.call("open", self.folder / "closed.npz", None, byref(closed))
        self.library.sidelobe_close(closed)
        recording = self.packed("open.npz")
        [entry] = self.folder.glob("cache/converted/*")
        shutil.copy(self.folder / "open.npz", self.folder / "other.npz")
        subprocess.run(
            [BUILD / "bin/sidelobe-cli", "info", self.folder / "other.npz"], check=True, capture_output=True
        )
        self.assertTrue(entry.exists())
        self.assert_is_the_original(recording)

    def test_a_new_conversion_leaves_the_open_one_alone(self):
        recording = self.packed("a.npz")
        np.savez_compressed(self.folder / "a.npz", x=np.ones(30000))
        self.open(self.folder / "a.npz", "rate=8000")
        self.assertEqual(len(list(self.folder.glob("cache/converted/*"))), 1)
        self.assert_is_the_original(recording)

    def test_a_reader_that_has_died_is_replaced(self):
        self.packed("a.npz")
        [reader] = readers()
        os.kill(reader, signal.SIGKILL)
        self.assert_is_the_original(self.packed("b.npz"))
