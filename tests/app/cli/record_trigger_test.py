"""The triggers of `record`, on signals whose events are known to the sample."""

import json

import numpy as np
from recorders import RecorderTest

RATE = 8000
SOURCE = ("-", "--format", "f32", "--rate", RATE)


def quiet(seconds, offset=0.0):
    return (offset + np.random.default_rng(1).normal(0, 1e-3, seconds * RATE)).astype("<f4")


def tone(frequency, count, rms=1.0):
    return np.sqrt(2) * rms * np.sin(2 * np.pi * frequency / RATE * np.arange(count))


class TriggerTest(RecorderTest):
    def events(self, samples, *options):
        return self.record(*SOURCE, "-o", "e.sigmf-meta", *options, samples=samples)["events"]

    def times(self, samples, *options):
        return [event["trigger_s"] for event in self.events(samples, "--before", 0, "--after", 0.5, *options)]


class Level(TriggerTest):
    def test_events_hold_the_very_samples_and_overlapping_ones_are_joined(self):
        samples = quiet(20, offset=3)
        samples[[3, 40_000, 44_000, 100_000, 159_999]] += [1, -1, 1, 1, 1]
        (self.folder / "e-002.sigmf-data").write_text("mine")
        events = self.events(samples, "--trigger-level", 0.5, "--before", 0.25, "--after", 0.5)
        expected = {
            1: (0, 4004, [3]),
            3: (38_000, 48_001, [2000, 6000]),
            4: (98_000, 104_001, [2000]),
            5: (157_999, 160_000, [2000]),
        }
        self.assertEqual([event["file"] for event in events], [f"e-{n:03}.sigmf-meta" for n in expected])
        for event, (first, end, marks) in zip(events, expected.values(), strict=True):
            self.assertEqual((event["start_s"], event["frames"]), (first / RATE, end - first))
            self.assert_same(self.values(event["file"]), samples[first:end])
            annotations = self.metadata(event["file"])["annotations"]
            self.assertEqual([entry["core:sample_start"] for entry in annotations], marks)
        self.assertEqual((self.folder / "e-002.sigmf-data").read_text(), "mine")
        self.assertNotIn("e.sigmf-data", self.files())

    def test_no_sample_slips_between_two_steps(self):
        samples = np.zeros(2_000_000, "<f4")
        places = [32_767, 65_536, 999_999, 1_000_000 + 32_768]
        samples[places] = 1
        options = ("--rate", "1M", "--trigger-level", 1, "--before", 0, "--after", 0)
        self.assertEqual(
            [round(event["trigger_s"] * 1e6) for event in self.events(samples, *options)], places
        )

    def test_offsets_gaps_and_steady_waves_do_not_fire_it(self):
        samples = quiet(12, offset=5)
        samples[30_000:50_000] = np.nan
        samples[70_000] = np.inf
        self.assertEqual(self.times(samples, "--trigger-level", 0.01), [])
        square = (5 + 0.4 * np.sign(tone(50.3, 5 * RATE))).astype("<f4")
        self.assertEqual(self.times(square, "--trigger-level", 0.5), [])
        ramp = np.linspace(0, 1, 10 * RATE, endpoint=False, dtype="<f4")
        self.assertEqual(self.times(ramp, "--trigger-level", 0.75, "--with-offset"), [7.5])

    def test_a_knock_that_clips_short_of_the_level_fires_it(self):
        samples = np.zeros(4 * RATE, "<i2")
        samples[8000], samples[24_000:24_010] = 32_000, 32_767
        options = ("--format", "i16", "--sensitivity", "100mV/g", "--trigger-level")
        (event,) = self.events(samples, *options, "15g")
        self.assertEqual((event["cause"], event["trigger_s"]), ("inconclusive", 3))
        self.assertEqual(self.events(np.full(2 * RATE, -32_768, "<i2"), *options, "15g"), [])
        refused = self.record(*SOURCE, *options, 500, "-o", "e.wav", samples=samples, status=2)
        self.assertIn("is 10 g", refused["error"])

    def test_the_level_is_calibrated(self):
        samples = quiet(6)
        samples[[8000, 24_000]] = 0.19, 0.21
        for level in (["2g"], ["19.6m/s2"], ["2"], ["6dB"], ["-14dBFS"]):
            with self.subTest(level):
                self.assertEqual(
                    self.times(samples, "--sensitivity", "100mV/g", "--trigger-level", *level), [3]
                )
        refused = self.record(*SOURCE, "--trigger-level", "2g", "-o", "e.wav", samples=samples, status=2)
        self.assertIn("--sensitivity", refused["stderr"])

    def test_it_watches_the_chosen_channel_and_keeps_all_as_wav(self):
        samples = np.zeros((4 * RATE, 2), "<i2")
        samples[8000, 0] = samples[20_000, 1] = samples[22_000, 1] = 20_000
        options = (
            "--format",
            "i16",
            "--channels",
            2,
            "--channel",
            1,
            "--trigger-level",
            0.5,
            "--keep",
            "all",
        )
        self.record(*SOURCE, *options, "-o", "e.wav", samples=samples)
        self.assertEqual(self.files(), ["e-001.wav", "e.wav"])
        self.assert_same(self.values("e.wav"), samples / 32768)
        self.assert_same(self.values("e-001.wav"), samples[12_000:30_001] / 32768)
        self.cli("export", "e-001.wav", "-o", "copy.sigmf-meta")
        annotations = self.metadata("copy.sigmf-meta")["annotations"]
        self.assertEqual([entry["core:sample_start"] for entry in annotations], [8000, 10_000])

    def test_what_is_discarded_meanwhile_is_not_needed(self):
        samples = np.random.default_rng(2).integers(-100, 100, 30_000_000, dtype="<i2")
        samples[28_000_000] = 30_000
        for keep in ([], ["--keep", 0.1]):
            (event,) = self.events(samples, "--format", "i16", "--rate", "1M", "--trigger-level", 0.5, *keep)
            data = (self.folder / event["file"]).with_suffix(".sigmf-data").read_bytes()
            self.assertEqual(data, samples[27_000_000:29_000_001].tobytes())

    def test_an_event_is_on_the_disk_before_it_is_over(self):
        samples = quiet(3)
        samples[20_000] = 1
        process = self.start(*SOURCE, "--trigger-level", 0.5, "--after", 60, "-o", "e.sigmf-meta")
        self.send(process, samples)
        self.wait_for_bytes("e-001.sigmf-data", 4 * 12_000)
        process.kill()
        self.assert_same(self.values("e-001.sigmf-meta"), samples[12_000:])


