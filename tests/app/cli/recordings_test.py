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
