"""Measurements of tones, against closed forms."""

import numpy as np
from support import CommandTest, noise

RATE = 48000


def tone(frequency, count, amplitude=1.0, phase=0.3):
    return amplitude * np.cos(2 * np.pi * frequency * np.arange(count) / RATE + phase)


def distorted(frequency, count, levels_db, noise_db):
    """A unit tone, its harmonics by order, and noise of exactly that level."""
    hiss = noise(count)
    samples = tone(frequency, count) + hiss / np.std(hiss) * 10 ** (noise_db / 20) / np.sqrt(2)
    for order, level in levels_db.items():
        samples += tone(order * frequency, count, 10 ** (level / 20), order)
    return samples


def sum_db(*levels):
    return 10 * np.log10(sum(10 ** (level / 10) for level in levels))


class ToneTest(CommandTest):
    def measure(self, samples, *options, name="distortion", status=0):
        arguments = ["measure", name, *self.raw(samples), "--rate", RATE, "--backend=cpu", *options]
        return self.json(*arguments) if status == 0 else self.cli(*arguments, status=status).stderr

    def assert_reads(self, result, delta=0.2, **expected):
        for key, value in expected.items():
            self.assertAlmostEqual(result[key], value, delta=delta, msg=key)

    def assert_warns(self, result, words):
        self.assertIn(words, " ".join(result["warnings"]))


