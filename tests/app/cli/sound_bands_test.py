"""Octave filters against the limits of IEC 61260-1, and loudness against the figures of ISO 532-1."""

import unittest

import numpy as np
from recordings_test import RECORDINGS
from scipy import signal
from sound_level_test import RATE, SoundTest, power_db, sine, weighting_db
from support import noise

FILTERS = "--method=filters"
# Octaves from the centre of an octave band, and the least and the greatest loss that class 1 allows there.
CLASS_ONE = [(0, -0.3, 0.3), (1 / 8, -0.3, 0.4), (1 / 4, -0.3, 0.6), (3 / 8, -0.3, 1.3), (1 / 2, 2, 5)]
CLASS_ONE += [(1, 17.5, np.inf), (2, 42, np.inf), (3, 61, np.inf), (4, 70, np.inf)]
SPL = power_db(20e-6**2)


def levels_of(result):
    return {band["nominal_hz"]: band["rms_db"] for band in result["bands"]}


class OctaveTest(SoundTest):
    name = "octave"

    def test_the_limits_of_class_1(self):
        for fraction, index, rate in [
            (1, -3, 8000),
            (1, 4, 48000),
            (3, -16, 2000),
            (3, 0, 44100),
            (3, 13, 48000),
        ]:
            centre = 1000 * 10 ** (0.3 * index / fraction)
            narrowing = (10 ** (0.15 / fraction) - 1) / (10**0.15 - 1)
            points = [
                (centre * (1 + narrowing * (10 ** (0.3 * octaves) - 1)) ** side, least, most)
                for octaves, least, most in CLASS_ONE
                for side in (-1, 1)
            ]
            points = [point for point in points if point[0] < rate / 2]
            seconds = max(0.5, 100 / centre)
            tones = np.column_stack([sine(point[0], seconds, phase=1, rate=rate) for point in points])
            band = [f"--fraction={fraction}", f"--from={centre}", f"--to={centre + 0.01}", "--channel=all"]
            results = self.measure(tones, FILTERS, *band, rate=rate)["channels"]
            for (frequency, least, most), result in zip(points, results, strict=True):
                with self.subTest(centre=centre, frequency=frequency):
                    self.assertTrue(least <= -result["bands"][0]["rms_db"] <= most, result["bands"])

    def test_noise_reads_as_in_scipy_and_as_by_fft(self):
        samples = noise(10 * RATE)
        for fraction in [1, 3]:
            filtered = self.measure(samples + 1000, FILTERS, "--fraction", fraction)
            summed = self.measure(samples, "--fraction", fraction)
            self.assert_reads(
                filtered, 0.15, rms_db=summed["rms_db"], a_weighted_rms_db=summed["a_weighted_rms_db"]
            )
            for ours, other in zip(filtered["bands"], summed["bands"], strict=True):
                edges = [other["low_hz"], other["high_hz"]]
                self.assertEqual([ours["low_hz"], ours["high_hz"]], edges)
                output = signal.sosfilt(signal.butter(4, edges, "band", fs=RATE, output="sos"), samples)
                self.assert_reads(ours, 0.1 if edges[0] > 100 else 0.3, rms_db=power_db(np.mean(output**2)))
                self.assert_reads(ours, 0.25 if edges[0] > 100 else 1, rms_db=other["rms_db"])

    def test_tones_in_a_short_selection_with_a_weighting(self):
        samples = 7 + sine(25.119, 1, phase=1) + sine(1000, 1, -40)
        for weighting in "ZA":
            result = self.measure(samples, FILTERS, "--weighting", weighting)
            levels = levels_of(result)
            self.assertAlmostEqual(levels[25], weighting_db(25.119, weighting), delta=0.1)
            self.assertAlmostEqual(levels[1000], -40, delta=0.02)
            self.assertLess(levels[160], -90)

    def test_a_knock_counts_the_same_wherever_it_lies(self):
        for at in [0, 50, RATE, 2 * RATE - 500, 2 * RATE - 1]:
            samples = 1e-7 * noise(2 * RATE)
            samples[at] = 1
            for band in self.measure(samples, FILTERS)["bands"]:
                with self.subTest(at=at, band=band["name"]):
                    expected = power_db((band["high_hz"] - band["low_hz"]) / (RATE / 2) / samples.size)
                    self.assert_reads(band, 0.5, rms_db=expected)

    def test_a_low_burst_counts_the_same_wherever_it_lies(self):
        burst = sine(63.096, 0.2)
        levels = [
            levels_of(self.measure(np.pad(burst, (first, 3 * RATE - first)), FILTERS))[63]
            for first in [RATE, 0, 3 * RATE]
        ]
        np.testing.assert_allclose(levels, levels[0], atol=0.5)

    def test_bands_against_time(self):
        samples = np.concatenate([sine(1000, 2), sine(4000, 2, -20)])
        samples[3 * RATE : 3 * RATE + RATE // 2] = np.nan
        options = [FILTERS, "--fraction=1", "--from=1k", "--to=4k", "--interval=0.5", "--db"]
        table = self.array(*self.arguments(samples, *options))
        np.testing.assert_allclose(table[:, 0], np.arange(8) / 2 + 0.25)
        np.testing.assert_allclose(table[:4, 1], 0, atol=0.02)
        np.testing.assert_allclose(table[4:, 3], [-20, -20, np.nan, -20], atol=0.05)
        self.assert_inconclusive("missing", samples, FILTERS, "--max=rms=9")
        self.assertIn("--method filters", self.refusal(samples, "--interval=1", status=2))

    def test_nominal_names(self):
        samples = noise(RATE)
        names = {
            1: "16 31.5 63 125 250 500 1000 2000 4000 8000 16000",
            2: "18.8 26.6 37.6 53.1 75 106",
            3: "20 25 31.5 40 50 63 80 100 125 160 200 250 315 400 500 630 800 1000 1250 1600",
        }
        for method in ["fft", "filters"]:
            for fraction, text in names.items():
                bands = self.measure(samples, "--method", method, "--fraction", fraction)["bands"]
                for band, name in zip(bands, text.split(), strict=False):
                    self.assertEqual((band["name"], band["nominal_hz"]), (name, float(name)))

    def test_bands_that_are_too_narrow_or_clipped(self):
        result = self.assert_inconclusive("band", noise(RATE // 10), FILTERS, "--max=bands.rms=9")
        self.assertEqual(result["bands"][0]["name"], "200")
        self.assert_inconclusive("clipped", np.clip(sine(100, 1), -1, 1), FILTERS, "--max=rms=9")


class LoudnessTest(SoundTest):
    name = "loudness"

    def test_the_standard_s_tones(self):
        """Annex B.3, and the definition of the sone."""
        for frequency, level, sone in [
            (250, 80, 14.655),
            (1000, 60, 4.019),
            (4000, 40, 1.549),
            (1000, 40, 1),
        ]:
            for rate in [44100, 96000]:
                result = self.measure(
                    0.5 + sine(frequency, 1, level + SPL, rate=rate), "--unit=Pa", rate=rate
                )
                with self.subTest(frequency=frequency, rate=rate):
                    self.assert_reads(result, 0.01 * sone, sone=sone)
                    self.assert_reads(result, 0.3, phon=40 + 10 * np.log2(sone))
                    self.assertEqual(result["warnings"], [])
                    bark, specific = np.transpose([list(row.values()) for row in result["specific"]])
                    np.testing.assert_allclose(bark, np.arange(1, 241) / 10)
                    self.assertAlmostEqual(specific.sum() / 10, sone, delta=0.02 * sone)

    def test_the_standard_s_machine(self):
        """Annex B.2 gives thirds. Tones at their centres are set so that the filters read those levels."""
        levels = "-60 -60 78 79 89 72 80 89 75 87 85 79 86 80 71 70 72 71 72 74 69 65 67 77 68 58 45 30"
        centres = 1000 * 10 ** (np.arange(-16, 12) / 10)
        # The standard's filters lose 20 dB at the next centre, and 39 dB at the one after it.
        skirts = np.eye(28) + sum(
            loss * np.eye(28, k=k) for k, loss in [(1, 0.01), (-1, 0.01), (2, 1.3e-4), (-2, 1.3e-4)]
        )
        powers = np.linalg.solve(skirts, 10 ** (np.array(levels.split(), float) / 10))
        samples = sum(sine(f, 3, power_db(p) + SPL) for f, p in zip(centres, powers, strict=True) if p > 0)
        self.assert_reads(self.measure(samples, "--unit=Pa"), 0.8, sone=83.296)

    def test_a_diffuse_field_is_louder_at_1_khz(self):
        diffuse = self.measure(sine(1000, 1, 57 + SPL), "--unit=Pa", "--field=diffuse")
        self.assert_reads(diffuse, 0.1, sone=4.019)

    def test_units(self):
        samples = sine(1000, 1, 60 + SPL)
        for scale, options in [
            (1e3, ["--unit=mPa"]),
            (0.05, ["--sensitivity=50mV/Pa"]),
            (1, ["--db-reference=dBSPL"]),
        ]:
            self.assert_reads(self.measure(scale * samples, *options, "--max=sone=5"), 0.05, sone=4.019)
        self.assert_reads(self.measure(samples, "--unit=Pa", "--db-reference=1"), 0.05, sone=4.019)
        for scale, options in [(1, []), (1, ["--unit=V"]), (10, ["--db-reference=2e-4"])]:
            result = self.assert_inconclusive("unit", scale * samples, *options, "--max=sone=5")
            self.assert_reads(result, 0.05, sone=4.019)

    def test_what_the_method_does_not_cover(self):
        limit = ["--unit=Pa", "--max=sone=999"]
        self.assert_inconclusive("band", sine(1000, 1, -30, rate=8000), *limit, rate=8000)
        self.assert_inconclusive("band", sine(1000, 0.2, -30), *limit)
        self.assert_inconclusive("band", sine(63, 1, 125 + SPL), *limit)
        self.assert_inconclusive("averages", np.pad(sine(1000, 1, -30), RATE), *limit)
        late = self.measure(np.pad(sine(1000, 8, 60 + SPL), (RATE // 2, 0)), *limit)
        self.assert_reads(late, 0.12, sone=4.019)
        self.assertEqual(self.assert_inconclusive("dead", np.zeros(RATE), *limit)["sone"], 0)

    @unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
    def test_the_standard_s_pink_noise(self):
        path = RECORDINGS / "wav/iso532_signal5_pink_noise.wav"
        self.assert_reads(
            self.json("measure", "loudness", path, "--gain=2.828", "--unit=Pa"), 0.1, sone=10.498
        )
