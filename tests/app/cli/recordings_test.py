"""Real recordings, where they lie beside the checkout."""

import json
import unittest
from pathlib import Path

from support import CommandTest

RECORDINGS = Path(__file__).resolve().parents[4] / "shared" / "recordings"


@unittest.skipUnless(RECORDINGS.is_dir(), "../shared/recordings is not there")
class RecordingsTest(CommandTest):
    def test_statistics_survive_an_export_and_spectra_verify(self):
        for entry in json.loads((RECORDINGS / "manifest.json").read_text()):
            if entry["path"].split("/")[0] not in ["wav", "flac", "aiff", "sigmf", "iq"]:
                continue
            with self.subTest(entry["path"]):
                recording = [RECORDINGS / entry["path"], *entry["args"]]
                self.assertTrue(self.json("spectrum", *recording, "--verify")["verify"]["agree"])
                self.cli("export", *recording, "-o", "b.sigmf-meta")
                for source in [recording, ["b.sigmf-meta"]]:
                    channel = self.json("info", *source, "--stats")["channels"][0]
                    expected = entry["channels"][0]
                    self.assertEqual(channel["frames"], expected["frames"])
                    self.assertAlmostEqual(channel["rms"], expected["rms"], delta=1e-4 * expected["rms"])

    def test_the_bearing_has_a_fault_of_the_inner_race(self):
        recording = [RECORDINGS / "mat/cwru_105.mat", "--channel", "X105_DE_time", "--rate", "12k"]
        bearing = ["--rpm", 1797, "--balls", 9, "--ball-diameter", 0.3126, "--pitch-diameter", 1.537]
        result = self.json("measure", "envelope", *recording, "--from", "2k", "--to", "5k", *bearing)
        self.assertAlmostEqual(result["peaks"][0]["frequency"], 161.7, delta=0.1)
        fault = max(result["faults"], key=lambda row: row["amplitude"])
        self.assertEqual(fault["name"], "BPFI")
        self.assertAlmostEqual(fault["expected_hz"], 162.2, delta=0.05)

    def test_the_converter_reads_as_in_adctoolbox(self):
        result = self.json("measure", "distortion", RECORDINGS / "csv/adc_sinewave_noise_200uV.csv")
        for key, value, delta in [("sinad_db", 64.82, 0.1), ("enob", 10.47, 0.02), ("sfdr_db", 89.9, 0.2)]:
            self.assertAlmostEqual(result[key], value, delta=delta)

    def test_two_cycles_read_as_on_the_oscilloscope(self):
        path = RECORDINGS / "scope/keysight_dual.bin"
        self.assertAlmostEqual(
            self.json("measure", "distortion", path)["fundamental_hz"], 999.99e3, delta=1e3
        )
        self.assertAlmostEqual(self.json("measure", "waveform", path)["peak_to_peak"], 5.6, delta=0.05)

    def test_a_real_hammer_hit_shows_its_modes(self):
        hz, magnitude, _, _ = self.array("cross", RECORDINGS / "numpy" / "hammer_test.npy").T
        for mode in [810.4, 900.0, 2640.2, 3668.8]:
            near = abs(hz - mode) < 20
            self.assertAlmostEqual(hz[near][magnitude[near].argmax()], mode, delta=0.5)
