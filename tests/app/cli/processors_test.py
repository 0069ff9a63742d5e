"""The calculator's causal filters, delays, detectors and integrals, against SciPy and closed forms."""

import numpy as np
from scipy import signal
from support import PROGRAM, CommandTest, noise

RATE = 51200
TIME = np.arange(3 * RATE) / RATE
# IEC 61672-1, table 3: the weightings in dB, in thirds of an octave from 10 Hz to 20 kHz.
IEC_HZ = 1000 * 10 ** (np.arange(-20, 14) / 10)
IEC_DB = {
    "aweight": "-70.4 -63.4 -56.7 -50.5 -44.7 -39.4 -34.6 -30.2 -26.2 -22.5 -19.1 -16.1 -13.4 -10.9 "
    "-8.6 -6.6 -4.8 -3.2 -1.9 -0.8 0 0.6 1.0 1.2 1.3 1.2 1.0 0.5 -0.1 -1.1 -2.5 -4.3 -6.6 -9.3",
    "cweight": "-14.3 -11.2 -8.5 -6.2 -4.4 -3.0 -2.0 -1.3 -0.8 -0.5 -0.3 -0.2 -0.1 0 0 0 0 "
    "0 0 0 0 0 -0.1 -0.2 -0.3 -0.5 -0.8 -1.3 -2.0 -3.0 -4.4 -6.2 -8.5 -11.2",
}


def tone(hz, time=TIME):
    return np.sin(2 * np.pi * hz * time + 0.9)


def butter(x, hz, order, kind):
    return signal.sosfilt(signal.butter(order, hz, kind, fs=RATE, output="sos"), x)


def notched(x, frequencies, width):
    return signal.sosfilt([np.concatenate(signal.iirnotch(hz, hz / width, RATE)) for hz in frequencies], x)


def analogue_gain(name, hz):
    """By annex E of the standard."""
    poles = [20.598997, 20.598997] + ([107.65265, 737.86223] if name == "aweight" else [])
    return np.prod([hz / np.hypot(hz, pole) for pole in poles], axis=0) / (hz**2 + 12194.217**2)


