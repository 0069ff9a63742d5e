"""Start times, and channels that meet on their file's clock."""

import json
import struct
from datetime import datetime, timezone

import numpy as np
from support import PROGRAM, CommandTest

RATE = 1000
NOON = datetime(2024, 3, 5, 12, tzinfo=timezone.utc).timestamp()
FROM_1904 = 2082844800


def wave(time):
    """Tones all over the band, so that a delay shows."""
    random = np.random.default_rng(3)
    tones = zip(random.uniform(5, 470, 300), random.uniform(0, 7, 300), strict=True)
    return sum(np.sin(2 * np.pi * hz * time + phase) for hz, phase in tones) / 12


def tdms_segment(channels):
    """Each channel is a name, its start in seconds from noon, and its samples."""

    def text(letters):
        return struct.pack("<I", len(letters)) + letters.encode()

    metadata = struct.pack("<I", len(channels))
    for name, start, samples in channels:
        stamp = struct.pack("<IQq", 0x44, int(start % 1 * 2**64), int(NOON + start // 1) + FROM_1904)
        metadata += text(f"/'g'/'{name}'") + struct.pack("<IIIQI", 20, 10, 1, len(samples), 2)
        metadata += text("wf_start_time") + stamp + text("wf_increment") + struct.pack("<Id", 10, 1 / RATE)
    data = b"".join(samples.tobytes() for _, _, samples in channels)
    return b"TDSm" + struct.pack("<IIQQ", 14, 4713, len(metadata + data), len(metadata)) + metadata + data


class ClocksTest(CommandTest):
    def starts(self, *arguments):
        return [channel["start_time_s"] for channel in self.json("info", *arguments)["channels"]]

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def apart(self, seconds, count=8000):
        """One signal, of which b starts so much later."""
        time = np.arange(count) / RATE
        return self.write(
            "two.tdms", tdms_segment([("a", 0, wave(time)), ("b", seconds, wave(time + seconds))])
        )

    def test_each_format_gives_its_start(self):
        lecroy = bytearray(b"WAVEDESC".ljust(16, b"\0") + b"LECROY_2_3".ljust(330, b"\0") + b"\1\2")
        struct.pack_into("<HHI20xI", lecroy, 32, 0, 1, 346, 2)
        struct.pack_into("<f16xfd", lecroy, 156, 1, 1e-6, -2e-5)
        keysight = struct.pack(
            "<4sII3I20xddII84xIHHI2f", b"AG10", 0, 1, 140, 1, 1, 1e-6, -3e-5, 2, 1, 12, 1, 4, 8, 1, 2
        )
        uff = "    -1\n    58\na\n\n\n\n\n    1\n2 2 1 0.25 0.001 0\n        17\n\n\n\n1 2\n    -1\n"
        files = {
            "a.trc": (bytes(lecroy), -2e-5),
            "a.bin": (keysight, -3e-5),
            "a.isf": (':WFMP:BYT_N 1;ENC BIN;XUN "s";XIN 1E-6;XZE 1E-6;PT_O 11;:CURV #12ab', -1e-5),
            "a.uff": (uff, 0.25),
            "a.tdms": (tdms_segment([("a", 1.5, np.zeros(2))]), NOON + 1.5),
            "micro.csv": ("Time (us),a\n-10,1\n-9,2\n-8,1\n", -1e-5),
            "dates.csv": ("When,a\n2024-03-05T13:00:00.5+01:00,1\n2024-03-05T13:00:01+01:00,2\n", NOON + 0.5),
            "setting.csv": ("X,a,Start,Increment,\nSequence,V,-3e-3,1e-3\n0,1.5,\n1,-2,\n2,3,\n", -3e-3),
        }
        for name, (content, start) in files.items():
            with self.subTest(name):
                np.testing.assert_allclose(self.starts(self.write(name, content)), [start], 1e-14)
                self.assertEqual(self.starts(name, "--keep-rows"), [None])

    def test_a_selection_in_the_calculator_is_on_one_clock(self):
        name = self.apart(3)
        channels = [f"a={name}:0", f"b=./{name}:1", "--start=2", "--end=5"]
        result = self.json("eval", "a - b", *channels)
        self.assertEqual(result["frames"], 2 * RATE)
        self.assertLess(result["rms"], 1e-6)

    def test_cross_compares_the_same_moments(self):
        for seconds in [2.5, -1.25, 0.0004, 3.0007]:
            with self.subTest(seconds):
                result = self.json("cross", self.apart(seconds), "--size", 256)
                self.assertAlmostEqual(result["delay_s"], 0, delta=0.02 / RATE)
                self.assertAlmostEqual(result["strongest"]["magnitude"], 1, delta=1e-3)
                self.assertAlmostEqual(result["strongest"]["phase"], 0, delta=1e-3)
        result = self.json("cross", self.apart(0.02), "--keep-rows")
        self.assertAlmostEqual(result["delay_s"], -0.02, delta=0.02 / RATE)

    def test_start_counts_from_the_first_sample_of_the_input(self):
        self.assertIn("No sample of both", self.cli("cross", self.apart(5), "--end", 4, status=2).stderr)
        self.assertEqual(
            self.json("cross", "two.tdms", "--start", 7, "--size", 100, "--overlap", 0)["averages"], 10
        )

        result = self.json("cross", "two.tdms", "--start", 6, "--end", 7, "--size", 100)
        self.assertEqual((result["start"], result["end"]), (6, 7))

    def test_the_calculator_joins_the_same_moments(self):
        for seconds in [2, -2, 1.0003]:
            name = self.apart(seconds)
            for expression in ["a + b", "(2 * a) + lowpass(b, 490, 5) - a"]:
                self.cli("eval", expression, f"a={name}:a", f"b={name}:b", "-o", "sum.sigmf-meta")
                first = max(0, round(seconds, 3))
                self.assertAlmostEqual(self.starts("sum.sigmf-meta")[0], NOON + first, delta=1e-6)
                expected = 2 * wave(first + np.arange(8000 - round(abs(seconds) * RATE)) / RATE)
                self.assert_close(self.array("export", "sum.sigmf-meta")[700:-700], expected[700:-700], 2e-4)

    def test_channels_that_do_not_overlap_are_refused(self):
        name = self.apart(9)
        for command in [["cross", name], ["eval", "rms(a - b)", f"a={name}:a", f"b={name}:b"]]:
            self.assertRegex(self.cli(*command, status=2).stderr, "do not overlap.*--keep-rows")
            self.cli(*command, "--keep-rows")

    def test_other_files_have_other_clocks(self):
        for name, start in [("a.tdms", 0), ("b.tdms", 100)]:
            self.write(name, tdms_segment([("a", start, np.arange(5.0))]))
        self.assertEqual(self.json("eval", "rms(a - b)", "a=a.tdms", "b=b.tdms")["value"], 0)

    def test_segments_lie_at_their_own_times(self):
        parts = [tdms_segment([("a", start, np.ones(100))]) for start in [0, 0.1, 0.5]]
        samples = self.array("export", self.write("a.tdms", b"".join(parts)))
        np.testing.assert_array_equal(samples, np.repeat([1, np.nan, 1], [200, 300, 100]))

        lecroy = bytearray(b"WAVEDESC".ljust(16, b"\0") + b"LECROY_2_3".ljust(330, b"\0"))
        struct.pack_into("<HHI8xI8xI", lecroy, 32, 0, 1, 346, 32, 4)
        struct.pack_into("<I8xf16xfd", lecroy, 144, 2, 1, 0.5, -1)
        name = self.write("a.trc", bytes(lecroy) + struct.pack("<4d4b", 0, -1, 2.5, -1, 1, 2, 3, 4))
        np.testing.assert_array_equal(self.array("export", name), [1, 2, np.nan, np.nan, np.nan, 3, 4])

    def test_a_worker_reads_a_gap_among_integers(self):
        np.round(9000 * wave(np.arange(4000) / RATE)).astype("<i2").tofile(self.folder / "a.sigmf-data")
        captures = [
            {"core:sample_start": 2000 * index, "core:global_index": 9000 * index} for index in range(2)
        ]
        metadata = {"global": {"core:datatype": "ri16_le"}, "captures": captures}
        command = ["spectrum", self.write("a.sigmf-meta", json.dumps(metadata)), "--size", 500]
        expected = self.array(*command)
        self.program = [PROGRAM.with_name("sidelobe-test-cli"), "none"]
        self.assertEqual(self.json(*command, "--backend", "gpu")["backend_path"], "test-worker")
        self.assert_close(self.array(*command, "--backend", "gpu"), expected, 1e-6)

    def test_captures_lie_at_their_own_times(self):
        np.arange(1, 9, dtype="<i2").tofile(self.folder / "a.sigmf-data")
        dates = [{"core:datetime": f"2024-03-05T12:00:0{seconds}Z"} for seconds in ["0.000", "0.007"]]
        for marks in [dates, [{"core:global_index": 50}, {"core:global_index": 57}]]:
            metadata = {
                "global": {"core:datatype": "ri16_le", "core:sample_rate": RATE},
                "captures": [{"core:sample_start": 4 * index, **mark} for index, mark in enumerate(marks)],
                "annotations": [{"core:sample_start": 5, "core:sample_count": 2}],
            }
            name = self.write("a.sigmf-meta", json.dumps(metadata))
            self.cli("export", name, "-o", "b.sigmf-meta")
            self.assertEqual(
                (self.folder / "b.sigmf-data").read_bytes(), (self.folder / "a.sigmf-data").read_bytes()
            )
            for source in [name, "b.sigmf-meta"]:
                expected = [1, 2, 3, 4, np.nan, np.nan, np.nan, 5, 6, 7, 8]
                np.testing.assert_array_equal(32768 * self.array("export", source), expected)
                self.assertEqual(self.json("info", source)["annotations"][0]["first_sample"], 8)
                self.assertEqual(self.starts(source), [NOON if marks is dates else None])
