"""A limit passes only on what was measured, and a good recording still passes."""

import csv
import json
from pathlib import Path

import numpy as np
import scipy.io.wavfile
import scipy.signal
from distortion_test import RATE, tone
from support import CommandTest, noise

COUNT = 30000
TIME = np.arange(COUNT) / RATE


class VerdictTest(CommandTest):
    def wav(self, samples, bits=32, name="in.wav"):
        if bits < 32:
            steps = 2 ** (bits - 1)
            samples = (np.clip(np.round(samples * steps), -steps, steps - 1) * (32768 // steps)).astype(
                np.int16
            )
        scipy.io.wavfile.write(self.folder / name, RATE, samples if bits < 32 else samples.astype(np.float32))
        return name

    def table(self, heading, samples):
        columns = np.column_stack([TIME, samples])
        np.savetxt(self.folder / "in.csv", columns, "%.10g", ",", header=f"t (s),{heading}", comments="")
        return "in.csv"

    def limits(self, measurements, **members):
        content = {"format": "sidelobe-limits", "version": 1, "measurements": measurements, **members}
        (self.folder / "limits.json").write_text(json.dumps(content))
        return ["--limits", "limits.json"]

    def assert_passes(self, *arguments):
        result = self.json("measure", *arguments)
        self.assertEqual((result["passed"], result["verdict"]), (True, "pass"))
        return result

    def assert_inconclusive(self, doubt, *arguments):
        result = self.json("measure", *arguments, status=3)
        for level in [result, result["channels"][0], result["limits"][0]]:
            self.assertEqual((level["passed"], level["verdict"]), (False, "inconclusive"))
            self.assertIn(f"({doubt})", level["reason"])


class ClippingTest(VerdictTest):
    def test_what_is_clipped(self):
        knock = 0.01 * noise(COUNT)
        knock[20000:] += 1.6 * np.exp(-np.arange(10000) / 90) * np.sin(np.arange(10000) / 7)
        signals = {
            "slightly": tone(311, COUNT, 1.03),
            "a coherent tone": tone(1000, COUNT, 1.5),
            "a slow tone": tone(3, COUNT, 1.3),
            "a high tone": tone(11003, COUNT, 1.2),
            "heavily": tone(97, COUNT, 8),
            "on one side": tone(311, COUNT, 0.5) - 0.7,
            "noise": 0.5 * noise(COUNT),
            "one knock": knock,
        }
        for name, samples in signals.items():
            stored = {
                "at the format's limit": (samples, 16),
                "in floats": (np.clip(samples, -1, 1), 32),
                "ahead of the converter": (0.6 * np.clip(samples, -1, 1), 16),
            }
            for how, (values, bits) in stored.items():
                with self.subTest(name=name, how=how):
                    self.assert_inconclusive("clipped", "waveform", self.wav(values, bits), "--max", "rms=9")

    def test_what_is_not(self):
        square = scipy.signal.square(2 * np.pi * 101 * TIME)
        steps = np.repeat(np.random.default_rng(2).integers(0, 40, COUNT // 20), 20) / 40
        hiss = noise(COUNT)
        signals = {
            "a square wave at full scale": square,
            "a tone that is nearly in step": 0.3052 * np.sin(0.1309 * np.arange(COUNT)),
            "a square wave with ramps": 0.8 * np.convolve(square, np.ones(12) / 12, "same"),
            "a square wave that settles": 0.8 * scipy.signal.lfilter([0.2], [1, -0.8], square),
            "a square wave with round edges": np.convolve(square, np.hanning(15) / 14, "same"),
            "the same at full scale": scipy.signal.lfilter([0.3], [1, -0.7], square),
            "ramps on a coarse grid": np.round(np.convolve(square, np.ones(7) / 7, "same") * 41) / 64,
            "a square wave from a scope": np.round(45 * square + np.clip(hiss, -1, 1)) / 64,
            "a logic line": 1.0 * (square > 0),
            "steps": steps,
            "normalised noise": hiss / np.abs(hiss).max(),
            "a sine at full scale": tone(997, COUNT),
            "a slow sine at full scale": tone(2, COUNT, 32767 / 32768),
            "a faint tone": tone(20, COUNT, 3e-4),
            "dither": 2e-5 * hiss,
            "half a wave": np.maximum(tone(50, COUNT, 0.9), 0),
            "a shock on an offset": 0.1 + np.pad(0.5 * np.sin(np.linspace(0, np.pi, 200)), (0, COUNT - 200)),
            "silence": np.zeros(COUNT),
        }
        for name, samples in signals.items():
            for bits in [8, 16, 32]:
                with self.subTest(name=name, bits=bits):
                    # The faintest round to nothing in 8 bits.
                    self.assert_passes("waveform", self.wav(samples, bits), "--max=rms=9", "--allow=dead")

    def test_iq_and_an_overload(self):
        iq = np.exp(2j * np.pi * 313 * TIME)
        clipped = iq.real + 1j * np.clip(iq.imag, -2, 0.8)
        self.assert_inconclusive("clipped", "waveform", *self.raw(clipped), "--max", "rms=9")
        readings = tone(50, COUNT)
        readings[9000] = 9.9e37
        recording = self.table("U (V)", readings)
        self.assert_inconclusive("clipped", "waveform", recording, "--max", "max=2")
        self.assert_passes("waveform", recording, "--max", "max=2", "--start", 0.3)


class DeadTest(VerdictTest):
    def test_a_steady_level_is_judged_only_if_allowed(self):
        rail = ["waveform", self.table("U (V)", np.full(COUNT, 5)), "--min=mean=4.9", "--max=mean=5.1"]
        self.assert_inconclusive("dead", *rail)
        self.assert_inconclusive("dead", *rail, "--allow=missing")
        self.assert_passes(*rail, "--allow=dead")

    def test_a_limit_that_is_not_met_still_fails(self):
        result = self.json("measure", "waveform", self.wav(np.zeros(COUNT)), "--min=rms=0.1", status=3)
        self.assertEqual(result["verdict"], "fail")

    def test_only_the_selection_counts_and_one_step_is_life(self):
        samples = np.zeros(COUNT)
        samples[-1] = 2**-15
        for name, limit in [("waveform", "rms=1"), ("leq", "rms=1"), ("trend", "rms=1")]:
            arguments = [name, self.wav(samples, 16), "--max", limit]
            self.assertNotIn("dead", [one["doubt"] for one in self.json("measure", *arguments[:2])["doubts"]])
            self.assert_inconclusive("dead", *arguments, "--end", 0.5)

    def test_a_dead_input_touches_what_is_derived_from_it(self):
        recording = self.wav(np.column_stack([tone(313, COUNT, 0.5), np.zeros(COUNT)]))
        workspace = {
            "format": "sidelobe-workspace",
            "version": 2,
            "files": [{"path": recording}],
            "inputs": [{"name": "x", "file": 0, "channel": 0}, {"name": "y", "file": 0, "channel": 1}],
            "derived": [{"name": "twice", "expression": "2 * x"}, {"name": "both", "expression": "x + y"}],
            "measurements": [{"name": "waveform", "limits": [{"key": "rms", "max": 1}]}],
        }
        (self.folder / "a.sidelobe").write_text(json.dumps(workspace))
        batch = ["batch", recording, "--workspace=a.sidelobe", "--channel"]
        self.cli(*batch, "twice", "-o", "twice")
        self.cli(*batch, "both", "-o", "both", status=3)
        self.assertIn("(dead)", (self.folder / "both/summary.csv").read_text(encoding="utf-8"))

    def test_iq_is_dead_only_if_both_parts_are(self):
        self.assert_inconclusive("dead", "waveform", *self.raw(np.full(COUNT, 1 - 2j)), "--max=rms=9")
        self.assert_passes("waveform", *self.raw(1 + 1j * tone(313, COUNT)), "--max=rms=9")


class DoubtsTest(VerdictTest):
    def test_a_unit_touches_only_what_needs_it(self):
        recording = self.wav(tone(80, COUNT, 0.1))
        vibration = ["vibration", recording, "--from", 30]
        self.assert_inconclusive("unit", *vibration, "--max", "velocity_rms=4.5")
        self.assert_passes(*vibration, "--max", "crest_factor=2", "--max", "peaks.0.frequency=81")
        self.assert_passes(*vibration, "--unit", "g", "--max", "velocity_rms=4.5")
        self.assert_passes("band", recording, "--from", 50, "--to", 200, "--max", "rms=0.1")

    def test_a_gap_but_no_hole(self):
        for missing, passes in [
            (slice(5000, 5016), True),
            (slice(5000, 5017), False),
            (slice(-900, None), False),
        ]:
            samples = tone(3000, COUNT) * (1 + tone(50, COUNT, 0.1))
            samples[missing] = np.nan
            recording = [*self.raw(samples), "--rate", RATE]
            for name, options in {
                "waveform": ["--max=rms=1"],
                "trend": ["--max=rms=1"],
                "leq": ["--max=rms=1"],
                "events": ["--max=count=9"],
                "envelope": ["--from=2k", "--to=4k", "--max=peaks.amplitude=1"],
            }.items():
                with self.subTest(missing=missing, name=name):
                    if passes:
                        self.assert_passes(name, *recording, *options)
                    else:
                        self.assert_inconclusive("missing", name, *recording, *options)

    def test_bands_that_were_not_recorded_or_resolved(self):
        recording = self.wav(tone(1000, COUNT, 0.1))
        self.assert_inconclusive("band", "mask", recording, "--upper=2k:-40,30k:-40")
        self.assert_inconclusive("band", "mask", recording, "--upper=2k:-40,9k:-40", "--rbw=1")
        self.assert_inconclusive("band", "band", recording, "--from=5k", "--to=40k", "--max=rms=1")
        self.assert_inconclusive("band", "band", recording, "--from=999", "--to=1001", "--max=rms=1")
        self.assert_inconclusive("band", "octave", recording, "--max=bands.rms=1")
        self.assert_passes("octave", recording, "--from=100", "--max=bands.rms=1")
        acpr = ["acpr", recording, "--carrier=1k", "--bandwidth=400", "--pairs=3"]
        self.assert_inconclusive("band", *acpr, "--max=adjacent.relative_db=-40")
        self.assert_passes(*acpr, "--max=lower_db=-40")

    def test_a_mask_resolves_its_parts(self):
        samples = tone(1000, COUNT, 0.5) + tone(150, COUNT, 0.1)
        self.assert_passes("mask", self.wav(samples), "--lower=148:-30,152:-30")
        result = self.json("measure", "mask", self.wav(samples), "--lower=128:-35,132:-35", status=3)
        self.assertEqual(result["verdict"], "fail")
        self.assert_passes("mask", self.wav(samples + 0.01), "--upper=20:-80,70:-80")
        self.assert_passes("mask", self.wav(samples), "--upper=500:-80,980:-80,980:0,1020:0,1020:-80,2k:-80")
        self.assert_inconclusive("band", "mask", self.wav(samples[:200]), "--lower=128:-35,132:-35")

    def test_a_level_needs_several_cycles(self):
        recording = self.wav(tone(40, 1200, 0.5))
        self.assert_inconclusive("band", "leq", recording, "--max=lzeq_db=0")
        self.assert_passes("leq", self.wav(tone(3000, 1200, 0.1) + 0.5), "--max=lzeq_db=0")

    def test_a_least_value_needs_a_row(self):
        peaks = ["peaks", self.wav(1e-3 * noise(COUNT))]
        result = self.json("measure", *peaks, "--min", "peaks.amplitude=0.1", status=3)
        self.assertEqual((result["peaks"], result["verdict"]), ([], "fail"))
        self.assert_passes(*peaks, "--max", "peaks.amplitude=0.1")

    def test_allowing_a_doubt(self):
        recording = self.wav(tone(313, COUNT, 1.5), 16)
        waveform = ["waveform", recording, "--max", "rms=1"]
        self.assert_inconclusive("clipped", *waveform, "--allow", "band")
        self.assertTrue(self.assert_passes(*waveform, "--allow", "unit, Clipped")["doubts"][0]["allowed"])
        self.assertIn("averages", self.cli("measure", *waveform, "--allow", "clip", status=2).stderr)
        request = {"name": "waveform", "limits": [{"key": "rms", "max": 1}]}
        self.assert_passes("limits", recording, *self.limits([{**request, "allow": ["clipped"]}]))
        self.assert_passes("limits", recording, *self.limits([request], allow="clipped"))
        self.assert_passes("limits", recording, *self.limits([request]), "--allow=clipped")
        self.cli("batch", recording, "-o", "allowed", *self.limits([request]), "--allow=clipped")
        self.cli("batch", recording, "-o", "out", *self.limits([request]), status=3)
        with (self.folder / "out" / "summary.csv").open(encoding="utf-8", newline="") as file:
            row = next(csv.DictReader(file))
        self.assertEqual((row["status"], "INCONCLUSIVE" in row["message"]), ("fail", True))


class DefaultsTest(VerdictTest):
    def test_a_limits_file_covers_every_channel(self):
        recording = self.wav(np.column_stack([tone(500, COUNT, 0.1), tone(500, COUNT, 0.9)]))
        limits = self.limits([{"name": "waveform", "limits": [{"key": "rms", "max": 0.5}]}])
        result = self.json("measure", "limits", recording, *limits, status=3)
        self.assertEqual([each["verdict"] for each in result["measurements"]], ["pass", "fail"])
        self.assert_passes("limits", recording, *limits, "--channel", 0)

    def test_a_limits_file_of_version_1(self):
        stored = Path(__file__).with_name("limits_version1.json")
        result = self.assert_passes("limits", self.wav(tone(1000, COUNT, 0.5)), "--limits", stored)
        bounds = [(each["limits"][0]["key"], each["limits"][0]["max"]) for each in result["measurements"]]
        self.assertEqual(bounds, [("thd_n_db", -90), ("peaks.0.frequency", 1010), ("margin_db", None)])

    def test_pascals_are_in_db_spl(self):
        recording = self.table("p (Pa)", tone(1000, COUNT, 0.2 * np.sqrt(2)))
        self.assertAlmostEqual(self.json("measure", "leq", recording)["laeq_db"], 80, delta=0.01)
        result = self.json("measure", "leq", recording, "--db-reference", 0.1)
        self.assertAlmostEqual(result["laeq_db"], 6.02, delta=0.01)
        for unit, expected in {"mPa": 33.98, "kPa": 153.98, "pA": 0}.items():
            result = self.json("measure", "leq", self.table(f"p ({unit})", tone(1000, COUNT, np.sqrt(2))))
            self.assertAlmostEqual(result["laeq_db"], expected, delta=0.01)

    def test_dc_is_never_the_carrier(self):
        carrier = 0.02 * np.exp(2j * np.pi * 30 * TIME) + 0.0002 * np.exp(2j * np.pi * 6000 * TIME)
        real = tone(900, COUNT, 0.02) + tone(6000, COUNT, 0.0002)
        drift = np.exp(-4 * TIME)
        shifted = carrier * np.exp(2j * np.pi * 900 * TIME)
        for samples in [carrier + 0.7 - 0.3j, real + 3, real + drift, shifted + (1 + 2j) * drift]:
            recording = [*self.raw(samples), "--rate", RATE]
            mask = self.json(
                "measure", "mask", *recording, "--relative-to=peak", "--upper=3k:-50,9k:-50", status=3
            )
            self.assertAlmostEqual(mask["margin_db"], -10, delta=0.1)
        acpr = ["measure", "acpr", *self.raw(carrier + 1), "--rate", RATE, "--bandwidth=6k"]
        self.assertAlmostEqual(self.json(*acpr)["upper_db"], -40, delta=0.1)
        self.assertAlmostEqual(self.json(*acpr, "--detrend=none")["upper_db"], -73.98, delta=0.1)

    def test_a_low_tone_is_no_drift(self):
        for frequency in [6, 17, 40]:
            samples = tone(frequency, COUNT, 0.2) + tone(6000, COUNT, 2e-4) + 1e-5 * noise(COUNT) + 0.5
            recording = [*self.raw(samples), "--rate", RATE]
            mask = self.assert_passes("mask", *recording, "--relative-to=peak", "--upper=3k:-40,9k:-40")
            self.assertAlmostEqual(mask["margin_db"], 20, delta=3)
            occupied = self.json("measure", "obw", *recording)
            self.assertAlmostEqual(occupied["rms"], 0.2 / np.sqrt(2), delta=0.01)
            self.assertLess(occupied["high_hz"], frequency + 30)

    def test_a_report_without_limits_shows_nothing_as_good(self):
        recording = self.wav(tone(500, COUNT, 0.1))
        limits = self.limits([{"name": "waveform", "limits": [{"key": "rms", "max": 0.5}]}])
        for options in [[], limits]:
            self.cli("report", recording, "-o", "report.html", *options)
            self.cli("batch", recording, "-o", "out", *options)
            for path in ["report.html", "out/report.html"]:
                page = (self.folder / path).read_text(encoding="utf-8")
                self.assertEqual("class=good" in page, bool(options))
                self.assertEqual("not tested" in page, not options)