class Band(TriggerTest):
    def test_only_the_rms_value_in_the_band_counts(self):
        samples = quiet(12, offset=4) + tone(3000, 12 * RATE).astype("<f4")
        samples[16_000:24_000] += tone(1000, RATE, 0.097)
        samples[48_000:56_000] += tone(1010, RATE, 0.103)
        samples[70_000:72_000] = np.nan
        (time,) = self.times(samples, "--trigger-level", "-20dB", "--trigger-band", "900:1.1k")
        self.assertAlmostEqual(time, 6.02, delta=0.03)

    def test_the_low_end_of_a_wide_band_counts_in_full(self):
        for band, frequency in (("10:1k", 15), ("20:3.9k", 50), ("0.1:1k", 10)):
            with self.subTest(band):
                samples = quiet(10, offset=4)
                samples[3 * RATE : 6 * RATE] += tone(frequency, 3 * RATE)
                options = ("--trigger-band", band, "--trigger-level")
                self.assertEqual(len(self.times(samples, *options, 0.97)), 1)
                self.assertEqual(self.times(samples, *options, 1.03), [])
        slow = (quiet(6) + tone(2, 6 * RATE)).astype("<f4")
        self.assertEqual(self.times(slow, "--trigger-band", "10:1k", "--trigger-level", 0.1), [])

    def test_a_carrier_at_the_centre_fires_it_and_the_offset_does_not(self):
        for frequency in (0, 20):
            samples = np.full(6 * RATE, 2 - 1j, "<c8")
            samples[24_000:28_000] += np.exp(2j * np.pi * frequency / RATE * np.arange(4000))
            options = ("--format", "cf32", "--center", "1M", "--trigger-band", "998k:1002k")
            (time,) = self.times(samples, *options, "--trigger-level", 0.97)
            self.assertAlmostEqual(time, 3, delta=0.01)

    def test_it_says_what_missing_samples_kept_from_it(self):
        samples = tone(1000, 4 * RATE).astype("<f4")
        samples[1::500] = np.nan
        options = ("--trigger-band", "900:1100", "--trigger-level", 0.1, "-o", "e.wav")
        self.assertIn("could not judge 3.8", self.record(*SOURCE, *options, samples=samples)["warnings"][0])

    def test_a_click_fires_wherever_it_falls(self):
        # A frame has 1024 samples, and the band 25 of its bins.
        rms = np.sqrt(2 * 25 / (1024 * 384))
        samples = np.zeros(40 * RATE, "<f4")
        places = 8000 + 8013 * np.arange(30)
        samples[places] = 1
        options = ("--trigger-band", "900:1100", "--trigger-level")
        np.testing.assert_allclose(self.times(samples, *options, 0.95 * rms), places / RATE, atol=0.02)
        self.assertEqual(self.times(samples, *options, 1.02 * rms), [])

    def test_a_band_of_iq_has_the_true_frequencies(self):
        samples = np.zeros(6 * RATE, "<c8")
        turn = 2j * np.pi * 1000 / RATE * np.arange(RATE)
        samples[8000:16_000], samples[32_000:40_000] = np.exp(turn), np.exp(-turn)
        options = ("--format", "cf32", "--center", "1M", "--trigger-level", 0.97, "--trigger-band")
        (time,) = self.times(samples, *options, "998.5k:999.5k")
        self.assertAlmostEqual(time, 4, delta=0.02)
        refused = self.record(*SOURCE, *options, "1k:2k", "-o", "e.wav", samples=samples, status=2)
        self.assertIn("996000:1004000", refused["stderr"])


