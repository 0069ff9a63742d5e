"""Opening a file, and its samples and spectrum."""

from ctypes import byref, c_int, c_void_p

import numpy as np
from binding import CAPACITY, CPU, GPU, INPUT, USAGE, Channel, LibraryTest, SpectrumInfo, noise
from scipy import signal
from scipy.io import wavfile


class RecordingsTest(LibraryTest):
    def setUp(self):
        super().setUp()
        self.samples = noise(5000, 2).real.copy()
        self.path = self.folder / "Prüfstand 音.wav"
        wavfile.write(self.path, 8000, self.samples)

    def spectrum(self, recording, channel, options, backend=CPU):
        info = SpectrumInfo()
        self.call("spectrum", recording, channel, options, None, None, 0, info, backend)
        self.assertEqual(self.library.sidelobe_last_backend(), 0)
        frequencies, levels = np.empty((2, info.bins))
        self.call("spectrum", recording, channel, options, frequencies, levels, info.bins, info, backend)
        self.assertEqual(self.library.sidelobe_last_backend(), CPU)
        return frequencies, levels, info

    def test_channels_and_samples(self):
        recording = self.open(self.path, " Gain = 2\nunit=m/s²;")
        count, info, out = c_int(), Channel(), np.empty(10)
        self.call("channel_count", recording, byref(count))
        self.call("get_channel", recording, 1, info)
        self.assertEqual((count.value, info.count, info.rate, info.is_complex), (2, 5000, 8000, 0))
        self.assertEqual(info.unit.decode(), "m/s²")
        self.call("read", recording, 1, 4990, 10, out, 10)
        np.testing.assert_array_equal(out, 2 * self.samples[4990:, 1])
        self.call("read", recording, 1, 4991, 10, out, 10, status=USAGE, saying="5000 samples")
        self.call("read", recording, 1, 0, 11, out, 10, status=CAPACITY)
        self.call("get_channel", recording, 2, info, status=USAGE, saying="no channel 2")

    def test_the_spectrum_equals_scipy(self):
        expected = signal.welch(self.samples[800:4000, 1], 8000, "hamming", 256, detrend=False)
        for backend in [CPU, GPU]:
            options = "size=256; window=hamming; precision=double; start=0.1; end=0.5"
            frequencies, levels, info = self.spectrum(self.open(self.path), 1, options, backend)
            np.testing.assert_allclose([frequencies, levels], expected, rtol=1e-10)
            self.assertEqual((info.fft_size, info.averages, info.skipped), (256, 24, 0))

    def test_a_complex_spectrum_in_decibels(self):
        recording = self.open(self.path, "iq; center=1M")
        frequencies, levels, info = self.spectrum(recording, 0, "size=100; db")
        expected = signal.welch(
            self.samples @ [1, 1j], 8000, nperseg=100, detrend=False, return_onesided=False
        )
        np.testing.assert_allclose(frequencies, 1e6 + np.fft.fftshift(expected[0]))
        np.testing.assert_allclose(levels, 10 * np.log10(np.fft.fftshift(expected[1])), atol=1e-4)
        self.assertAlmostEqual(info.rbw, 1.5 * 8000 / 100)

    def test_warnings_are_passed_on(self):
        self.samples[2500, 0] = np.nan
        self.samples.tofile(self.folder / "raw")
        _, _, info = self.spectrum(self.open(self.folder / "raw", "format=f64"), 0, "size=100")
        self.assertEqual(info.skipped, 2)
        self.assertRegex(self.warnings(), "sample rate is unknown.*\n.*NaN")

    def test_refusals(self):
        handle = c_void_p(1)
        self.call("open", self.folder / "gone.wav", None, byref(handle), status=INPUT, saying="gone.wav")
        self.assertIsNone(handle.value)
        self.call("open", "音" * 3000, None, byref(handle), status=INPUT, saying="音")
        self.call("open", self.path, "rat=1", byref(handle), status=USAGE, saying="rat")
        recording, out, info = self.open(self.path), np.zeros(128), SpectrumInfo()
        for options in ["sise=4", "size=1", "size=4; size=8", "size=4; rbw=1", "start=x", "end=-1", "db=2"]:
            self.call("spectrum", recording, 0, options, None, out, 128, None, CPU, status=USAGE)
        self.call("spectrum", None, 0, None, None, out, 128, None, CPU, status=USAGE, saying="`recording`")
        self.call("spectrum", recording, 0, "size=256", out, out, 128, info, CPU, status=CAPACITY)
        self.assertEqual((info.bins, out.any()), (129, False))
