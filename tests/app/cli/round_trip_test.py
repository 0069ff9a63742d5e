"""What Sidelobe writes means the same when it is opened again."""

import json
import warnings

import numpy as np
from scipy.io import wavfile
from support import CommandTest, noise

COPIES = ["copy.wav", "copy.sigmf-meta", "copy.csv"]
MEANING = ["name", "unit", "complex", "frames", "sample_rate", "center_frequency", "start_time_s"]
LABEL = "a \"b\",=c;-d 'e' |\\ ü\n" * 80
METADATA = {
    "global": {
        "core:datatype": "cf32_le",
        "core:sample_rate": 250000.5,
        "core:version": "1.2.0",
        "core:author": "A. Tester",
        "core:description": "Pager",
        "core:geolocation": {"type": "Point", "coordinates": [-3.25, -55.5]},
        "core:extensions": [{"name": "antenna", "version": "1.0.0", "optional": True}],
        "antenna:gain": 2.5,
    },
    "captures": [
        {
            "core:sample_start": 0,
            "core:frequency": 5800000000.25,
            "core:datetime": "2024-03-05T12:00:00.123456789Z",
            "core:global_index": 700,
            "radio:attenuation": 10,
        }
    ],
    "annotations": [
        {"core:sample_start": 10, "core:sample_count": 20, "core:label": LABEL, "core:uuid": "x"},
        {
            "core:sample_start": 50,
            "core:sample_count": 9,
            "core:freq_lower_edge": -5,
            "core:freq_upper_edge": 5,
        },
    ],
}


class RoundTripTest(CommandTest):
    def meaning(self, *arguments):
        info = self.json("info", *arguments)
        return [{key: channel[key] for key in MEANING} for channel in info["channels"]], info["annotations"]

    def assert_same(self, *source):
        for copy in COPIES:
            with self.subTest(copy):
                self.cli("export", *source, "--channel", "all", "-o", copy)
                self.assertEqual(self.meaning(copy), self.meaning(*source))
                samples = [self.array("export", *own, "--channel", "all") for own in [[copy], source]]
                np.testing.assert_array_equal(*samples)

    def sigmf(self, metadata=METADATA):
        noise(100, True).astype("<c8").tofile(self.folder / "a.sigmf-data")
        (self.folder / "a.sigmf-meta").write_text(json.dumps(metadata))
        return "a.sigmf-meta"

    def test_a_trace_with_units_and_awkward_names(self):
        rows = np.column_stack(
            [np.arange(-100, 100) / 10, np.arange(200) % 7, noise(200), noise(200, seed=2)]
        )
        heading = 't (us),"v, left (mm/s)",=2+2 (m/s²),f(x) (Pa)'
        np.savetxt(self.folder / "a.csv", rows, delimiter=",", header=heading, comments="", encoding="utf-8")
        self.assert_same("a.csv")
        lines = [
            line for line in (self.folder / "copy.csv").read_text("utf-8").splitlines() if line[0] != "#"
        ]
        self.assertEqual([line.split(",")[0] for line in lines[1:3]], ["-1e-05", "-9.9e-06"])
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(wavfile.read(self.folder / "copy.wav")[0], 10**7)

    def test_a_capture_with_all_its_metadata(self):
        self.assert_same(self.sigmf())
        for copy in COPIES:
            self.cli("export", copy, "-o", "back.sigmf-meta")
            written = json.loads((self.folder / "back.sigmf-meta").read_text("utf-8"))
            written["global"]["core:datatype"] = "cf32_le"
            self.assertEqual(written["global"], written["global"] | METADATA["global"])
            self.assertEqual(written["captures"], METADATA["captures"])
            self.assertEqual(written["annotations"], METADATA["annotations"])

    def test_a_part_starts_later(self):
        for copy in COPIES:
            self.cli("export", self.sigmf(), "--start", 40 / 250000.5, "-o", copy)
            self.cli("export", copy, "-o", "back.sigmf-meta")
            written = json.loads((self.folder / "back.sigmf-meta").read_text())
            self.assertEqual(written["captures"][0]["core:datetime"], "2024-03-05T12:00:00.123616789Z")
            self.assertEqual(written["captures"][0]["core:global_index"], 740)
            self.assertEqual([note["core:sample_start"] for note in written["annotations"]], [10])

    def test_a_scan_keeps_its_frequencies(self):
        captures = [{"core:sample_start": 50 * index, "core:frequency": 1e6 + index} for index in range(2)]
        self.cli("export", self.sigmf({**METADATA, "captures": captures}), "-o", "b.sigmf-meta")
        self.assertEqual(self.meaning("b.sigmf-meta"), self.meaning("a.sigmf-meta"))
        self.cli("export", "a.sigmf-meta", "--channel", 2, "-o", "b.sigmf-meta")
        (channel,), (annotation,) = self.meaning("b.sigmf-meta")
        self.assertEqual((channel["center_frequency"], annotation["first_sample"]), (1e6 + 1, 0))

    def test_several_iq_channels(self):
        source = [
            *self.raw(noise(60, True).reshape(-1, 3)),
            "--rate",
            "1M",
            "--center",
            "-2.5k",
            "--unit",
            "V",
        ]
        for copy in COPIES:
            self.cli("export", *source, "--channel", "all", "-o", copy)
            kept = [(own["complex"], own["center_frequency"], own["unit"]) for own in self.meaning(copy)[0]]
            self.assertEqual(kept, [(True, -2500, "V")] * 3)
        self.assertEqual(len(self.meaning("copy.wav", "--no-iq")[0]), 6)

    def test_channels_that_start_apart(self):
        (self.folder / "a.csv").write_text("Time (s),a,Time (s),b\n0,1,5,4\n1,5,6,3\n2,3,7,9\n")
        self.assert_same("a.csv")

    def test_what_the_calculator_makes(self):
        time = np.arange(40000) / 20000
        rows = np.column_stack([time - 1, 2 * np.sin(2 * np.pi * 6123 * time)])
        np.savetxt(self.folder / "a.csv", rows, delimiter=",", header="time (s),a (g)", comments="")
        for function, is_complex in [("zoom", False), ("band", True)]:
            for copy in COPIES:
                expression = f"{function}(x, 6k, 6.4k)"
                self.cli("eval", expression, "x=a.csv", "-o", copy)
                (channel,), _ = self.meaning(copy)
                self.assertEqual([channel[key] for key in MEANING[:3]], [expression, "g", is_complex])
                self.assertEqual(channel["start_time_s"], -1)
                peak = self.json("spectrum", copy, "--size", 512)["peaks"][0]
                self.assertAlmostEqual(peak["frequency"], 6123, delta=0.05)
                self.assertAlmostEqual(peak["amplitude"], 2, delta=0.01)

    def test_a_table_that_was_edited_is_read_as_it_stands(self):
        self.cli("export", *self.raw(noise(50)), "--rate", 10, "--unit", "V", "--start", 1, "-o", "a.csv")
        lines = (self.folder / "a.csv").read_text().splitlines(True)
        (self.folder / "b.csv").write_text("".join(lines[:-40] + lines[-30:]))
        self.assertEqual(self.meaning("b.csv")[0][0]["start_time_s"], 2)
        (self.folder / "b.csv").write_text("".join(lines).replace("(V)", "(kV)"))
        self.assertEqual(self.meaning("b.csv")[0][0]["unit"], "kV")
