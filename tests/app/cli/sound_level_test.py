"""The sound level meter, against the figures of IEC 61672-1, closed forms and SciPy."""

import json
import unittest

import numpy as np
from processors_test import IEC_DB, IEC_HZ
from recordings_test import RECORDINGS
from scipy import signal
from scipy.io import wavfile
from support import CommandTest, noise

RATE = 48000
CONSTANTS = {"F": 0.125, "S": 1.0, "I": 0.035}
STEADY_KEYS = ["leq_db", "lmax_db", "lmin_db", "l1_db", "l10_db", "l50_db", "l90_db", "l99_db"]


def sine(frequency, seconds, level_db=0, phase=0.0, rate=RATE):
    time = np.arange(round(seconds * rate)) / rate
    return 2**0.5 * 10 ** (level_db / 20) * np.sin(2 * np.pi * frequency * time + phase)


def power_db(power):
    return 10 * np.log10(power)


def weighting_db(frequency, name):
    """The closed forms of annex E."""
    square = np.square(frequency, dtype=float)
    gain = 12194.217**2 * square / ((square + 20.598997**2) * (square + 12194.217**2))
    if name == "A":
        return 20 * np.log10(gain * square / np.sqrt((square + 107.65265**2) * (square + 737.86223**2))) + 2
    return 20 * np.log10(gain) + 0.062 if name == "C" else 0 * square


class SoundTest(CommandTest):
    name = "level"

    def arguments(self, samples, *options, rate=RATE):
        return ["measure", self.name, *self.raw(samples), "--rate", rate, *options]

    def measure(self, samples, *options, rate=RATE, status=0):
        return self.json(*self.arguments(samples, *options, rate=rate), status=status)

    def refusal(self, samples, *options, rate=RATE, status=1):
        return self.cli(*self.arguments(samples, *options, rate=rate), status=status).stderr

    def assert_reads(self, result, delta, **expected):
        for key, value in expected.items():
            self.assertAlmostEqual(result[key], value, delta=delta, msg=key)

    def assert_inconclusive(self, doubt, samples, *options, rate=RATE):
        result = self.measure(samples, *options, rate=rate, status=3)
        self.assertEqual(result["verdict"], "inconclusive")
        self.assertIn(f"({doubt})", result["reason"])
        return result


