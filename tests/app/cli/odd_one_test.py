"""The odd one among the files of a batch, and among the channels of a recording."""

import csv
import os

import numpy as np
import scipy.io
import scipy.signal
from batch_test import Page
from support import CommandTest
from units import BIN_HZ, COUNT, NOISE, RATE, save, tone, unit

# Midway between two high harmonics, and between two bins.
NEW_HZ = 1785.5 * BIN_HZ


class OddOneTest(CommandTest):
    def batch(self, units, *options, status=0):
        """Gives the JSON, and the rows by their files' stems."""
        for name, samples in units.items():
            save(self.folder / f"in/{name}.wav", samples)
        result = self.json("batch", "in", "-o", "out", *options, status=status)
        with (self.folder / "out/summary.csv").open(encoding="utf-8", newline="") as file:
            return result, {row["file"][3:].split(".")[0]: row for row in csv.DictReader(file)}

    def good(self, count, **options):
        return {f"unit{index}": unit(index, **options) for index in range(count)}

    def odd_in(self, rows):
        return {name for name, row in rows.items() if "spectrum" in row["outlier"]}

    def assert_at(self, row, hertz, decibels, delta=2):
        self.assertAlmostEqual(float(row["deviation_hz"]), hertz, delta=BIN_HZ)
        self.assertAlmostEqual(float(row["deviation_db"]), decibels, delta=delta)

    def test_a_weak_tone_between_high_harmonics_is_named_everywhere(self):
        units = self.good(30)
        units["unit17"] += tone(NEW_HZ, 10)
        result, rows = self.batch(units)
        self.assertEqual(list(rows), list(units))
        self.assertEqual(
            {name: row["outlier"] for name, row in rows.items() if row["outlier"]}, {"unit17": "spectrum"}
        )
        self.assert_at(rows["unit17"], NEW_HZ, 9)
        self.assertTrue(
            all(row["status"] == "ok" and float(row["deviation_db"]) < 12 for row in rows.values())
        )
        (odd,) = result["outliers"]
        self.assertEqual((result["ok"], result["outlier"], odd["file"]), (30, 1, "in/unit17.wav"))
        self.assertTrue(odd["findings"][0]["low_hz"] < NEW_HZ < odd["findings"][0]["high_hz"])
        self.assertRegex(
            self.cli("batch", "in", "-o", "out").stdout.decode(), r"unit17.wav.* dB above the others at 20.9"
        )
        page = self.folder / "out/report.html"
        self.assertRegex(page.read_text(), r"notable[^>]*>30 files[^<]*1 is an outlier")
        self.assertIn("18: unit17.wav", Page(page).text)

        for shard in range(3):
            self.cli("batch", "in", "-o", "shards", "--shard", f"{shard}/3")
        self.cli("batch", "--merge", "shards")
        for name in ["summary.csv", "report.html"]:
            self.assertEqual(
                (self.folder / "shards" / name).read_bytes(), (self.folder / "out" / name).read_bytes()
            )

    def test_each_kind_of_fault_is_found_and_nothing_else(self):
        units = self.good(24)
        hump = scipy.signal.sosfilt(
            scipy.signal.butter(4, [9000, 12000], "band", fs=RATE, output="sos"),
            np.random.default_rng(99).normal(size=COUNT),
        )
        faults = {
            "tone": unit(100) + tone(3055, 30),
            "same": unit(101) + tone(3055, 30),
            "missing": unit(102, without=42),
            "hump": unit(103) + 1.7 * NOISE * hump,
            "loud": 4 * unit(104),
            "silent": np.zeros(COUNT),
            "clipped": np.clip(unit(105), -0.008, 0.008),
        }
        harmless = {
            "offset": unit(106) + 0.3,
            "long": unit(107, 8 * COUNT),
            "short": unit(108, 4096),
            "holed": unit(109),
        }
        harmless["holed"][9000] = np.nan
        result, rows = self.batch(units | faults | harmless)
        self.assertEqual(self.odd_in(rows), set(faults))
        self.assert_at(rows["tone"], 3055, 29.5)
        self.assertAlmostEqual(float(rows["missing"]["deviation_hz"]), 42 * 470, delta=50)
        self.assertIn("below", rows["missing"]["message"])
        self.assertIn("as a whole", rows["loud"]["message"])
        self.assertAlmostEqual(float(rows["loud"]["deviation_db"]), 12, delta=1.5)
        self.assertTrue(8800 < float(rows["hump"]["deviation_hz"]) < 12200)
        self.assertEqual(result["outliers"][0]["file"], "in/silent.wav")

    def test_a_fault_is_found_however_many_share_it(self):
        good = self.good(20)
        for count in [6, 9, 10]:
            faulty = {f"unit{index}": good[f"unit{index}"] + tone(3055, 30) for index in range(count)}
            self.assertEqual(self.odd_in(self.batch(good | faulty)[1]), set(faulty))
        faulty = {f"unit{index}": unit(index) + tone(700 + 940 * index, 30) for index in range(12)}
        self.assertEqual(self.odd_in(self.batch(good | faulty)[1]), set(faulty))

    def test_a_line_that_wanders_in_every_unit_is_no_fault(self):
        places = 15000 * (1 + np.random.default_rng(1).uniform(-0.007, 0.007, 20))
        units = {f"u{index}": unit(index, faster=0.5) + tone(place, 25) for index, place in enumerate(places)}
        self.assertEqual(self.odd_in(self.batch(units)[1]), set())

    def test_a_unit_that_runs_too_fast_stands_out(self):
        _, rows = self.batch(self.good(10) | {"fast": unit(20, faster=1.025)})
        self.assertEqual(
            {name: row["outlier"] for name, row in rows.items() if row["outlier"]}, {"fast": "spectrum"}
        )

    def test_a_file_that_lacks_a_channel_is_named(self):
        units = {name: np.column_stack([samples, samples]) for name, samples in self.good(3).items()}
        result, _ = self.batch(units | {"mono": unit(9)})
        self.assertIn("mono.wav has only some of the 2 channels", " ".join(result["warnings"]))

    def test_channels_do_not_pass_if_half_are_dead_or_a_fault_lies_at_an_end(self):
        good = np.column_stack(list(self.good(6).values()))
        dead, early, late = good.copy(), good.copy(), good.copy()
        dead[:, 3:] = NOISE * np.random.default_rng(1).normal(size=(COUNT, 3))
        early[:100, 2] += tone(23200, 70, 100) * np.hanning(100)
        late[-100:, 2] += tone(23200, 70, 100) * np.hanning(100)
        for channels, verdict in [(dead, "fail"), (early, "inconclusive"), (late, "inconclusive")]:
            save(self.folder / "rig.wav", channels)
            result = self.json("measure", "outliers", "rig.wav", "--max", "count=0", status=3)
            self.assertEqual(result["verdict"], verdict)

    def test_three_files_are_enough_and_two_are_not(self):
        _, rows = self.batch({"a": unit(1), "b": unit(2) + tone(NEW_HZ, 20)})
        self.assertEqual([row["deviation_db"] for row in rows.values()], ["", ""])
        _, rows = self.batch({"c": unit(3)})
        self.assertEqual(self.odd_in(rows), {"b"})

    def test_files_without_noise(self):
        units = self.good(12, noise=0)
        units["unit3"] += tone(NEW_HZ, 20)
        self.assertEqual(self.odd_in(self.batch(units)[1]), {"unit3"})
        # All on a bin, where the window leaks nothing, but one.
        units = {name: tone((100.3 if name == "unit5" else 100) * BIN_HZ, 70) for name in units}
        self.assertEqual(self.odd_in(self.batch(units)[1]), set())

    def test_other_rates_are_compared_among_themselves_or_said_not_to_be(self):
        for index in range(4):
            save(
                self.folder / f"in/slow{index}.wav",
                unit(index, rate=32000) + (index == 1) * tone(3055, 25, rate=32000),
                32000,
            )
        save(self.folder / "in/alone.wav", unit(9, rate=44100), 44100)
        result, rows = self.batch(self.good(5) | {"tiny": unit(8, 1000)})
        self.assertEqual(self.odd_in(rows), {"slow1"})
        self.assertIn("2 spectra were not compared", " ".join(result["warnings"]))
        for name in ["alone", "tiny"]:
            self.assertEqual(rows[name]["deviation_db"], "")
            self.assertIn("not compared", rows[name]["message"])

    def test_files_that_all_differ_have_no_odd_one(self):
        result, rows = self.batch(
            {f"u{index}": unit(index) + tone(700 + 940 * index, 30) for index in range(8)}
        )
        self.assertEqual(self.odd_in(rows), set())
        self.assertIn("no usual one", " ".join(result["warnings"]))

    def test_iq_with_a_centre_frequency(self):
        (self.folder / "in").mkdir()
        time = np.arange(COUNT) / 1e6
        for index in range(8):
            random = np.random.default_rng(index)
            samples = random.normal(size=COUNT) + 1j * random.normal(size=COUNT) + random.normal()
            samples += 5 * np.exp(2j * np.pi * (20e3 + random.uniform(-4e3, 4e3)) * time)
            samples += (index == 6) * 0.3 * np.exp(-2j * np.pi * 250e3 * time)
            samples.astype(np.complex64).tofile(self.folder / f"in/{index}.cf32")
        _, rows = self.batch({}, "--rate", "1M", "--center", "433.92M")
        self.assertEqual(self.odd_in(rows), {"6"})
        self.assertAlmostEqual(float(rows["6"]["deviation_hz"]), 433.67e6, delta=250)

    def test_channels_that_are_named_for_their_units_go_by_place(self):
        (self.folder / "in").mkdir()
        for index in range(6):
            samples = unit(index) + (index == 4) * tone(NEW_HZ, 20)
            scipy.io.savemat(self.folder / f"in/{index}.mat", {f"X{index}_time": samples})
        self.assertEqual(self.odd_in(self.batch({}, "--rate", RATE)[1]), {"4"})

    def test_any_frames(self):
        units = self.good(10)
        units["unit3"] += tone(23300, 45)
        for option in [
            "size=2",
            "size=17",
            "size=512",
            "size=32768",
            "window=flattop",
            "window=rectangular",
            "average=max",
            "average=min",
            "scale=amplitude",
            "overlap=0.9",
        ]:
            with self.subTest(option):
                odd = self.odd_in(self.batch(units, f"--{option}")[1])
                self.assertEqual(odd - {"unit3"}, set())
                self.assertTrue(odd or option in ("size=2", "size=17"))

    def test_files_sort_as_people_count(self):
        names = [
            "a",
            "a1",
            "a01b",
            "a1c",
            "A2",
            "a10",
            "a99999999999999999999",
            "a100000000000000000000",
            "b",
        ]
        save(self.folder / "one.wav", unit(1, 500))
        (self.folder / "in").mkdir()
        for name in names:
            os.link(self.folder / "one.wav", self.folder / f"in/{name}.wav")
        self.assertEqual(list(self.batch({})[1]), names)

    def test_the_channels_of_one_recording(self):
        channels = np.column_stack(list(self.good(8).values()))
        save(self.folder / "good.wav", channels)
        self.assertEqual(self.json("measure", "outliers", "good.wav", "--max", "count=0")["findings"], [])
        channels[:, 5] += tone(NEW_HZ, 15)
        save(self.folder / "rig.wav", channels)
        result = self.json("measure", "outliers", "rig.wav", "--max", "count=0", status=3)
        self.assertEqual((result["count"], [row["name"] for row in result["findings"]]), (1, ["Channel 5"]))
        self.assert_at(result, NEW_HZ, 13.5)
        self.assertEqual(self.json("measure", "outliers", "rig.wav", "--among", "0-4")["count"], 0)
        self.assertIn(
            "no two others", self.cli("measure", "outliers", "rig.wav", "--among", "4,5", status=1).stderr
        )
        odd = self.json("batch", "rig.wav", "-o", "out")["outliers"]
        self.assertEqual(
            [(row["channel"], row["deviation_db"]) for row in odd], [("Channel 5", result["deviation_db"])]
        )

        channels[:, 5] = np.nan
        save(self.folder / "rig.wav", channels)
        result = self.json("measure", "outliers", "rig.wav", "--max", "count=0", status=3)
        self.assertEqual(result["verdict"], "inconclusive")