class DistortionTest(ToneTest):
    def test_closed_forms_at_any_length_frequency_and_depth(self):
        cases = [(997.3, 8192), (1000, 48000), (20.4, 200000), (17001.7, 30011), (23981.3, 65536)]
        cases += [
            (23.9, 4000),
            (140.1, 4096),
            (997.3, 700001),
            (3.1, 300000),
            (9601.2, 400000),
            (23999.1, 120000),
        ]
        for frequency, count in cases:
            for depth in [-50, -140]:
                with self.subTest(frequency=frequency, count=count, depth=depth):
                    levels = {2: depth - 3, 3: depth, 7: depth - 10}
                    result = self.measure(distorted(frequency, count, levels, depth - 12) + 0.25)
                    thd = sum_db(*levels.values())
                    sinad = -sum_db(thd, depth - 12)
                    self.assert_reads(result, thd_db=thd, snr_db=12 - depth, sfdr_db=-depth)
                    self.assert_reads(result, sinad_db=sinad, thd_n_db=-sinad)
                    self.assert_reads(result, 1e-3, amplitude=1, fundamental_hz=frequency)
                    self.assertEqual(result["warnings"], [])

    def test_enob_of_ideal_quantisers(self):
        for bits in [8, 12, 16]:
            for frequency, count in [(997.13, 16384), (RATE * 1021 / 8192, 8192), (5003.71, 300000)]:
                top = 2 ** (bits - 1)
                result = self.measure(np.floor(tone(frequency, count, top - 1e-6)) + 0.5)
                self.assert_reads(result, 0.05, enob=bits)
                self.assertEqual(result["warnings"], [], bits)

    def test_enob_referred_to_full_scale(self):
        volts = (np.floor(tone(997.13, 16384, 512)) + 0.5) * 2.5 / 2048
        np.savetxt(self.folder / "adc.csv", volts, header="Voltage (V)", comments="")
        self.assertIsNone(self.json("measure", "distortion", "adc.csv")["enob_full_scale"])
        self.assertIsNone(self.measure(10 * volts)["enob_full_scale"])
        result = self.measure(volts, "--full-scale", 2.5)
        self.assert_reads(result, 0.05, enob=10, enob_full_scale=12, amplitude_dbfs=-12.04)
        self.assert_reads(self.measure(volts, "--db-reference", "dBFS:2.5"), 0.05, enob_full_scale=12)
        turns = 2 * np.pi * 0.0207735 * np.arange(16384)
        for form, values in [
            ("i16", np.cos(turns)),
            ("ci16", np.column_stack([np.cos(turns), np.sin(turns)])),
        ]:
            np.round(3000 * values).astype("<i2").tofile(self.folder / "codes.bin")
            result = self.json("measure", "distortion", "codes.bin", "--format", form, "--gain", 3)
            self.assert_reads(result, 0.05, enob_full_scale=16)

    def test_harmonics_are_found_where_they_fold_to(self):
        for count in [16384, 200000]:
            table = self.measure(distorted(17001.7, count, {2: -60, 3: -70}, -110))["harmonics"]
            self.assert_reads(table[0], 0.02, order=2, frequency=RATE - 2 * 17001.7, relative_db=-60)
            self.assert_reads(table[1], 0.02, order=3, frequency=3 * 17001.7 - RATE, relative_db=-70)
            self.assertEqual([row["in_noise"] for row in table], [0, 0] + [1] * 7)

    def test_harmonics_that_coincide_are_counted_once_and_named(self):
        for count in [16000, 200000]:
            # At a fifth of the rate, the third lands on the second, and the fourth on the tone.
            result = self.measure(distorted(RATE / 5, count, {2: -60}, -100))
            self.assert_reads(result, thd_db=-60, snr_db=100)
            self.assert_warns(result, "order 3, 7, 8 fold onto lower")
            self.assert_warns(result, "order 4, 5, 6, 9, 10 fold onto the fundamental")
            self.assertIsNone(result["harmonics"][1]["amplitude"])

    def test_a_spur_that_is_no_harmonic(self):
        for count in [16384, 200000]:
            samples = distorted(997.3, count, {2: -120}, -130) + tone(2400.77, count, 1e-3)
            result = self.measure(samples)
            self.assert_reads(result, sfdr_db=60, thd_db=-120, sinad_db=60, spur_hz=2400.77)
            result = self.measure(samples, "--from", 20, "--to", 2200)
            self.assert_reads(result, 0.4, sfdr_db=120, snr_db=130 + 10 * np.log10(24000 / 2180))

    def test_spurs_close_to_dc_the_tone_or_a_harmonic(self):
        cases = [(100000, [12.5]), (240000, [1002.3]), (240000, [2, 994.3, 1000.3]), (100000, [2001.6])]
        for count, spurs in cases:
            with self.subTest(count=count, spurs=spurs):
                samples = distorted(997.3, count, {}, -120) + sum(tone(hz, count, 1e-4) for hz in spurs)
                result = self.measure(samples)
                self.assert_reads(result, sfdr_db=80, sinad_db=80 - 10 * np.log10(len(spurs)))
                self.assertEqual(result["warnings"], [])
                self.assertIn("of DC or of the tone may be missed", result["notes"][-1])

    def test_averaged_frames_agree_with_the_fit(self):
        samples = distorted(17001.7, 2**21 + 1, {2: -140}, -150) + tone(12.5, 2**21 + 1, 1e-7)
        for selected in [samples, samples[1:]]:
            result = self.measure(selected)
            self.assert_reads(result, thd_db=-140, sfdr_db=140, snr_db=-sum_db(-140, -150))
            self.assertEqual("sine fit" in result["notes"][0], selected.size == 2**21)

    def test_iq_about_a_centre(self):
        for count in [20000, 200000]:
            phase = 2 * np.pi * -3001.3 * np.arange(count) / RATE
            samples = 0.5 * (np.exp(1j * phase) + 1e-3 * np.exp(-3j * phase) + 1e-4 * np.exp(2j * phase))
            result = self.measure(samples + 0.1 + 0.5e-4 * noise(count, True) / np.sqrt(2), "--center", "1G")
            self.assert_reads(result, thd_db=sum_db(-60, -80), snr_db=80, sfdr_db=60)
            self.assert_reads(result, 1e-3, fundamental_hz=1e9 - 3001.3, amplitude=0.5, spur_hz=1e9 + 9003.9)

    def test_units_a_missing_rate_and_missing_samples(self):
        samples = 1e-19 * distorted(997.3, 60000, {3: -70}, -90)
        for missing in [[], [59999], [30000]]:
            samples[missing] = np.nan
            result = self.json("measure", "distortion", *self.raw(samples))
            self.assert_reads(result, thd_db=-70, snr_db=90)
            self.assert_close(result["fundamental_hz"], 997.3 / RATE, 1e-6)
            self.assert_close(result["amplitude"], 1e-19, 1e-4)
            self.assertEqual("NaN" in " ".join(result["warnings"]), bool(missing))

    def test_it_says_what_the_recording_cannot_support(self):
        for samples in [noise(20000), noise(300000), np.zeros(5000), np.ones(5000), tone(5, 4000), noise(3)]:
            self.assertIn("no tone", self.measure(samples, status=1))
        time = np.arange(200000) / RATE
        steady = distorted(997.3, 200000, {}, -90)
        doubts = {
            "clipped": np.clip(steady, -0.9, 0.9),
            "changes by": steady * (time < 3),
            "wanders": np.cos(2 * np.pi * (997 * time + 3 * np.sin(2 * time))),
            "another strong tone": steady + tone(1500, 200000, 0.9),
            "is short": steady[:300],
            "not steady": np.cos(2 * np.pi * (997 * time + 0.01 * time**2)) + 1e-6 * noise(200000),
        }
        for words, samples in doubts.items():
            self.assert_warns(self.measure(samples), words)
        self.assert_warns(self.measure(steady, "--window", "hann"), "leakage")
        self.assert_warns(self.measure(tone(997.3, 200000), "--precision", "single"), "single precision")
        self.assertIn("upper bound", " ".join(self.measure(steady)["notes"]))
        np.clip(32800 * steady, -32768, 32767).astype("<i2").tofile(self.folder / "loud.raw")
        self.assert_warns(self.json("measure", "distortion", "loud.raw", "--format", "i16"), "limit")

    def test_a_named_fundamental(self):
        samples = tone(50, 100000) + distorted(3001.7, 100000, {2: -40}, -90) * 0.1
        result = self.measure(samples, "--fundamental", "3k", "--from", 400)
        self.assert_reads(result, fundamental_hz=3001.7, thd_db=-40, snr_db=90)


