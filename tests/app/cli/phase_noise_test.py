"""measure phase-noise, against carriers whose phase has a known spectrum."""

import numpy as np
from modulated import noise_of
from support import CommandTest, noise

RATE = 1e6
COUNT = 1 << 19
TIME = np.arange(COUNT) / RATE


def oscillator(offsets):
    """L(f) of white frequency noise over a floor."""
    return 1e-4 / offsets**2 + 1e-13


PHASE = noise_of(lambda offsets: oscillator(offsets) * (offsets < 2e5), COUNT, RATE)


def carrier(frequency, phase=PHASE):
    return np.exp(2j * np.pi * frequency * TIME + 1j * phase)


def sine(frequency, amplitude):
    return amplitude * np.sin(2 * np.pi * frequency * TIME)


def column(result, key, table="phase_noise"):
    return np.array([row[key] for row in result[table]])


class PhaseNoiseTest(CommandTest):
    def words(self, samples):
        center = ["--center", "1G"] if np.iscomplexobj(samples) else []
        return ["measure", "phase-noise", *self.raw(samples), "--rate", RATE, *center]

    def measure(self, samples, *options, status=0):
        return self.json(*self.words(samples), *options, status=status)

    def assert_density(self, result, density=oscillator, key="dbc_hz"):
        """Each row within its own scatter, and their mean closely."""
        errors = column(result, key) - 10 * np.log10(density(column(result, "offset_hz")))
        scatters = column(result, "scatter_db")
        np.testing.assert_array_less(abs(errors), 4 * scatters + 0.05)
        weights = scatters**-2
        self.assertAlmostEqual(
            np.average(errors, weights=weights), 0, delta=0.03 + 3.5 / np.sqrt(sum(weights))
        )

    def assert_doubts(self, result, doubts):
        self.assertEqual({entry["doubt"] for entry in result["doubts"]}, doubts)

    def test_real_and_complex_carriers(self):
        expected = np.sqrt(2 * (1e-4 * (1 / 1e3 - 1 / 1e5) + 1e-13 * 99e3))
        for samples, frequency in [
            (carrier(100123.4), 1e9 + 100123.4),
            (carrier(0), 1e9),
            (carrier(230e3).real + 5, 230e3),
        ]:
            result = self.measure(0.3 * samples, "--from", "1k", "--to", "100k")
            self.assert_density(result)
            self.assertAlmostEqual(result["carrier_hz"], frequency, delta=0.05)
            self.assertAlmostEqual(result["amplitude"], 0.3, delta=1e-4)
            self.assertAlmostEqual(result["rms_phase_rad"] / expected, 1, delta=0.03)
            self.assertAlmostEqual(result["jitter_s"] * 2 * np.pi * frequency / expected, 1, delta=0.03)
            self.assertEqual(list(column(result, "offset_hz", "spots")), [1e3, 1e4, 1e5])
            self.assertAlmostEqual(result["spots"][1]["dbc_hz"], 10 * np.log10(oscillator(1e4)), delta=0.3)
            self.assertEqual((result["spurs"], result["doubts"]), ([], []))

    def test_steep_slopes_over_all_decades(self):
        def steep(offsets):
            return 10 / offsets**4 + 1e-15

        result = self.measure(carrier(1e4, noise_of(steep, COUNT, RATE)), "--from", 20)
        self.assert_density(result, steep)
        self.assertEqual(result["spurs"], [])
        self.assertGreater(result["high_hz"], 3e5)

    def test_amplitude_noise_is_kept_apart(self):
        amplitude = 1 + noise_of(lambda offsets: 1e-9 + 0 * offsets, COUNT, RATE, 7) + sine(3e3, 0.3)
        result = self.measure(carrier(1e4) * amplitude, "--to", "100k")
        self.assert_density(result)
        self.assert_density(result, lambda _: 1e-9, "am_dbc_hz")
        self.assertEqual(result["spurs"], [])
        (spur,) = result["am_spurs"]
        self.assertAlmostEqual(spur["dbc"], 20 * np.log10(0.15), delta=0.05)

    def test_added_noise_is_half_phase_and_half_amplitude(self):
        for level in [1e-3, 1]:
            result = self.measure(carrier(1e4, 0) + level * noise(COUNT, True))
            for key in ["dbc_hz", "am_dbc_hz"]:
                self.assert_density(result, lambda _, density=level**2 / RATE: density, key)

    def test_spurs_are_listed_and_are_no_density(self):
        lines = {240: 0.1, 1000: 0.02, 15625: 2e-3, 62500: 2e-4}
        result = self.measure(
            carrier(1e4, PHASE + sum(sine(*line) for line in lines.items())), "--to", "100k"
        )
        self.assert_density(result)
        peaks = np.array(list(lines.values()))
        np.testing.assert_allclose(column(result, "offset_hz", "spurs"), list(lines), atol=1)
        np.testing.assert_allclose(column(result, "dbc", "spurs"), 20 * np.log10(peaks / 2), atol=0.3)
        self.assertAlmostEqual(result["rms_phase_rad"] / np.sqrt(sum(peaks**2) / 2), 1, delta=0.01)
        self.assertLess(result["random_phase_rad"], 2e-3)

    def test_a_pure_real_carrier_has_no_spurs_and_no_noise(self):
        result = self.measure(carrier(123456.7, 0).real)
        self.assertEqual(result["spurs"], [])
        self.assertLess(max(column(result, "dbc_hz")), -200)

    def test_drift_is_no_noise(self):
        drifting = carrier(2e5, PHASE + np.pi * 3000 * TIME**2)
        for samples, top in [(drifting, "100k"), (drifting.real, "1k")]:
            result = self.measure(samples, "--to", top)
            self.assert_density(result)
            self.assertAlmostEqual(result["drift_hz_per_s"], 3000, delta=2)

    def test_one_of_several_carriers(self):
        samples = 0.03 * carrier(1e4) + carrier(6e4, 0)
        self.assertAlmostEqual(self.measure(samples)["carrier_hz"], 1e9 + 6e4, delta=0.1)
        weaker = self.measure(samples, "--carrier", 1e9 + 11e3)
        self.assert_density(weaker)
        self.assertLess(weaker["high_hz"], 5e4)
        self.assert_doubts(self.measure(samples, "--carrier", 1e9 + 11e3, "--to", "100k"), {"band"})
        self.assert_density(self.measure(carrier(1e5) + 0.5 * carrier(6e4, 0)))

    def test_a_dc_offset_is_no_spur(self):
        clean = self.measure(carrier(1e5))
        for offset in [0.01, 3j]:
            result = self.measure(carrier(1e5) + offset)
            self.assertAlmostEqual(result["jitter_s"] / clean["jitter_s"], 1, delta=1e-3)
            self.assertEqual((result["high_hz"], result["spurs"]), (clean["high_hz"], []))
        (spur,) = self.measure(carrier(1e5, PHASE + sine(1e5, 0.02)))["spurs"]
        self.assertAlmostEqual(spur["dbc"], -40, delta=0.05)
        self.assert_density(self.measure(2048 + 20 * carrier(230e3).real, "--to", "100k"))

    def test_a_large_offset_does_not_pass_for_the_carrier(self):
        limit = ["--from", "1k", "--to", "100k", "--max", "rms_phase_rad=1"]
        self.assert_doubts(self.measure(carrier(1e5) + 20, *limit, status=3), {"band"})
        self.assert_density(self.measure(carrier(1e5) + 20, "--carrier", "1.0001G", "--to", "100k"))

    def test_a_disturbed_end_does_not_pass(self):
        limit = ["--from", "1k", "--to", "100k", "--max", "rms_phase_rad=1e-3"]
        self.measure(carrier(1e5), *limit)
        for disturbance in [0.1 * noise(COUNT) * (TIME < 0.003), TIME > 0.522]:
            self.assert_doubts(self.measure(carrier(1e5, PHASE + disturbance), *limit, status=3), {"missing"})
        self.measure(carrier(1e5) * (1 + 0.2 * (TIME < 0.001)), *limit)

    def test_ends_without_a_carrier_are_left_out(self):
        for present in [TIME > 0, (TIME > 0.1) & (TIME < 0.5)]:
            result = self.measure(carrier(1e5) * present, "--to", "100k")
            self.assert_density(result)
            self.assert_doubts(result, {"missing"})
            self.assertEqual(result["high_hz"], 1e5)

    def test_a_limit_needs_the_offsets_and_the_carrier_that_were_meant(self):
        noisy = carrier(1e5) + 0.5 * noise(COUNT, True)
        limit = ["--max", "rms_phase_rad=0.2"]
        self.assert_doubts(self.measure(noisy, *limit, status=3), {"band"})
        self.measure(noisy, "--to", "5k", *limit)
        self.assert_doubts(self.measure(carrier(1e5), "--carrier", "999.8M", *limit, status=3), {"band"})

    def test_doubts(self):
        samples = carrier(1e5)
        samples[5000] = np.nan
        limit = ["--to", "100k", "--max", "jitter_s=1"]
        self.assert_density(self.measure(samples, *limit))
        self.assert_doubts(self.measure(samples, "--from", 1, *limit, status=3), {"band", "averages"})
        self.assert_doubts(self.measure(samples.real, "--to", "200k"), {"band"})
        self.assert_doubts(self.measure(np.clip(carrier(1e3).real, -0.9, 0.9)), {"clipped"})
        self.assert_doubts(self.json("measure", "phase-noise", *self.raw(samples), "--rate", RATE), {"unit"})
        samples[100000:101000] = np.nan
        result = self.measure(samples, *limit, status=3)
        self.assert_density(result)
        self.assert_doubts(result, {"missing"})

    def test_one_end_of_the_offsets_gives_way_to_the_other(self):
        self.assertAlmostEqual(self.measure(carrier(1e5), "--from", "350k")["high_hz"], 4e5, delta=10)
        self.assertLess(self.measure(carrier(1e5), "--to", 100)["low_hz"], 20)

    def test_without_a_sample_rate(self):
        result = self.json("measure", "phase-noise", *self.raw(carrier(2.3e5).real))
        self.assertAlmostEqual(result["carrier_hz"], 0.23, delta=1e-7)

    def test_no_carrier(self):
        keyed = carrier(1e4) * (abs(TIME - 0.2) > 0.05) + 1e-4 * noise(COUNT, True)
        for samples in [
            noise(50000, True),
            noise(50000),
            np.zeros(5000),
            keyed,
            carrier(1e5)[:100],
            np.ones(1),
        ]:
            self.assertIn("carrier", self.cli(*self.words(samples), status=1).stderr)
        self.cli(*self.words(carrier(1e4)), "--from", "1k", "--to", 100, status=2)
