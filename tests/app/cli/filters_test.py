"""The calculator's filters, against their stated limits and closed forms."""

import numpy as np
from support import CommandTest

RATE = 48000
TIME = np.arange(96000) / RATE


def middle(samples):
    return samples[len(samples) // 4 : -len(samples) // 4]


class FiltersTest(CommandTest):
    def run_on(self, expression, samples, *options):
        np.save(self.folder / "x.npy", samples)
        return self.array("eval", expression, "x=x.npy", "--rate", RATE, *options)

    def check_response(self, expression, passes, stops, kind=float, rejection=90):
        """From the response to a click, whose spectrum is real if the delay is gone."""
        click = np.zeros(4 * RATE, kind)
        click[2 * RATE] = 1
        response = np.fft.fft(np.fft.ifftshift(self.run_on(expression, click, "--precision", "double")))
        hertz = np.fft.fftfreq(4 * RATE, 1 / RATE)
        hertz = abs(hertz) if kind is float else hertz
        self.assertLess(abs(response.imag).max(), 1e-9, expression)
        self.assertLess(abs(20 * np.log10(response.real[passes(hertz)])).max(), 0.005, expression)
        self.assertLess(abs(response[stops(hertz)]).max(), 10 ** (-rejection / 20), expression)

    def test_edges_ripple_and_rejection(self):
        self.check_response("lowpass(x, 1000)", lambda f: f <= 1000, lambda f: f >= 1150)
        self.check_response("lowpass(x, 23000)", lambda f: f <= 23000, lambda f: f >= 24000)
        self.check_response("lowpass(x, 10, 4000)", lambda f: f <= 10, lambda f: f >= 4010)
        self.check_response("highpass(x, 1000)", lambda f: f >= 1000, lambda f: f <= 850)
        self.check_response("highpass(x, 9k, 9k)", lambda f: f >= 9000, lambda f: f == 0)
        self.check_response(
            "bandpass(x, 2k, 4k)", lambda f: abs(f - 3e3) <= 1e3, lambda f: abs(f - 3e3) >= 1300
        )
        self.check_response(
            "bandpass(x, 20, 20k)", lambda f: (f >= 20) & (f <= 2e4), lambda f: (f <= 10) | (f >= 20010)
        )
        self.check_response("bandstop(x, 40, 60)", lambda f: abs(f - 50) >= 10, lambda f: abs(f - 50) <= 7)
        self.check_response("lowpass(x, 5k, 500, 160)", lambda f: f <= 5e3, lambda f: f >= 5500, float, 160)
        self.check_response(
            "bandpass(x, -5k, -3k)", lambda f: abs(f + 4e3) <= 1e3, lambda f: abs(f + 4e3) >= 1300, complex
        )

    def test_an_offset_makes_no_step_at_the_ends(self):
        self.assert_close(self.run_on("lowpass(x, 100)", np.full(20000, 9.81)), np.full(20000, 9.81), 1e-6)
        self.assertLess(abs(self.run_on("highpass(x, 100)", np.full(20000, 9.81))).max(), 1e-5)

    def test_steady_signals_are_right_to_the_ends(self):
        def tone(hz, time=TIME):
            return np.sin(2 * np.pi * hz * time + 0.9)

        hum = 3 * tone(50.02) + 2
        for expression, samples, expected in [
            ("bandstop(x, 45, 55)", hum + tone(440), 2 + tone(440)),
            ("highpass(x, 100)", hum + tone(440), tone(440)),
            ("highpass(lowpass(x, 1k), 100)", hum + tone(440) + tone(3000), tone(440)),
            ("envelope(x)", tone(997), np.ones(TIME.size)),
            ("abs(band(x, -3k, -1k))", np.exp(-4100j * np.pi * TIME) + 5, np.ones(TIME.size // 19 + 1)),
            ("resample(x, 44.1k)", tone(9000), tone(9000, np.arange(88200) / 44100)),
            ("resample(x, 96k)", tone(9000), tone(9000, np.arange(192000) / 96000)),
        ]:
            with self.subTest(expression):
                self.assert_close(self.run_on(expression, samples, "--verify"), expected, 2e-3)

    def test_a_step_near_an_end_leaves_it_level(self):
        for at in [300, 1500]:
            for step in [TIME >= at / RATE, TIME < 2 - at / RATE]:
                samples = step + 1e-3 * np.random.default_rng(1).normal(size=TIME.size)
                filtered = self.run_on("lowpass(x, 3k)", samples)
                np.testing.assert_allclose(filtered[[0, -1]], step[[0, -1]], atol=5e-3)

    def test_ends_that_are_short_or_missing(self):
        for count in [1, 2, 7, 100]:
            self.assert_close(self.run_on("lowpass(x, 1k)", np.full(count, 3.0)), np.full(count, 3.0), 1e-4)
        samples = np.sin(2 * np.pi * 300 * TIME + 1)
        spoilt = samples.copy()
        spoilt[[2000, -1]] = np.nan
        result = self.run_on("lowpass(x, 1k)", spoilt)
        self.assert_close(result[:500], samples[:500], 1e-3)
        self.assertTrue(np.isnan(result[-1]))

    def test_a_large_offset_does_not_leak(self):
        tone = 0.01 * np.sin(2 * np.pi * 1000 * TIME)
        for expression in ["highpass(x, 100)", "bandpass(x, 500, 2k)", "bandstop(x, 0, 100)"]:
            self.assert_close(middle(self.run_on(expression, 1e7 + tone)), middle(tone), 1e-4)
        self.assertLess(abs(abs(middle(self.run_on("band(x, 500, 2k)", 1e7 + tone))) - 0.01).max(), 1e-6)

    def test_band_stops_the_mirror_image_of_a_low_tone(self):
        self.assertLess(
            abs(abs(middle(self.run_on("band(x, 20, 20k)", np.sin(2 * np.pi * 25 * TIME)))) - 1).max(), 1e-3
        )

    def test_a_centre_frequency_lasts_while_it_is_true(self):
        self.run_on("x", np.exp(1j * TIME[:5000]))
        options = ["x=x.npy", "--rate", RATE, "--center", "100M"]
        kept = ["x - mean(x)", "2 * (x / rms(x))", "x / abs(x)", "x + conj(x)"]
        for expression in [*kept, "abs(x)", "x * conj(x)"]:
            centre = self.json("eval", expression, *options)["center_frequency"]
            self.assertEqual(centre, 1e8 if expression in kept else None, expression)
        self.assertIn(
            "zoom(diff(x)", self.cli("eval", "diff(zoom(real(x), 9k, 11k))", *options, status=2).stderr
        )

    def test_shift(self):
        tone = np.exp(2j * np.pi * 1000 * TIME)
        self.assert_close(self.run_on("shift(x, -250)", tone), np.exp(2j * np.pi * 750 * TIME), 1e-10)

    def test_resample_keeps_the_band_and_stops_aliases(self):
        for rate in [44100, 96000, 8000, 300, 50000.123, 12345.678]:
            edge = min(rate, RATE) / 2
            alias = np.sin(2 * np.pi * 1.01 * edge * TIME) if rate < RATE else 0
            result = self.run_on(f"resample(x, {rate})", np.sin(2 * np.pi * 0.9 * edge * TIME) + alias)
            self.assertEqual(len(result), np.ceil(2 * rate))
            expected = np.sin(2 * np.pi * 0.9 * edge * np.arange(len(result)) / rate)
            self.assert_close(middle(result), middle(expected), 6e-5)

    def test_band_is_the_complex_envelope(self):
        x = 0.7 * np.cos(2 * np.pi * 10030 * TIME + 1) + np.cos(2 * np.pi * 10200 * TIME) + 5
        result = self.run_on("band(x, 9900, 10100)", x)
        expected = 0.7 * np.exp(1j * (2 * np.pi * 30 * np.arange(len(result)) * 2 / len(result) + 1))
        self.assertLess(len(result), 600)
        self.assert_close(middle(result), middle(expected), 2e-4)

    def test_zoom_keeps_levels_and_frequencies(self):
        for kind, low, tone in [
            (np.cos, 9900, 10030),
            (np.cos, 0, 130),
            (lambda a: np.exp(1j * a), -700, -530),
        ]:
            x = 0.7 * kind(2 * np.pi * tone * TIME) + kind(2 * np.pi * (low + 400) * TIME)
            result = middle(self.run_on(f"zoom(x, {low}, {low + 200})", x))
            facts = self.json("eval", f"zoom(x, {low}, {low + 200})", "x=x.npy", "--rate", RATE)
            self.assertLess(facts["sample_rate"], 600)
            time = middle(np.arange(facts["frames"]) / facts["sample_rate"])
            expected = 0.7 * kind(2 * np.pi * (tone - (facts["center_frequency"] or 0)) * time)
            self.assert_close(result, expected, 2e-4)

    def test_envelope(self):
        shape = 1 + 0.5 * np.cos(2 * np.pi * 30 * TIME)
        result = self.run_on("envelope(x)", shape * np.sin(2 * np.pi * 1000 * TIME))
        self.assert_close(middle(result), middle(shape), 1e-4)

    def test_diff_and_integrate_hold_up_to_most_of_the_band(self):
        for hertz in [5, 1000, 19200]:
            omega = 2 * np.pi * hertz
            slope = self.run_on("diff(x)", 100 + np.sin(omega * TIME))
            self.assert_close(middle(slope), middle(omega * np.cos(omega * TIME)), 5e-4)
            area = (
                middle(self.run_on("integrate(x)", np.cos(omega * TIME)))
                - middle(np.sin(omega * TIME)) / omega
            )
            self.assertLess(np.ptp(area) / 2 * omega, 5e-4)
        self.assert_close(self.run_on("diff(x)", 3 * TIME), np.full(len(TIME), 3), 1e-6)
        self.assert_close(self.run_on("integrate(x)", np.full(len(TIME), 3.0)), 3 * TIME, 1e-13)

    def test_demodulation(self):
        phase = 20 * np.sin(2 * np.pi * 50 * TIME)
        frequency = 5000 + 1000 * np.cos(2 * np.pi * 50 * TIME)
        signal = 0.1 * np.exp(1j * (2 * np.pi * 5000 * TIME + phase))
        for x in [signal, signal.real]:
            self.assert_close(middle(self.run_on("fm(x)", x)), middle(frequency), 1e-4)
            self.assert_close(middle(self.run_on("pm(x, 5000)", x)), middle(phase), 1e-4)
        self.assert_close(self.run_on("pm(x)", signal), 2 * np.pi * 5000 * TIME + phase, 1e-13)

    def test_a_filter_longer_than_the_recording_warns(self):
        self.run_on("x", np.ones(100))
        self.assertIn(
            "longer", self.json("eval", "lowpass(x, 100)", "x=x.npy", "--rate", RATE)["warnings"][0]
        )
