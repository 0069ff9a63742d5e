"""Every sample counts the same, wherever it lies: at an end, in the tail, or beside a missing one."""

import numpy as np
import scipy.signal
from distortion_test import RATE, ToneTest, tone
from levels_test import db
from support import noise

COUNT = 40111
BURST_HZ = 6310


def burst(first, length, amplitude=0.02, count=COUNT, frequency=BURST_HZ):
    samples = np.zeros(count)
    samples[first : first + length] = np.hanning(length) * tone(frequency, length, amplitude)
    return samples


def rms_db(samples):
    return db(np.sqrt(np.mean(np.abs(samples) ** 2)))


def burst_peak(result):
    return max(peak["amplitude_db"] for peak in result["peaks"] if abs(peak["frequency"] - BURST_HZ) < 500)


BAND = ["--from", "4k", "--to", "9k"]
# How each measurement shows a burst beside a tone of 700 Hz, in decibels.
READINGS = {
    "acpr": (["--carrier=1500", "--bandwidth=2k", "--spacing=5k", "--adjacent-bandwidth=5k"], "upper_db"),
    "band": (BAND, "rms_db"),
    "calibrator": ([], "sinad_db"),
    "distortion": (["--to=9k"], "noise_rms_db"),
    "imd": (["--f1=700", "--f2=3505"], lambda result: result["products"][3]["relative_db"]),
    "leq": ([], "laeq_db"),
    "level": ([], "leq_db"),
    "loudness": (["--unit=Pa", "--gain=10"], "phon"),
    "mask": (["--upper=4k:0,9k:0"], "worst_db"),
    "noise": (["--at", BURST_HZ, "--span=20"], "density_db"),
    "obw": (BAND, "rms_db"),
    "octave": (["--fraction=1", "--from=8k", "--to=8001"], "rms_db"),
    "peaks": ([], burst_peak),
    "trend": (BAND, "rms_db"),
    "vibration": ([*BAND, "--unit=g"], "velocity_rms_db"),
    "waveform": ([], "ac_rms_db"),
}
# These have a tone's own power in their reading, so it must be faint.
OF_ALL_FREQUENCIES = {"leq", "level", "loudness", "waveform"}