class IntermodulationTest(ToneTest):
    def test_a_cubic_amplifier(self):
        for count in [20000, 200000]:
            two = tone(18101.3, count, 0.5) + tone(19403.1, count, 0.5)
            result = self.measure(two + 1e-3 * two**2 + 1e-2 * two**3 + 1e-7 * noise(count), name="imd")
            amplitude = 0.5 + 1e-2 * 9 / 4 * 0.5**3
            second, third = (20 * np.log10(level / amplitude) for level in [1e-3 / 4, 1e-2 * 3 / 32])
            level = 20 * np.log10(amplitude / np.sqrt(2))
            self.assert_reads(result, 0.01, imd2_db=second, imd3_db=third, oip3_db=level - third / 2)
            self.assert_reads(result, 0.01, imd_db=sum_db(second, third, third), f1_hz=18101.3, f2_hz=19403.1)
            self.assert_reads(result["products"][1], frequency=RATE - 37504.4, relative_db=second)
            self.assertEqual(result["warnings"], [])

    def test_one_tone_is_refused(self):
        self.assertIn("two tones", self.measure(distorted(997, 9000, {2: -60}, -80), name="imd", status=1))


class CalibrationTest(ToneTest):
    def test_references(self):
        recording = [*self.raw(tone(1500, 48000, np.sqrt(2))), "--rate", RATE]
        levels = {"dBV": 0, "dbu": 2.2185, "dBm": 13.0103, "dBm:600": 2.2185, "dBµV": 120, "dBFS": 3.0103}
        for reference, level in {**levels, "dBFS:2": -3.0103, "1m": 60, "dB SPL": 93.9794}.items():
            options = [*recording, "--db-reference", reference]
            band = self.json("measure", "band", *options, "--from", "1k", "--to", "2k")
            self.assert_reads(band, 1e-3, rms=1, rms_db=level)
            for scale in ["power", "amplitude", "rms"]:
                table = self.array("spectrum", *options, "--scale", scale, "--db")
                self.assertAlmostEqual(table[:, 1].max(), level, delta=1e-3)

    def test_each_channel_has_its_own_and_files_name_it(self):
        samples = np.stack([tone(1500, 9600, 50 * np.sqrt(2)), tone(1500, 9600, 200)], axis=1)
        calibration = "0:sensitivity=50 mV/Pa,db-reference=dBSPL; 1:sensitivity=0.1V/(m/s²)"
        options = [*self.raw(samples), "--rate", RATE, "--unit", "mV", "--calibrate", calibration]
        first, second = self.json("measure", "peaks", *options, "--channel", "all")["channels"]
        self.assert_reads(first["peaks"][0], 1e-3, amplitude=np.sqrt(2), amplitude_db=93.9794)
        self.assert_reads(second["peaks"][0], 1e-3, amplitude=2)
        self.cli("spectrum", *options, "--channel", "all", "--db", "-o", "out.csv")
        text = (self.folder / "out.csv").read_text()
        self.assertIn("Channel 0 (dB SPL/Hz),Channel 1 (dB re 1 (m/s²)²/Hz)", text)
        self.assertEqual([entry["unit"] for entry in self.json("info", *options)["channels"]], ["Pa", "m/s²"])

    def test_from_a_calibrator(self):
        samples = tone(1000, 96000, 0.02) + tone(50, 96000, 1e-3)
        gain = self.measure(samples, "--level", "114 dB SPL", name="calibrator")["gain"]
        result = self.measure(samples, "--gain", gain, "--unit", "Pa", "--db-reference", "dBSPL", name="leq")
        self.assert_reads(result, 0.01, laeq_db=114)

    def test_mistakes_are_named(self):
        mistakes = {
            ("--unit", "g", "--db-reference", "dBV"): "is in g",
            ("--db-reference", "dBW"): "dBSPL",
            ("--db-reference", "dBV:50"): "dBm:OHMS",
            ("--sensitivity", "50mV"): "50mV/Pa",
            ("--sensitivity", "50m/Pa"): "50mV/Pa",
            ("--calibrate", "3:gain=2"): 'no channel "3"',
            ("--calibrate", "gain=2"): "CHANNEL:KEY=VALUE",
        }
        for options, words in mistakes.items():
            self.assertIn(words, self.measure(noise(99), *options, name="peaks", status=2))
