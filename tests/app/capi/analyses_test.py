"""sidelobe_run and its result."""

import json
from ctypes import byref, c_char_p, c_int64, c_void_p

import numpy as np
from binding import CAPACITY, CPU, GPU, USAGE, LibraryTest, noise
from scipy import signal
from scipy.io import wavfile

NO_VERDICT, PASS, FAIL, INCONCLUSIVE = range(4)


class AnalysesTest(LibraryTest):
    def setUp(self):
        super().setUp()
        self.samples = noise(8000, 3).real * [1, 2, 4]
        wavfile.write(self.folder / "rig.wav", 8000, self.samples)
        self.recording = self.open(self.folder / "rig.wav")
        self.library.sidelobe_analysis_json.restype = c_char_p

    def analyse(self, name, options, backend=CPU, recording=None):
        analysis = c_void_p()
        self.call("run", recording or self.recording, name, options, byref(analysis), backend)
        self.addCleanup(self.library.sidelobe_analysis_free, analysis)
        return analysis

    def json(self, analysis):
        return json.loads(self.library.sidelobe_analysis_json(analysis))

    def table(self, analysis, key=None):
        rows, columns = c_int64(), c_int64()
        self.call("analysis_table", analysis, key, None, 0, byref(rows), byref(columns))
        out = np.full((rows.value, columns.value), np.nan)
        shape = byref(rows), byref(columns)
        self.call("analysis_table", analysis, key, out, out.size - 1, *shape, status=CAPACITY)
        self.assertTrue(np.isnan(out).all())
        self.call("analysis_table", analysis, key, out, out.size, *shape)
        return out

    def test_every_channel_on_both_back_ends(self):
        for backend in (CPU, GPU):
            result = self.json(self.analyse("waveform", "channel=all; verify", backend))
            self.assert_close(
                [one["rms"] for one in result["channels"]], np.sqrt(np.mean(self.samples**2, 0)), 1e-6
            )

    def test_arrays_match_scipy(self):
        how = {"fs": 8000, "nperseg": 256, "detrend": False}
        spectra = self.table(self.analyse("spectrum", "channel=0-1; size=256"))
        frequencies, expected = signal.welch(self.samples[:, :2], axis=0, **how)
        self.assert_close(spectra[:, 0], frequencies, 1e-14)
        self.assert_close(spectra[:, 1:], expected, 1e-5)
        matrix = self.table(self.analyse("cross", "result=matrix; size=256", GPU)).view(complex)
        self.assert_close(matrix[:, 1 * 3 + 2], signal.csd(*self.samples.T[1:], **how)[1], 1e-10)

    def test_the_verdict_covers_all_limits_and_channels(self):
        for options, verdict in {
            "channel=all": NO_VERDICT,
            "channel=all; max=rms=5; min=rms=0.5": PASS,
            "channel=all; max=rms=3; max=peak_to_peak=100": FAIL,
        }.items():
            self.assertEqual(
                self.library.sidelobe_analysis_verdict(self.analyse("waveform", options)), verdict
            )
        beyond = self.analyse("band", "from=1k; to=9k; max=rms=5")
        self.assertEqual(self.library.sidelobe_analysis_verdict(beyond), INCONCLUSIVE)

    def test_a_result_outlives_its_recording(self):
        recording = c_void_p()
        self.call("open", self.folder / "rig.wav", None, byref(recording))
        analysis = self.analyse("spectrogram", "size=256; columns=5; rows=7", recording=recording)
        self.library.sidelobe_close(recording)
        self.assertEqual(self.table(analysis).max(), self.json(analysis)["max_level"])

    def test_the_spectrum_has_the_decibels_of_the_command_line(self):
        recording = self.open(self.folder / "rig.wav", "unit=Pa")
        levels = np.empty(129)
        self.call("spectrum", recording, 0, "size=256; db", None, levels, 129, None, CPU)
        density = signal.welch(self.samples[:, 0], 8000, nperseg=256, detrend=False)[1]
        np.testing.assert_allclose(levels, 10 * np.log10(density / 20e-6**2), atol=1e-3)

    def test_refusals_leave_no_result(self):
        for name, options, saying in (
            ("loudest", None, "no analysis"),
            ("band", "form=10", "form"),
            ("waveform", "channel=7", "no channel"),
            ("waveform", "max=rsm=1", "rsm"),
        ):
            analysis = c_void_p(1)
            self.call("run", self.recording, name, options, byref(analysis), CPU, status=USAGE, saying=saying)
            self.assertIsNone(analysis.value)
