"""Events as annotations in a SigMF metadata file that points to the recording."""

import json

import numpy as np
from scipy.io import wavfile
from support import CommandTest, noise

RATE = 100_000


def burst(is_complex=True):
    """At 20 kHz, from sample 40,000 to 50,000."""
    index = np.arange(RATE)
    tone = 0.5 * np.exp(2j * np.pi * 0.2 * index) * ((index >= 40_000) & (index < 50_000))
    return (tone if is_complex else tone.real) + 0.02 * noise(RATE, is_complex)


class AnnotationsTest(CommandTest):
    def annotate(self, name, *options, center=0):
        """Gives the metadata and the warnings, once the event is found there and the folder is as it was."""
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        done = self.cli("measure", "events", name, *options, "-o", "marked.sigmf-meta")
        saved = self.folder / "marked.sigmf-meta"
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir() if path != saved}, before)
        metadata = json.loads(saved.read_text())
        event = metadata["annotations"][-1]
        self.assertAlmostEqual(event["core:sample_start"], 40_000, delta=512)
        self.assertAlmostEqual(event["core:sample_count"], 10_000, delta=1024)
        self.assertTrue(event["core:freq_lower_edge"] < center + 20e3 < event["core:freq_upper_edge"])
        return metadata, done.stderr

    def assert_opens_as(self, name, *options):
        expected = self.array("export", name, *options, "--channel", "all")
        np.testing.assert_array_equal(self.array("export", "marked.sigmf-meta", "--channel", "all"), expected)

    def test_a_raw_capture(self):
        np.round(127.5 + 127 * burst().view(float)).astype(np.uint8).tofile(self.folder / "a.cu8")
        options = ["--rate", RATE, "--center", "433M"]
        metadata, _ = self.annotate("a.cu8", *options, center=433e6)
        self.assertEqual(
            [metadata["global"][key] for key in ("core:dataset", "core:datatype")], ["a.cu8", "cu8"]
        )
        self.assert_opens_as("a.cu8", *options)

    def test_a_wav_file_between_its_chunks(self):
        samples = np.round(2e4 * np.stack([burst(False), 0.1 * noise(RATE, seed=2)], axis=1)).astype("<i2")
        wavfile.write(self.folder / "a.wav", RATE, samples)
        content = (self.folder / "a.wav").read_bytes() + b"JUNK\4\0\0\0abcd"
        (self.folder / "a.wav").write_bytes(
            content[:4] + (len(content) - 8).to_bytes(4, "little") + content[8:]
        )
        metadata, _ = self.annotate("a.wav")
        self.assertEqual(metadata["captures"][0]["core:header_bytes"], 44)
        self.assertEqual(metadata["global"]["core:trailing_bytes"], 12)
        self.assert_opens_as("a.wav")

    def test_the_users_own_sigmf_keeps_its_file_and_its_words(self):
        burst().astype(">c8").tofile(self.folder / "a.sigmf-data")
        own = {
            "global": {"core:datatype": "cf32_be", "core:sample_rate": RATE, "core:author": "R. Ng"},
            "captures": [{"core:sample_start": 0, "core:frequency": 1e6}],
            "annotations": [{"core:sample_start": 5, "core:sample_count": 9, "core:label": "mine"}],
        }
        (self.folder / "a.sigmf-meta").write_text(json.dumps(own))
        metadata, _ = self.annotate("a.sigmf-meta", center=1e6)
        self.assertEqual(metadata["annotations"][0], own["annotations"][0])
        self.assertEqual(metadata["global"]["core:author"], "R. Ng")
        self.assert_opens_as("a.sigmf-meta")
        self.cli("measure", "events", "a.sigmf-meta", "-o", "a.sigmf-meta", status=1)
        self.assertEqual(json.loads((self.folder / "a.sigmf-meta").read_text()), own)

    def test_the_edges_of_a_retuned_recording_are_those_on_the_air(self):
        burst().astype("<c8").tofile(self.folder / "a.sigmf-data")
        captures = [{"core:sample_start": at, "core:frequency": hz} for at, hz in [(0, 1e6), (20_000, 2e6)]]
        own = {"global": {"core:datatype": "cf32_le", "core:sample_rate": RATE}, "captures": captures}
        (self.folder / "a.sigmf-meta").write_text(json.dumps(own))
        for channel in [0, 2]:
            self.annotate("a.sigmf-meta", "--channel", channel, center=2e6)
            (self.folder / "marked.sigmf-meta").unlink()

    def test_without_a_rate_there_are_no_hertz_and_a_pulse_has_its_own_samples(self):
        burst().astype("<c8").tofile(self.folder / "a.cf32")
        self.cli("measure", "pulses", "a.cf32", "--from=0", "--to=0.4", "-o", "marked.sigmf-meta")
        (pulse,) = json.loads((self.folder / "marked.sigmf-meta").read_text())["annotations"]
        self.assertEqual(
            pulse, {"core:sample_start": 40_000, "core:sample_count": 10_000, "core:label": "Pulses 1"}
        )

    def test_the_metadata_of_another_recording_is_not_replaced(self):
        burst().astype("<c8").tofile(self.folder / "a.cf32")
        for name in ["b.sigmf-data", "b.sigmf-meta"]:
            (self.folder / name).write_text("mine")
        self.cli("measure", "events", "a.cf32", "-o", "b.sigmf-meta", status=1)
        self.assertEqual((self.folder / "b.sigmf-meta").read_text(), "mine")

    def test_a_unit_is_not_given_to_numbers_without_their_gain(self):
        burst(False).astype("<f4").tofile(self.folder / "a.f32")
        _, warnings = self.annotate("a.f32", "--rate", RATE, "--gain", 50, "--unit", "g")
        self.assertIn("as they are stored", warnings)
        self.assertFalse(self.json("info", "marked.sigmf-meta")["channels"][0]["unit"])

    def test_text_gives_the_annotations_alone(self):
        np.savetxt(self.folder / "a.csv", burst(False))
        metadata, warnings = self.annotate("a.csv", "--rate", RATE)
        self.assertTrue(metadata["global"]["core:metadata_only"])
        self.assertIn("only the annotations", warnings)
