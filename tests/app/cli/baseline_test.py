"""Baselines: learning one, and holding recordings to it."""

import ctypes
import json
import shutil
from pathlib import Path

import numpy as np
import scipy.signal
from support import PROGRAM, CommandTest, noise
from units import BIN_HZ, COUNT, RATE, SIZE, save, tone, unit

NEW_HZ = 1504 * BIN_HZ


class BaselineTest(CommandTest):
    def learn(self, *options, count=8):
        for index in range(count):
            save(self.folder / f"good/{index}.wav", unit(index))
        return self.json("baseline", "good", "-o", "good.json", *options)

    def held(self, samples, *options, rate=RATE, status=0):
        save(self.folder / "new.wav", samples, rate)
        arguments = [
            "measure",
            "deviation",
            "new.wav",
            "--baseline",
            "good.json",
            "--max",
            "count=0",
            *options,
        ]
        return (
            self.cli(*arguments, status=status).stderr
            if status in (1, 2)
            else self.json(*arguments, status=status)
        )

    def test_the_mean_is_that_of_welchs_spectra(self):
        self.learn()
        (stored,) = json.loads((self.folder / "good.json").read_text())["channels"]
        spectra = [
            scipy.signal.welch(unit(index), RATE, nperseg=SIZE, detrend=False)[1] for index in range(8)
        ]
        expected = np.mean(10 * np.log10(spectra), axis=0)
        self.assertAlmostEqual(stored["mean_db"][40], expected[40], delta=0.1)
        # Each peak of the noise counts for its neighbours too.
        self.assertAlmostEqual(np.mean(stored["mean_db"][5:35]), np.mean(expected[5:35]) + 0.45, delta=0.25)

    def test_good_units_pass_and_faults_fail(self):
        self.learn()
        for seed in range(20, 26):
            result = self.held(unit(seed), "--max", "deviation_db=6")
            self.assertEqual((result["count"], result["findings"]), (0, []))
        result = self.held(unit(30, without=10) + tone(NEW_HZ, 12), status=3)
        missing, new = result["findings"]
        self.assertAlmostEqual(missing["deviation_db"], -39, delta=2.5)
        self.assertEqual(result["deviation_db"], -missing["deviation_db"])
        self.assertTrue(
            missing["low_hz"] < 4700 < missing["high_hz"] and new["low_hz"] < NEW_HZ < new["high_hz"]
        )
        self.assertAlmostEqual(new["deviation_db"], 12, delta=1.5)
        self.assertEqual(self.held(unit(30, without=10), "--from", "5k")["count"], 0)
        for samples in [np.zeros(COUNT), unit(31) / 3, unit(31) * 3]:
            self.assertEqual(self.held(samples, status=3)["verdict"], "fail")

    def test_a_dead_unit_fails_in_a_narrow_band_too(self):
        self.learn()
        for band in [("--from", 4900, "--to", 5000), ("--from", 30, "--to", 100)]:
            self.assertAlmostEqual(self.held(unit(20), *band)["gain_db"], 0, delta=1.5)
            self.assertAlmostEqual(self.held(unit(20) / 10, *band, status=3)["gain_db"], -20, delta=1.5)
            self.assertEqual(self.held(np.zeros(COUNT), *band, status=3)["verdict"], "fail")

    def test_the_speed_is_right_beyond_what_is_allowed_for(self):
        self.learn()
        own = self.held(unit(20))["speed_percent"]
        for percent, status in [(-1, 0), (-3, 3), (2.5, 3)]:
            result = self.held(unit(20, faster=1 + percent / 100), status=status)
            self.assertAlmostEqual(result["speed_percent"], own + percent, delta=0.02)
        self.assertIsNone(self.held(np.zeros(COUNT), status=3)["speed_percent"])

    def test_a_fault_of_several_good_files_is_not_learnt(self):
        for index in range(3):
            save(self.folder / f"good/bad{index}.wav", unit(10 + index) + tone(NEW_HZ, 30))
        self.assertEqual(len(self.learn(count=5)["outliers"]), 3)
        self.held(unit(20) + tone(NEW_HZ, 20), status=3)
        self.cli("baseline", "good/0.wav", "good/bad0.wav", "-o", "good.json")
        self.held(unit(20) + tone(NEW_HZ, 20), status=3)

    def test_a_carrier_that_wanders_must_be_there_at_its_level(self):
        def transmit(name, seed, offset, gain=1):
            random = np.random.default_rng(seed)
            carrier = gain * 100 * np.exp(2j * np.pi * offset * np.arange(COUNT) / 1e6)
            samples = carrier + random.normal(size=COUNT) + 1j * random.normal(size=COUNT)
            samples.astype(np.complex64).tofile(self.folder / name)
            return name

        tuned = ["--rate", "1M", "--center", "433.92M"]
        for middle in [50e3, 0]:
            offsets = middle + np.random.default_rng(0).uniform(-3e3, 3e3, 12)
            good = [transmit(f"{seed}.cf32", seed, offset) for seed, offset in enumerate(offsets)]
            self.assertEqual(self.json("baseline", *good, *tuned, "-o", "good.json")["outliers"], [])
            command = [
                "measure",
                "deviation",
                "new.cf32",
                *tuned,
                "--baseline",
                "good.json",
                "--max",
                "count=0",
            ]
            for offset in [-3500, 0, 2000]:
                transmit("new.cf32", 20, middle + offset)
                self.assertIsNone(self.json(*command)["speed_percent"])
            for decibels in [-200, -20, 12]:
                transmit("new.cf32", 20, middle + 2000, 10 ** (decibels / 20))
                (finding,) = self.json(*command, status=3)["findings"]
                self.assertTrue(finding["low_hz"] < 433.92e6 + middle + 2000 < finding["high_hz"])
                if decibels == -20:
                    self.assertAlmostEqual(finding["deviation_db"], decibels, delta=1.5)

    def test_what_cannot_be_compared_does_not_pass(self):
        self.learn("--unit", "g")
        good, in_g = unit(20), ["--unit", "g"]
        self.assertEqual(self.held(good * 9.80665, "--unit", "m/s^2")["count"], 0)
        self.assertEqual(self.held(good, "--unit", "m/s^2", status=3)["verdict"], "fail")
        self.assertIn("is in Pa, and the baseline in g", self.held(good, "--unit", "Pa", status=1))
        self.assertIn("one frame", self.held(good[:4000], *in_g, status=1))
        self.held(good, *in_g, "--size", 1024, status=2)
        stereo = np.column_stack([good, unit(21)])
        self.assertIn("is not in the baseline", self.held(stereo, *in_g, "--channel", 1, status=1))
        self.held(stereo, *in_g, "--channel", 1, "--baseline-channel", "Channel 0")
        self.assertIn("complex", self.held(stereo, *in_g, "--iq", "--baseline-channel", 0, status=1))

        self.assertEqual(self.held(unit(22, 2 * COUNT, 96000), *in_g, rate=96000)["count"], 0)
        slow = unit(23, rate=44100)
        self.held(slow, *in_g, "--to", "20k", rate=44100)
        result = self.held(slow + tone(NEW_HZ, 15, rate=44100), *in_g, "--to", "20k", rate=44100, status=3)
        self.assertAlmostEqual(result["deviation_hz"], NEW_HZ, delta=BIN_HZ / 2)
        gapped = good.copy()
        gapped[20000:30000] = np.nan
        cases = [("band", slow, 44100), ("averages", good[:SIZE], RATE), ("missing", gapped, RATE)]
        for doubt, samples, rate in [*cases, ("clipped", np.clip(good, -0.004, 0.004), RATE)]:
            result = self.held(samples, *in_g, rate=rate, status=3)
            self.assertEqual((result["verdict"], result["doubts"][0]["doubt"]), ("inconclusive", doubt))

    def test_a_burst_at_an_end_does_not_pass(self):
        self.learn()
        burst = np.hanning(200) * tone(23200, 70, 200)
        for first in [0, COUNT + 1700]:
            samples = unit(20, COUNT + 1900)
            samples[first : first + 200] += burst
            self.assertFalse(self.held(samples, status=3)["passed"])

    def test_lines_too_dense_to_predict_at_the_ends_pass(self):
        pulses = np.zeros(COUNT + 1500)
        pulses[::493] = 1
        units = [pulses + 1e-3 * noise(len(pulses), seed=seed) for seed in range(6)]
        for index in range(5):
            save(self.folder / f"good/{index}.wav", units[index])
        self.cli("baseline", "good", "-o", "good.json")
        self.held(units[5], "--allow", "clipped")

    def test_it_takes_the_baselines_frames(self):
        self.learn("--size", 1000, "--window", "kaiser:9", "--overlap", 0.75, count=5)
        result = self.held(unit(20))
        self.assertEqual((result["size"], result["window"], result["overlap"]), (1000, "kaiser:9", 0.75))

    def test_an_odd_file_is_named_and_left_out(self):
        save(self.folder / "good/odd.wav", unit(50) + tone(NEW_HZ, 20))
        result = self.learn()
        self.assertEqual([row["file"] for row in result["outliers"]], ["good/odd.wav"])
        self.assertIn("good/odd.wav", result["warnings"][0])
        self.assertEqual(result["channels"][0]["recordings"], 8)

        before = (self.folder / "good.json").read_bytes()
        save(self.folder / "good/slow.wav", unit(51), 44100)
        self.assertIn(
            "slow.wav has real frames", self.cli("baseline", "good", "-o", "good.json", status=1).stderr
        )
        (self.folder / "good/slow.wav").write_text("RIFF")
        self.assertIn("slow.wav", self.cli("baseline", "good", "-o", "good.json", status=1).stderr)
        self.assertEqual((self.folder / "good.json").read_bytes(), before)

    def test_clipped_files_are_warned_of(self):
        self.assertEqual(self.learn()["warnings"], [])
        for index in range(8):
            top = 0.6 * np.abs(unit(index)).max()
            save(self.folder / f"good/{index}.wav", np.clip(unit(index), -top, top))
        warning = self.json("baseline", "good", "-o", "good.json")["warnings"][-1]
        self.assertIn("Clipping was found in 8 of 8 recordings, first in good/0.wav", warning)

    def test_c_learns_the_same(self):
        self.learn("--size", 2048)
        library = ctypes.CDLL(str(PROGRAM.with_name("libsidelobe.so")))
        handles = [ctypes.c_void_p() for _ in range(8)]
        for index, handle in enumerate(handles):
            self.assertEqual(
                library.sidelobe_open(bytes(self.folder / f"good/{index}.wav"), None, ctypes.byref(handle)), 0
            )
            self.addCleanup(library.sidelobe_close, handle)
        recordings = (ctypes.c_void_p * 8)(*handles)
        for count, name, succeeds in [(8, "c.json", True), (0, "c.json", False), (8, "good/0.wav", False)]:
            status = library.sidelobe_learn_baseline(
                recordings, count, b"size=2048", bytes(self.folder / name), 1
            )
            self.assertEqual(status == 0, succeeds)
        ours, theirs = (
            json.loads((self.folder / name).read_text())["channels"][0] for name in ["c.json", "good.json"]
        )
        np.testing.assert_allclose(ours["mean_db"][2:-5], theirs["mean_db"][2:-5], atol=0.011)

    def test_each_channel_has_its_own(self):
        for index in range(5):
            save(
                self.folder / f"good/{index}.wav", np.column_stack([unit(index), 10 * unit(index, without=3)])
            )
        self.cli("baseline", "good", "-o", "good.json")
        pair = np.column_stack([unit(9), 10 * unit(9, without=3)])
        self.held(pair, "--channel", "all")
        result = self.held(pair[:, ::-1], "--channel", "all", status=3)
        self.assertEqual([channel["verdict"] for channel in result["channels"]], ["fail", "fail"])

    def test_limits_find_it_and_a_batch_minds_its_content(self):
        self.learn()
        (self.folder / "setup").mkdir()
        shutil.move(self.folder / "good.json", self.folder / "setup")
        request = {
            "name": "deviation",
            "parameters": {"baseline": "good.json"},
            "limits": [{"key": "count", "max": 0}],
        }
        limits = {"format": "sidelobe-limits", "version": 1, "measurements": [request]}
        (self.folder / "setup/limits.json").write_text(json.dumps(limits))
        save(self.folder / "in/a.wav", unit(20))
        save(self.folder / "in/b.wav", unit(21) + tone(NEW_HZ, 15))
        command = ["batch", "in", "-o", "out", "--limits", self.folder / "setup/limits.json"]
        self.assertEqual([self.json(*command, status=3)[key] for key in ("fail", "reused")], [1, 2])
        for path in (self.folder / "out").rglob("*.*"):
            self.assertNotIn(self.folder.name.encode(), path.read_bytes(), path.name)
        self.cli("baseline", "in/b.wav", "-o", "setup/good.json")
        self.assertEqual(self.json(*command, status=3)["reused"], 0)

        self.cli("baseline", "good", "-o", "setup/limits.json", status=1)
        shutil.copy(self.folder / "setup/good.json", self.folder / "good.csv")
        self.cli("measure", "deviation", "in/a.wav", "--baseline", "good.csv", "-o", "good.csv", status=1)
        self.assertEqual(
            (self.folder / "good.csv").read_bytes(), (self.folder / "setup/good.json").read_bytes()
        )

    def test_a_file_of_version_1_opens_and_a_damaged_one_is_refused(self):
        text = Path(__file__).with_name("baseline_version1.json").read_text()
        (self.folder / "good.json").write_text(text)
        self.held(unit(20))
        self.assertAlmostEqual(
            self.held(unit(20) + tone(23300, 40), status=3)["deviation_hz"], 23300, delta=50
        )
        stored = json.loads(text)
        changes = [
            {"size": 128},
            {"spread_db": [1]},
            {"window": "round"},
            {"recordings": 0},
            {"mean_db": "high"},
        ]
        for damaged in [
            *({**stored, "channels": [stored["channels"][0] | change]} for change in changes),
            {**stored, "channels": []},
            {**stored, "version": 2},
        ]:
            (self.folder / "good.json").write_text(json.dumps(damaged))
            self.assertIn("good.json", self.held(unit(20), status=1))
