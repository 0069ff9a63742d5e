"""`measure edges` against closed forms."""

import unittest

import numpy as np
from recordings_test import RECORDINGS
from scipy import signal, special
from support import CommandTest, noise

RATE = 1e9


def gaussian(since, rise):
    return special.ndtr(since * 2 * special.ndtri(0.9) / rise)


def ramp(since, rise):
    return np.clip(0.5 + 0.8 * since / rise, 0, 1)


def exponential(since, rise):
    return 1 - np.exp(-np.maximum(since * np.log(9) / rise + np.log(2), 0))


def ringing(since, period, damping):
    """The step response of a resonator."""
    angle = 2 * np.pi * np.maximum(since, 0) / period
    slope = damping / np.sqrt(1 - damping**2)
    return 1 - np.exp(-slope * angle) * (np.cos(angle) + slope * np.sin(angle))


def clock(period, rise, shape=gaussian, count=60, duty=0.5, fall=None, moves=0.0):
    """From 0 to 1. Its rising edges are half way at period * (n + 0.3), but for `moves`."""
    time = np.arange(int(count * period))
    rises = period * (np.arange(count) + 0.3) + moves
    falls = period * (np.arange(count) + 0.3 + duty)
    own = np.minimum(time // period, count - 1).astype(int)
    samples = np.zeros(len(time))
    for index in [own - 1, own]:
        samples += (index >= 0) * (
            shape(time - rises[index], rise) - shape(time - falls[index], fall or rise)
        )
    return samples


class EdgesTest(CommandTest):
    def measure(self, samples, *options, status=0):
        return self.json("measure", "edges", *self.raw(samples), "--rate", RATE, *options, status=status)

    def assert_inconclusive(self, samples, *options):
        result = self.measure(samples, *options, status=3)
        self.assertEqual(result["verdict"], "inconclusive")
        return result

    def test_edges_of_any_shape_and_length(self):
        for shape in [gaussian, ramp, exponential]:
            for period, rise, deviation in [
                (100.37, 6 if shape is exponential else 4, 0),
                (333.3, 12, 0.005),
                (5000.1, 300, 0.02),
            ]:
                with self.subTest(shape.__name__, rise=rise):
                    samples = clock(period, rise, shape, duty=0.4, fall=1.25 * rise)
                    result = self.measure(3.3 * (samples + deviation * noise(len(samples))) - 1)
                    self.assertAlmostEqual(result["frequency"] * period / RATE, 1, delta=1e-5)
                    self.assertAlmostEqual(result["rise_s"] * RATE / rise, 1, delta=0.02)
                    self.assertAlmostEqual(result["fall_s"] * RATE / rise, 1.25, delta=0.025)
                    self.assertAlmostEqual(result["duty_percent"], 40, delta=0.1)
                    self.assertAlmostEqual(result["low"], -1, delta=0.015)
                    self.assertAlmostEqual(result["high"], 2.3, delta=0.015)
                    self.assertLess(result["overshoot_percent"], 0.6)
                    self.assertEqual((result["rising_edges"], result["falling_edges"]), (60, 60))
                    self.assertNotIn("band", [doubt["doubt"] for doubt in result["doubts"]])

    def test_jitter(self):
        moves = 0.3 * noise(3000)
        result = self.measure(clock(100.1, 8, count=3000, moves=moves))
        self.assertAlmostEqual(result["period_jitter_s"] * RATE / np.diff(moves).std(), 1, delta=0.01)
        self.assertAlmostEqual(result["cycle_jitter_s"] * RATE / np.diff(moves, 2).std(), 1, delta=0.01)
        self.assertAlmostEqual(result["min_period_s"] * RATE, 100.1 + np.diff(moves).min(), delta=0.02)

    def test_ringing_and_noise_make_no_false_edges(self):
        for damping in [0.15, 0.5]:
            samples = clock(1000.3, 24, lambda since, period, own=damping: ringing(since, period, own))
            result = self.measure(samples + 0.005 * noise(len(samples)))
            expected = 100 * np.exp(-np.pi * damping / np.sqrt(1 - damping**2))
            self.assertAlmostEqual(result["overshoot_percent"], expected, delta=0.5)
            self.assertAlmostEqual(result["undershoot_percent"], expected, delta=0.5)
            fine = ringing(np.arange(0, 24, 0.001), 24, damping)
            rise = (np.argmax(fine > 0.9) - np.argmax(fine > 0.1)) / 1000
            self.assertAlmostEqual(result["rise_s"] * RATE / rise, 1, delta=0.02)
            self.assertEqual(result["rising_edges"], 60)
        samples = clock(2000, 200)
        self.assertEqual(self.measure(samples + 0.1 * noise(len(samples)))["rising_edges"], 60)

    def test_one_bad_edge_among_thousands_is_the_greatest_overshoot(self):
        samples = clock(100, 8, count=3000) + 0.002 * noise(300000)
        bump = np.exp(-(((np.arange(len(samples)) - 123145) / 3) ** 2))
        samples += 0.3 * bump - 0.2 * np.roll(bump, 5050)
        result = self.measure(3.3 * samples - 1, "--max=max_overshoot_percent=10", status=3)
        self.assertEqual(result["verdict"], "fail")
        self.assertLess(result["overshoot_percent"], 0.5)
        self.assertAlmostEqual(result["max_overshoot_percent"], 30, delta=0.6)
        self.assertAlmostEqual(result["max_undershoot_percent"], 20, delta=0.6)

    def test_a_single_step_has_a_rise_and_no_period(self):
        for count, rise in [(400, 20), (1500000, 100000)]:
            samples = 1e6 + gaussian(np.arange(count) - 0.4 * count, rise)
            result = self.measure(samples)
            self.assertAlmostEqual(result["rise_s"] * RATE / rise, 1, delta=0.02)
            for key in ["frequency", "duty_percent", "fall_s", "period_jitter_s"]:
                self.assertIsNone(result[key])
        self.measure(samples, "--max", "frequency=1G", status=3)

    def test_narrow_pulses_a_sine_and_a_spike(self):
        samples = clock(20000, 5, count=10, duty=0.002)
        result = self.measure(samples + 0.02 * noise(len(samples)))
        self.assertAlmostEqual(result["duty_percent"], 0.2, delta=0.002)
        result = self.measure(np.sin(2 * np.pi * np.arange(5000) / 37.7))
        self.assertAlmostEqual(result["frequency"] * 37.7 / RATE, 1, delta=1e-5)
        self.assertAlmostEqual(result["rise_s"] * RATE / (37.7 * np.arcsin(0.8) / np.pi), 1, delta=0.02)
        samples = clock(200, 10)
        samples[1100] = 6
        self.assertAlmostEqual(self.measure(samples)["high"], 1, delta=0.002)

    def test_a_coarse_triangle_has_its_levels_at_its_ends(self):
        result = self.measure(np.round(60 * np.abs(np.arange(20000) / 1000.3 % 1 - 0.5)))
        self.assertAlmostEqual(result["rise_s"] * RATE / 400, 1, delta=0.04)
        self.assertLess(result["overshoot_percent"], 2)

    def test_no_period_reaches_over_a_gap(self):
        samples = clock(100.37, 8)
        samples[1020:1555] = np.nan
        samples[3000] = np.nan
        result = self.measure(samples)
        self.assertAlmostEqual(result["frequency"] * 100.37 / RATE, 1, delta=1e-5)
        self.assertLess(result["period_jitter_s"] * RATE, 0.01)
        self.assertEqual([doubt["doubt"] for doubt in result["doubts"]], ["missing"])

    def test_skew(self):
        early = clock(100.37, 8)
        late = 5 * clock(100.37, 12, duty=0.5 + 7.25 / 100.37, moves=7.25)
        both = np.column_stack([early, late])
        self.assertAlmostEqual(self.measure(both, "--channel=1", "--against=0")["skew_s"] * RATE, 7.25, 2)
        self.assertAlmostEqual(self.measure(both, "--against=1")["skew_s"] * RATE, -7.25, 2)

    def test_the_skew_of_an_inverter(self):
        both = np.column_stack([clock(100.37, 8), 1 - clock(100.37, 8, duty=0.5 + 3.3 / 100.37, moves=3.3)])
        result = self.measure(both, "--channel=1", "--against=0")
        self.assertAlmostEqual(result["inverted_skew_s"] * RATE, 3.3, 2)

    def test_unrelated_clocks_pass_no_limit_on_their_skew(self):
        both = np.column_stack([clock(200.3, 10)[:12000], clock(170.1, 10, count=90)[:12000]])
        self.assert_inconclusive(both, "--against=1", "--max", "skew_s=1")

    def test_a_pause_a_missing_pulse_and_a_glitch_leave_the_frequency_right(self):
        for part, value in [(slice(3000, 6000), 0), (slice(3040, 3200), 0), (slice(3020, 3023), 1)]:
            samples = clock(200.3, 10)
            samples[part] = value
            result = self.assert_inconclusive(samples, "--min", "frequency=1")
            self.assertAlmostEqual(result["frequency"] * 200.3 / RATE, 1, delta=1e-5)

    def test_runts_are_counted_from_both_levels(self):
        for period in [200, 200000]:
            samples = clock(period, period / 40, count=6)
            samples += 0.005 * noise(len(samples))
            self.assertEqual(self.measure(samples)["runts"], 0)
            for first, height in [(1.9, 0.6), (3.4, -0.6)]:
                samples[int(first * period) :][: period // 4] += height * np.hanning(period // 4)
            result = self.assert_inconclusive(samples, "--min", "frequency=1")
            self.assertEqual((result["runts"], result["rising_edges"]), (2, 6))

    def test_levels_that_do_not_hold_pass_no_limit(self):
        samples = clock(200, 10)
        for changed in [
            samples + np.linspace(0, 1, 12000),
            samples * np.repeat([1, 0.6], 6000),
            samples * np.repeat([1, 0.85], [7000, 5000]),
            samples * np.repeat([1, 0.85], [5000, 7000]),
            samples * np.repeat([1, 0.6], [8000, 4000]),
            np.append(np.zeros(20000), samples + 1),
            samples + 0.1 * noise(12000),
        ]:
            self.assert_inconclusive(changed + 0.005 * noise(len(changed), seed=2), "--max", "rise_s=1")

    def test_a_transient_at_an_end_is_no_level(self):
        samples = clock(200.3, 10) + 0.005 * noise(12018)
        samples[:100] += 30 * np.exp(-np.arange(100) / 20)
        for own in [samples, samples[::-1]]:
            result = self.measure(own)
            self.assertAlmostEqual(result["high"], 1, delta=0.002)
            self.assertAlmostEqual(result["frequency"] * 200.3 / RATE, 1, delta=1e-5)

    def test_a_slow_clock_that_starts_from_rest(self):
        result = self.measure(signal.lfilter([0.02], [1, -0.98], clock(200.3, 10)) + 0.005 * noise(12018))
        self.assertAlmostEqual(result["duty_percent"], 50, delta=0.1)

    def test_an_edge_too_fast_for_the_rate_passes_no_limit_on_its_shape(self):
        samples = clock(100.37, 0.5)
        self.assertEqual(self.measure(samples, "--max", "rise_s=1", status=3)["verdict"], "inconclusive")
        self.assertEqual(self.measure(samples, "--min", "frequency=1M")["verdict"], "pass")

    def test_what_does_not_switch(self):
        for samples in [noise(100000), noise(300), np.zeros(1000), np.ones(1)]:
            self.cli("measure", "edges", *self.raw(samples), status=1)
        self.cli("measure", "edges", *self.raw(noise(1000, True)), status=2)

    @unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
    def test_the_clock_of_an_oscilloscope(self):
        result = self.json("measure", "edges", RECORDINGS / "scope/keysight_dual.bin", "--channel", 1)
        self.assertAlmostEqual(result["frequency"], 6.1984e6, delta=620)
        self.assertAlmostEqual(result["duty_percent"], 49.9, delta=0.1)
        self.assertAlmostEqual(result["rise_s"] / 13.0e-9, 1, delta=0.02)
        self.assertAlmostEqual(result["fall_s"] / 12.8e-9, 1, delta=0.02)