class Limits(TriggerTest):
    def limits(self, parameters, **limit):
        measurements = [{"name": "band", "parameters": parameters, "limits": [limit]}]
        text = json.dumps({"format": "sidelobe-limits", "version": 1, "measurements": measurements})
        (self.folder / "limits.json").write_text(text)
        return "--limits", "limits.json", "--before", 0, "--after", 0

    def test_a_fault_between_two_blocks_and_one_at_the_end_are_caught(self):
        samples = quiet(11)[:-1000]
        samples[23_900:24_100] += tone(1000, 200)
        samples[-200:] += tone(1000, 200)
        events = self.events(samples, *self.limits({"from": "500", "to": "2k"}, key="rms", max=0.01))
        self.assertEqual(len(events), 2)
        for event, time in zip(events, (3, 10.87), strict=True):
            self.assertTrue(event["start_s"] < time < event["start_s"] + event["frames"] / RATE)
            self.assertLessEqual(event["frames"], 2 * RATE)
        self.assertEqual(events[0]["cause"], "fail")
        self.assertIn("rms", events[0]["reason"])

    def test_a_mistyped_key_is_an_error(self):
        options = self.limits({"from": "500", "to": "2k"}, key="rsm", max=1)
        result = self.record(*SOURCE, *options, "-o", "e.wav", samples=quiet(2), status=2)
        self.assertIn("rsm", result["error"])
        self.assertEqual(self.files(), ["limits.json"])

    def test_a_gap_does_not_fire_it(self):
        samples = quiet(10)
        samples[20_000:21_000] = samples[23_000:25_000] = np.nan
        options = self.limits({"from": "500", "to": "2k"}, key="rms", max=0.01)
        result = self.record(*SOURCE, *options, "-o", "e.wav", samples=samples)
        self.assertEqual(result["events"], [])
        self.assertIn("could not judge 250 ms", result["warnings"][0])

    def test_a_dead_channel_does_not_hide_another(self):
        samples = np.stack([np.full(6 * RATE, np.nan, "<f4"), quiet(6)], axis=1)
        samples[24_000:26_000, 1] += tone(1000, 2000)
        options = self.limits({"from": "500", "to": "2k"}, key="rms", max=0.01)
        (event,) = self.events(samples, "--channels", 2, "--channel", 1, *options)
        self.assertEqual((event["cause"], event["trigger_s"]), ("fail", 2.5))

    def test_inconclusive_fires_it_and_says_so(self):
        samples = tone(100, 6 * RATE, 0.1)
        samples[24_000:28_000] *= 10
        samples = np.clip(samples * 32768, -32768, 32767).astype("<i2")
        options = self.limits({"from": "50", "to": "2k"}, key="rms", max=10)
        (event,) = self.events(samples, "--format", "i16", *options)
        self.assertEqual((event["cause"], event["trigger_s"]), ("inconclusive", 2.5))
        self.assertEqual(self.events(samples, "--format", "i16", "--allow", "clipped", *options), [])

    def test_a_workspace_gives_its_calibration_and_derived_channels(self):
        workspace = {
            "format": "sidelobe-workspace",
            "version": 2,
            "files": [{"path": "gone.csv", "options": {"gain": "10", "rate": "5"}}],
            "inputs": [{"name": "x", "file": 0, "channel": 0}],
            "derived": [{"name": "high", "expression": "butter_highpass(x, 500, 4)"}],
            "measurements": [
                {
                    "name": "band",
                    "parameters": {"from": "20", "to": "3k"},
                    "limits": [{"key": "rms", "max": 0.1}],
                }
            ],
        }
        (self.folder / "w.sidelobe").write_text(json.dumps(workspace))
        samples = quiet(9, offset=3) + tone(50, 9 * RATE).astype("<f4")
        samples[40_000:44_000] += tone(1000, 4000, 0.03)
        (event,) = self.events(
            samples, "--workspace", "w.sidelobe", "--channel", "high", "--before", 0, "--after", 0
        )
        self.assertEqual((event["cause"], event["start_s"], event["frames"]), ("fail", 4.5, 12_000))
