"""`measure pulses` against closed forms."""

import numpy as np
from edges_test import clock, ringing
from scipy import ndimage
from support import CommandTest, noise

RATE = 1e7


def train(width, interval, count=12, carrier=0.1, sweep=0.0, rise=2.0, snr_db=30, first=500.3):
    """Trapezoids that are `width` samples wide at half their height, and sweep by `sweep` cycles a sample."""
    time = np.arange(int(first + count * interval))
    since = (time - first + (interval - width) / 2) % interval - (interval - width) / 2
    envelope = np.clip(np.minimum(since, width - since) / rise + 0.5, 0, 1)
    envelope[(time < first - rise) | (time > first + (count - 1) * interval + width + rise)] = 0
    phase = carrier * time + sweep / width * (since - width / 2) ** 2 / 2
    return envelope * np.exp(2j * np.pi * phase) + noise(len(time), True) * 10 ** (-snr_db / 20) / np.sqrt(2)


class PulsesTest(CommandTest):
    def measure(self, samples, *options, status=0):
        return self.json("measure", "pulses", *self.raw(samples), "--rate", RATE, *options, status=status)

    def assert_train(self, result, width, interval, count=12, sweep=None):
        self.assertEqual((result["count"], len(result["pulses"])), (count, count))
        self.assertAlmostEqual(result["width_s"] * RATE / width, 1, delta=0.005)
        self.assertAlmostEqual(result["pri_s"] * RATE / interval, 1, delta=0.005)
        if sweep:
            self.assertAlmostEqual(result["chirp_rate_hz_per_s"] / (sweep / width * RATE**2), 1, delta=0.005)

    def test_width_interval_level_frequency_and_chirp(self):
        for width, interval, sweep, rise, snr_db in [
            (100.4, 1000.7, 0.2, 2, 20),
            (20.2, 77.7, -0.6, 3, 40),
            (3000, 4000, 0.01, 300, 20),
            (500, 530, 0.3, 2, 200),
        ]:
            with self.subTest(width=width):
                samples = 0.01 * train(width, interval, sweep=sweep, rise=rise, snr_db=snr_db)
                result = self.measure(samples, "--center", "1G")
                self.assert_train(result, width, interval, sweep=sweep)
                self.assertEqual(result["doubts"], [])
                self.assertAlmostEqual(result["duty_percent"] * interval / width, 100, delta=0.5)
                for index, pulse in enumerate(result["pulses"]):
                    self.assertAlmostEqual(
                        pulse["start_s"] * RATE, 500.3 + index * interval, delta=0.3 * rise
                    )
                    self.assertAlmostEqual(pulse["peak_db"], -40, delta=0.3)
                    self.assertAlmostEqual(pulse["frequency"], 1e9 + 0.1 * RATE, delta=0.1 * RATE / width)

    def test_weak_pulses_in_wide_noise(self):
        self.assert_train(self.measure(train(4000, 20000, sweep=0.01, snr_db=3)), 4000, 20000, sweep=0.01)

    def test_a_gaussian_pulse_has_its_width_at_half_height(self):
        since = np.arange(12000) % 1000 - 500
        self.assert_train(self.measure(0.5 ** ((since / 50) ** 2) + 0j), 100, 1000)

    def test_a_real_carrier_and_traces_of_both_signs(self):
        result = self.measure(1 + train(400, 2000, carrier=0.2, sweep=0.1).real)
        self.assert_train(result, 400, 2000, sweep=0.1)
        self.assertAlmostEqual(result["peak_db"], -3.01, delta=0.1)
        for height in [5, -5]:
            result = self.measure(height * train(100.5, 700, carrier=0).real)
            self.assert_train(result, 100.5, 700)
            self.assertAlmostEqual(result["peak_db"], 13.98, delta=0.1)
            self.assertIsNone(result["frequency"])

    def test_each_pulse_is_timed_at_its_own_level(self):
        samples = train(200, 1000, rise=40, snr_db=200) * 10 ** (-(np.arange(12500) // 1000) * 3 / 20)
        result = self.measure(samples + 1e-4 * noise(12500, True))
        np.testing.assert_allclose([pulse["width_s"] * RATE for pulse in result["pulses"]], [200] * 12, 0.005)
        np.testing.assert_allclose([row["peak_db"] for row in result["pulses"]], -3 * np.arange(12), 0, 0.1)
        self.assertEqual(self.measure(samples, "--threshold=-10")["count"], 4)

    def test_a_pulse_that_outlasts_the_pieces_of_the_work(self):
        self.assert_train(self.measure(train(300000, 400000, 3, sweep=0.5)), 300000, 400000, 3, 0.5)

    def test_cut_pulses_give_no_false_width_or_interval(self):
        samples = train(200, 1000)
        samples[3600:5600] = np.nan
        samples[7600] = np.nan
        for band in [[], ["--from=0", "--to=2M"]]:
            result = self.measure(samples, "--start=60u", "--end=1160u", *band)
            self.assert_train(result, 200, 1000, 7)
            self.assertEqual(result["doubts"][0]["doubt"], "missing")
            self.assertEqual(result["cut"], 2 if band else 4)
            for row in result["statistics"][2:]:
                self.assertAlmostEqual(row["width_s"] * RATE, 200, delta=1)
                self.assertAlmostEqual(row["pri_s"] * RATE, 1000, delta=1)

    def test_a_band_keeps_other_pulses_out(self):
        samples = train(400, 2000, snr_db=60) + 3 * train(100, 1000, 24, -0.3, rise=20, snr_db=60)
        self.assert_train(self.measure(samples, "--from=0.5M", "--to=1.5M"), 400, 2000)

    def test_zeros_that_pad_a_recording_do_not_hide_its_noise(self):
        self.assert_train(self.measure(np.pad(train(200, 1000, snr_db=20), 20000)), 200, 1000)

    def test_noise_below_a_step_of_the_converter_gives_no_pulses(self):
        for snr_db in [33, 38]:
            result = self.measure(np.round(12 * train(200, 1000, snr_db=snr_db)))
            self.assert_train(result, 200, 1000)

    def test_an_idle_receiver_that_shows_single_steps(self):
        for deviation in [0.15, 0.2, 0.5]:
            np.round(deviation * noise(200000)).astype(np.int8).tofile(self.folder / "idle.cs8")
            self.assertEqual(self.json("measure", "pulses", "idle.cs8")["count"], 0)

    def test_the_ringing_of_a_trace_is_no_pulse(self):
        samples = clock(1000, 20, lambda since, period: ringing(since, period, 0.15), count=12, duty=0.2)
        self.assert_train(self.measure(samples + 0.005 * noise(len(samples))), 200, 1000)

    def test_dips_in_a_line_that_rests_high(self):
        samples = 3.3 - 3.3 * train(200, 1000, carrier=0, snr_db=40).real
        self.assert_train(self.measure(samples, "--polarity=negative"), 200, 1000)
        self.assert_train(self.measure(np.append(samples, 3.3 + 0.02 * noise(3000))), 200, 1000)
        self.assertAlmostEqual(self.measure(samples[:1200])["width_s"] * RATE, 200, delta=1)

    def test_a_far_stronger_transient_at_an_end_hides_nothing(self):
        samples = train(200, 1000)
        samples[:100] += 300 * np.exp(-np.arange(100) / 10)
        for own in [samples, samples[::-1]]:
            self.assert_train(self.measure(own), 200, 1000)

    def test_the_chips_of_a_phase_code_are_one_pulse(self):
        barker = np.repeat([1.0, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1], 20)
        samples = ndimage.gaussian_filter1d(np.tile(np.pad(barker, (100, 43)), 400), 3)
        samples = samples * np.exp(0.5j * np.arange(len(samples))) + 0.02 * noise(len(samples), True)
        self.assert_train(self.measure(samples), 260, 403, 400)

    def test_what_is_misread_passes_no_limit(self):
        trace = train(200, 1000, carrier=0, snr_db=40).real
        for name, samples, options in [
            ("a band that cuts a chirp", train(200, 1000, sweep=0.1), ["--from=0.7M", "--to=1.3M"]),
            ("pulses of both signs", trace * (-1) ** (np.arange(len(trace)) // 1000), []),
            (
                "a carrier that never stops",
                train(200, 1000) + 1.5 * np.exp(0.2j * np.pi * np.arange(12500)),
                [],
            ),
        ]:
            with self.subTest(name):
                result = self.measure(samples, *options, "--max", "count=99", status=3)
                self.assertEqual(result["verdict"], "inconclusive")

    def test_what_has_no_pulses(self):
        tone = np.exp(2j * np.pi * 0.1 * np.arange(20000))
        for samples in [noise(300000, True), noise(50000), np.zeros(5000), tone + 0.1 * noise(20000, True)]:
            result = self.measure(samples)
            self.assertEqual((result["count"], result["width_s"], result["pri_s"]), (0, None, None))

    def test_pulses_too_short_for_the_rate_pass_no_limit(self):
        result = self.measure(train(1.5, 100, rise=1), "--max", "width_s=1", status=3)
        self.assertEqual(result["verdict"], "inconclusive")
