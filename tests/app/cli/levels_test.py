"""Measurements of power and of motion, against closed forms, and limits on them."""

import json

import numpy as np
import scipy.stats
from distortion_test import RATE, ToneTest, tone
from support import noise


def db(rms):
    return 20 * np.log10(rms)


def flat_band(count, low, high, is_complex=False, seed=3):
    """Noise of unit RMS whose spectrum is exactly flat between two frequencies."""
    frequencies = np.fft.fftfreq(count, 1 / RATE)
    phases = np.exp(2j * np.pi * np.random.default_rng(seed).random(count))
    samples = np.fft.ifft(phases * ((frequencies >= low) & (frequencies < high)))
    samples = samples if is_complex else samples.real
    return samples / np.sqrt(np.mean(np.abs(samples) ** 2))


class RadioTest(ToneTest):
    def band(self, samples, low, high, *options):
        return self.measure(samples, f"--from={low}", f"--to={high}", *options, name="band")

    def test_band_power(self):
        for count in [4801, 48000, 500000]:
            samples = tone(997.3, count, 0.3) + tone(3000, count, 30) + 5
            self.assert_reads(self.band(samples, 900, 1100), 0.01, rms_db=db(0.3 / np.sqrt(2)))
            self.assert_reads(self.band(samples, 0, 24000), 0.01, rms_db=db(np.sqrt(np.mean(samples**2))))
        samples = 1e-19 * flat_band(400000, -9000, -1000, True)
        result = self.band(samples, 1e8 - 5000, 1e8 + 2000, "--center", "100M")
        self.assert_reads(result, 0.1, rms_db=-380 - 3.01)
        self.assertEqual(result["warnings"], [])

    def test_every_sample_counts_wherever_a_transient_lies(self):
        for count in [9001, 200000]:
            for start in [0, 300, count // 3, count - 2000]:
                ring = np.zeros(count, complex)
                ring[start : start + 2000] = np.exp((-1 / 400 - 2j * np.pi * 5000 / RATE) * np.arange(2000))
                for samples, low, high in [(ring.real, 1000, 12000), (ring, -12000, -1000)]:
                    expected = db(np.sqrt(np.mean(np.abs(samples) ** 2)))
                    with self.subTest(count=count, start=start, low=low):
                        self.assert_reads(self.band(samples + 3, low, high), 0.1, rms_db=expected)

    def test_a_weak_transient_at_an_end_beside_a_steady_tone(self):
        count = 2 * RATE
        for start in [0, count - 2400]:
            burst = np.zeros(count)
            burst[start : start + 2400] = tone(8000, 2400, 0.1)
            samples = tone(1000, count) + burst
            expected = db(np.sqrt(np.mean(burst**2)))
            self.assert_reads(self.band(samples, 7000, 9000), 0.1, rms_db=expected)
            self.assert_reads(self.measure(samples, name="octave")["bands"][26], 0.1, rms_db=expected)
            result = self.band(tone(1000, count, 100) + burst, 7000, 9000)
            self.assert_reads(result, 0.1, rms_db=expected)

    def test_what_single_precision_would_drown_is_measured_in_double(self):
        samples = 1e7 + 1e-3 * np.sin(2 * np.pi * 997 * np.arange(48000) / 48000)
        for name in ["band", "octave", "peaks"]:
            options = ["--from", 100, "--to", "20k"] if name == "band" else []
            found = self.measure(samples, *options, name=name)
            self.assertEqual(found["precision"], "double")
        self.assertAlmostEqual(self.band(samples, 100, 20000)["rms"], 1e-3 / 2**0.5, delta=1e-6)
        options = ["--from", 100, "--to", "20k", "--precision", "single", "--min", "rms=0.1"]
        source = [*self.raw(samples), "--rate", 48000]
        self.assertIn("single precision", self.json("measure", "band", *source, *options, status=3)["reason"])

    def test_a_mask_far_under_a_tone_is_not_held_to_rounding(self):
        # Noise of 1e-9 leaves about -207 dB in a bin.
        samples = tone(997.3, 96000) + 1e-9 * noise(96000)
        found = self.measure(samples, "--window=kaiser:25", "--upper=5k:-190,9k:-190", name="mask")
        self.assertAlmostEqual(found["margin_db"], 15, delta=3)

    def test_doubtful_bands(self):
        samples = tone(1000, 4800)
        self.assert_warns(self.band(samples, 995, 1005), "narrower")
        self.assert_warns(self.band(samples, 1000, 3000), "edge")
        self.assert_warns(self.band(samples, 500, 30000), "holds only")
        for options, words in [([], "--from"), (["--from", "30k", "--to", "40k"], "outside")]:
            self.assertIn(words, self.measure(samples, *options, name="band", status=2))

    def test_occupied_bandwidth(self):
        for low, high, is_complex in [(-4000, 6000, True), (3000, 3400, False)]:
            samples = flat_band(600000, low, high, is_complex) + (0 if is_complex else 7)
            result = self.measure(samples + 1e-4 * noise(600000), name="obw")
            width = high - low
            self.assert_reads(result, width / 200, bandwidth_hz=0.99 * width, low_hz=low + width / 200)
            self.assert_reads(result, width / 50, xdb_bandwidth_hz=width, center_hz=(low + high) / 2)
            self.assertEqual(result["warnings"], [])
        self.assert_warns(self.measure(samples + 0.3 * noise(600000), name="obw"), "noise floor")
        self.assert_warns(self.measure(tone(997, 48000), name="obw"), "resolution")

    def test_adjacent_channels(self):
        samples = sum(
            level * flat_band(300000, middle - 1900, middle + 1900, True)
            for middle, level in [(0, 1), (-5000, 1e-4), (5000, 1e-2)]
        )
        result = self.measure(samples, "--bandwidth", "4k", "--spacing", "5k", "--center", "1G", name="acpr")
        self.assert_reads(result, 0.1, rms_db=0, lower_db=-80, upper_db=-40)
        result = self.measure(samples, "--bandwidth", "4k", "--spacing", "23k", name="acpr")
        self.assertIsNone(result["upper_db"])

    def test_noise_density_beside_a_tone(self):
        result = self.measure(1e-3 * noise(900000) + tone(5010.3, 900000), "--at", "5k", name="noise")
        self.assert_reads(result, density_db=-60 - 10 * np.log10(RATE / 2))
        self.assertLess(result["uncertainty_db"], 0.2)

    def test_noise_density_beside_and_on_a_modulated_carrier(self):
        floor_db = -60 - 10 * np.log10(RATE / 2)
        for low, high, rms in [(10200, 10500, 1), (9000, 9900, 1e-3), (10050, 14000, 0.1), (9500, 9530, 1)]:
            samples = 1e-3 * noise(400000, seed=7) + rms * flat_band(400000, low, high)
            self.assert_reads(self.measure(samples, "--at", "10k", name="noise"), 0.3, density_db=floor_db)
        result = self.measure(samples, "--at", "10k", "--span", "4k", name="noise")
        self.assert_reads(result, 0.3, density_db=floor_db)
        samples = 1e-3 * noise(400000, seed=7) + flat_band(400000, 9700, 10200)
        self.assert_reads(
            self.measure(samples, "--at", "10k", name="noise"), 0.3, density_db=-10 * np.log10(500)
        )

    def test_trend(self):
        levels = np.repeat([1, 0.1, 0.5, 0.01], 2 * RATE)
        samples = levels * tone(997.3, levels.size) + tone(5000, levels.size)
        result = self.measure(samples, "--from", 500, "--to", 1500, "--interval", 0.5, name="trend")
        rows = result["trend"]
        self.assertEqual([row["time_s"] for row in rows], list(np.arange(16) / 2 + 0.25))
        for row, level in zip(rows[1::4], [1, 0.1, 0.5, 0.01], strict=True):
            self.assert_reads(row, 0.01, rms_db=db(level / np.sqrt(2)))
        self.assert_reads(result, 0.1, rms_db=db(np.sqrt(np.mean(levels**2) / 2)))


class SoundTest(ToneTest):
    # IEC 61672-1, table 3, by the number of the third-octave band.
    WEIGHTS = {13: (-50.5, -6.2), 15: (-39.4, -3.0), 20: (-19.1, -0.3), 30: (0, 0), 34: (1.3, -0.3)}
    WEIGHTS |= {40: (-2.5, -4.4), 43: (-9.3, -11.2)}

    def test_bands_and_weightings(self):
        for count in [RATE, 10 * RATE]:
            samples = sum(tone(10 ** (band / 10), count, np.sqrt(2), band) for band in self.WEIGHTS) + 4
            for column, weighting in enumerate("ACZ"):
                result = self.measure(samples, "--weighting", weighting.lower(), name="octave")
                centres = np.array([row["center_hz"] for row in result["bands"]])
                self.assert_close(centres, 10 ** (np.arange(13, 44) / 10), 1e-12)
                weights = {band: (*pair, 0)[column] for band, pair in self.WEIGHTS.items()}
                for band, weight in weights.items():
                    self.assert_reads(result["bands"][band - 13], 0.12, rms_db=weight)
                total = 10 * np.log10(sum(10 ** (weight / 10) for weight in weights.values()))
                level = self.measure(samples, "--weighting", weighting, name="leq")
                self.assert_reads(level, 0.05, leq_db=total, sel_db=total + 10 * np.log10(count / RATE))
                self.assertEqual(result["warnings"] + level["warnings"], [])

    def test_other_fractions_share_out_the_power(self):
        samples = flat_band(480000, 0, 24000)
        for fraction, centre in [(1, 1000), (6, 1000 * 10**0.025), (12, 1000 * 10**0.0125)]:
            bands = self.measure(samples, "--fraction", fraction, "--from", "1k", name="octave")["bands"]
            self.assertAlmostEqual(bands[0]["center_hz"], centre)
            for band in bands:
                self.assert_reads(band, rms_db=10 * np.log10((band["high_hz"] - band["low_hz"]) / 24000))

    def test_what_cannot_be_measured(self):
        self.assert_warns(self.measure(noise(4800), name="octave"), "left out")
        self.assertIn("complex", self.measure(noise(4800, True), name="leq", status=2))
        self.assertIn("--rate", self.cli("measure", "octave", *self.raw(noise(4800)), status=1).stderr)


class VibrationTest(ToneTest):
    def test_motion_from_an_accelerometer_and_from_a_velocity_probe(self):
        count = 4 * RATE
        samples = tone(29.95, count, 0.2) + tone(3000, count, 2) + tone(2, count, 0.05) + 1
        angular = 2 * np.pi * 29.95
        rms = 0.2 * 9.80665 / np.sqrt(2)
        result = self.measure(samples, "--unit", "g", name="vibration")
        self.assert_reads(result, 0.01, acceleration_rms_db=db(rms), velocity_rms_db=db(1e3 * rms / angular))
        self.assert_reads(result, 0.02, displacement_rms_db=db(1e6 * rms / angular**2))
        self.assert_reads(
            result["peaks"][0], 0.01, frequency=29.95, amplitude=np.sqrt(2) * 1e3 * rms / angular
        )
        self.assertEqual((result["units"]["velocity_rms"], result["warnings"]), ("mm/s rms", []))
        result = self.measure(samples, "--unit", "in/s", name="vibration")
        self.assert_reads(result, 0.01, velocity_rms_db=db(0.2 * 25.4 / np.sqrt(2)))
        self.assert_reads(result, 0.01, acceleration_rms_db=db(0.2 * 0.0254 * angular / np.sqrt(2)))
        self.assert_warns(self.measure(samples, name="vibration"), "no unit of motion")
        self.assert_warns(self.measure(samples[:9000], "--unit", "g", name="vibration"), "too short")

    def test_a_weak_band_beside_a_strong_one_whose_level_changes(self):
        count = 2 * RATE
        samples = tone(3000, count, 10) * (1 + tone(0.5, count, 0.5, 0)) + tone(30, count, 0.01)
        result = self.measure(samples, "--unit", "m/s2", name="vibration")
        velocity = 10 / np.sqrt(2) / (2 * np.pi * 30)
        displacement = 1e3 * velocity / (2 * np.pi * 30)
        self.assert_reads(result, 0.05, velocity_rms_db=db(velocity), displacement_rms_db=db(displacement))
        self.assertEqual(result["warnings"], [])

    def test_a_peak_in_the_band_under_many_stronger_ones_outside(self):
        count = 4 * RATE
        comb = np.fft.irfft((np.arange(count // 2 + 1) % 80 == 0) * (np.arange(count // 2 + 1) > 8000))
        samples = count / 2 * comb + tone(29.5, count, 0.1) + 1e-3 * noise(count)
        peak = self.measure(samples, "--unit", "m/s2", name="vibration")["peaks"][0]
        self.assert_reads(peak, 0.005, frequency=29.5, amplitude=100 / (2 * np.pi * 29.5))

    def test_crest_factor_and_kurtosis_on_an_offset_and_at_any_size(self):
        samples = noise(1200001) ** 3 * np.linspace(1, 2, 1200001)
        crest = np.max(np.abs(samples - samples.mean())) / samples.std()
        for scale, offset in [(1, 1e6), (1e-100, 0)]:
            result = self.measure(np.insert(scale * samples + offset, 5000, np.nan), name="waveform")
            self.assert_reads(result, 1e-6, crest_factor=crest, kurtosis=scipy.stats.kurtosis(samples) + 3)
            self.assert_close(result["ac_rms"], scale * samples.std(), 1e-9)

    def test_envelope_of_a_modulated_carrier(self):
        count = 6 * RATE
        envelope = 2 + tone(107.3, count, 0.5) + tone(871, count, 0.1)
        samples = envelope * tone(9000, count) + tone(300, count, 50)
        shifted = envelope * np.exp(-2j * np.pi * 9000 * np.arange(count) / RATE)
        for signal, band in [(samples, ["--from=8k", "--to=10k"]), (shifted, ["--from=-10k", "--to=-8k"])]:
            first, second = self.measure(signal, *band, "--start", 1, "--count", 2, name="envelope")["peaks"]
            self.assert_reads(first, 0.005, frequency=107.3, amplitude=0.5)
            self.assert_reads(second, 0.002, frequency=871, amplitude=0.1)


class LimitsTest(ToneTest):
    def setUp(self):
        super().setUp()
        self.recording = [*self.raw(tone(1003.7, 48000, np.sqrt(2)) + tone(5007, 48000, 0.01 * np.sqrt(2)))]
        self.recording += ["--rate", RATE]

    def test_bounds_give_margins_and_exit_codes(self):
        peaks = ["measure", "peaks", *self.recording]
        result = self.json(*peaks, "--min", "peaks.0.frequency=1k", "--max", "peaks.0.frequency=1005")
        self.assertTrue(result["passed"])
        self.assert_reads(result["limits"][0], 1e-3, margin=1.3, value=1003.7)
        result = self.json(*peaks, "--max", "peaks.amplitude_db=0", "--min", "peaks.7.level=0", status=3)
        self.assertEqual(
            [(limit["passed"], limit["value"] is None) for limit in result["limits"]],
            [(False, True), (False, False)],
        )
        self.assert_reads(result["limits"][1], 0.01, margin=-3.01)
        self.assertIn("peaks.frequency", self.cli(*peaks, "--max", "thd_db=1", status=2).stderr)
        self.assertIsNone(self.json(*peaks)["passed"])

    def test_masks(self):
        mask = ["measure", "mask", *self.recording]
        result = self.json(*mask, "--upper", "500:3,2k:3,2k:-30,20k:-30")
        self.assert_reads(result, 0.02, margin_db=3)
        result = self.json(
            *mask,
            "--upper",
            "1k:3,100k:-200",
            "--slopes",
            "log",
            "--gain",
            7,
            "--relative-to",
            "peak",
            status=3,
        )
        self.assertAlmostEqual(result["worst_hz"], 5007, delta=20)
        self.assertLess(result["margin_db"], 40 + 3 - 203 * np.log10(5.007) / 2 + 0.1)
        self.assertFalse(self.json(*mask, "--lower", "2k:-60,3k:-60", status=3)["passed"])
        self.assertIn("rising", self.cli(*mask, "--upper", "2k:0,1k:0", status=2).stderr)

    def test_a_limits_file(self):
        def check(measurements, status, version=1):
            limits = {"format": "sidelobe-limits", "version": version, "measurements": measurements}
            (self.folder / "limits.json").write_text(json.dumps(limits))
            return self.cli(
                "measure", "limits", *self.recording, "--limits", "limits.json", "--json", status=status
            )

        band = {
            "name": "band",
            "parameters": {"from": 4000, "to": "6k"},
            "limits": [{"key": "rms", "max": "11m"}],
        }
        distortion = {"name": "distortion", "limits": [{"key": "sfdr_db", "min": 50}]}
        self.assertTrue(json.loads(check([band], 0).stdout)["passed"])
        results = json.loads(check([band, distortion], 3).stdout)["measurements"]
        self.assertEqual([result["passed"] for result in results], [True, False])
        self.assert_reads(results[1]["limits"][0], 0.01, margin=-10)
        mistakes = {
            "maximum": {"name": "peaks", "limits": [{"key": "peaks.level", "maximum": 1}]},
            "neither": {"name": "peaks", "limits": [{"key": "peaks.level"}]},
            "no option": {"name": "peaks", "parameters": {"cont": 3}},
            "no analysis": {"name": "peeks"},
        }
        for words, mistake in mistakes.items():
            self.assertRegex(check([mistake], 1).stderr, f"limits.json.*{words}")
        self.assertIn("newer", check([band], 1, version=2).stderr)

    def test_files_hold_the_numbers_of_the_json(self):
        octave = ["measure", "octave", *self.recording, "--db"]
        bands = self.json(*octave)["bands"]
        self.assertEqual(
            self.array(*octave)[:, :2].tolist(), [[row["center_hz"], row["rms"]] for row in bands]
        )
        self.assertEqual(self.array(*octave, "--table", "spectrum").shape[1], 2)
        self.assertIn("bands", self.cli(*octave, "--table", "peaks", "-o", "a.csv", status=2).stderr)
