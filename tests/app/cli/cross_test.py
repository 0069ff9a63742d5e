"""`cross` against SciPy and closed forms."""

import numpy as np
from scipy import signal
from support import PROGRAM, WINDOWS, CommandTest, noise

RATE = 1000


def system(count, is_complex=False, gain=1.0):
    x = noise(count, is_complex)
    return x, gain * (signal.lfilter([0.2, 1, 0.4], [1, -0.6], x) + 0.3 * noise(count, is_complex, seed=2))


def delayed(x, samples):
    return np.fft.ifft(np.fft.fft(x) * np.exp(-2j * np.pi * np.fft.fftfreq(len(x)) * samples))


def complex_of(table):
    return table[:, 1] * np.exp(1j * table[:, 2])


class CrossTest(CommandTest):
    def cross(self, x, y):
        return ["cross", *self.raw(np.column_stack([x, y])), "--rate", RATE, "--input", 0, "--output", 1]

    def test_the_lobe_of_dc_is_not_the_strongest(self):
        x = 0.1 * np.sin(2 * np.pi * 125 * np.arange(20000) / RATE)
        for window in ["hann", "blackmanharris", "flattop", "kaiser:7.5"]:
            result = self.json(*self.cross(x + 1, 0.5 * x + 2), "--size", 256, "--window", window)
            self.assertAlmostEqual(result["strongest"]["frequency"], 125, delta=RATE / 256)
            self.assertAlmostEqual(result["strongest"]["magnitude"], 0.5, delta=0.01)

    def test_the_path_is_that_of_the_spectra(self):
        command = [*self.cross(*system(20000)), "--size", 1024, "--precision", "single", "--backend", "cpu"]
        own = "fftw" if self.json("doctor")["cpu"]["instruction_set"] == "SSE2" else "fused"
        self.assertEqual(self.json(*command)["backend_path"], own)
        self.assertEqual(self.json(*command, "--cpu-path", "fftw")["backend_path"], "fftw")

    def test_spectra_match_scipy(self):
        cases = [
            (False, 256, "hann", 1.0, False),
            (False, 255, "flattop", 1e-12, "constant"),
            (True, 256, "kaiser:7.5", 1e9, False),
            (True, 101, "rectangular", 1.0, False),
        ]
        for is_complex, size, window, gain, detrend in cases:
            with self.subTest(is_complex=is_complex, size=size):
                x, y = system(20000, is_complex, gain)
                how = {"fs": RATE, "window": WINDOWS[window], "nperseg": size, "detrend": detrend}
                order = np.fft.fftshift if is_complex else np.asarray
                frequencies, pxy = map(order, signal.csd(x, y, return_onesided=not is_complex, **how))
                pxx, pyy = (order(signal.welch(z, return_onesided=not is_complex, **how)[1]) for z in (x, y))
                command = [*self.cross(x, y), "--size", size, "--window", window]
                command += ["--detrend", "mean" if detrend else "none"]

                h1 = self.array(*command)
                self.assertEqual(h1.shape, (len(frequencies), 4))
                self.assert_close(h1[:, 0], frequencies, 1e-14)
                np.testing.assert_allclose(complex_of(h1), pxy / pxx, rtol=1e-10)
                np.testing.assert_allclose(h1[:, 3], np.abs(pxy) ** 2 / pxx / pyy, rtol=1e-10)
                h2 = self.array(*command, "--result", "h2")
                np.testing.assert_allclose(complex_of(h2), pyy / pxy.conj(), rtol=1e-10)
                spectra = self.array(*command, "--result", "spectrum")
                np.testing.assert_allclose(complex_of(spectra), pxy, rtol=1e-10)
                np.testing.assert_allclose(spectra[:, 4:], np.column_stack([pxx, pyy]), rtol=1e-10)

    def test_coherence_matches_scipy_in_a_time_range(self):
        x, y = system(20000)
        table = self.array(*self.cross(x, y), "--size", 128, "--start", 3, "--end", 11)
        expected = signal.coherence(x[3000:11000], y[3000:11000], nperseg=128, detrend=False)[1]
        np.testing.assert_allclose(table[:, 3], expected, rtol=1e-10)

    def test_a_stop_band_keeps_its_depth_and_phase(self):
        # A period of a frame's length makes the estimate exact.
        response = np.logspace(0, -7, 129) * np.exp(-2j * np.pi * np.arange(129) * 3 / 256)
        period = noise(256)
        x, y = np.tile(period, 20), np.tile(np.fft.irfft(np.fft.rfft(period) * response), 20)
        table = self.array(*self.cross(x, y), "--size", 256, "--window", "rectangular", "--overlap", 0)
        np.testing.assert_allclose(complex_of(table), response, rtol=1e-6)
        np.testing.assert_allclose(table[:, 3], 1, rtol=1e-6)

    def test_a_frame_with_a_gap_in_either_channel_is_left_out(self):
        x, y = system(6400)
        kept = np.delete(np.arange(6400).reshape(-1, 64), [1, 50], axis=0).ravel()
        how = {"nperseg": 64, "noverlap": 0, "detrend": False}
        expected = signal.csd(x[kept], y[kept], **how)[1] / signal.welch(x[kept], **how)[1]
        x[100], y[3210] = np.nan, np.inf
        command = [*self.cross(x, y), "--size", 64, "--overlap", 0]
        np.testing.assert_allclose(complex_of(self.array(*command)), expected, rtol=1e-10)
        result = self.json(*command)
        self.assertEqual((result["averages"], result["skipped_frames"]), (98, 2))

        lags = self.array(*command, "--result", "correlation")
        x[[100, 3210]] = y[[100, 3210]] = 0
        sums = signal.correlate(y, x)[6399 - 64 : 6400 + 64]
        self.assert_close(lags[:, 1], sums / np.linalg.norm(x) / np.linalg.norm(y), 1e-12)

    def test_correlation_matches_scipy(self):
        for is_complex, count, lag in [
            (False, 700001, 50),
            (True, 300000, 1500),
            (False, 37, 36),
            (True, 9000, 8999),
        ]:
            with self.subTest(is_complex=is_complex, count=count):
                x, y = system(count, is_complex)
                command = [*self.cross(x + 5, y - 2), "--result", "correlation", "--max-lag", lag / RATE]
                table = self.array(*command, "--detrend", "mean")
                x, y = x - x.mean(), y - y.mean()
                sums = signal.correlate(y, x)[count - 1 - lag : count + lag]
                self.assert_close(table[:, 0], np.arange(-lag, lag + 1) / RATE, 1e-14)
                actual = complex_of(table) if is_complex else table[:, 1]
                self.assert_close(actual, sums / np.linalg.norm(x) / np.linalg.norm(y), 1e-11)

    def test_the_delay_lies_between_samples(self):
        for is_complex, samples, gain in [
            (False, 12.37, 2),
            (False, -700.5, -1),
            (True, 0.25, 1j),
            (False, 0, 1),
        ]:
            with self.subTest(samples=samples):
                x = noise(100000, is_complex)
                y = gain * delayed(x, samples)
                result = self.json(*self.cross(x, y if is_complex else y.real))
                self.assertAlmostEqual(result["delay_samples"], samples, delta=0.005)
                self.assertAlmostEqual(result["delay_s"], samples / RATE, delta=0.005 / RATE)
                self.assertAlmostEqual(result["correlation"], -1 if gain == -1 else 1, delta=0.01)
                self.assertEqual(result["warnings"], [])

    def test_doubtful_results_say_so(self):
        def warnings(x, y, *options):
            return " ".join(self.json(*self.cross(x, y), *options)["warnings"])

        x, y = system(8192)
        self.assertIn("only 3 averages", warnings(x, y, "--size", 4096))
        self.assertEqual(warnings(x, y, "--size", 256), "")
        self.assertIn("chance makes it", warnings(x, noise(8192, seed=5), "--size", 256))
        tone = np.sin(0.3 * np.arange(8192))
        self.assertIn("ambiguous", warnings(tone, np.roll(tone, 2), "--size", 256))
        self.assertIn("silent", warnings(x, 0 * x, "--size", 256))
        np.testing.assert_array_equal(self.array(*self.cross(x, 0 * x))[:, 1], 0)

    def test_chance_coherence_is_passed_by_one_bin_in_twenty(self):
        for overlap in (0, 0.5, 0.9):
            command = [
                *self.cross(noise(200000), noise(200000, seed=2)),
                "--size",
                16384,
                "--overlap",
                overlap,
            ]
            share = np.mean(self.array(*command)[:, 3] > self.json(*command)["chance_coherence"])
            self.assertAlmostEqual(share, 0.05, delta=0.02)

    def test_a_worker_does_the_work_and_is_verified(self):
        command = [*self.cross(*system(8192)), "--size", 64, "--backend", "gpu", "--verify"]
        self.program = [PROGRAM.with_name("sidelobe-test-cli"), "none"]
        result = self.json(*command)
        self.assertEqual((result["backend_path"], result["verify"]["agree"]), ("test-worker", True))
        self.program = [PROGRAM.with_name("sidelobe-test-cli"), "late-wrong-scale"]
        self.assertFalse(self.json(*command, status=3)["verify"]["agree"])

    def test_options(self):
        x, y = system(8192)
        command = [*self.cross(x, y), "--size", 256]
        result = self.json(*command, "--verify", "--no-delay", "--input", 1, "--output", 0, "-o", "h.csv")
        self.assertTrue(result["verify"]["agree"])
        self.assertEqual((result["output_channel"], result["output"]), ("Channel 0", "h.csv"))
        self.assertIsNone(result["delay_s"])
        self.assertEqual(self.files(), ["h.csv", "in.bin"])
        self.assert_close(
            self.array(*command, "--db")[:, 1], 20 * np.log10(self.array(*command)[:, 1]), 1e-12
        )
        self.assertIn("no channel", self.cli(*command, "--output", 2, status=2).stderr)
        self.assertIn("two channels", self.cli("cross", *self.raw(x), status=2).stderr)
