"""The frames that `cross` chooses must give the response of a known system, whatever excites it."""

import numpy as np
from scipy import signal
from support import CommandTest, noise

RATE = 10000


def resonance(hz, damping):
    """The coefficients of a filter whose gain is 1 at that frequency."""
    return signal.iirpeak(hz, 0.5 / damping, RATE)


def hits(count, *places):
    samples = np.zeros(count)
    for place, height in zip(places, [1, 0.6, 1.3, 0.8, 0.9], strict=False):
        samples[place : place + 3] += height * np.array([0.5, 1, 0.4])
    return samples


def later(samples, count):
    return np.pad(samples, (max(count, 0), max(-count, 0)))[max(-count, 0) :][: len(samples)]


class ChosenFramesTest(CommandTest):
    def cross(self, x, y, *options):
        command = ["cross", *self.raw(np.column_stack([x, y])), "--rate", RATE, *options]
        result = self.json(*command, "-o", "h.npy")
        self.table = np.load(self.folder / "h.npy")
        return result

    def assert_response(self, system, limit, band=(20, 3000), delay=0):
        """Against the highest gain, in every bin of the band."""
        hz, magnitude, phase, _ = self.table[(self.table[:, 0] > band[0]) & (self.table[:, 0] < band[1])].T
        expected = signal.freqz(*system, hz, fs=RATE)[1] * np.exp(-2j * np.pi * hz * delay / RATE)
        self.assert_close(magnitude * np.exp(1j * phase), expected, limit)

    def test_one_hit_anywhere_on_offsets(self):
        system = resonance(310, 0.01)
        for count, place in [(6000, 0), (6000, 70), (90000, 1), (90000, 50001), (90000, 84000)]:
            with self.subTest(count=count, place=place):
                x = hits(count, place)
                y = signal.lfilter(*system, x)
                result = self.cross(x + 3 + 1e-5 * noise(count), y - 1 + 1e-6 * noise(count, seed=2))
                self.assert_response(system, 0.01)
                self.assertAlmostEqual(result["strongest"]["magnitude"], 1, delta=0.03)
                self.assertEqual((result["frames"], result["window"]), ("transients", "rectangular"))
                self.assertIsNone(result["mean_coherence"])
                self.assertIsNone(result["strongest"]["coherence"])
                self.assertTrue(np.all(np.isnan(self.table[:, 3])))

    def test_several_hits_are_averaged(self):
        system = resonance(420, 0.01)
        x = hits(60000, 300, 11000, 19500, 37000, 48000)
        y = signal.lfilter(*system, x)
        for delay in [0, 900, -250]:
            with self.subTest(delay=delay):
                result = self.cross(x + 1e-5 * noise(60000), later(y, delay) + 1e-6 * noise(60000, seed=2))
                self.assertEqual(result["averages"], 5)
                self.assertGreater(result["strongest"]["coherence"], 0.99)
                self.assert_response(system, 0.01, delay=delay)

    def test_hits_that_run_into_each_other_share_a_frame(self):
        system = resonance(200, 0.005)
        x = hits(40000, 500, 2500, 2560)
        self.assertEqual(self.cross(x, signal.lfilter(*system, x))["averages"], 1)
        self.assert_response(system, 0.01)

    def test_a_hit_whose_response_is_cut_off_is_left_out(self):
        system = resonance(200, 0.01)
        x = hits(50000, 100, 10000, 20000, 30000, 49500)
        y = signal.lfilter(*system, x)
        y[10300:11500] = np.nan
        result = self.cross(x, y)
        self.assertEqual(result["averages"], 3)
        self.assertIn("2 of 5", " ".join(result["warnings"]))
        self.assert_response(system, 0.01)

    def test_a_response_that_has_not_died_away_is_continued(self):
        first, second = resonance(200, 0.004), resonance(213, 0.003)
        system = (
            np.convolve(first[0], second[1]) + np.convolve(second[0], first[1]),
            np.convolve(first[1], second[1]),
        )
        for count in [1500, 4096, 7000]:
            with self.subTest(count=count):
                x = hits(count, 40)
                result = self.cross(
                    x + 1e-5 * noise(count), signal.lfilter(*system, x) + 1 + 1e-6 * noise(count, seed=2)
                )
                self.assert_response(system, 0.02)
                self.assertIn("still rings", " ".join(result["warnings"]))

    def test_a_hit_with_hum_and_with_the_channels_swapped(self):
        system = resonance(700, 0.01)
        x = hits(80000, 9000)
        y = signal.lfilter(*system, x)
        hum = np.sin(2 * np.pi * 50 * np.arange(80000) / RATE)
        self.cross(x + 0.01 * hum, y + 1e-4 * hum)
        self.assert_response(system, 0.03, (300, 3000))
        b, a = [1, -0.5], system[1]
        self.cross(signal.lfilter(b, a, x), x)
        self.assert_response((a, b), 0.01)

    def test_the_cross_spectrum_of_hits_adds_up_to_the_mean_product(self):
        x = hits(30000, 2000, 17000)
        result = self.cross(x, 2 * x, "--result", "spectrum")
        self.assertAlmostEqual(np.sum(self.table[:, 1]) * RATE / result["size"] / np.mean(2 * x * x), 1)

    def test_the_size_follows_the_sharpest_resonance(self):
        x = noise(600000)
        result = self.cross(x, signal.lfilter(*resonance(1500, 0.1), x))
        self.assertEqual((result["frames"], result["size"]), ("steady", 4096))
        for hz, damping in [(133.3, 0.01), (1207, 0.001)]:
            with self.subTest(hz=hz):
                y = signal.lfilter(*resonance(hz, damping), x) + 0.2 * signal.lfilter(
                    *resonance(3000, 0.1), x
                )
                result = self.cross(x, y + 0.05 * noise(x.size, seed=2))
                self.assertAlmostEqual(result["strongest"]["magnitude"], 1, delta=0.12)
                self.assertGreater(result["averages"], 20)

    def test_a_selection_that_is_too_short_says_so(self):
        x = noise(20000)
        self.assertIn(
            "too short", " ".join(self.cross(x, signal.lfilter(*resonance(300, 0.002), x))["warnings"])
        )

    def test_a_delay_costs_no_gain_and_stays_in_the_phase(self):
        system = ([0.2, 1, 0.4], [1, -0.6])
        for is_complex, delay in [(False, 7001), (False, -19000), (True, 333)]:
            with self.subTest(delay=delay):
                x = noise(50000, is_complex)
                y = later(signal.lfilter(*system, x), delay)
                result = self.cross(x + 40, y - 70)
                self.assertAlmostEqual(result["delay_samples"], delay + 1.2, delta=0.5)
                self.assertGreater(result["mean_coherence"], 0.99)
                self.assert_response(system, 0.01, delay=delay)
        self.cross(x, y, "--no-delay", "--start", 1)
        self.assert_response(system, 0.01, delay=delay)

    def test_hum_and_drift_hide_no_delay(self):
        x = noise(100000)
        hum = 20 * np.sin(2 * np.pi * 50.02 * np.arange(x.size) / RATE)
        drifts = [0.1 * np.cumsum(noise(x.size, seed=seed)) for seed in (3, 4)]
        for first, second in [(hum, np.roll(hum, 30)), drifts]:
            result = self.cross(x + first, later(x, 2777) + second)
            self.assertAlmostEqual(result["delay_samples"], 2777, delta=0.1)

    def test_a_tone_keeps_its_phase(self):
        angle = 2 * np.pi * 31 * np.arange(100000) / RATE
        strongest = self.cross(np.sin(angle), 0.5 * np.sin(angle - 1.2))["strongest"]
        self.assertAlmostEqual(strongest["magnitude"], 0.5, delta=1e-3)
        self.assertAlmostEqual(strongest["phase"], -1.2, delta=1e-3)

    def test_a_sweep_counts_to_its_ends(self):
        system = resonance(60, 0.02)
        time = np.arange(60000) / RATE
        for method, start in [("linear", 0), ("logarithmic", 30)]:
            with self.subTest(method=method):
                x = signal.chirp(time, start, 6, 4500, method, phi=-90)
                result = self.cross(x + 2, signal.lfilter(*system, x) + 1e-3 * noise(x.size))
                self.assertEqual(result["frames"], "sweep")
                self.assert_response(system, 0.05, (35, 4000))

    def test_a_step_anywhere(self):
        system = signal.butter(2, 100, fs=RATE)
        for place in [200, 9000, 28000]:
            with self.subTest(place=place):
                x = 1.0 * (np.arange(30000) >= place)
                result = self.cross(x + 1e-6 * noise(x.size), signal.lfilter(*system, x) - 4)
                self.assertEqual(result["frames"], "step")
                self.assert_response(system, 0.03, (15, 500))

    def test_holes_and_gaps_cost_no_resolution(self):
        system = resonance(310, 0.01)
        x = noise(400000)
        y = later(signal.lfilter(*system, x), 5000)
        x[1234::2999] = y[::3001] = y[150000:170000] = x[-40:] = np.nan
        self.cross(x, y)
        self.assert_response(system, 0.1, delay=5000)
        x = noise(100000)
        y = 2 * x
        y[np.arange(x.size) % 1000 < 30] = np.nan
        self.assertLess(self.cross(x, y)["size"], 970)
        np.testing.assert_allclose(self.table[:, 1], 2)

    def test_a_weak_hit(self):
        system = resonance(310, 0.01)
        x = hits(40000, 3000)
        result = self.cross(
            x + 0.01 * noise(x.size), signal.lfilter(*system, x) + 4e-4 * noise(x.size, seed=2)
        )
        self.assertAlmostEqual(result["strongest"]["magnitude"], 1, delta=0.4)
        self.assertEqual(result["frames"], "transients")

    def test_periodic_excitation(self):
        system = resonance(250, 0.005)
        period = np.fft.irfft(np.exp(2j * np.pi * np.random.default_rng(1).random(1001)))
        x = np.tile(period, 110)
        strongest = self.cross(x[20000:], signal.lfilter(*system, x)[20000:])["strongest"]
        self.assertAlmostEqual(strongest["magnitude"], 1, delta=0.03)

    def test_a_spike_in_a_steady_input_is_no_hit(self):
        x = noise(100000)
        y = 3 * x
        x[40000] = 60
        self.assertEqual(self.cross(x, y)["frames"], "steady")
        self.assertAlmostEqual(np.median(self.table[:, 1]), 3, delta=0.15)

    def test_short_and_silent_channels(self):
        for count in [2, 5, 40, 300, 3000]:
            x = noise(count)
            self.assertAlmostEqual(self.cross(x, -2 * x)["strongest"]["magnitude"], 2, msg=count)
        for x, y in [
            (noise(1), noise(1)),
            (np.zeros(5000), noise(5000)),
            (np.full(5000, 0.1), np.full(5000, 0.3)),
        ]:
            self.assertIsNone(self.cross(x, y)["delay_s"])

    def test_a_mode_beside_dc_is_resolved(self):
        system = resonance(3.6, 0.04)
        for seed in range(3):
            x = noise(400000, seed=seed)
            self.cross(x + 2, signal.lfilter(*system, x) - 1)
            self.assertAlmostEqual(np.max(self.table[(self.table[:, 0] > 1), 1]), 1, delta=0.25)

    def test_an_echo_beyond_the_first_size(self):
        x = noise(300000)
        for lag in [4096, 7000]:
            self.cross(x, x + 0.4 * later(x, lag))
            hz, magnitude = self.table[:, :2].T
            expected = np.abs(1 + 0.4 * np.exp(-2j * np.pi * hz * lag / RATE))
            self.assertLess(np.std(magnitude - expected), 0.05)

    def test_a_train_of_hits_that_never_rests(self):
        system = resonance(201, 0.005)
        x = np.zeros(25000)
        x[700::2300] = 1
        result = self.cross(x, signal.lfilter(*system, x) + 1e-7 * noise(x.size))
        self.assertAlmostEqual(result["strongest"]["magnitude"], 1, delta=0.03)
        self.assertAlmostEqual(result["strongest"]["frequency"], 201, delta=0.2)

    def test_a_hit_on_drift(self):
        system = resonance(310, 0.01)
        x = hits(40000, 3000)
        ramp = np.linspace(0, 1, x.size)
        result = self.cross(x - 0.05 * ramp, signal.lfilter(*system, x) + 0.005 * ramp + 1e-7 * noise(x.size))
        self.assert_response(system, 0.01)
        self.assertAlmostEqual(result["strongest"]["frequency"], 310, delta=0.5)
        self.assertNotIn("still rings", " ".join(result["warnings"]))

    def test_what_lies_between_pulses_counts_only_if_it_drives_the_system(self):
        system = resonance(310, 0.005)
        x = hits(40000, 3000)
        hiss = 0.005 * noise(x.size)
        for added in [hiss, 0.02 * np.sin(2 * np.pi * 60 * np.arange(x.size) / RATE)]:
            result = self.cross(x + added, signal.lfilter(*system, x))
            self.assert_response(system, 0.03)
            self.assertAlmostEqual(result["strongest"]["frequency"], 310, delta=0.5)
        self.cross(x + hiss, 2 * (x + hiss))
        np.testing.assert_allclose(self.table[1:, 1], 2, rtol=1e-6)

    def test_a_faint_slow_mode_is_continued_beside_a_strong_one(self):
        slow, fast = resonance(25, 0.005), resonance(900, 0.03)
        x = hits(18000, 200)
        self.cross(x, 0.4 * signal.lfilter(*slow, x) + signal.lfilter(*fast, x) + 1e-7 * noise(x.size))
        self.assertAlmostEqual(np.max(self.table[self.table[:, 0] < 50, 1]), 0.4, delta=0.02)

    def test_hum_and_drift_hide_no_delay_before_a_resonance(self):
        system = resonance(150, 0.02)
        x = noise(200000)
        y = later(signal.lfilter(*system, x), 6000)
        for added in [np.sin(2 * np.pi * 50 * np.arange(x.size) / RATE), np.linspace(0, 3, x.size)]:
            self.assertAlmostEqual(self.cross(x + added, y + added)["delay_samples"], 6000, delta=100)
            self.assert_response(system, 0.12, (100, 3000), delay=6000)

    def test_a_gap_in_a_sweep_costs_only_its_own_frequencies(self):
        system = resonance(100, 0.02)
        x = signal.chirp(np.arange(60000) / RATE, 5, 6, 3000, phi=-90)
        y = signal.lfilter(*system, x)
        x[40000:40020] = y[50000:53000] = np.nan
        self.assertEqual(self.cross(x, y)["frames"], "sweep")
        self.assert_response(system, 0.06, (20, 1800))

    def test_a_response_to_a_sweep_that_is_cut_off_has_no_value(self):
        system = resonance(100, 0.01)
        x = signal.chirp(np.arange(40000) / RATE, 2500, 4, 40, phi=-90)
        result = self.cross(x, signal.lfilter(*system, x))
        self.assertIsNone(result["strongest"]["magnitude"])
        self.assertIn("cuts off", " ".join(result["warnings"]))
        hz, magnitude = self.table[np.isfinite(self.table[:, 1]) & (self.table[:, 0] < 2400), :2].T
        self.assertGreater(len(hz), 0.15 * result["size"])
        np.testing.assert_allclose(magnitude, np.abs(signal.freqz(*system, hz, fs=RATE)[1]), atol=0.002)

    def test_constant_channels_have_no_response(self):
        strongest = self.cross(np.full(9000, 0.2), np.full(9000, 0.9))["strongest"]
        self.assertEqual((strongest["magnitude"], strongest["coherence"]), (None, None))

    def test_given_frames_take_no_delay_out_but_find_it(self):
        x = noise(50000)
        y = later(x, 3000)
        result = self.cross(x + 50, y + 50, "--window", "hann")
        self.assertEqual((result["frames"], result["size"]), ("given", 4096))
        self.assertAlmostEqual(result["delay_samples"], 3000, delta=0.01)
        expected = signal.coherence(x + 50, y + 50, nperseg=4096, detrend=False)[1]
        np.testing.assert_allclose(self.table[:, 3], expected, rtol=1e-6)