class MeterTest(SoundTest):
    def test_the_weightings(self):
        tones = np.column_stack([sine(frequency, 1.5, phase=1) for frequency in IEC_HZ])
        for name in "ACZ":
            results = self.measure(tones, "--weighting", name, "--channel=all")["channels"]
            levels = [result["leq_db"] for result in results]
            np.testing.assert_allclose(levels, weighting_db(IEC_HZ, name), atol=0.05)
            if name != "Z":
                table = np.array(IEC_DB[f"{name.lower()}weight"].split(), float)
                np.testing.assert_allclose(levels, table, atol=0.1)

    def test_a_steady_tone_on_an_offset_reads_right_from_the_start(self):
        for rate, frequency, weighting, timing in [
            (8000, 1000, "A", "S"),
            (44100, 251, "C", "F"),
            (48000, 16000, "A", "I"),
            (51200, 8000, "Z", "F"),
            (192000, 100, "A", "S"),
        ]:
            samples = 300 + sine(frequency, 1.2, phase=0.5, rate=rate)
            result = self.measure(samples, "--weighting", weighting, "--time-weighting", timing, rate=rate)
            level = weighting_db(frequency, weighting)
            with self.subTest(rate=rate):
                self.assert_reads(result, 0.05, **dict.fromkeys(STEADY_KEYS, level))
                self.assert_reads(result, 0.1, lpeak_db=level + 3.01, sel_db=level + power_db(1.2))
                self.assert_reads(result["history"][0], 0.05, level_db=level)
                self.assertEqual(result["doubts"], [])

    def test_a_low_tone_does_not_ring_the_weighting(self):
        result = self.measure(sine(31.5, 2, phase=1))
        level = weighting_db(31.5, "A")
        self.assert_reads(result, 0.15, leq_db=level, lmax_db=level, lmin_db=level, lpeak_db=level + 3.01)

    def test_tone_bursts_wherever_they_lie(self):
        """Table 4, whose figures are those of these closed forms."""
        lengths = [1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.00025]
        for place in [0, 0.37, 1]:
            bursts = 1e-6 * np.tile(noise(2 * RATE), (len(lengths), 1)).T
            for column, seconds in zip(bursts.T, lengths, strict=True):
                burst = sine(4000, seconds, -weighting_db(4000, "A"))
                first = int(place * (column.size - burst.size))
                column[first : first + burst.size] += burst
            for timing, constant in CONSTANTS.items():
                results = self.measure(bursts, "--time-weighting", timing, "--channel=all")["channels"]
                for seconds, result in zip(lengths, results, strict=True):
                    with self.subTest(place=place, timing=timing, seconds=seconds):
                        greatest = power_db(1 - np.exp(-seconds / constant))
                        self.assert_reads(result, 0.3, lmax_db=greatest, sel_db=power_db(seconds))

    def test_the_detectors_fall_at_their_rates(self):
        samples = np.concatenate([sine(1000, 6), np.zeros(2 * RATE)])
        for timing, rate in {"F": 34.74, "S": 4.343, "I": 2.895}.items():
            history = self.measure(samples, "--time-weighting", timing, "--interval=0.5")["history"]
            self.assertEqual([row["time_s"] for row in history], list(np.arange(1, 17) / 2))
            self.assertAlmostEqual(history[12]["level_db"] - history[14]["level_db"], rate, delta=0.01)

    def test_peaks_of_single_cycles(self):
        """Table 5."""
        for frequency, cycles, above in [(31.5, 1, 2.5), (500, 1, 3.5), (8000, 1, 3.4), (500, 0.5, 2.4)]:
            samples = np.pad(sine(frequency, cycles / frequency, rate=192000), 50000)
            result = self.measure(samples, "--weighting=C", rate=192000)
            self.assert_reads(result, 0.15, lpeak_db=weighting_db(frequency, "C") + above)

    def test_a_changing_noise_as_in_scipy(self):
        time = np.arange(20 * RATE) / RATE
        samples = noise(time.size) * 10 ** np.sin(np.maximum(time - 1, 0))
        fade = np.exp(-1 / (0.125 * RATE))
        levels = power_db(signal.lfilter([1 - fade], [1, -fade], samples**2, zi=[1])[0])
        result = self.measure(samples, "--weighting=Z")
        self.assert_reads(result, 0.03, lmax_db=levels.max(), lmin_db=levels.min())
        self.assert_reads(result, 0.01, leq_db=power_db(np.mean(samples**2)), lmax_s=time[levels.argmax()])
        for percent in [1, 5, 10, 50, 90, 95, 99]:
            self.assert_reads(result, 0.03, **{f"l{percent}_db": np.percentile(levels, 100 - percent)})
        for row in result["history"][10::37]:
            self.assert_reads(row, 0.01, level_db=levels[round(row["time_s"] * RATE) - 1])

    def test_the_least_level_is_never_the_detector_s_rise(self):
        knocks = sine(1000, 12) * (np.arange(12 * RATE) % (RATE // 2) > 0.4 * RATE) + 1e-3 * noise(12 * RATE)
        least = power_db(np.exp(-0.4) * (1 - np.exp(-0.1)) / (1 - np.exp(-0.5)))
        self.assert_reads(self.measure(knocks, "--time-weighting=S"), 0.3, lmin_db=least)
        short = self.assert_inconclusive(
            "averages", knocks[: 2 * RATE], "--time-weighting=S", "--max=l90_db=9"
        )
        self.assertIsNone(short["lmin_db"])
        self.measure(knocks[: 2 * RATE], "--time-weighting=S", "--max=lmax_db=0")

    def test_a_loud_start_counts_in_the_percentiles(self):
        for timing, loud, quiet in [("F", 0.4, 2.6), ("S", 3, 17)]:
            samples = np.concatenate([sine(1000, loud, rate=8000), sine(1000, quiet, -30, rate=8000)])
            fade = np.exp(-1 / (CONSTANTS[timing] * 8000))
            levels = power_db(signal.lfilter([1 - fade], [1, -fade], samples**2, zi=[1e-3])[0])
            result = self.measure(samples, "--time-weighting", timing, "--max=l10_db=-5", rate=8000, status=3)
            self.assertEqual(result["verdict"], "fail")
            self.assert_reads(
                result, 0.05, **{f"l{n}_db": np.percentile(levels, 100 - n) for n in [10, 50, 90]}
            )

    def test_a_step_after_one_time_constant(self):
        samples = np.concatenate([sine(1000, 1, -20), sine(1000, 1)])
        result = self.measure(samples, "--time-weighting=S", "--max=l90_db=0")
        self.assert_reads(result, 0.05, lmin_db=-20, l90_db=-20, lmax_db=power_db(1 - 0.99 / np.e))

    def test_a_click_counts_the_same_wherever_it_lies(self):
        places = [RATE // 4, 0, -2, -1]
        clicks = 1e-5 * np.tile(noise(RATE // 2), (len(places), 1)).T
        clicks[places, range(len(places))] = 1
        for weighting in "AC":
            middle, *others = self.measure(clicks, "--weighting", weighting, "--channel=all")["channels"]
            for result in others:
                self.assert_reads(result, 0.05, leq_db=middle["leq_db"], lmax_db=middle["lmax_db"])

    def test_a_selection_reads_as_a_file_of_its_own(self):
        samples = np.concatenate([sine(1000, 1, 40), sine(1000, 1), sine(1000, 1, 40)])
        result = self.measure(samples, "--start=1", "--end=2", "--interval=0.1")
        self.assert_reads(result, 0.02, **dict.fromkeys(STEADY_KEYS, 0))
        self.assertAlmostEqual(result["history"][0]["time_s"], 1.1)

    def test_holes_and_gaps(self):
        samples = 5 + sine(440, 4)
        samples[[1, 65535, 65536, 70000, samples.size - 2]] = np.nan
        level = dict.fromkeys(STEADY_KEYS, weighting_db(440, "A"))
        result = self.measure(samples, "--max=lmax_db=0")
        self.assert_reads(result, 0.02, **level)
        self.assertIn("5 of them were predicted", result["warnings"][0])
        samples[RATE + 7 : 131072] = np.nan
        result = self.assert_inconclusive("missing", samples, "--max=lmax_db=0", "--interval=0.5")
        self.assert_reads(result, 0.02, **level)
        self.assertEqual(
            [row["level_db"] is None for row in result["history"][2:6]], [False, True, True, False]
        )

    def test_a_derived_channel(self):
        wavfile.write(self.folder / "x.wav", RATE, sine(1000, 3))
        requests = [{"name": "level"}, {"name": "octave", "parameters": {"method": "filters"}}]
        workspace = {
            "format": "sidelobe-workspace",
            "version": 2,
            "files": [{"path": "x.wav"}],
            "inputs": [{"name": "x", "file": 0, "channel": 0}],
            "derived": [{"name": "loud", "expression": "10 * x"}],
            "measurements": requests,
        }
        (self.folder / "a.sidelobe").write_text(json.dumps(workspace))
        self.cli("batch", "x.wav", "-o", "out", "--workspace", "a.sidelobe", "--channel", "loud")
        (channel,) = json.loads(next(self.folder.glob("out/results/*.json")).read_text())["channels"]
        level, bands = channel["measurements"]
        self.assert_reads(level, 0.02, **dict.fromkeys(STEADY_KEYS, 20))
        self.assert_reads(bands, 0.05, rms_db=20)

    def test_what_cannot_be_measured(self):
        self.assert_inconclusive("clipped", np.clip(sine(100, 1), -1, 1), "--max=leq_db=9")
        self.assert_inconclusive("averages", sine(1000, 0.05), "--max=lmax_db=9")
        for name, limit in [("level", "--max=lmax_db=80"), ("loudness", "--max=sone=4")]:
            dead = self.raw(np.full(RATE, 0.25))
            done = self.cli("measure", name, *dead, "--rate", RATE, "--unit=Pa", limit, status=3)
            self.assertIn("does not change", done.stderr)
        silent = self.measure(np.full(RATE, 0.25))
        self.assertEqual([silent[key] for key in STEADY_KEYS], [None] * len(STEADY_KEYS))
        self.assertIn("complex", self.refusal(noise(RATE, True), status=2))
        self.assertIn("--weighting Z", self.refusal(noise(RATE), rate=1000))
        self.assertIn("at least", self.refusal(noise(RATE), "--interval=1u", status=2))
        self.assertIn("too large", self.refusal(1e200 * noise(RATE), "--min=leq_db=0"))
        self.assertIn("no finite sample", self.refusal(np.full(RATE, np.nan)))

    @unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
    def test_the_report_of_a_class_1_meter(self):
        calibration = ["--gain", 20e-6 * 10 ** (128.1 / 20), "--unit=Pa"]
        command = ["measure", "level", RECORDINGS / "wav/xl2_pink_noise.wav", *calibration]
        fast = {"leq_db": 90.3, "lmax_db": 90.6, "sel_db": 100.3, "l10_db": 90.3, "l90_db": 90.1}
        self.assert_reads(self.json(*command), 0.2, **fast)
        self.assert_reads(self.json(*command, "--time-weighting=S"), 0.2, lmax_db=90.4)
        self.assert_reads(self.json(*command, "--weighting=C"), 0.2, leq_db=92.1)