class EveryMeasurementTest(ToneTest):
    def reading(self, name, samples):
        options, key = READINGS[name]
        result = self.measure(samples, *options, name=name)
        return key(result) if callable(key) else result[key]

    def test_the_table_names_them_all(self):
        usage = self.cli("measure", "--help").stdout.decode()
        listed = {
            line.split()[0] for line in usage.splitlines() if line.startswith("  ") and line[2].isalpha()
        }
        self.assertEqual(
            listed - {"limits", "sidelobe-cli", "spectrum", "spectrogram", "cross", "deviation", "outliers"},
            {*READINGS, "cepstrum", "orders", "envelope", "events", "reverberation", "impact", "srs"}
            | {"evm", "phase-noise", "bits", "pulses", "edges"},
        )

    def test_a_burst_reads_the_same_wherever_it_lies(self):
        random = np.random.default_rng(13)
        for name in READINGS:
            steady = 1.5 + 1e-6 * noise(COUNT) + tone(700, COUNT, 1e-5 if name in OF_ALL_FREQUENCIES else 0.8)
            steady += tone(3505, COUNT, 0.8) if name == "imd" else 0
            length = int(random.choice([100, 230, 1100]))
            middle = steady + burst(COUNT // 2, length)
            expected = self.reading(name, middle)
            middle[COUNT // 2 + length // 2] = np.nan
            cases = {"a missing sample": middle}
            for first in [0, int(random.integers(1, 4000)), COUNT - length]:
                cases[f"from {first}"] = steady + burst(first, length)
            for case, samples in cases.items():
                with self.subTest(name=name, length=length, case=case):
                    self.assertAlmostEqual(self.reading(name, samples), expected, delta=1)

    def test_an_envelope_takes_knocks_with_a_missing_sample_in_each(self):
        count = 2 * RATE
        knocks = sum(burst(first, 200, 1, count) for first in range(300, count - 200, 960))
        options = ["--from=4k", "--to=9k", "--count=1"]
        whole = self.measure(knocks, *options, name="envelope")["peaks"][0]
        knocks[400::960] = np.nan
        holed = self.measure(knocks, *options, name="envelope")["peaks"][0]
        self.assert_reads(holed, 0.05, frequency=50, amplitude_db=whole["amplitude_db"])


class EndsTest(ToneTest):
    def band(self, samples, low, high, *options):
        return self.measure(samples, f"--from={low}", f"--to={high}", *options, name="band")["rms_db"]

    def test_an_impulse_on_an_outermost_sample(self):
        for at in [0, COUNT - 1]:
            samples = tone(700, COUNT) + 0.3 * (np.arange(COUNT) == at)
            self.assertAlmostEqual(self.band(samples, 4e3, 10e3), db(0.3 / np.sqrt(4 * COUNT)), delta=0.5)

    def test_a_recording_that_starts_at_a_knock(self):
        for decay in [40, 600, 6000]:
            ring = np.exp(-np.arange(COUNT) / decay) * tone(BURST_HZ, COUNT)
            with self.subTest(decay=decay):
                self.assertAlmostEqual(
                    self.band(ring + tone(130, COUNT, 4), 1e3, 24e3), rms_db(ring), delta=0.3
                )
                strongest = self.measure(ring + 1e-5 * noise(COUNT), name="peaks")["peaks"][0]
                self.assertAlmostEqual(strongest["frequency"], BURST_HZ, delta=RATE / decay / 6)

    def test_steady_signals_spread_nothing_from_the_ends(self):
        count = 2 * RATE
        floor = 1e-5 * noise(count)
        time = np.arange(count) / RATE
        hum = sum(tone(49.97 * order, count, 1 / order, order**2) for order in range(1, 60))
        rumble = scipy.signal.sosfilt(scipy.signal.butter(12, 0.02, output="sos"), noise(2 * count, seed=2))[
            count:
        ]
        cases = {
            "hum": (hum, 1215, 1235),
            "a square wave": (np.tanh(8 * tone(100.3, count)), 1030, 1080),
            "rumble": (rumble, 2000, 4000),
            "sweep": (np.sin(2 * np.pi * (500 * time + 700 * time**2)), 5000, 7000),
            "drift": (3 * time + tone(0.2, count), 300, 900),
        }
        for name, (samples, low, high) in cases.items():
            with self.subTest(name):
                level = self.band(samples + floor, low, high, "--precision=double")
                self.assertLess(
                    level,
                    -100
                    + 10 * np.log10((high - low) / 24000)
                    + (12 if name in ("hum", "a square wave") else 1),
                )

    def test_valleys_in_noise_stay_empty(self):
        filters = {
            "a notch": (
                scipy.signal.ellip(6, 0.1, 70, [4800, 5100], "bandstop", fs=RATE, output="sos"),
                4900,
                5000,
            ),
            "AC coupling": (scipy.signal.butter(4, 300, "high", fs=RATE, output="sos"), 20, 70),
            "an edge": (scipy.signal.ellip(14, 0.1, 80, 9000, fs=RATE, output="sos"), 9100, 9300),
        }
        for name, (sections, low, high) in filters.items():
            gains = scipy.signal.sosfreqz(sections, np.linspace(low, high, 99), fs=RATE)[1]
            for is_complex in [False, True]:
                samples = scipy.signal.sosfilt(sections, noise(3 * COUNT, is_complex))[COUNT:]
                with self.subTest(name, is_complex=is_complex):
                    expected = rms_db(gains) + 10 * np.log10((high - low) / 24000)
                    self.assertAlmostEqual(self.band(samples, low, high), expected, delta=1.5)

    def test_a_tone_that_wanders_gains_no_spurs(self):
        time = np.arange(2 * RATE) / RATE
        samples = np.sin(2 * np.pi * 1213 * time + 1.5 * np.sin(3 * time)) + 3e-5 * noise(time.size)
        self.assertEqual(len(self.measure(samples, name="peaks")["peaks"]), 1)
        self.assert_reads(self.measure(samples), 0.5, sinad_db=db(1 / 3e-5 / np.sqrt(2)))

    def test_a_burst_counts_in_thd_and_sfdr_wherever_it_lies(self):
        for length in [150, 500]:
            steady = tone(BURST_HZ / 3, COUNT) + 1e-5 * noise(COUNT)
            results = [
                self.measure(steady + burst(at, length)) for at in [0, 900, COUNT // 2, COUNT - length]
            ]
            # The burst's highest bin in a Hann frame of all the samples, if each weighs the same.
            expected = 10 * np.log10(1.5) + db(0.02 * length / 2 / COUNT)
            for result in results:
                self.assert_reads(result, 1, sfdr_db=-expected, thd_db=results[0]["thd_db"])
                self.assert_reads(result, 2, thd_db=expected)

    def test_a_step_near_an_end_has_one_edge(self):
        for at in [30, 400, 2000, COUNT - 400]:
            samples = 1.0 * (np.arange(COUNT) >= at) + 1e-4 * noise(COUNT)
            expected = 10 * np.log10((1 / np.tan(np.pi / 24) - 1 / np.tan(np.pi / 6)) / (2 * np.pi * COUNT))
            with self.subTest(at=at):
                self.assertAlmostEqual(self.band(samples, 2000, 8000), expected, delta=0.3)

    def test_an_offset_that_settles_spreads_nothing(self):
        for decay in [1000, 3000]:
            samples = np.exp(-np.arange(COUNT) / decay) + tone(700, COUNT, 0.01) + 1e-5 * noise(COUNT)
            for way in [1, -1]:
                with self.subTest(decay=decay, way=way):
                    self.assertAlmostEqual(
                        self.band(samples[::way], 100, 5000), db(0.01 / np.sqrt(2)), delta=0.1
                    )

    def test_a_dropout_counts_in_sinad(self):
        for count, first, length in [(30000, 200, 30), (30000, 27500, 2000), (2**21 + 9, 2**21 - 900, 100)]:
            samples = tone(1231, count)
            lost = np.sum(samples[first : first + length] ** 2)
            samples[first : first + length] = 0
            with self.subTest(count=count, first=first):
                result = self.measure(samples + 1e-5 * noise(count))
                self.assert_reads(result, 0.6, sinad_db=10 * np.log10(count / 2 / lost))

    def test_a_tone_among_many_stronger_ones(self):
        comb = sum(tone(60 * order, RATE, 1, order**2) for order in range(1, 70))
        result = self.measure(comb + tone(9001, RATE, 0.1) + 1e-5 * noise(RATE), "--from=6k", "--to=20k")
        self.assert_reads(result, 0.01, fundamental_hz=9001, amplitude=0.1)


class MissingTest(ToneTest):
    def test_holes_are_bridged_at_full_depth(self):
        turns = 2 * np.pi * 15017 * np.arange(COUNT) / RATE
        for clean in [np.cos(turns), np.exp(1j * turns) / np.sqrt(2)]:
            samples = clean + 1e-5 * noise(COUNT) / np.sqrt(2)
            samples[[3, 777, 779, COUNT - 2]] = np.nan
            samples[9000:9016] = np.nan
            result = self.measure(samples, "--min", "sinad_db=99")
            self.assert_reads(result, 0.2, sinad_db=100)

    def test_one_sample_in_twenty(self):
        samples = tone(5003, COUNT) + tone(311, COUNT, 0.01) + 1e-4 * noise(COUNT)
        samples[np.random.default_rng(4).random(COUNT) < 0.05] = np.nan
        strong, weak = self.measure(samples, name="peaks")["peaks"]
        self.assert_reads(strong, 1e-3, frequency=5003, amplitude=1)
        self.assert_reads(weak, 0.02, amplitude_db=-40)

    def test_a_gap_is_left_out_and_its_sides_count(self):
        for length in [17, 900, 15000]:
            knock = burst(12000 - 150, 150) + burst(12000 + length, 150)
            # The tone does not go on in phase.
            samples = knock + np.where(np.arange(COUNT) < 12000, tone(700, COUNT), tone(700, COUNT, 1, 2))
            samples[12000 : 12000 + length] = np.nan
            with self.subTest(length=length):
                level = self.measure(samples, *BAND, name="band")["rms_db"]
                self.assertAlmostEqual(level, rms_db(knock[np.isfinite(samples)]), delta=0.2)
                self.assert_reads(self.measure(samples, name="peaks")["peaks"][0], 0.005, amplitude=1)


class PicturesTest(ToneTest):
    def cases(self):
        steady = tone(700, COUNT) + 1e-6 * noise(COUNT)
        yield steady + burst(0, 120), 0
        yield steady + burst(COUNT - 120, 120), COUNT - 1
        for missing in [slice(20060, 20061), slice(20120, 26000)]:
            samples = steady + burst(20000, 120)
            samples[missing] = np.nan
            yield samples, 20060

    def level_in_the_middle_of_a_frame(self):
        _, powers = scipy.signal.periodogram(burst(1988, 120, count=4096), RATE, "hann")
        return 10 * np.log10(powers.max())

    def test_the_max_hold(self):
        for samples, _ in self.cases():
            options = ["--rate", RATE, "--average=max", "--overlap=0.875", "--db"]
            table = self.array("spectrum", *self.raw(samples), *options)
            self.assertAlmostEqual(table[300:, 1].max(), self.level_in_the_middle_of_a_frame(), delta=0.5)

    def test_the_spectrogram(self):
        for pool in ["max", "mean"]:
            for samples, at in list(self.cases())[: 4 if pool == "max" else 3]:
                options = ["--rate", RATE, "--pool", pool, "--columns=20", "--db"]
                cells = self.array("spectrogram", *self.raw(samples), *options)
                with self.subTest(pool=pool, at=at):
                    strongest = np.nanargmax(np.nan_to_num(cells[:, 300:], nan=-999).max(axis=1))
                    self.assertAlmostEqual(strongest, at * 20 // COUNT, delta=1)
                    # Frames that overlap by half weigh a sample between them 6 dB less.
                    self.assertAlmostEqual(
                        np.nanmax(cells[:, 300:]), self.level_in_the_middle_of_a_frame() - 3, delta=4
                    )
                    tones = cells[:, 60][np.isfinite(cells[:, 60])]
                    self.assertLess(np.ptp(tones), 0.1)