class ProcessorsTest(CommandTest):
    def bind(self, samples, rate=RATE):
        np.save(self.folder / "x.npy", samples)
        return ["x=x.npy", "--rate", rate]

    def run_on(self, expression, samples, *options, rate=RATE):
        return self.array("eval", expression, *self.bind(samples, rate), *options)

    def gains_db(self, expression, hz, rate):
        response = self.run_on(expression, signal.unit_impulse(int(rate)), rate=rate)
        return 20 * np.log10(
            [abs(response @ np.exp(-2j * np.pi * f / rate * np.arange(len(response)))) for f in hz]
        )

    def test_butterworth_filters_are_scipys(self):
        for x in [noise(TIME.size) + 3, noise(40000, True) + 2j]:
            for order in [1, 2, 5, 12]:
                for kind, hz in [
                    ("lowpass", 1000),
                    ("highpass", 20),
                    ("bandpass", (10, 20000)),
                    ("bandpass", (990, 1010)),
                ]:
                    expression = f"butter_{kind}(x, {str(hz).strip('()')}, {order})"
                    with self.subTest(expression):
                        self.assert_close(self.run_on(expression, x), butter(x, hz, order, kind), 1e-8)

    def test_edges_near_zero_and_half_the_rate(self):
        x = noise(TIME.size) + 1
        for kind, hz in [("lowpass", 0.5), ("highpass", 0.5), ("lowpass", 25599), ("highpass", 25590)]:
            result = self.run_on(f"butter_{kind}(x, {hz}, 4)", x, "--verify")
            self.assert_close(result, butter(x, hz, 4, kind), 1e-6)
        # A biquad's coefficients would keep no digit of this filter, whose step response has a closed form.
        angle = 2 * np.pi * 1e-3 * (TIME + 0.5 / RATE) / np.sqrt(2)
        result = self.run_on("butter_lowpass(x, 1e-3, 2)", np.ones(TIME.size))
        self.assert_close(result, 1 - np.exp(-angle) * (np.cos(angle) + np.sin(angle)), 1e-7)

    def test_a_notch_of_one_hertz(self):
        time = np.arange(10 * RATE) / RATE
        x = tone(50, time) + tone(150, time) + 1e-3 * tone(200, time)
        result = self.run_on("notch(x, 50, 1, 3)", x, "--verify")
        self.assert_close(result, notched(x, [50, 100, 150], 1), 1e-8)
        self.assertAlmostEqual(np.std(result[-RATE:]) * np.sqrt(2), 1e-3, delta=1e-6)
        edge = self.run_on("notch(x, 1000, 1)", tone(1000.5, time))[-2 * RATE :]
        self.assertAlmostEqual(np.std(edge), 0.5, delta=1e-3)

    def test_harmonics_end_below_half_the_rate(self):
        x = noise(5000)
        self.assert_close(
            self.run_on("notch(x, 6400, 20, 1000)", x), notched(x, [6400, 12800, 19200], 20), 1e-12
        )

    def test_weightings_meet_the_table_of_the_standard(self):
        for name, table in IEC_DB.items():
            for rate in [44100, 48000, 192000]:
                gains = self.gains_db(f"{name}(x)", IEC_HZ, rate)
                np.testing.assert_allclose(gains, np.array(table.split(), float), atol=0.052)

    def test_weightings_follow_the_analogue_curve_at_any_rate(self):
        for name in IEC_DB:
            for rate in [2000, 8000, 11025, 22050, 32000, 51200, 96000, 1e6]:
                hz = np.geomspace(10, 0.4536 * rate, 16)
                expected = 20 * np.log10(analogue_gain(name, hz) / analogue_gain(name, 1000))
                np.testing.assert_allclose(self.gains_db(f"{name}(x)", hz, rate), expected, atol=0.002)

    def test_a_delay_of_either_sign_and_between_samples(self):
        for samples in [0, 7, -7, 0.3, -0.3, 5120.5, -1234.25]:
            later = TIME - samples / RATE
            result = self.run_on(f"delay(x, {samples / RATE})", 5 + tone(440) + tone(24000), "--verify")
            expected = 5 + tone(440, later) + tone(24000, later)
            expected[(later < -0.499 / RATE) | (later > TIME[-1] + 0.499 / RATE)] = np.nan
            np.testing.assert_allclose(result, expected, atol=2e-3 if samples % 1 else 1e-9)
        z = noise(100, True)
        np.testing.assert_array_equal(self.run_on("delay(x, 0.03)", z, rate=100)[3:], z[:-3])

    def test_a_gap_leaves_no_wrong_number(self):
        whole = 9.81 + tone(30) / 2 + tone(700) / 2
        x = whole.copy()
        x[20000] = x[60000:63000] = np.nan
        for expression in ["butter_highpass(x, 20, 4)", "aweight(x)", "notch(x, 50, 10)"]:
            result = self.run_on(expression, x, "--verify")
            self.assertTrue(np.isnan(result[np.isnan(x)]).all())
            self.assertTrue(np.isfinite(result[np.r_[:20000, 50000:60000, 110000 : x.size]]).all())
            self.assertLess(np.nanmax(abs(result - self.run_on(expression, whole))), 2e-4)

    def test_short_and_silent_recordings(self):
        for count in [1, 2, 50]:
            x = noise(count)
            self.assert_close(self.run_on("butter_highpass(x, 1, 3)", x), butter(x, 1, 3, "highpass"), 1e-9)
        for expression in ["notch(x, 50, 1)", "cweight(x)", "delay(x, 1e-6)", "integrate(lowpass(x, 1k))"]:
            self.assertFalse(self.run_on(expression, np.zeros(70000), "--verify").any())

    def test_a_cut_starts_from_rest(self):
        x = noise(TIME.size) + 1
        result = self.run_on("butter_lowpass(x, 100, 2)", x, "--start", 2)
        self.assert_close(result, butter(x[2 * RATE :], 100, 2, "lowpass"), 1e-10)

    def test_a_channel_that_starts_late_starts_from_rest_there(self):
        for x, late in [(noise(40000) + 1, 3), (noise(40000, True), 5000)]:
            result = self.run_on(f"notch(delay(x, {late / RATE}), 50, 1)", x, "--verify")
            self.assertTrue(np.isnan(result[:late]).all())
            self.assert_close(result[late:], notched(x[:-late], [50], 1), 1e-9)
        self.assertTrue(np.isnan(self.run_on("aweight(x)", np.full(3000, np.nan))).all())

    def test_units_and_start_times_are_kept(self):
        rows = [f"{100 + n / 8000},{np.sin(n)}" for n in range(500)]
        (self.folder / "log.csv").write_text("\n".join(["time (s),p (Pa)", *rows]))
        for expression in ["aweight(x)", "butter_lowpass(x, 1k, 2)", "delay(x, 1e-5)", "peak_hold(x)"]:
            self.cli("eval", expression, "x=log.csv", "-o", "out.csv")
            channel = self.json("info", "out.csv")["channels"][0]
            self.assertEqual(channel["unit"], "Pa", expression)
            self.assertAlmostEqual(channel["start_time_s"], 100, msg=expression)
        self.assertIsNone(self.json("eval", "schmitt(x, 0, 0)", "x=log.csv")["unit"])

    def test_a_peak_is_held_and_fades(self):
        x = np.zeros(TIME.size)
        x[[0, 2 * RATE]] = -2, 1
        expected = np.where(TIME < 2, 2 * np.exp(-TIME / 1.5), np.exp(-(TIME - 2) / 1.5))
        self.assert_close(self.run_on("peak_hold(x, 1.5)", x), expected, 1e-10)
        z = noise(TIME.size, True)
        self.assert_close(self.run_on("peak_hold(x)", z), np.maximum.accumulate(abs(z)), 1e-15)

    def test_a_slicer_switches_once_for_each_noisy_edge(self):
        x = np.sin(2 * np.pi * TIME) + np.random.default_rng(1).uniform(-0.3, 0.3, TIME.size)
        result = self.run_on("schmitt(x, -0.4, 0.4)", x, "--verify")
        self.assertEqual(np.diff(result)[np.diff(result) != 0].tolist(), [1, -1] * 3)
        self.assertEqual(np.argmax(result), np.argmax(x > 0.4))

    def test_the_integral_of_a_filter_is_that_of_its_samples(self):
        for x in [noise(TIME.size) + 9.81, noise(TIME.size, True) + 1j]:
            for inner in ["highpass(x, 20)", "lowpass(x, 300)", "bandpass(x, 100, 2k)"]:
                samples = self.run_on(inner, x, "--precision", "double")
                result = self.run_on(f"integrate({inner})", x, "--verify")
                self.assertLess(abs(result[0]), 1e-5 * abs(result).max())
                # The two continue the ends in different ways, which leaves a constant.
                expected = self.run_on("integrate(x)", samples)
                self.assert_close(result[99:-99] - result[99], expected[99:-99] - expected[99], 1e-5)

    def test_a_velocity_is_right_again_after_a_gap(self):
        x = 9.81 + tone(400)
        x[50000:60000] = np.nan
        result = self.run_on("integrate(highpass(x, 200))", x)
        expected = (np.cos(0.9) - np.cos(2 * np.pi * 400 * TIME + 0.9)) / (2 * np.pi * 400)
        self.assert_close(result[70000:], expected[70000:], 1e-3)

    def test_a_sum_warns_of_gaps(self):
        x = np.ones(TIME.size)
        x[1000] = np.nan
        self.assertIn("constant", self.json("eval", "integrate(x)", *self.bind(x))["warnings"][0])

    def test_a_worker_does_the_work(self):
        self.program = [PROGRAM.with_name("sidelobe-test-cli"), "none"]
        x = noise(TIME.size)
        result = self.run_on("butter_lowpass(notch(x, 50, 1), 1k, 3)", x, "--backend", "gpu", "--verify")
        self.assert_close(result, butter(notched(x, [50], 1), 1000, 3, "lowpass"), 1e-9)

    def test_mistakes_are_named(self):
        for expression, cause in {
            "butter_lowpass(x, 0, 2)": "between 0 and half",
            "butter_highpass(x, 25600, 2)": "between 0 and half",
            "butter_lowpass(x, 30k, 2)": "outside",
            "butter_lowpass(x, 1e-9, 2)": "too near",
            "butter_lowpass(x, 100, 2.5)": "whole number",
            "butter_lowpass(x, 100, 0)": "whole number",
            "butter_bandpass(x, 200, 100, 2)": "upper edge",
            "butter_bandpass(x * j, -200, 100, 2)": "one side",
            "notch(x, 50, 0)": "above 0",
            "notch(x, 50, 1, 65)": "at most 64",
            "aweight(resample(x, 1k))": "at least 2000",
            "aweight(band(x, 1k, 9k))": "from 0 Hz",
            "delay(x, -3)": "shorter",
            "peak_hold(x, 0)": "above 0",
            "schmitt(x, 1, 0)": "upper threshold",
        }.items():
            self.assertIn(cause, self.cli("eval", expression, *self.bind(noise(9000)), status=2).stderr)
